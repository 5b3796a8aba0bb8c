<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Site;

use RespiraTui\CoreTools\Posts\PostArgs;
use RespiraTui\CoreTools\Posts\Posts;
use RespiraTui\CoreTools\Terms\Terms;
use RespiraTui\Schema\Schema;
use RespiraTui\Support\Html;
use RespiraTui\Tools\Tool;
use stdClass;
use WP_Post_Type;
use WP_Taxonomy;

/** Reads the site's post types and taxonomies. */
final class Structure {
	/** @return Tool[] */
	public static function tools(): array {
		$common   = array(
			'name'         => Schema::text( 'Its name.' ),
			'label'        => Schema::text( 'What wp-admin calls it.' ),
			'description'  => Schema::text( 'Its description.' ),
			'public'       => Schema::flag( 'Whether visitors see it.' ),
			'hierarchical' => Schema::flag( 'Whether its entries have parents.' ),
		);
		$names    = static fn( string $description ): stdClass => Schema::list( Schema::text(), $description );
		$of_types = array( 'taxonomies' => $names( 'Its taxonomies.' ), 'supports' => $names( 'Such as editor or thumbnail.' ) );
		$type     = Schema::record( array( 'type' => Schema::text( 'The same as name.' ) ) + $common + $of_types );
		$taxonomy = Schema::record( $common + array( 'post_types' => $names( 'The types that use it.' ) ) );
		$which    = Schema::text( 'Which taxonomy.', array( 'examples' => Terms::taxonomies() ) );
		$specs    = array(
			array(
				'name'        => 'respira_list_post_types',
				'label'       => 'List post types',
				'description' => 'Gives the types that the post tools work on.',
				'result'      => Schema::record( array( 'post_types' => Schema::list( $type ) ) ),
				'read'        => static fn(): array => array( 'post_types' => array_map( array( self::class, 'type' ), Posts::types() ) ),
			),
			array(
				'name'        => 'respira_get_post_type',
				'label'       => 'Read a post type',
				'description' => 'Gives one post type.',
				'args'        => Schema::record( PostArgs::type( null ), array( 'type' ) ),
				'result'      => $type,
				'read'        => static fn( array $args ): array => self::type( $args['type'] ),
			),
			array(
				'name'        => 'respira_list_taxonomies',
				'label'       => 'List taxonomies',
				'description' => 'Gives the taxonomies that the term tools work on.',
				'result'      => Schema::record( array( 'taxonomies' => Schema::list( $taxonomy ) ) ),
				'read'        => static fn(): array => array( 'taxonomies' => array_map( array( self::class, 'taxonomy' ), Terms::taxonomies() ) ),
			),
			array(
				'name'        => 'respira_get_taxonomy',
				'label'       => 'Read a taxonomy',
				'description' => 'Gives one taxonomy.',
				'args'        => Schema::record( array( 'taxonomy' => $which ), array( 'taxonomy' ) ),
				'result'      => $taxonomy,
				'read'        => static fn( array $args ): array => self::taxonomy( $args['taxonomy'] ),
			),
		);
		return Tool::several( array( 'group' => 'Site', 'capability' => 'edit_posts', 'args' => Schema::record( array() ) ), $specs );
	}

	private static function type( string $name ): array {
		return array( 'type' => $name ) + self::common( Posts::type( $name ) ) + array(
			'taxonomies' => array_values( array_intersect( get_object_taxonomies( $name ), Terms::taxonomies() ) ),
			'supports'   => array_map( 'strval', array_keys( get_all_post_type_supports( $name ) ) ),
		);
	}

	private static function taxonomy( string $name ): array {
		$taxonomy = Terms::taxonomy( $name );
		return self::common( $taxonomy ) + array( 'post_types' => array_values( (array) $taxonomy->object_type ) );
	}

	/** @param WP_Post_Type|WP_Taxonomy $kind */
	private static function common( object $kind ): array {
		return array(
			'name'         => $kind->name,
			'label'        => Html::to_text( (string) $kind->label ),
			'description'  => Html::to_text( (string) $kind->description ),
			'public'       => (bool) $kind->public,
			'hierarchical' => (bool) $kind->hierarchical,
		);
	}
}
