<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Sharing;

use WP_Post;
use WP_Query;

/** Shows a draft to a visitor who has its link. Only a request with the link's parameter loads this. */
final class SharedDraft {
	/** @param mixed $token */
	public static function serve( $token ): void {
		// Page caches look for this constant. A refusal must not be kept either.
		defined( 'DONOTCACHEPAGE' ) || define( 'DONOTCACHEPAGE', true );
		nocache_headers();
		header( 'Cache-Control: no-store, private, max-age=0' );
		header( 'X-Robots-Tag: noindex, nofollow' );
		header( 'Referrer-Policy: no-referrer' );

		$link = is_string( $token ) ? ShareLink::from_token( $token ) : null;
		$post = $link ? get_post( $link->post_id ) : null;
		if ( $post && 'publish' === $post->post_status ) {
			wp_safe_redirect( get_permalink( $post ) );
			exit;
		}
		if ( ! $post || ! $link->works() ) {
			wp_die( 'This link has expired, or was withdrawn. Ask its sender for a new one.', 'Link not found', array( 'response' => 404 ) );
		}
		self::show( $post );
	}

	/** The post stays a draft throughout, so no cache can take it for a public one. */
	private static function show( WP_Post $post ): void {
		// The link alone says what is shown: other parameters could ask for a feed, a revision or another post.
		$GLOBALS['wp']->query_vars = 'page' === $post->post_type ? array( 'page_id' => $post->ID ) : array( 'p' => $post->ID, 'post_type' => $post->post_type );
		if ( isset( $_GET['page'] ) && is_numeric( $_GET['page'] ) ) {
			$GLOBALS['wp']->query_vars['page'] = (int) $_GET['page'];
		}
		add_filter( 'the_posts', static fn( $posts, WP_Query $query ) => $query->is_main_query() ? array( $post ) : $posts, PHP_INT_MIN, 2 );
		add_filter( 'wp_robots', static fn(): array => array( 'noindex' => true, 'nofollow' => true ), PHP_INT_MAX );
		add_filter( 'comments_open', '__return_false', PHP_INT_MAX );
		add_filter( 'pings_open', '__return_false', PHP_INT_MAX );
		// WordPress would send the visitor to the post's usual address, where a draft is not found.
		remove_action( 'template_redirect', 'redirect_canonical' );
		add_filter( 'wp_link_pages_link', array( self::class, 'link_to_page' ), 10, 2 );
	}

	/** The links between the pages of a long post keep the secret. */
	public static function link_to_page( string $link, int $page ): string {
		return preg_replace_callback( '/href="[^"]*"/', static fn(): string => 'href="' . esc_url( add_query_arg( 'page', $page ) ) . '"', $link );
	}
}
