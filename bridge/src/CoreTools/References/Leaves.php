<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\References;

use RespiraTui\Support\Serialized;

/** Changes the texts and integers in a stored value, which may be serialized, and leaves every other byte. */
final class Leaves {
	/**
	 * @param callable(string): string $change Called in the same order for the same value. For an integer it must give one.
	 * @param bool                     $keys   Whether to change integer keys too.
	 */
	public static function map( string $text, callable $change, bool $keys = false ): string {
		$value = Serialized::read_plain( $text );
		if ( $value === $text ) {
			return $change( $text );
		}
		$changed = serialize( self::walk( $value, $change, $keys ) );
		return serialize( $value ) === $changed ? $text : $changed;
	}

	/**
	 * @param mixed $value
	 * @return mixed
	 */
	private static function walk( $value, callable $change, bool $keys ) {
		if ( is_string( $value ) ) {
			return self::map( $value, $change, $keys );
		}
		if ( ! is_array( $value ) && ! is_object( $value ) ) {
			return is_int( $value ) ? (int) $change( (string) $value ) : $value;
		}
		$entries = array();
		foreach ( (array) $value as $key => $entry ) {
			$entries[ $keys && is_int( $key ) ? $change( (string) $key ) : $key ] = self::walk( $entry, $change, $keys );
		}
		return is_object( $value ) ? (object) $entries : $entries;
	}
}
