<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions;

use RespiraTui\Journal\LongValues;
use RespiraTui\Schema\Secrets;
use RespiraTui\Support\Json;
use RespiraTui\Support\Serialized;

/** One field's old and new value as text, without secrets. */
final class FieldChange {
	public string $name;
	public ?string $before;
	public ?string $after;
	/** Whether the values are withheld. Both are then null. */
	public bool $hidden;
	/** The old and the new value, where the texts leave out a secret. */
	private array $unmasked = array();

	/**
	 * @param mixed $before
	 * @param mixed $after
	 */
	public function __construct( string $name, $before, $after, bool $hidden = false ) {
		$this->name   = $name;
		$this->hidden = $hidden || Secrets::is_secret_name( $name );
		$this->before = $this->hidden ? null : self::readable( $before );
		$this->after  = $this->hidden ? null : self::readable( $after );
		if ( $this->hidden || false !== strpos( (string) $this->before, Secrets::MASK ) || false !== strpos( (string) $this->after, Secrets::MASK ) ) {
			$this->unmasked = array( $before, $after );
		}
	}

	/**
	 * They tell whether a masked value has moved, and are never sent or stored.
	 *
	 * @return string[]
	 */
	public function secret_hashes(): array {
		return array_map( static fn( $value ): string => hash( 'sha256', serialize( Json::from_php( $value ) ) ), $this->unmasked );
	}

	public function to_wire(): array {
		return array( 'name' => $this->name, 'before' => $this->before, 'after' => $this->after, 'hidden' => $this->hidden );
	}

	/** @param mixed $value */
	private static function readable( $value ): ?string {
		$value = LongValues::value( $value );
		if ( is_string( $value ) && ! preg_match( '//u', $value ) && ! is_serialized( $value ) ) {
			return '(' . strlen( $value ) . ' bytes of binary data)';
		}
		$value   = is_string( $value ) ? Serialized::read( $value ) : $value;
		$secrets = new Secrets();
		// JSON is laid out anew only where it must be, to take a secret out.
		$decoded = is_string( $value ) && preg_match( '/^[[{]/', $value ) ? json_decode( $value ) : null;
		$value   = Json::is_container( $decoded ) && ! Json::same( $secrets->scrub( $decoded ), $decoded ) ? $decoded : $value;
		$value   = $secrets->scrub( Json::from_php( $value ) );
		return null === $value || is_string( $value ) ? $value : Json::readable( $value, JSON_PRETTY_PRINT );
	}
}
