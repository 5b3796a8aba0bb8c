<?php
declare( strict_types=1 );

namespace RespiraTui\Restore;

use RespiraTui\Journal\Log;
use RespiraTui\Model\PageCaches;
use RespiraTui\Storage\Db;
use RespiraTui\Support\RequestState;

/**
 * Takes the posts that a restore is about to delete out of people's reach, by giving them a type that nothing shows or edits.
 * WordPress tells a person that a save worked even where the row has just gone. So the saves that are under way must land first, and no more begin.
 */
final class HiddenPosts {
	private const TYPE = 'respira_removing';

	/** @var array<int, string> The real type of each. */
	private array $types = array();

	/** @param array<int, string> $types By id. The log tells a recovery what to bring back, so without room there nothing is hidden. */
	public static function hide( array $types, Log $log ): void {
		$log->add( 'hidden', $types );
		if ( ! $log->try_to_flush() ) {
			$log->discard_unsaved();
			return;
		}
		RequestState::of( self::class )->types = $types;
		foreach ( self::ids_by_type( $types ) as $type => $ids ) {
			self::retype( $ids, (string) $type, self::TYPE );
		}
	}

	/** @return array<int, string> Those that this process has hidden. */
	public static function types(): array {
		return RequestState::of( self::class )->types;
	}

	/** Brings back those that were not deleted after all. */
	public static function reveal_all( Log $log ): void {
		$records = array_column( $log->records( array( 'hidden' ) ), 'data' );
		if ( $records ) {
			self::reveal( array_replace( ...$records ) );
			RequestState::of( self::class )->types = array();
			$log->delete_records( array( 'hidden' ) );
		}
	}

	/** @param array<int, string> $types By id. */
	public static function reveal( array $types ): void {
		global $wpdb;
		$hidden = $types ? Db::column( "SELECT ID FROM $wpdb->posts WHERE post_type = '" . self::TYPE . "'" ) : array();
		$types  = array_intersect_key( $types, array_flip( $hidden ) );
		if ( ! $types ) {
			return;
		}
		foreach ( self::ids_by_type( $types ) as $type => $ids ) {
			self::retype( $ids, self::TYPE, (string) $type );
		}
		// Meanwhile, other requests may have counted and cached the site without them.
		$counts = new Counts();
		$counts->note_posts( array_keys( $types ) );
		$counts->redo();
		CacheInvalidator::clean_posts( array_fill_keys( array_keys( $types ), array() ) );
		CacheInvalidator::guarded( array( PageCaches::class, 'purge_site' ) );
	}

	/** Any table's row, as it would be if nothing were hidden. */
	public static function unmasked( array $row ): array {
		if ( self::TYPE === ( $row['post_type'] ?? null ) && isset( $row['ID'], RequestState::of( self::class )->types[ $row['ID'] ] ) ) {
			$row['post_type'] = RequestState::of( self::class )->types[ $row['ID'] ];
		}
		return $row;
	}

	/** @return array<string, int[]> */
	private static function ids_by_type( array $types ): array {
		$ids = array();
		foreach ( $types as $id => $type ) {
			$ids[ $type ][] = $id;
		}
		return $ids;
	}

	/** @param int[] $ids */
	private static function retype( array $ids, string $from, string $to ): void {
		foreach ( array_chunk( $ids, 1000 ) as $some ) {
			Db::update( $GLOBALS['wpdb']->posts, array( 'post_type' => $to ), 'ID IN ' . Db::list( $some ) . ' AND post_type = ' . Db::quote( $from ) );
			wp_cache_delete_multiple( $some, 'posts' );
		}
		wp_cache_set( 'last_changed', microtime(), 'posts' );
	}
}
