<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Elementor;

use Elementor\Plugin;
use RespiraTui\CoreTools\Posts\PostRow;
use RespiraTui\Model\MetaKinds;
use RespiraTui\Support\Json;
use WP_Post;

/** What must go with a raw write to a page's `_elementor_data`, for visitors to see it. */
final class PageData {
	public const KEY = '_elementor_data';

	private const MODE = '_elementor_edit_mode';
	/** The meta of a page that needs no CSS and no assets. */
	private const BUILT = array( '_elementor_css' => array( 'status' => 'empty' ), '_elementor_page_assets' => array() );
	/** The post types that are shown inside other pages, or style them. */
	private const SHARED_TYPES = array( 'elementor_library', 'elementor_component', 'e_global_class' );

	/** With no elements, Elementor shows the post's own content. */
	public static function hides_content( int $id ): bool {
		return get_post_meta( $id, self::MODE, true ) && ! in_array( get_post_meta( $id, self::KEY, true ), array( '', '[]', array() ), true );
	}

	/** @param mixed $value As a structure, or as JSON. */
	public static function is_tree( $value ): bool {
		$nodes = is_string( $value ) ? json_decode( $value ) : $value;
		if ( ! is_array( $nodes ) ) {
			return false;
		}
		$is_element = static fn( $node ): bool => isset( $node->id, $node->elType ) && ( 'widget' !== $node->elType || isset( $node->widgetType ) )
			&& is_array( $node->elements ?? array() ) && self::is_tree( $node->elements ?? array() ) && Json::is_container( $node->settings ?? array() );
		return count( array_filter( $nodes, $is_element ) ) === count( $nodes );
	}

	/** Elementor shows a page only in its edit mode, and keeps the words in the post's content, where the site's search looks. */
	public static function complete( int $id, array $args ): void {
		if ( ! property_exists( $args['meta'], self::MODE ) && get_post_meta( $id, self::KEY, true ) && ! get_post_meta( $id, self::MODE, true ) ) {
			update_post_meta( $id, self::MODE, 'builder' );
		}
		$document = self::is_loaded() && self::hides_content( $id ) ? Plugin::$instance->documents->get( $id, false ) : null;
		if ( ! $document ) {
			return;
		}
		// It upgrades older data on this hook. At the first visit, that would look like someone's edit.
		apply_filters( 'elementor/document/load/data', $document->get_elements_data(), $document );
		if ( ! isset( $args['content'] ) ) {
			self::save_text( get_post( $id ) );
		}
	}

	/**
	 * Saves the page's words as the post's content. Yoast then renders the page to count its links, for which Elementor would first
	 * build its CSS and its list of assets. That is over half of the time, and the save drops both, so it is told that it has them.
	 */
	public static function save_text( WP_Post $post ): void {
		$columns = array( 'post_content' => Plugin::$instance->db->get_plain_text( $post->ID ) );
		$built   = static fn( $value, $id, $key )
			=> $post->ID === (int) $id && isset( self::BUILT[ $key ] ) && doing_filter( 'the_content' ) ? array( self::BUILT[ $key ] ) : $value;
		add_filter( 'get_post_metadata', $built, 10, 3 );
		try {
			PostRow::update( $post, $columns );
		} finally {
			remove_filter( 'get_post_metadata', $built );
		}
	}

	/**
	 * Drops what Elementor has rendered from these posts. The next visit builds it again.
	 *
	 * @param int[] $ids
	 */
	public static function drop_renderings( array $ids ): void {
		update_meta_cache( 'post', $ids );
		$is_page = static fn( int $id ): bool => metadata_exists( 'post', $id, self::KEY ) || metadata_exists( 'post', $id, '_elementor_css' );
		if ( self::is_loaded() && array_intersect( array_map( 'get_post_type', $ids ), self::SHARED_TYPES ) ) {
			Plugin::$instance->files_manager->clear_cache();
		}
		foreach ( array_filter( $ids, $is_page ) as $id ) {
			MetaKinds::drop_caches( $id );
			// A page's own atomic styles, and the global classes that it uses.
			foreach ( array( 'local', 'global', 'related', 'component-styles-related-posts' ) as $styles ) {
				do_action( 'elementor/atomic-widgets/styles/clear', array( $styles, $id ) );
			}
		}
	}

	private static function is_loaded(): bool {
		return class_exists( Plugin::class ) && isset( Plugin::$instance->files_manager );
	}
}
