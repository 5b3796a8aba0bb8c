<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Seo;

use RespiraTui\Model\ObjectId;
use RespiraTui\Storage\Db;

/** Yoast prints a page's <head> from its own copy of the post, term or settings, called an indexable. */
final class YoastIndex {
	private const FINDERS = array( 'post' => 'get_post', 'term' => 'get_term', 'user' => 'get_userdata' );
	/** The options that the indexables of the home page and the archives are copied from. */
	private const SETTINGS = array( 'wpseo_titles', 'wpseo_social', 'blogname', 'blogdescription', 'blog_public' );
	/** The options that every address depends on. */
	private const ADDRESSES = array( 'permalink_structure', 'category_base', 'tag_base', 'show_on_front', 'page_on_front' );
	/** An indexable's columns, by their keys in a term's entry. */
	private const TERM_COLUMNS = array(
		'wpseo_title'                 => 'title',
		'wpseo_desc'                  => 'description',
		'wpseo_canonical'             => 'canonical',
		'wpseo_focuskw'               => 'primary_focus_keyword',
		'wpseo_opengraph-title'       => 'open_graph_title',
		'wpseo_opengraph-description' => 'open_graph_description',
		'wpseo_twitter-title'         => 'twitter_title',
		'wpseo_twitter-description'   => 'twitter_description',
	);

	private object $index;
	private object $builder;

	public function __construct() {
		$this->index   = self::service( 'Repositories\Indexable_Repository' );
		$this->builder = self::service( 'Builders\Indexable_Builder' );
	}

	/** A link's `post_id` is a term's id where the link is in a term's description, so only the indexable can say. */
	public static function owner_of( string $table, array $row ): ?ObjectId {
		if ( in_array( $table, array( 'yoast_indexable_hierarchy', 'yoast_seo_links' ), true ) ) {
			$row = self::rows( 'object_type, object_id', 'id = ' . (int) ( $row['indexable_id'] ?? 0 ) )[0] ?? array();
		} elseif ( 'yoast_indexable' !== $table ) {
			return null;
		}
		return in_array( $row['object_type'] ?? '', array( 'post', 'term' ), true ) ? ObjectId::of( $row['object_type'], $row['object_id'] ) : null;
	}

	/** @param ObjectId[] $objects */
	public function rebuild( array $objects ): void {
		$options = preg_filter( '/^option:/', '', array_map( 'strval', $objects ) );
		if ( array_intersect( $options, self::SETTINGS ) ) {
			$this->rebuild_archives();
		}
		if ( array_intersect( $options, self::ADDRESSES ) ) {
			$GLOBALS['wp_rewrite']->init();
			$this->index->reset_permalink();
		}
		foreach ( array_keys( self::FINDERS ) as $kind ) {
			$more = 'term' === $kind && in_array( Yoast::TERM_OPTION, $options, true ) ? self::outdated_terms() : array();
			foreach ( array_chunk( array_unique( array_merge( ObjectId::numbers( $kind, $objects ), $more ) ), 200 ) as $ids ) {
				array_map( array( $this, 'rebuild_one' ), $this->index->find_by_multiple_ids_and_type( $ids, $kind, false ) );
			}
		}
	}

	private function rebuild_one( object $row ): void {
		$find = self::FINDERS[ $row->object_type ];
		if ( ! $find( $row->object_id ) ) {
			self::service( 'Repositories\Indexable_Hierarchy_Repository' )->clear_ancestors( $row->id );
			self::service( 'Repositories\SEO_Links_Repository' )->delete_all_by_indexable_id( $row->id );
			$row->delete();
			return;
		}
		$address = $row->permalink;
		$this->builder->build_for_id_and_type( $row->object_id, $row->object_type, $row );
		if ( 'post' === $row->object_type ) {
			// Yoast would build it once more as PHP exits.
			self::service( 'Integrations\Watchers\Indexable_Post_Meta_Watcher' )->remove_post_id( $row->object_id );
		}
		$has_moved = $address !== $row->permalink;
		if ( $has_moved || 'term' === $row->object_type || is_post_type_hierarchical( get_post_type( $row->object_id ) ) ) {
			$this->rebuild_children( $row, $has_moved );
		}
	}

	/** A restore may have put the parent's own row back already, so that only its children's addresses show the move. */
	private function rebuild_children( object $parent, bool $has_moved ): void {
		$ids   = self::service( 'Repositories\Indexable_Hierarchy_Repository' )->find_children( $parent );
		$link  = 'post' === $parent->object_type ? 'get_permalink' : 'get_term_link';
		$where = 'id IN ' . Db::list( $ids ?: array( 0 ) ) . ' AND object_type = ' . Db::quote( $parent->object_type );
		$stale = static fn( array $child ): bool => $link( (int) $child['object_id'] ) !== $child['permalink'];
		if ( $ids && ( $has_moved || array_filter( self::rows( 'object_id, permalink', "$where AND permalink IS NOT NULL" ), $stale ) ) ) {
			array_map( array( $this->builder, 'build' ), $this->index->find_by_ids( $ids ) );
		}
	}

	private function rebuild_archives(): void {
		\WPSEO_Options::clear_cache();
		$ids = array_column( self::rows( 'id', "object_type IN ('home-page', 'post-type-archive', 'date-archive', 'system-page')" ), 'id' );
		array_map( array( $this->builder, 'build' ), $ids ? $this->index->find_by_ids( $ids ) : array() );
		wp_cache_delete( 'home-page', 'yoast-seo-indexables' );
	}

	/** @return int[] The terms whose indexables say something other than their entries in the option. */
	private static function outdated_terms(): array {
		$entries = get_option( Yoast::TERM_OPTION );
		$columns = 'object_id, object_sub_type, is_robots_noindex, ' . implode( ', ', self::TERM_COLUMNS );
		$ids     = array();
		foreach ( self::rows( $columns, "object_type = 'term'" ) as $row ) {
			$entry   = $entries[ $row['object_sub_type'] ][ $row['object_id'] ] ?? array();
			$differs = static fn( string $key ): bool => (string) ( $entry[ $key ] ?? '' ) !== (string) $row[ self::TERM_COLUMNS[ $key ] ];
			$noindex = array( 'index' => '0', 'noindex' => '1' )[ $entry['wpseo_noindex'] ?? '' ] ?? null;
			if ( $noindex !== $row['is_robots_noindex'] || array_filter( array_keys( self::TERM_COLUMNS ), $differs ) ) {
				$ids[] = (int) $row['object_id'];
			}
		}
		return $ids;
	}

	private static function rows( string $columns, string $where ): array {
		return Db::rows( "SELECT $columns FROM {$GLOBALS['wpdb']->prefix}yoast_indexable WHERE $where" );
	}

	private static function service( string $name ): object {
		return \YoastSEO()->classes->get( "Yoast\\WP\\SEO\\$name" );
	}
}
