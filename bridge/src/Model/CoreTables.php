<?php
declare( strict_types=1 );

namespace RespiraTui\Model;

use RespiraTui\Storage\SiteLock;
use RespiraTui\Support\RequestState;

/** The one map of WordPress's tables: whose their rows are, and how they point at each other. A table's role is its name without the prefix. */
final class CoreTables {
	/** Each kind of object's main table, and the column that names it there. */
	public const OBJECTS = array(
		'post'    => array( 'table' => 'posts', 'key' => 'ID' ),
		'term'    => array( 'table' => 'terms', 'key' => 'term_id' ),
		'comment' => array( 'table' => 'comments', 'key' => 'comment_ID' ),
		'user'    => array( 'table' => 'users', 'key' => 'ID' ),
		'option'  => array( 'table' => 'options', 'key' => 'option_name' ),
	);
	/** The other tables whose rows are part of an object. Whose a relationship is depends on its taxonomy. */
	public const PARTS = array(
		'postmeta'           => array( 'kind' => 'post', 'column' => 'post_id' ),
		'termmeta'           => array( 'kind' => 'term', 'column' => 'term_id' ),
		'commentmeta'        => array( 'kind' => 'comment', 'column' => 'comment_id' ),
		'usermeta'           => array( 'kind' => 'user', 'column' => 'user_id' ),
		'term_taxonomy'      => array( 'kind' => 'term', 'column' => 'term_id' ),
		'term_relationships' => array( 'kind' => 'post', 'column' => 'object_id' ),
	);

	private const POST_OPTIONS = array( 'page_on_front', 'page_for_posts', 'wp_page_for_privacy_policy', 'site_icon', 'site_logo' );

	/**
	 * For each table, the columns that point at its rows. Relation explains the keys.
	 */
	private const RELATIONS = array(
		'posts'         => array(
			array( 'postmeta', 'post_id', 'needs' => true ),
			array( 'term_relationships', 'object_id', 'needs' => true, 'of' => 'post' ),
			array( 'comments', 'comment_post_ID', 'needs' => true, 'field' => 'comments' ),
			array( 'posts', 'post_parent', 'where' => "post_type = 'revision'", 'field' => 'revisions' ),
			array( 'posts', 'post_parent', 'link' => true, 'where' => "post_type <> 'revision'", 'field' => 'children', 'reset' => '0' ),
			array( 'postmeta', 'meta_value', 'link' => true, 'names' => array( '_thumbnail_id' ), 'field' => 'use as a featured image' ),
			array( 'postmeta', 'meta_value', 'link' => true, 'names' => array( '_menu_item_menu_item_parent' ), 'field' => 'submenu', 'reset' => '0' ),
			array( 'postmeta', 'meta_value', 'names' => array( '_menu_item_object_id' ), 'menu' => 'post_type', 'field' => 'use in a menu' ),
			array( 'options', 'option_value', 'link' => true, 'names' => self::POST_OPTIONS, 'field' => 'use in a setting', 'reset' => '0' ),
		),
		'terms'         => array(
			array( 'termmeta', 'term_id', 'needs' => true ),
			array( 'term_taxonomy', 'term_id', 'field' => 'a place in a taxonomy' ),
			array( 'term_relationships', 'object_id', 'needs' => true, 'of' => 'term' ),
			array( 'term_taxonomy', 'parent', 'link' => true, 'field' => 'children', 'reset' => '0' ),
			array( 'postmeta', 'meta_value', 'names' => array( '_menu_item_object_id' ), 'menu' => 'taxonomy', 'field' => 'use in a menu' ),
			array( 'options', 'option_value', 'link' => true, 'names' => array( 'default_category' ), 'field' => 'use in a setting', 'reset' => '1' ),
		),
		'term_taxonomy' => array(
			array( 'term_relationships', 'term_taxonomy_id', 'needs' => true, 'field' => 'posts' ),
		),
		'comments'      => array(
			array( 'commentmeta', 'comment_id', 'needs' => true ),
			array( 'term_relationships', 'object_id', 'needs' => true, 'of' => 'comment' ),
			array( 'comments', 'comment_parent', 'field' => 'replies', 'reset' => '0' ),
		),
		'users'         => array(
			array( 'usermeta', 'user_id', 'needs' => true ),
			array( 'term_relationships', 'object_id', 'needs' => true, 'of' => 'user' ),
			array( 'posts', 'post_author', 'link' => true, 'field' => 'posts', 'reset' => '0' ),
			array( 'comments', 'user_id', 'field' => 'comments', 'reset' => '0' ),
		),
	);

	/** @var Relation[] */
	private array $relations = array();

	public function __construct() {
		foreach ( self::RELATIONS as $target => $specs ) {
			foreach ( $specs as $spec ) {
				$this->relations[] = new Relation( $target, $spec );
			}
		}
	}

	/** @return array<string, string> This site's tables, by role. Not wpdb's whole list, to which plugins add their own. */
	public static function names(): array {
		global $wpdb;
		$roles = self::PARTS + array_column( self::OBJECTS, 'key', 'table' ) + array( 'links' => true ) + $wpdb->tables( 'global' );
		return array_intersect_key( $wpdb->tables( 'all', true, SiteLock::blog() ), $roles );
	}

	/** @return array{kind: string, column: string}|null The kind of object that a table's rows belong to, and the column that names it. */
	public static function owner( string $role ): ?array {
		foreach ( self::OBJECTS as $kind => $main ) {
			if ( $main['table'] === $role ) {
				return array( 'kind' => $kind, 'column' => $main['key'] );
			}
		}
		return self::PARTS[ $role ] ?? null;
	}

	/** @return Relation[] The columns that point at this table's rows. */
	public static function pointing_at( string $role ): array {
		return array_filter( RequestState::of( self::class )->relations, static fn( Relation $relation ): bool => $relation->target === $role );
	}

	/** @return Relation[] This table's columns that point at other rows. */
	public static function pointing_from( string $role ): array {
		return array_filter( RequestState::of( self::class )->relations, static fn( Relation $relation ): bool => $relation->table === $role );
	}
}
