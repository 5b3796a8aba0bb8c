<?php
declare( strict_types=1 );

namespace RespiraTui\Support;

/** Suggests the nearest valid name for a misspelled one. */
final class Suggest {
	/** @param array<string|int> $names */
	public static function nearest( string $given, array $names ): ?string {
		$given   = self::normalize( $given );
		$nearest = null;
		$best    = max( 2, intdiv( strlen( $given ), 3 ) ) + 1;
		foreach ( $names as $name ) {
			$plain    = self::normalize( (string) $name );
			$distance = levenshtein( $given, $plain );
			if ( min( strlen( $given ), strlen( $plain ) ) > 1 && ( false !== strpos( $plain, $given ) || false !== strpos( $given, $plain ) ) ) {
				$distance = min( $distance, 2 + $distance / 1000 );
			} elseif ( $distance >= max( strlen( $given ), strlen( $plain ) ) ) {
				continue;
			}
			if ( $distance < $best ) {
				$best    = $distance;
				$nearest = (string) $name;
			}
		}
		return $nearest;
	}

	/** @param array<string|int> $names */
	public static function hint( string $given, array $names ): string {
		$nearest = self::nearest( $given, $names );
		if ( null !== $nearest ) {
			return "Did you mean \"$nearest\"?";
		}
		return $names && count( $names ) <= 30 ? 'Choose from: ' . implode( ', ', $names ) . '.' : '';
	}

	/**
	 * Stricter than nearest(), for where other names are allowed too: one wrong letter, swapped letters, or another case.
	 *
	 * @param string[] $names
	 */
	public static function misspelled( string $given, array $names ): ?string {
		$given = self::normalize( $given );
		foreach ( $names as $name ) {
			$plain    = self::normalize( $name );
			$distance = levenshtein( $given, $plain );
			if ( $distance < ( strlen( $plain ) > 3 ? 2 : 1 ) || ( 2 === $distance && count_chars( $given, 1 ) === count_chars( $plain, 1 ) ) ) {
				return $name;
			}
		}
		return null;
	}

	private static function normalize( string $name ): string {
		return strtolower( str_replace( array( '_', '-', ' ' ), '', substr( $name, 0, 200 ) ) );
	}
}
