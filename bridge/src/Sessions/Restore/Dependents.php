<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions\Restore;

use RespiraTui\Sessions\Diff;
use RespiraTui\Sessions\Journal\Links;
use RespiraTui\Sessions\Journal\Objects;
use RespiraTui\Sessions\Journal\Rules;
use RespiraTui\Sessions\Journal\Table;
use RespiraTui\Sessions\Labels;
use RespiraTui\Storage\Db;

/** Finds the rows that people have attached to, or pointed at, the things that a restore would delete. */
final class Dependents {
	private const IS_SUBMENU = "meta_key = '_menu_item_menu_item_parent'";
	/**
	 * For each table, what points at its rows: the `table` and `column`, a further condition, and the `field` to name.
	 * Forcing deletes such a row, or sets its column to `reset`. With `menu`, the row is meta of that kind of menu item, and the item goes.
	 */
	private const LINKS = array(
		'posts'         => array(
			array( 'table' => 'postmeta', 'column' => 'post_id' ),
			array( 'table' => 'term_relationships', 'column' => 'object_id' ),
			array( 'table' => 'comments', 'column' => 'comment_post_ID', 'field' => 'comments' ),
			array( 'table' => 'posts', 'column' => 'post_parent', 'where' => "post_type = 'revision'", 'field' => 'revisions' ),
			array( 'table' => 'posts', 'column' => 'post_parent', 'where' => "post_type <> 'revision'", 'field' => 'children', 'reset' => '0' ),
			array( 'table' => 'postmeta', 'column' => 'meta_value', 'where' => "meta_key = '_thumbnail_id'", 'field' => 'use as a featured image' ),
			array( 'table' => 'postmeta', 'column' => 'meta_value', 'where' => self::IS_SUBMENU, 'field' => 'submenu', 'reset' => '0' ),
			array( 'table' => 'postmeta', 'column' => 'meta_value', 'menu' => 'post_type', 'field' => 'use in a menu' ),
			array( 'table' => 'options', 'column' => 'option_value', 'names' => Links::POST_OPTIONS, 'field' => 'use in a setting', 'reset' => '0' ),
		),
		'terms'         => array(
			array( 'table' => 'termmeta', 'column' => 'term_id' ),
			array( 'table' => 'term_taxonomy', 'column' => 'parent', 'field' => 'children', 'reset' => '0' ),
			array( 'table' => 'postmeta', 'column' => 'meta_value', 'menu' => 'taxonomy', 'field' => 'use in a menu' ),
			array( 'table' => 'options', 'column' => 'option_value', 'names' => Links::TERM_OPTIONS, 'field' => 'use in a setting', 'reset' => '1' ),
		),
		'term_taxonomy' => array(
			array( 'table' => 'term_relationships', 'column' => 'term_taxonomy_id', 'field' => 'posts' ),
		),
		'comments'      => array(
			array( 'table' => 'commentmeta', 'column' => 'comment_id' ),
			array( 'table' => 'comments', 'column' => 'comment_parent', 'field' => 'replies', 'reset' => '0' ),
		),
		'users'         => array(
			array( 'table' => 'usermeta', 'column' => 'user_id' ),
			array( 'table' => 'posts', 'column' => 'post_author', 'field' => 'posts', 'reset' => '0' ),
			array( 'table' => 'comments', 'column' => 'user_id', 'field' => 'comments', 'reset' => '0' ),
		),
	);

	private Page $page;
	/** What forcing deletes has dependents of its own, which follow it without a conflict each. */
	private bool $is_first_round = true;

	private function __construct( Page $page ) {
		$this->page = $page;
	}

	public static function check( Page $page ): void {
		$dependents = new self( $page );
		$followed   = array();
		while ( count( $followed ) < count( $page->edits ) ) {
			$fresh    = array_diff_key( $page->edits, $followed );
			$followed = $page->edits;
			$dependents->follow_deletions( $fresh );
			$dependents->is_first_round = false;
		}
	}

	/**
	 * Of rows that hold a reference, those that will still hold it after the restore.
	 *
	 * @param callable(?string, array): bool $refers Whether a value of the column, in that row, is the reference.
	 */
	public static function still_referring( Page $page, Table $table, array $rows, string $column, callable $refers ): array {
		foreach ( array_intersect_key( $page->edits, $rows ) as $place => $edit ) {
			if ( ! $edit->target || ! $refers( $edit->target[ $column ], $rows[ $place ] ) ) {
				unset( $rows[ $place ] );
			}
		}
		$off_the_page = array();
		foreach ( array_diff_key( $rows, $page->trails ) as $place => $row ) {
			$off_the_page[ $place ] = Objects::owning( $table, $row );
		}
		foreach ( $page->trails_anywhere( $off_the_page ) as $place => $trail ) {
			if ( ! isset( $off_the_page[ $place ], $trail->moves[ $column ] ) ) {
				continue;
			}
			if ( $trail->created() || ! $refers( $trail->before()[ $column ], $rows[ $place ] ) ) {
				unset( $rows[ $place ] );
			}
		}
		return $rows;
	}

