<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Seo;

use RespiraTui\CoreTools\Meta;
use RespiraTui\Model\BaseIntegration;
use RespiraTui\Model\PluginData;

/** An SEO plugin that stores its fields in meta. */
abstract class MetaSeoPlugin extends BaseIntegration implements SeoPlugin {
	/** @var array<string, string> The meta key of each field. */
	protected const KEYS = array();

	/** @param mixed $stored Empty where the object has no setting of its own. */
	abstract protected function is_noindex( string $kind, string $subtype, $stored ): bool;

	/**
	 * @param mixed $stored
	 * @return mixed What to store; empty to follow the site's settings.
	 */
	abstract protected function with_noindex( string $kind, string $subtype, $stored, bool $noindex );

	public function describe( PluginData $data ): void {
		foreach ( static::KEYS as $field => $key ) {
			$data->label( $key, SeoArgument::LABELS[ $field ] );
		}
		$data->html_keys( static::KEYS['title'], static::KEYS['description'] );
	}

	public function capability( string $field ): ?string {
		return null;
	}

	public function sanitize( string $field, string $text ): string {
		return 'canonical' === $field ? sanitize_url( $text ) : $text;
	}

	public function read( string $kind, string $subtype, ?int $id ): array {
		$stored = $this->stored( $kind, $subtype, $id );
		$texts  = array_map( static fn( $value ): string => is_scalar( $value ) ? (string) $value : '', $stored );
		return array_replace( $texts, array( 'noindex' => $this->is_noindex( $kind, $subtype, $stored['noindex'] ) ) );
	}

	public function write( string $kind, string $subtype, int $id, array $values ): void {
		if ( isset( $values['noindex'] ) ) {
			$values['noindex'] = $this->with_noindex( $kind, $subtype, $this->stored( $kind, $subtype, $id )['noindex'], $values['noindex'] );
		}
		$this->store( $kind, $subtype, $id, $values );
		$this->saved( $kind, $id );
	}

	/** @return array<string, mixed> By field. */
	protected function stored( string $kind, string $subtype, ?int $id ): array {
		return array_map( static fn( string $key ) => $id ? get_metadata_raw( $kind, $id, $key, true ) ?? '' : '', static::KEYS );
	}

	/** @param array<string, mixed> $values By field. */
	protected function store( string $kind, string $subtype, int $id, array $values ): void {
		foreach ( $values as $field => $value ) {
			'' === $value ? delete_metadata( $kind, $id, static::KEYS[ $field ] ) : Meta::store( $kind, $id, static::KEYS[ $field ], $value );
		}
	}

	protected function saved( string $kind, int $id ): void {
	}
}
