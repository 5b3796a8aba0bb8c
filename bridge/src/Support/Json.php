<?php
declare( strict_types=1 );

namespace RespiraTui\Support;

use JsonException;
use stdClass;

/** JSON values as the bridge holds them: an object is a stdClass and a list is an array, so {} and [] stay apart. */
final class Json {
	private const FLAGS = JSON_UNESCAPED_SLASHES | JSON_PRESERVE_ZERO_FRACTION | JSON_INVALID_UTF8_SUBSTITUTE | JSON_THROW_ON_ERROR;

	/**
	 * The output is ASCII, so every table and terminal can hold it.
	 *
	 * @param mixed $value
	 */
	public static function encode( $value, int $flags = 0 ): string {
		return json_encode( $value, self::FLAGS | $flags );
	}

	/** @param mixed $value */
	public static function readable( $value, int $flags = 0 ): string {
		return self::encode( $value, JSON_UNESCAPED_UNICODE | $flags );
	}

	/** @return mixed */
	public static function decode( string $text ) {
		try {
			return json_decode( $text, false, 128, JSON_BIGINT_AS_STRING | JSON_THROW_ON_ERROR );
		} catch ( JsonException $error ) {
			throw new Refusal( 'respira_invalid_json', 'That is not valid JSON: ' . $error->getMessage() . '.' );
		}
	}

	/**
	 * @param mixed     $value
	 * @param ?object[] $parents The containers around it. Where a stored value refers to itself, that part becomes null.
	 * @return mixed
	 */
	public static function from_php( $value, array $parents = array() ) {
		if ( $value instanceof Unknown || ( ! is_array( $value ) && ! is_object( $value ) ) ) {
			return $value;
		}
		if ( count( $parents ) > 128 || ( is_object( $value ) && in_array( $value, $parents, true ) ) ) {
			return null;
		}
		$parents[] = is_object( $value ) ? $value : null;
		$entries  = array();
		foreach ( is_array( $value ) ? $value : get_object_vars( $value ) as $key => $entry ) {
			$entries[ $key ] = is_scalar( $entry ) ? $entry : self::from_php( $entry, $parents );
		}
		return is_array( $value ) && self::is_list( $value ) ? $entries : (object) $entries;
	}

	/**
	 * Nested arrays, which is how WordPress stores structured values.
	 *
	 * @param mixed $value
	 * @return mixed
	 */
	public static function to_php( $value ) {
		return self::is_container( $value ) ? array_map( array( self::class, 'to_php' ), (array) $value ) : $value;
	}

	/** @param mixed $value */
	public static function is_container( $value ): bool {
		return is_array( $value ) || $value instanceof stdClass;
	}

	public static function is_list( array $entries ): bool {
		return array_values( $entries ) === $entries;
	}

	/** @param mixed $value */
	public static function type( $value ): string {
		$names = array( 'NULL' => 'null', 'double' => 'number' );
		return $names[ gettype( $value ) ] ?? gettype( $value );
	}

	/**
	 * @param mixed $left
	 * @param mixed $right
	 */
	public static function same( $left, $right ): bool {
		if ( ! self::is_container( $left ) || gettype( $left ) !== gettype( $right ) ) {
			return $left === $right || ( ( is_float( $left ) || is_float( $right ) ) && ! is_string( $left ) && ! is_string( $right )
				&& is_numeric( $left ) && is_numeric( $right ) && (float) $left === (float) $right );
		}
		$right = (array) $right;
		foreach ( (array) $left as $key => $entry ) {
			if ( ! array_key_exists( $key, $right ) || ! self::same( $entry, $right[ $key ] ) ) {
				return false;
			}
		}
		return count( (array) $left ) === count( $right );
	}

	/** @param string|int $key */
	public static function pointer( string $parent, $key ): string {
		return $parent . '/' . strtr( (string) $key, array( '~' => '~0', '/' => '~1' ) );
	}

	public static function time( ?int $timestamp ): ?string {
		return $timestamp ? gmdate( 'Y-m-d\TH:i:s\Z', $timestamp ) : null;
	}
}
