<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools;

use RespiraTui\Runs\UpcomingRows;
use RespiraTui\Storage\Db;
use RespiraTui\Support\RequestState;
use WP_Post;

/**
 * Finds and loads together the posts that a batch's next rows name by a meta value.
 *
 * What it gives may be a moment old. That can show that a row has nothing to change, as if the row had run a moment sooner. A row that
 * writes must read its post anew.
 */
final class PostsAhead {
	private const SECONDS = 0.1;
	private const FEWEST  = 4;
	private const MOST    = 50;

	/** What was looked up last: a key, and post types. */
	private array $lookup = array();
	/** @var array<string, int[]> By value. */
	private array $ids     = array();
	private float $read_at = 0.0;
	/** How many rows the last read has served, which tells how far to read next. */
	private int $served = 0;

	/**
	 * The one post outside the trash that has this value. Null where it takes a lookup of its own to tell.
	 *
	 * @param string[] $types
	 */
	public static function find( string $key, string $value, array $types ): ?WP_Post {
		$ahead    = RequestState::of( self::class );
		$ids      = array( $key, $types ) === $ahead->lookup ? $ahead->ids[ $value ] ?? null : null;
		$is_fresh = null !== $ids && microtime( true ) - $ahead->read_at < self::SECONDS && ( ! $ids || wp_cache_get( $ids[0], 'posts' ) );
		if ( ! $is_fresh ) {
			$ahead->read( $key, UpcomingRows::values_like( $value, min( max( 2 * $ahead->served, self::FEWEST ), self::MOST ) ), $types );
			$ids = $ahead->ids[ $value ] ?? array();
		}
		++$ahead->served;
		$post = 1 === count( $ids ) ? get_post( $ids[0] ) : null;
		// An earlier row may have changed it since.
		$values = $post && 'trash' !== $post->post_status ? update_meta_cache( 'post', $ids )[ $post->ID ][ $key ] ?? array() : array();
		return array( strtolower( $value ) ) === array_map( 'strtolower', array_map( 'strval', $values ) ) ? $post : null;
	}

	/**
	 * @param string[] $values
	 * @param string[] $types
	 */
	private function read( string $key, array $values, array $types ): void {
		global $wpdb;
		$this->lookup  = array( $key, $types );
		$this->ids     = array_fill_keys( $values, array() );
		$this->served  = 0;
		$this->read_at = microtime( true );
		if ( count( $values ) < 2 ) {
			return;
		}
		// Only the database knows which values it takes as equal. Of two such, the second finds nothing here.
		$cases = array_map( static fn( string $value, int $at ): string => 'WHEN ' . Db::quote( $value ) . " THEN $at", $values, array_keys( $values ) );
		$where = MetaIndex::condition( 'post', $key, $values ) . ' AND meta_value IN ' . Db::list( $values )
			. ' AND post_type IN ' . Db::list( $types ) . " AND post_status NOT IN ('trash', 'auto-draft')";
		$place = 'CASE meta_value ' . implode( ' ', $cases ) . ' END';
		foreach ( Db::rows( "SELECT ID, $place AS place FROM $wpdb->postmeta JOIN $wpdb->posts ON ID = post_id WHERE $where" ) as $row ) {
			$this->ids[ $values[ $row['place'] ] ][] = (int) $row['ID'];
		}
		$this->ids = array_map( static fn( array $ids ): array => 1 === count( $ids ) ? $ids : array(), $this->ids );
		$ids       = array_merge( ...array_values( $this->ids ) );
		// A persistent cache may not have heard of an importer's writes.
		wp_cache_delete_multiple( $ids, 'posts' );
		wp_cache_delete_multiple( $ids, 'post_meta' );
		_prime_post_caches( $ids );
	}
}
