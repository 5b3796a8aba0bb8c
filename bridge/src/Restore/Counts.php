<?php
declare( strict_types=1 );

namespace RespiraTui\Restore;

use RespiraTui\Journal\Entry;
use RespiraTui\Storage\Db;

/** Counts a term's posts and a post's comments again, after raw writes or a killed run. */
final class Counts {
	/** @var array<int|string> */
	private array $terms = array();
	/** @var int[] */
	private array $commented = array();

	/** @param Entry[] $entries */
	public function note( array $entries ): void {
		global $wpdb;
		$posts = array();
		foreach ( $entries as $entry ) {
			$is_new_term = $wpdb->term_taxonomy === $entry->table && ! $entry->before;
			if ( $wpdb->term_relationships === $entry->table || $is_new_term ) {
				$this->terms[] = (int) $entry->key['term_taxonomy_id'];
			} elseif ( $wpdb->posts === $entry->table && ( isset( $entry->before['post_status'] ) || isset( $entry->after['post_status'] ) ) ) {
				$posts[] = (int) $entry->key['ID'];
			} elseif ( $wpdb->comments === $entry->table ) {
				$this->commented[] = (int) $entry->about['comment_post_ID'];
				$this->commented[] = (int) ( $entry->after['comment_post_ID'] ?? 0 );
			}
		}
		$this->note_posts( $posts );
	}

	/** @param int[] $posts Those that may have come into or gone out of their terms' counts. */
	public function note_posts( array $posts ): void {
		global $wpdb;
		if ( $posts ) {
			$related     = Db::column( "SELECT DISTINCT term_taxonomy_id FROM $wpdb->term_relationships WHERE object_id IN " . Db::list( $posts ) );
			$this->terms = array_merge( $this->terms, $related );
		}
	}

	/** Once for all that was noted, since a large category takes long to count. */
	public function redo(): void {
		if ( $this->terms ) {
			self::of_terms( array_unique( $this->terms ) );
		}
		foreach ( array_filter( array_unique( $this->commented ) ) as $post_id ) {
			self::of_comments( $post_id );
		}
		$this->terms     = array();
		$this->commented = array();
	}

	/** @param array<int|string> $ids */
	private static function of_terms( array $ids ): void {
		global $wpdb;
		foreach ( Db::rows( "SELECT term_taxonomy_id, term_id, taxonomy FROM $wpdb->term_taxonomy WHERE term_taxonomy_id IN " . Db::list( $ids ) ) as $term ) {
			if ( taxonomy_exists( $term['taxonomy'] ) ) {
				CacheInvalidator::guarded( 'wp_update_term_count_now', array( $term['term_taxonomy_id'] ), $term['taxonomy'] );
				wp_cache_delete( (int) $term['term_id'], 'terms' );
			}
		}
	}

	/** Not wp_update_comment_count, which tells plugins that the post was edited. */
	private static function of_comments( int $post_id ): void {
		global $wpdb;
		$count = Db::value( "SELECT COUNT(*) FROM $wpdb->comments WHERE comment_post_ID = $post_id AND comment_approved = '1' AND comment_type <> 'note'" );
		Db::update( $wpdb->posts, array( 'comment_count' => $count ), "ID = $post_id" );
		wp_cache_delete( $post_id, 'posts' );
	}
}
