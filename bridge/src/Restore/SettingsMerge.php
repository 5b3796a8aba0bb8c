<?php
declare( strict_types=1 );

namespace RespiraTui\Restore;

use RespiraTui\Support\Json;
use RespiraTui\Support\Serialized;

/** Takes one write back out of a serialized option, key by key, where others have changed other keys since. */
final class SettingsMerge {
	/**
	 * Null where the same key has changed again, or the values are not plain arrays.
	 *
	 * @param string|null|false $after
	 */
	public static function take_back( ?string $current, ?string $before, $after ): ?string {
		$merged = self::merge( Serialized::read_array( $current ), Serialized::read_array( $before ), Serialized::read_array( (string) $after ) );
		return null === $merged ? null : serialize( $merged );
	}

	/**
	 * @param mixed $now
	 * @param mixed $old
	 * @param mixed $new
	 */
	private static function merge( $now, $old, $new ): ?array {
		if ( ! is_array( $now ) || ! self::has_named_keys( $old ) || ! self::has_named_keys( $new ) ) {
			return null;
		}
		foreach ( array_keys( $old + $new ) as $key ) {
			if ( self::agree( $old, $new, $key ) || self::agree( $now, $old, $key ) ) {
				continue;
			}
			if ( ! self::agree( $now, $new, $key ) ) {
				$now[ $key ] = self::merge( $now[ $key ] ?? null, $old[ $key ] ?? array(), $new[ $key ] ?? null );
				if ( null === $now[ $key ] ) {
					return null;
				}
			} elseif ( array_key_exists( $key, $old ) ) {
				$now[ $key ] = $old[ $key ];
			} else {
				unset( $now[ $key ] );
			}
		}
		return $now;
	}

	/**
	 * In a list, a position says nothing about which entry stands there.
	 *
	 * @param mixed $value
	 */
	private static function has_named_keys( $value ): bool {
		return is_array( $value ) && ( ! $value || ! Json::is_list( $value ) );
	}

	/** @param string|int $key */
	private static function agree( array $left, array $right, $key ): bool {
		return array_key_exists( $key, $left ) === array_key_exists( $key, $right )
			&& serialize( $left[ $key ] ?? null ) === serialize( $right[ $key ] ?? null );
	}
}
