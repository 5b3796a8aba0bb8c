<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions;

use RespiraTui\Journal\Entry;
use WP_Taxonomy;

/** Whether visitors can tell of some changes. They cannot where only drafts and bookkeeping changed, which spares purges and counts. */
final class Visibility {
	private bool $has_public_post = false;
	/** @var array<string, true> */
	private array $drafts = array();
	/** @var array<string, true> The changed objects that are not known to be drafts. */
	private array $others = array();

	/** @param Entry[] $entries */
	public function note( array $entries ): void {
		foreach ( $entries as $entry ) {
			if ( ! $entry->shown ) {
				continue;
			}
			if ( $GLOBALS['wpdb']->posts !== $entry->table ) {
				$this->others += isset( $this->drafts[ $entry->object ] ) ? array() : array( $entry->object => true );
			} elseif ( 'draft' === $entry->about['post_status'] && 'draft' === ( $entry->after['post_status'] ?? 'draft' ) ) {
				$this->drafts[ $entry->object ] = true;
				unset( $this->others[ $entry->object ] );
			} else {
				$this->has_public_post = true;
			}
		}
	}

	public function is_public(): bool {
		return $this->has_public_post || $this->others;
	}

	/** Runs code that has WordPress count terms' posts, leaving out the counts that cannot have moved. A large category takes a second. */
	public function count_terms( callable $count ): void {
		$may_spare = $this->drafts && ! $this->is_public() && ! has_filter( 'update_post_term_count_statuses' );
		$spared    = $may_spare ? array_filter( get_taxonomies( array(), 'objects' ), array( self::class, 'counts_published' ) ) : array();
		$callbacks = array();
		foreach ( $spared as $name => $taxonomy ) {
			$callbacks[ $name ]              = $taxonomy->update_count_callback;
			$taxonomy->update_count_callback = '__return_null';
		}
		try {
			$count();
		} finally {
			foreach ( $callbacks as $name => $callback ) {
				$spared[ $name ]->update_count_callback = $callback;
			}
		}
	}

	private static function counts_published( WP_Taxonomy $taxonomy ): bool {
		$is_for_posts = ! array_diff( (array) $taxonomy->object_type, get_post_types() );
		return '_update_post_term_count' === $taxonomy->update_count_callback || ( ! $taxonomy->update_count_callback && $is_for_posts );
	}
}
