<?php
declare( strict_types=1 );

namespace RespiraTui\Restore\Checks;

use RespiraTui\Journal\LongValues;
use RespiraTui\Model\Links;
use RespiraTui\Model\Relationships;
use RespiraTui\Model\RowKinds;
use RespiraTui\Model\RowOwners;
use RespiraTui\Model\Table;
use RespiraTui\Restore\Edit;
use RespiraTui\Restore\RestoreChunk;
use RespiraTui\Restore\RowReader;
use RespiraTui\Sessions\Diff;
use RespiraTui\Sessions\Labels;
use RespiraTui\Storage\Db;

/** Finds the rows that people have attached to, or pointed at, the things that a restore would delete. */
final class DependentsCheck {
	/** With the key, these say whose a row is. */
	private const OWNER_COLUMNS = array( 'post_type', 'post_parent', 'post_id', 'term_id', 'comment_id', 'user_id' );
	private const IS_SUBMENU    = "meta_key = '_menu_item_menu_item_parent'";
	/**
	 * For each table, what points at its rows: the `table` and `column`, a further condition, and the `field` to name.
	 * Forcing deletes such a row, or sets its column to `reset`. With `menu`, the row is meta of that kind of menu item, and the item goes.
	 * With `of`, it is a relationship in a taxonomy for that kind of object.
	 */
	private const LINKS = array(
		'posts'         => array(
			array( 'table' => 'postmeta', 'column' => 'post_id' ),
			array( 'table' => 'term_relationships', 'column' => 'object_id', 'of' => 'post' ),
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
			array( 'table' => 'term_relationships', 'column' => 'object_id', 'of' => 'term' ),
			array( 'table' => 'term_taxonomy', 'column' => 'parent', 'field' => 'children', 'reset' => '0' ),
			array( 'table' => 'postmeta', 'column' => 'meta_value', 'menu' => 'taxonomy', 'field' => 'use in a menu' ),
			array( 'table' => 'options', 'column' => 'option_value', 'names' => Links::TERM_OPTIONS, 'field' => 'use in a setting', 'reset' => '1' ),
		),
		'term_taxonomy' => array(
			array( 'table' => 'term_relationships', 'column' => 'term_taxonomy_id', 'field' => 'posts' ),
		),
		'comments'      => array(
			array( 'table' => 'commentmeta', 'column' => 'comment_id' ),
			array( 'table' => 'term_relationships', 'column' => 'object_id', 'of' => 'comment' ),
			array( 'table' => 'comments', 'column' => 'comment_parent', 'field' => 'replies', 'reset' => '0' ),
		),
		'users'         => array(
			array( 'table' => 'usermeta', 'column' => 'user_id' ),
			array( 'table' => 'term_relationships', 'column' => 'object_id', 'of' => 'user' ),
			array( 'table' => 'posts', 'column' => 'post_author', 'field' => 'posts', 'reset' => '0' ),
			array( 'table' => 'comments', 'column' => 'user_id', 'field' => 'comments', 'reset' => '0' ),
		),
	);

	private RestoreChunk $page;
	/** What forcing deletes has dependents of its own, which follow it without a conflict each. */
	private bool $is_first_round = true;

	private function __construct( RestoreChunk $page ) {
		$this->page = $page;
	}

