<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools;

use RespiraTui\Journal\Entry;
use RespiraTui\Support\RequestState;

/**
 * WordPress has no index on meta values, so a lookup by one reads every row of its key. Where a sheet or a loop looks up one key over and
 * over, this reads them once for the request, and then names the few rows that a lookup must read.
 */
final class MetaIndex {
	/** @var array<string, MetaKeyIndex> By table and key. */
	private array $keys = array();

	public static function forget(): void {
		RequestState::drop( self::class );
	}

	/**
	 * An SQL condition for the rows of a key, without most of those that cannot hold any of these values.
	 *
	 * @param string[] $values
	 */
	public static function condition( string $kind, string $key, array $values ): string {
		$table = _get_meta_table( $kind );
		$state = RequestState::of( self::class );
		$index = $state->keys[ "$table $key" ] ??= new MetaKeyIndex( $table, $key );
		return $index->condition( $values );
	}

	/** @param Entry[] $entries The run's own changes, or their undoing. */
	public static function note( array $entries ): void {
		foreach ( RequestState::of( self::class )->keys as $index ) {
			if ( ! $index->update( $entries ) ) {
				self::forget();
				return;
			}
		}
	}
}
