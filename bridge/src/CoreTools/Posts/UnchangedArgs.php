<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Posts;

use RespiraTui\Runs\Guard\Baseline;
use RespiraTui\Support\Dates;
use WP_Post;

/**
 * Leaves out the arguments that only repeat what a post has, so that a read can be written back.
 *
 * As new values they might be refused (a deleted author), change something (an undated draft's date), or outvote another argument.
 */
final class UnchangedArgs {
	private const TERM_ARGS = array( 'categories' => 'category', 'tags' => 'post_tag' );

	public static function drop( WP_Post $post, array $args ): array {
		$date  = isset( $args['date'] ) ? Dates::parse( $args['date'] ) : null;
		$image = isset( $args['featured_media'] ) ? (int) ( Baseline::fresh_meta( 'post', $post->ID )['_thumbnail_id'][0] ?? 0 ) : 0;
		$same  = array(
			'date'           => $date && ( strtr( $args['date'], 'T', ' ' ) === $post->post_date || $date->format( 'Y-m-d H:i:s' ) === $post->post_date ),
			'author'         => (int) $post->post_author === ( $args['author'] ?? null ),
			'post_parent'    => (int) $post->post_parent === ( $args['post_parent'] ?? null ),
			'featured_media' => ( $args['featured_media'] ?? null ) === $image,
			// Older WordPress stored other words for closed.
			'comment_status' => 'closed' === ( $args['comment_status'] ?? null ) && 'open' !== $post->comment_status,
			'ping_status'    => 'closed' === ( $args['ping_status'] ?? null ) && 'open' !== $post->ping_status,
		);

		// Scheduling needs a date, and a new date can end it.
		$same['status'] = $post->post_status === ( $args['status'] ?? null ) && ( ! $date || $same['date'] );
		return self::without_terms( $post, array_diff_key( $args, array_filter( $same ) ) );
	}

	/** A read gives categories and tags twice, and the terms of taxonomies that no step may set. */
	private static function without_terms( WP_Post $post, array $args ): array {
		if ( ! isset( $args['taxonomies'] ) ) {
			return $args;
		}
		$others = (array) $args['taxonomies'];
		$stored = Baseline::term_ids( $post->ID, array_intersect( get_object_taxonomies( $post ), array_keys( $others ) ), true );
		$has    = static fn( string $taxonomy, array $ids ): bool => isset( $stored[ $taxonomy ] )
			&& array_filter( $ids, 'is_int' ) === $ids && ! array_diff( $ids, $stored[ $taxonomy ] ) && ! array_diff( $stored[ $taxonomy ], $ids );
		foreach ( self::TERM_ARGS as $name => $taxonomy ) {
			if ( isset( $args[ $name ] ) && $has( $taxonomy, $args[ $name ] ) ) {
				unset( $args[ $name ] );
			}
		}
		$differs            = static fn( array $ids, $taxonomy ): bool => ! $has( (string) $taxonomy, $ids );
		$args['taxonomies'] = (object) array_filter( $others, $differs, ARRAY_FILTER_USE_BOTH );
		return $args;
	}
}