	public static function check( RestoreChunk $page ): void {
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
	public static function still_referring( RestoreChunk $page, Table $table, array $rows, string $column, callable $refers ): array {
		foreach ( array_intersect_key( $page->edits, $rows ) as $place => $edit ) {
			if ( ! $edit->target || ! $refers( LongValues::value( $edit->target[ $column ] ), $rows[ $place ] ) ) {
				unset( $rows[ $place ] );
			}
		}
		$off_the_page = array();
		foreach ( array_diff_key( $rows, $page->trails ) as $place => $row ) {
			$off_the_page[ $place ] = RowOwners::owning( $table, $row );
		}
		foreach ( $page->trails_anywhere( $off_the_page ) as $place => $trail ) {
			if ( ! isset( $off_the_page[ $place ], $trail->moves[ $column ] ) ) {
				continue;
			}
			if ( $trail->created() || ! $refers( LongValues::value( $trail->before()[ $column ] ), $rows[ $place ] ) ) {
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
		$known  = self::referring( $table, $link, array_keys( $doomed ) );
		$look   = static fn(): array => array_map(
			static fn( array $row ): string => $doomed[ (int) $row[ $column ] ],
			array_values( array_diff_key( self::referring( $table, $link, array_keys( $doomed ) ), $known ) )
		);

		$this->page->watches[] = compact( 'table', 'look' );

		$refers = static fn( ?string $value, array $row ): bool => $value === $row[ $column ];
		$keys   = array_map( array( $table, 'key_of' ), array_values( self::still_referring( $this->page, $table, $known, $column, $refers ) ) );
		foreach ( RowReader::read( $table, $keys ) as $row ) {
			$object    = $doomed[ (int) $row[ $column ] ] ?? null;
			$points_at = $object ? self::points_at( $link, $row ) : false;
			if ( false !== $points_at && $this->is_first_round && $this->is_someones_work( $table, $row ) ) {
				$this->report( $link, $table, $row, $object );
			}
			if ( $points_at ) {
				$this->give_way( $link, $table, $row, $object );
			}
		}
	}

	/**
	 * @param int[] $ids
	 * @return array<string, array> By place, without their long columns.
	 */
	private static function referring( Table $table, array $link, array $ids ): array {
		$columns    = array_merge( $table->key, array( $link['column'] ), array_intersect( self::OWNER_COLUMNS, array_keys( $table->columns ) ) );
		$select     = 'SELECT ' . implode( ', ', array_unique( $columns ) ) . ' FROM ' . Db::name( $table->name );
		$conditions = array_filter(
			array(
				$link['where'] ?? null,
				isset( $link['names'] ) ? 'option_name IN ' . Db::list( $link['names'] ) : null,
				isset( $link['menu'] ) ? "meta_key = '_menu_item_object_id'" : null,
			)
		);
		$rows       = array();
		// From 200 values on, MySQL goes by averages, and reads the whole table for a column that is mostly 0.
		foreach ( array_chunk( $ids, 199 ) as $some ) {
			$where = implode( ' AND ', array_merge( array( "{$link['column']} IN " . Db::list( array_map( 'strval', $some ) ) ), $conditions ) );
			foreach ( Db::rows( "$select WHERE $where" ) as $row ) {
				$rows[ $table->place( $row ) ] = $row;
			}
		}
		return $rows;
	}

	/** Whether the id in the row is of the kind that is to go. Null where nobody can say: that is a conflict, and forcing leaves the row. */
	private static function points_at( array $link, array $row ): ?bool {
		global $wpdb;
		if ( isset( $link['menu'] ) ) {
			$where = "meta_key = '_menu_item_type' AND post_id = " . (int) $row['post_id'];
			return $link['menu'] === Db::value( "SELECT meta_value FROM $wpdb->postmeta WHERE $where" );
		}
		if ( ! isset( $link['of'] ) ) {
			return true;
		}
		$kind = Relationships::kind_of_object( $row );
		return null === $kind && 'post' === $link['of'] ? null : $kind === $link['of'];
	}

	private function is_someones_work( Table $table, array $row ): bool {
		if ( 'revision' === ( $row['post_type'] ?? '' ) ) {
			// Publishing on schedule saves a revision of the text as it stands.
			$post = $this->page->edits[ $table->place( array( 'ID' => $row['post_parent'] ) ) ]->current;
			$text = array_flip( array( 'post_title', 'post_content', 'post_excerpt' ) );
			return array_intersect_key( $row, $text ) !== array_intersect_key( $post, $text );
		}
		return ! RowKinds::is_cache( $table, $row ) && ! RowKinds::is_passing( $table, $row ) && ! RowKinds::is_nobodys( $table, $row );
	}

	private function report( array $link, Table $table, array $row, string $object ): void {
		$field = $link['field'] ?? Labels::field( $table, '', $row + RowOwners::context( $table, $row ) );
		$owner = RowOwners::owning( $table, $row );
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
