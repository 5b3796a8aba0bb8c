<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Menus;

use RespiraTui\Runs\Guard\Baseline;
use RespiraTui\Runs\Guard\Reads;
use RespiraTui\Schema\Schema;
use RespiraTui\Storage\Db;
use RespiraTui\Support\Html;
use RespiraTui\Support\Refusal;
use stdClass;
use WP_Post;

/** Finds menu items, and gives them as results: as stored, without what themes add for display. */
final class MenuItems {
	private const COLUMNS = array( 'post_title', 'post_excerpt', 'post_content', 'menu_order' );
	private const META    = array( 'type', 'object', 'object_id', 'url', 'menu_item_parent', 'target', 'classes' );

	/** Reads past the cache, because a write saves every field of the item again. */
	public static function fresh( int $id ): array {
		Baseline::meta( 'post', $id );
		$item = self::get( $id );
		Baseline::post( get_post( $id ) );
		return $item;
	}

	public static function get( int $id ): array {
		wp_cache_delete( $id, 'posts' );
		$menus = $id > 0 && 'nav_menu_item' === get_post_type( $id ) ? get_the_terms( $id, 'nav_menu' ) : false;
		if ( ! is_array( $menus ) ) {
			throw new Refusal( 'respira_menu_item_not_found', "There is no menu item with the id $id.", 404 );
		}
		return self::result( get_post( $id ), $menus[0]->term_id );
	}

	public static function list( array $args ): array {
		$items = self::of( $args['menu_id'] );
		return array( 'menu_id' => $args['menu_id'], 'items' => $items, 'total' => count( $items ) );
	}

	/** @return array<int, int> Each item's position by its id, in order. */
	public static function positions( int $menu_id ): array {
		global $wpdb;
		$members = "SELECT object_id FROM $wpdb->term_relationships WHERE term_taxonomy_id = " . Menus::get( $menu_id )->term_taxonomy_id;
		$where   = "ID IN ($members) AND post_type = 'nav_menu_item' AND post_status IN ('publish', 'draft')";
		$rows    = Db::rows( "SELECT ID, menu_order FROM $wpdb->posts WHERE $where ORDER BY menu_order, ID" );
		return array_map( 'intval', array_column( $rows, 'menu_order', 'ID' ) );
	}

	/** @return array[] */
	public static function of( int $menu_id ): array {
		$ids = array_keys( self::positions( $menu_id ) );
		_prime_post_caches( $ids, false );
		$posts = array_map( 'get_post', $ids );
		update_menu_item_cache( $posts );
		return array_map( static fn( WP_Post $post ): array => self::result( $post, $menu_id ), $posts );
	}

	public static function schema(): stdClass {
		return Schema::record(
			array(
				'id'          => Schema::integer( 'Its id.' ),
				'item_id'     => Schema::integer( 'The same as id.' ),
				'menu_id'     => Schema::integer( 'Its menu\'s id.' ),
				'title'       => Schema::text( 'The words of the link.', Schema::HTML ),
				'url'         => Schema::text( 'Where it leads.' ),
				'type'        => Schema::text( 'custom, post_type, taxonomy or post_type_archive.' ),
				'object_type' => Schema::text( 'The post type or taxonomy that it leads to, or custom.' ),
				'object_id'   => Schema::integer( 'The post or term that it leads to, or 0.' ),
				'parent'      => Schema::integer( 'The item above it, or 0.' ),
				'position'    => Schema::integer( 'Its place in the menu.' ),
				'target'      => Schema::text( '_blank, or empty.' ),
				'classes'     => Schema::text( 'Its CSS classes.' ),
				'attr_title'  => Schema::text( 'Its tooltip.' ),
				'description' => Schema::text( 'Its description.', Schema::HTML ),
			)
		);
	}

	private static function result( WP_Post $post, int $menu_id ): array {
		Reads::post( $post, self::COLUMNS );
		Reads::meta( 'post', $post->ID, preg_filter( '/^/', '_menu_item_', self::META ) );
		$item = wp_setup_nav_menu_item( clone $post );
		// An item without a title of its own follows that of its post.
		$followed = 'post_type' === $item->type ? get_post( (int) $item->object_id )->post_title ?? '' : $item->title;
		return array(
			'id'          => $post->ID,
			'item_id'     => $post->ID,
			'menu_id'     => $menu_id,
			'title'       => '' === $post->post_title ? (string) $followed : $post->post_title,
			'url'         => (string) $item->url,
			'type'        => (string) $item->type,
			'object_type' => (string) $item->object,
			'object_id'   => 'custom' === $item->type ? 0 : (int) $item->object_id,
			'parent'      => (int) $item->menu_item_parent,
			'position'    => (int) $post->menu_order,
			'target'      => (string) $item->target,
			'classes'     => trim( implode( ' ', (array) $item->classes ) ),
			'attr_title'  => Html::to_text( $post->post_excerpt ),
			'description' => trim( $post->post_content ),
		);
	}
}
