<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Redirects;

use RespiraTui\CoreTools\References\Portable;
use RespiraTui\CoreTools\References\Rules;
use RespiraTui\Model\AnswersAddresses;
use RespiraTui\Model\BaseIntegration;
use RespiraTui\Model\Integrations;
use RespiraTui\Model\ObjectId;

/** Gives the redirect tools, which are the same for every plugin that has redirects. */
final class Redirects extends BaseIntegration implements AnswersAddresses, Portable {
	public function name(): string {
		return 'redirects';
	}

	public function is_active(): bool {
		return (bool) self::plugins();
	}

	public function tools(): array {
		return RedirectTools::tools( self::plugins()[0] );
	}

	public function row_that_redirects( string $from, string $to ): ?ObjectId {
		$path = static fn( string $address ): string => rawurldecode( (string) Address::stored( $address ) );
		foreach ( self::plugins() as $plugin ) {
			$redirect = $plugin->answer( $path( $from ) );
			if ( $redirect && '' !== $redirect->to && rtrim( $path( $redirect->to ), '/' ) === rtrim( $path( $to ), '/' ) ) {
				return ObjectId::of( 'row', $plugin->table(), $redirect->id );
			}
		}
		return null;
	}

	public function portability( Rules $rules ): void {
		$rules->records[ self::plugins()[0]->table() ] = new RedirectRecord( self::plugins()[0] );
	}

	/** @return RedirectPlugin[] In the order that they answer a visitor. */
	public static function plugins(): array {
		$is_ready = static fn( RedirectPlugin $plugin ): bool => $plugin->is_active() && $plugin->has_redirects();
		return array_values( array_filter( Integrations::offering( RedirectPlugin::class ), $is_ready ) );
	}

	public static function answer( string $address ): ?Redirect {
		return current( array_filter( array_map( static fn( RedirectPlugin $plugin ): ?Redirect => $plugin->answer( $address ), self::plugins() ) ) ) ?: null;
	}
}
