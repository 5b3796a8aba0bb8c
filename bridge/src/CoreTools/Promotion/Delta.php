<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Promotion;

use RespiraTui\Support\Json;

/** A change to some keys of a structure that holds many, such as a theme's settings. The other keys neither travel nor conflict. */
final class Delta {
	/** @param mixed $value In a list, a position says nothing about which entry stands there. */
	public static function has_keys( $value ): bool {
		return is_array( $value ) && ( ! $value || ! Json::is_list( $value ) );
	}

	/** @return array{array, array} Both, without what they agree on. */
	public static function between( array $old, array $new ): array {
		foreach ( array_intersect_key( $old, $new ) as $key => $value ) {
			if ( self::agree( $old, $new, $key ) ) {
				unset( $old[ $key ], $new[ $key ] );
			} elseif ( self::has_keys( $value ) && self::has_keys( $new[ $key ] ) ) {
				list( $old[ $key ], $new[ $key ] ) = self::between( $value, $new[ $key ] );
			}
		}
		return array( $old, $new );
	}

	/** Null where one of the keys has neither its old value nor its new one. */
	public static function apply( array $now, array $old, array $new ): ?array {
		foreach ( array_keys( $old + $new ) as $key ) {
			$inner = array_map( static fn( array $side ) => $side[ $key ] ?? array(), array( $now, $old, $new ) );
			if ( ( $inner[1] || $inner[2] ) && count( array_filter( $inner, array( self::class, 'has_keys' ) ) ) === 3 ) {
				$now[ $key ] = self::apply( ...$inner );
				if ( null === $now[ $key ] ) {
					return null;
				}
				$now = $now[ $key ] || isset( $new[ $key ] ) ? $now : array_diff_key( $now, array( $key => true ) );
			} elseif ( self::agree( $now, $old, $key ) ) {
				$now = array_key_exists( $key, $new ) ? array_replace( $now, array( $key => $new[ $key ] ) ) : array_diff_key( $now, array( $key => true ) );
			} elseif ( ! self::agree( $now, $new, $key ) ) {
				return null;
			}
		}
		return $now;
	}

	/** @param string|int $key */
	private static function agree( array $left, array $right, $key ): bool {
		// WordPress stores one id as 12 and as "12".
		$spell = static fn( array $side ): string => serialize( map_deep( $side[ $key ] ?? null, static fn( $leaf ) => is_int( $leaf ) ? "$leaf" : $leaf ) );
		return array_key_exists( $key, $left ) === array_key_exists( $key, $right ) && $spell( $left ) === $spell( $right );
	}
}