	/** @param Edit[] $edits */
	private function follow_deletions( array $edits ): void {
		$doomed = array();
		foreach ( $edits as $edit ) {
			if ( $edit->deletes() ) {
				$doomed[ $edit->role() ][ reset( $edit->key ) ] = $edit->object;
			}
		}
		foreach ( array_intersect_key( self::LINKS, $doomed ) as $role => $links ) {
			foreach ( $links as $link ) {
				$this->follow( $link, $doomed[ $role ] );
			}
		}
	}

	/** @param array<int, string> $doomed The object of each row that is to go, by the row's id. */
	private function follow( array $link, array $doomed ): void {
		$table  = Table::core( $link['table'] );
		$column = $link['column'];
		$rows   = array();
		// From 200 values on, MySQL goes by averages, and reads the whole table for a column that is mostly 0.
		foreach ( array_chunk( array_keys( $doomed ), 199 ) as $ids ) {
			$rows += $table->where( self::condition( $link, $ids ) );
		}
		$refers = static fn( ?string $value, array $row ): bool => $value === $row[ $column ];
		foreach ( self::still_referring( $this->page, $table, $rows, $column, $refers ) as $row ) {
			if ( 'object_id' === $column && 'link_category' === ( Objects::context( $table, $row )['taxonomy'] ?? '' ) ) {
				continue; // Links number themselves apart from posts.
			}
			$object = $doomed[ (int) $row[ $column ] ];
			if ( $this->is_first_round && $this->is_someones_work( $table, $row ) ) {
				$this->report( $link, $table, $row, $object );
			}
			$this->give_way( $link, $table, $row, $object );
		}
	}

	/** @param int[] $ids */
	private static function condition( array $link, array $ids ): string {
		global $wpdb;
		$conditions = array( Db::name( $link['column'] ) . ' IN ' . Db::list( array_map( 'strval', $ids ) ) );
		if ( isset( $link['where'] ) ) {
			$conditions[] = $link['where'];
		}
		if ( isset( $link['names'] ) ) {
			$conditions[] = 'option_name IN ' . Db::list( $link['names'] );
		}
		if ( isset( $link['menu'] ) ) {
			$conditions[] = "meta_key = '_menu_item_object_id'";
			$conditions[] = "post_id IN (SELECT post_id FROM $wpdb->postmeta WHERE meta_key = '_menu_item_type' AND meta_value = '{$link['menu']}')";
		}
		return implode( ' AND ', $conditions );
	}

	private function is_someones_work( Table $table, array $row ): bool {
		if ( 'revision' === ( $row['post_type'] ?? '' ) ) {
			// Publishing on schedule saves a revision of the text as it stands.
			$post = $this->page->edits[ $table->place( array( 'ID' => $row['post_parent'] ) ) ]->current;
			$text = array_flip( array( 'post_title', 'post_content', 'post_excerpt' ) );
			return array_intersect_key( $row, $text ) !== array_intersect_key( $post, $text );
		}
		return ! Rules::is_cache( $table, $row ) && ! Rules::is_passing( $table, $row ) && ! Rules::is_nobodys( $table, $row );
	}

	private function report( array $link, Table $table, array $row, string $object ): void {
		$field = $link['field'] ?? Labels::field( $table, '', $row + Objects::context( $table, $row ) );
		$owner = Objects::owning( $table, $row );
		$which = $owner === $object ? '' : ' (' . Labels::object( $owner ) . ')';
		// A link that merely points here holds nobody's words.
		$later = in_array( $link['field'] ?? '', array( '', 'comments' ), true ) && ! isset( $link['reset'] ) ? Diff::later( $table, $row ) : null;
		$this->page->conflict( $object, $field, "It has gained $field since$which.", $later );
	}

	private function give_way( array $link, Table $table, array $row, string $object ): void {
		if ( isset( $link['menu'] ) ) {
			$posts = Table::core( 'posts' );
			foreach ( $posts->where( 'ID = ' . (int) $row['post_id'] ) as $place => $item ) {
				$this->page->edits[ $place ] = Edit::of_row( $posts, $item, null, $object );
			}
			return;
		}
		$place  = $table->place( $row );
		$target = null;
		if ( isset( $link['reset'] ) ) {
			$target                    = $this->page->edits[ $place ]->target ?? $row;
			$target[ $link['column'] ] = $link['reset'];
		}
		$this->page->edits[ $place ] = Edit::of_row( $table, $row, $target, $object );
	}
}
