<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Themes;

use RespiraTui\CoreTools\Posts\PostRow;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Runs\Guard\Baseline;
use RespiraTui\Support\Html;
use RespiraTui\Support\Refusal;
use WP_Post;

/** Writes the posts in which WordPress keeps a site's design: templates, navigations and styles. */
final class DesignPost {
	public const CAPABILITY = 'edit_theme_options';

	/** Reads past the cache, as the values that the step's write expects to find. */
	public static function fresh( int $id ): WP_Post {
		wp_cache_delete( $id, 'posts' );
		$post = get_post( $id );
		Baseline::post( $post );
		return $post;
	}

	/** After WordPress's filters, which strip what the user may not save. */
	public static function as_saved( string $content ): string {
		return wp_unslash( sanitize_post_field( 'post_content', wp_slash( $content ), 0, 'db' ) );
	}

	/** The markup is saved whole, so WordPress's filters would also strip what the step never touched. */
	public static function refuse_if_filtered( string $content, string $label ): void {
		$saved = self::as_saved( $content );
		if ( $saved !== $content && self::without_spelling( $saved ) !== self::without_spelling( $content ) ) {
			throw Refusal::forbidden( "save $label, since WordPress would remove some of its HTML (keeping it needs unfiltered_html)" );
		}
	}

	/** @param array<string, string> $terms A term's name for each taxonomy. */
	public static function insert( array $columns, array $terms = array() ): int {
		$id = Writes::saved( wp_insert_post( wp_slash( $columns + array( 'post_status' => 'publish' ) ), true, false ) );
		foreach ( $terms as $taxonomy => $name ) {
			Writes::saved( wp_set_object_terms( $id, $name, $taxonomy ) );
		}
		wp_after_insert_post( $id, false, null );
		return $id;
	}

	public static function update( WP_Post $post, string $content ): int {
		PostRow::update( $post, array( 'post_content' => $content ) );
		wp_after_insert_post( $post->ID, true, $post );
		return $post->ID;
	}

	/** The filters write each block's comment anew. */
	private static function without_spelling( string $markup ): string {
		return Html::normalize( str_replace( '\u0026amp;', '\u0026', serialize_blocks( parse_blocks( $markup ) ) ) );
	}
}
