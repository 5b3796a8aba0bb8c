<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Posts;

use RespiraTui\CoreTools\Writes;
use RespiraTui\Model\MetaKinds;
use RespiraTui\Runs\Guard\Baseline;
use WP_Post;

/** Saves some columns of a post through WordPress, and leaves the others as they are. */
final class PostRow {
	public const HTML = array( 'post_title' => 'title', 'post_content' => 'content', 'post_excerpt' => 'excerpt' );

	/** The caller fires wp_after_insert_post, once the meta and terms are in place. */
	public static function update( WP_Post $post, array $columns ): void {
		Baseline::categories( $post );
		// Without this, editing a title would strip the iframes from content that the step never touched.
		$untouched = wp_slash( array_intersect_key( get_object_vars( $post ), array_diff_key( self::HTML, $columns ) ) );
		// WordPress would give a live post a new address, where some draft has the same slug.
		if ( '' !== $post->post_name && ! Writes::pick( $columns, array( 'post_name', 'post_parent', 'post_status' ) ) ) {
			$untouched['post_name'] = wp_slash( $post->post_name );
		}
		$keep      = static fn( array $data, array $given ): array => (int) $given['ID'] === $post->ID ? $untouched + $data : $data;
		$fixed     = array(
			'ID'            => $post->ID,
			'edit_date'     => isset( $columns['post_date'] ) || isset( $columns['post_date_gmt'] ),
			// Left out, these are saved again: a template that the theme has dropped fails, and tags are matched by name.
			'page_template' => '',
			'tags_input'    => null,
		);
		Writes::with_filter( 'wp_insert_post_data', $keep, static fn() => self::save( 'wp_update_post', wp_slash( $columns ) + $fixed ) );
		if ( isset( $columns['post_content'] ) ) {
			MetaKinds::drop_caches( $post->ID );
		}
	}

	/** The caller fires wp_after_insert_post here too. */
	public static function insert( array $columns ): int {
		return self::save( 'wp_insert_post', wp_slash( $columns ) );
	}

	/** WordPress takes the text "0" for no text, and would refuse the post as empty. It never serves the slug "0" either. */
	private static function save( callable $write, array $slashed ): int {
		$is_empty = static fn( $empty, array $given ): bool => $empty && '' === implode( '', array_intersect_key( $given, self::HTML ) );
		$served   = static fn( $slug, ...$post ) => '0' === $slug ? wp_unique_post_slug( '0-2', ...$post ) : $slug;
		add_filter( 'wp_unique_post_slug', $served, 10, 5 );
		try {
			return Writes::with_filter( 'wp_insert_post_empty_content', $is_empty, static fn() => $write( $slashed, true, false ) );
		} finally {
			remove_filter( 'wp_unique_post_slug', $served );
		}
	}
}
