<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Redirects;

use RespiraTui\CoreTools\References\RecordType;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Catalogue;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;

/** A redirect on its way to another site, where the redirect tool makes it. It goes by the address that it answers. */
final class RedirectRecord implements RecordType {
	private RedirectPlugin $plugin;

	public function __construct( RedirectPlugin $plugin ) {
		$this->plugin = $plugin;
	}

	public function describe( array $row ): ?array {
		$redirects = $this->plugin->of_row( $row );
		if ( 1 !== count( $redirects ) || $redirects[0]->is_pattern ) {
			throw new Refusal( 'respira_not_portable', 'Only a redirect from one plain address can be carried.' );
		}
		$from = self::within_site( $redirects[0]->from );
		return array( 'label' => "Redirect \"$from\"", 'key' => compact( 'from' ), 'values' => self::values( $redirects[0] ) );
	}

	public function find( array $key ): ?array {
		$found = $this->plugin->find( Address::source( $key['from'] ) );
		return $found ? self::values( $found[0] ) : null;
	}

	public function plan( array $key, array $values, StepContext $context ): Plan {
		Refusal::unless_allowed( 'write a redirect', $this->plugin->capability() );
		$tool = Catalogue::get( 'respira_upsert_redirect' );
		return $tool->plan( $tool->accept( (object) ( $key + $values ) ), $context );
	}

	private static function values( Redirect $redirect ): array {
		return array_filter( array( 'to' => self::within_site( $redirect->to ) ) ) + array( 'code' => $redirect->code, 'enabled' => $redirect->enabled );
	}

	/** The two sites may lie in different folders of their hosts. */
	private static function within_site( string $address ): string {
		return preg_replace( '~^' . preg_quote( Address::home(), '~' ) . '(?=/)~', '', $address );
	}
}
