<?php
declare( strict_types=1 );

namespace RespiraTui\Restore\Checks;

use RespiraTui\Model\AnswersAddresses;
use RespiraTui\Model\Integrations;
use RespiraTui\Model\ObjectId;
use RespiraTui\Restore\Edit;
use RespiraTui\Restore\RestoreChunk;
use WP_Post;
use WP_Term;

/** A post or term cannot return to an address that now redirects to its present one: visitors would be sent on to nothing. */
final class RedirectCheck implements Check {
	public static function check( RestoreChunk $chunk ): void {
		$plugins = array_filter( Integrations::offering( AnswersAddresses::class ), static fn( AnswersAddresses $one ): bool => $one->is_active() );
		foreach ( $plugins ? $chunk->edits_of( 'posts' ) + $chunk->edits_of( 'terms' ) : array() as $edit ) {
			if ( ! $edit->current || ! $edit->target || ! array_intersect( array_keys( $edit->changed() ), array( 'post_name', 'post_parent', 'slug' ) ) ) {
				continue;
			}
			$old     = self::address( $edit, $edit->target );
			$present = self::address( $edit, $edit->current );
			foreach ( $old && $old !== $present ? $plugins : array() as $plugin ) {
				$row = $plugin->row_that_redirects( $old, $present );
				if ( $row && ! self::is_restored( $chunk, $row ) ) {
					$chunk->conflict( $edit->object, 'slug', 'Its old address now redirects to its present one. Remove that redirect first.' );
				}
			}
		}
	}

	/** Empty where it has none. */
	private static function address( Edit $edit, array $row ): string {
		if ( 'posts' === $edit->role() ) {
			$columns = array_intersect_key( $row, array_flip( array( 'post_name', 'post_parent', 'post_status', 'post_date' ) ) );
			$post    = get_post( (int) $row['ID'], ARRAY_A );
			return $post ? (string) get_permalink( new WP_Post( (object) ( array( 'filter' => 'raw' ) + $columns + $post ) ) ) : '';
		}
		$term = get_term( (int) $row['term_id'] );
		$link = $term instanceof WP_Term ? get_term_link( new WP_Term( (object) ( array( 'slug' => $row['slug'] ) + $term->to_array() ) ) ) : '';
		return is_string( $link ) ? $link : '';
	}

	/** As a part of the post or term, or as an object of its own. */
	private static function is_restored( RestoreChunk $chunk, ObjectId $row ): bool {
		$is_it = static fn( Edit $edit ): bool => (string) ObjectId::of( 'row', $edit->table->short_name ?? '', current( $edit->key ) ) === (string) $row;
		return array_filter( $chunk->edits_of( '' ), $is_it ) || $chunk->histories_anywhere( array( (string) $row ) )->valid();
	}
}
