<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions\Restore;

use RespiraTui\Json;
use RespiraTui\Sessions\Journal\Rules;
use RespiraTui\Sessions\Journal\Table;
use RespiraTui\Storage\Serialized;

/** Takes one write back out of a serialized option that others have written to since. */
final class Merge {
	private Selection $selection;

	public function __construct( Selection $selection ) {
		$this->selection = $selection;
	}

	public static function is_shared( Table $table, array $row ): bool {
		return 'options' === $table->role && in_array( $row['option_name'], Rules::SHARED_OPTIONS, true );
	}

	/** Whether some of the session stays. */
	public function is_partial(): bool {
		return $this->selection->is_partial();
	}

	/**
	 * Entry by entry, and never a conflict. Entries about an object that stays, such as its scheduled publishing, stay too.
	 *
	 * @param string|null|false $after
	 */
	public function shared( string $option, ?string $current, ?string $before, $after ): ?string {
		if ( $current === $after && ! $this->is_partial() ) {
			return $before;
		}
		$entries                 = static fn( $text ): array => self::entries( $option, self::parse( $text ) ?? array() );
		list( $now, $old, $new ) = array_map( $entries, array( $current, $before, $after ) );
		if ( false === $after ) {
			return $current;
		}
		$merged = $now;
		foreach ( array_diff_key( $new, $old ) + array_diff_key( $old, $new ) as $name => $entry ) {
			if ( $this->selection->covers_entry( $option, $entry['object'] ) ) {
				$merged = isset( $new[ $name ] ) ? array_diff_key( $merged, array( $name => true ) ) : $merged + array( $name => $entry );
			}
		}
		if ( ! array_diff_key( $merged, $old ) && ! array_diff_key( $old, $merged ) ) {
			return $before;
		}
		return $merged === $now ? $current : serialize( self::assemble( $option, $merged, self::parse( $current ) ?? array() ) );
	}

	/**
	 * Key by key. Null where the same key has changed again, or the values are not plain arrays.
	 *
	 * @param string|null|false $after
	 */
	public static function settings( ?string $current, ?string $before, $after ): ?string {
		$values = array_map( array( self::class, 'parse' ), array( $current, $before, $after ) );
		$merged = in_array( null, $values, true ) ? null : self::keys( ...$values );
		return null === $merged ? null : serialize( $merged );
	}

	private static function keys( array $now, array $old, array $new ): ?array {
		$at = static fn( array $values, $key ): string => serialize( array_intersect_key( $values, array( $key => true ) ) );
		if ( ( $new && Json::is_list( $new ) ) || ( $old && Json::is_list( $old ) ) ) {
			return null;
		}
		foreach ( array_keys( $old + $new ) as $key ) {
			if ( $at( $old, $key ) === $at( $new, $key ) || $at( $now, $key ) === $at( $old, $key ) ) {
				continue;
			}
			if ( $at( $now, $key ) === $at( $new, $key ) ) {
				$now = array_key_exists( $key, $old ) ? array_replace( $now, array( $key => $old[ $key ] ) ) : array_diff_key( $now, array( $key => true ) );
				continue;
			}
			$parts = array( $now[ $key ] ?? null, $old[ $key ] ?? array(), $new[ $key ] ?? null );
			$inner = array_filter( $parts, 'is_array' ) === $parts ? self::keys( ...$parts ) : null;
			if ( null === $inner ) {
				return null;
			}
			$now[ $key ] = $inner;
		}
		return $now;
	}

	/** @return array<string, array{object: ?string, value: mixed}> */
	private static function entries( string $option, array $value ): array {
		$entries = array();
		if ( 'cron' !== $option ) {
			$kind = 'sticky_posts' === $option ? 'post' : 'term';
			foreach ( array_filter( 'post' === $kind ? $value : (array) ( $value['auto_add'] ?? array() ), 'is_scalar' ) as $id ) {
				$entries[ "id $id" ] = array( 'object' => "$kind:$id", 'value' => $id );
			}
			return $entries;
		}
		foreach ( array_filter( $value, 'is_array' ) as $time => $hooks ) {
			foreach ( $hooks as $hook => $events ) {
				foreach ( $events as $signature => $event ) {
					$object = is_numeric( $event['args'][0] ?? null ) ? "post:{$event['args'][0]}" : null;

					$entries[ "$time $hook $signature" ] = array( 'object' => $object, 'value' => array( $time, $hook, $signature, $event ) );
				}
			}
		}
		return $entries;
	}

	private static function assemble( string $option, array $entries, array $current ): array {
		$values = array_column( $entries, 'value' );
		if ( 'cron' !== $option ) {
			return 'sticky_posts' === $option ? $values : array_replace( $current, array( 'auto_add' => $values ) );
		}
		$cron = array();
		foreach ( $values as list( $time, $hook, $signature, $event ) ) {
			$cron[ $time ][ $hook ][ $signature ] = $event;
		}
		ksort( $cron );
		return $cron + array( 'version' => $current['version'] ?? 2 );
	}

	/** @param string|null|false $text */
	private static function parse( $text ): ?array {
		$value = Serialized::read( (string) $text );
		return is_array( $value ) ? $value : null;
	}
}
