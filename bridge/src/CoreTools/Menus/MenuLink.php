<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Menus;

use RespiraTui\CoreTools\Posts\Posts;
use RespiraTui\CoreTools\Terms\Terms;
use RespiraTui\Support\Html;
use RespiraTui\Support\Refusal;

/** The target of a menu item: an address, a post or a term. */
final class MenuLink {
	/** @return array The item's fields that the arguments set; empty if they name no target. */
	public static function from( array $args ): array {
		$type = $args['object_type'] ?? '';
		$id   = $args['object_id'] ?? 0;
		if ( ! $id && in_array( $type, array( '', 'custom' ), true ) ) {
			return isset( $args['url'] ) ? self::custom( trim( $args['url'] ) ) : array();
		}
		if ( 'custom' === $type || '' !== ( $args['url'] ?? '' ) ) {
			throw new Refusal( 'respira_invalid_args', 'An item leads to a "url" or to an "object_id", not to both.' );
		}
		if ( 'taxonomy' === $type || taxonomy_exists( $type ) ) {
			$term = Terms::get( 'taxonomy' === $type ? get_term( $id )->taxonomy ?? 'category' : $type, $id );
			return array( 'type' => 'taxonomy', 'object_type' => $term->taxonomy, 'object_id' => $id );
		}
		$post = in_array( $type, array( '', 'post_type' ), true ) ? Posts::get_any( $id ) : Posts::get( $id, $type );
		return array( 'type' => 'post_type', 'object_type' => $post->post_type, 'object_id' => $id );
	}

	/** Whether an item has this target. Headings all link to #, so they are compared by title. */
	public static function matches( array $link, string $title, array $item ): bool {
		$is_heading = in_array( $link['url'] ?? ( $link ? null : '' ), array( '', '#' ), true );
		if ( $is_heading ) {
			return in_array( $item['url'], array( '', '#' ), true ) && Html::to_text( $title ) === Html::to_text( $item['title'] );
		}
		if ( isset( $link['url'] ) ) {
			return 'custom' === $item['type'] && untrailingslashit( $link['url'] ) === untrailingslashit( $item['url'] );
		}
		return ! array_diff_assoc( $link, $item );
	}

	private static function custom( string $url ): array {
		$clean = sanitize_url( $url );
		if ( '' === $clean && '' !== $url ) {
			throw new Refusal( 'respira_unsafe_url', 'WordPress does not allow that address in a menu.' );
		}
		// WordPress would put http:// in front, and so take the word for a host.
		if ( preg_match( '~^[\w-]++(/|$)~D', $url ) ) {
			throw new Refusal( 'respira_invalid_args', "\"$url\" is not an address.", 400, "For one on this site, write /$url." );
		}
		return array( 'type' => 'custom', 'object_type' => 'custom', 'object_id' => 0, 'url' => $clean );
	}
}
