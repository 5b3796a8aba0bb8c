<?php
declare( strict_types=1 );

namespace RespiraTui\Restore\Checks;

use RespiraTui\Journal\LongValues;
use RespiraTui\Model\CoreTables;
use RespiraTui\Model\Relation;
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
final class DependentsCheck implements Check {
	/** With the key, these say whose a row is. */
	private const OWNER_COLUMNS = array( 'post_type', 'post_parent', 'post_id', 'term_id', 'comment_id', 'user_id' );

	private RestoreChunk $chunk;
	/** What forcing deletes has dependents of its own, which follow it without a conflict each. */
	private bool $is_first_round = true;

	private function __construct( RestoreChunk $chunk ) {
		$this->chunk = $chunk;
	}

	public static function check( RestoreChunk $chunk ): void {
		$dependents = new self( $chunk );
		$followed   = array();
		while ( count( $followed ) < count( $chunk->edits ) ) {
			$fresh    = array_diff_key( $chunk->edits, $followed );
			$followed = $chunk->edits;
			$dependents->follow_deletions( $fresh );
			$dependents->is_first_round = false;
		}
	}

	/**
	 * Of rows that hold a reference, those that will still hold it after the restore.
	 *
	 * @param callable(?string, array): bool $refers Whether a value of the column, in that row, is the reference.
	 */
	public static function still_referring( RestoreChunk $chunk, Table $table, array $rows, string $column, callable $refers ): array {
		foreach ( array_intersect_key( $chunk->edits, $rows ) as $place => $edit ) {
			if ( ! $edit->target || ! $refers( LongValues::value( $edit->target[ $column ] ), $rows[ $place ] ) ) {
				unset( $rows[ $place ] );
			}
		}
		$elsewhere = array();
		foreach ( array_diff_key( $rows, $chunk->histories ) as $place => $row ) {
			$elsewhere[ $place ] = RowOwners::owning( $table, $row );
		}
		foreach ( $chunk->histories_anywhere( $elsewhere ) as $place => $history ) {
			if ( ! isset( $elsewhere[ $place ], $history->moves[ $column ] ) ) {
				continue;
			}
			if ( $history->created() || ! $refers( LongValues::value( $history->before()[ $column ] ), $rows[ $place ] ) ) {
				unset( $rows[ $place ] );
			}
		}
		return $rows;
	}

	/** @param Edit[] $edits */
	private function follow_deletions( array $edits ): void {
		$deleted = array();
		foreach ( $edits as $edit ) {
			if ( $edit->deletes() ) {
				$deleted[ $edit->role() ][ reset( $edit->key ) ] = $edit->object;
			}
		}
		foreach ( array_keys( $deleted ) as $role ) {
			foreach ( CoreTables::pointing_at( $role ) as $relation ) {
				$this->follow( $relation, $deleted[ $role ] );
			}
		}
	}

	/** @param array<int, string> $deleted The object of each row that is to go, by the row's id. */
	private function follow( Relation $relation, array $deleted ): void {
		$table  = Table::core( $relation->table );
		$column = $relation->column;
		$known  = self::referring( $table, $relation, array_keys( $deleted ) );
		$look   = static fn(): array => array_map(
			static fn( array $row ): string => $deleted[ (int) $row[ $column ] ],
			array_values( array_diff_key( self::referring( $table, $relation, array_keys( $deleted ) ), $known ) )
		);

		$this->chunk->watches[] = compact( 'table', 'look' );

		$refers = static fn( ?string $value, array $row ): bool => $value === $row[ $column ];
		$keys   = array_map( array( $table, 'key_of' ), array_values( self::still_referring( $this->chunk, $table, $known, $column, $refers ) ) );
		foreach ( RowReader::read( $table, $keys ) as $row ) {
			$object    = $deleted[ (int) $row[ $column ] ] ?? null;
			$points_at = $object ? self::points_at( $relation, $row ) : false;
			if ( false !== $points_at && $this->is_first_round && $this->is_someones_work( $table, $row ) ) {
				$this->report( $relation, $table, $row, $object );
			}
			if ( $points_at ) {
				$this->plan_forced_edit( $relation, $table, $row, $object );
			}
		}
	}

	/**
	 * @param int[] $ids
	 * @return array<string, array> By place, without their long columns.
	 */
	private static function referring( Table $table, Relation $relation, array $ids ): array {
		$columns = array_merge( $table->key, array( $relation->column ), array_intersect( self::OWNER_COLUMNS, array_keys( $table->columns ) ) );
		$select  = 'SELECT ' . implode( ', ', array_unique( $columns ) ) . ' FROM ' . Db::name( $table->name );
		$rows    = array();
		// From 200 values on, MySQL goes by averages, and reads the whole table for a column that is mostly 0.
		foreach ( array_chunk( $ids, 199 ) as $some ) {
			foreach ( Db::rows( "$select WHERE " . $relation->condition( $some ) ) as $row ) {
				$rows[ $table->place( $row ) ] = $row;
			}
		}
		return $rows;
	}

	/** Whether the id in the row is of the kind that is to go. Null where nobody can say: that is a conflict, and forcing leaves the row. */
	private static function points_at( Relation $relation, array $row ): ?bool {
		global $wpdb;
		if ( isset( $relation->menu ) ) {
			$where = "meta_key = '_menu_item_type' AND post_id = " . (int) $row['post_id'];
			return $relation->menu === Db::value( "SELECT meta_value FROM $wpdb->postmeta WHERE $where" );
		}
		if ( ! isset( $relation->of ) ) {
			return true;
		}
		$kind = Relationships::kind_of_object( $row );
		return null === $kind && 'post' === $relation->of ? null : $kind === $relation->of;
	}

	private function is_someones_work( Table $table, array $row ): bool {
		if ( 'revision' === ( $row['post_type'] ?? '' ) ) {
			// Publishing on schedule saves a revision of the text as it stands.
			$post = $this->chunk->edits[ $table->place( array( 'ID' => $row['post_parent'] ) ) ]->current;
			$text = array_flip( array( 'post_title', 'post_content', 'post_excerpt' ) );
			return array_intersect_key( $row, $text ) !== array_intersect_key( $post, $text );
		}
		return ! RowKinds::is_cache( $table, $row ) && ! RowKinds::is_volatile_meta( $table, $row ) && ! RowKinds::is_noise( $table, $row );
	}

	private function report( Relation $relation, Table $table, array $row, string $object ): void {
		$field = $relation->field ?? Labels::field( $table, '', $row + RowOwners::context( $table, $row ) );
		$owner = RowOwners::owning( $table, $row );
		// Nobody need have added this link: the session may have made both ends of it.
		if ( $owner !== $object && $this->chunk->selection->is_skipped( $owner ) ) {
			$this->chunk->conflict( $object, $field, Labels::object( $owner ) . ' stays, and needs it.' );
			return;
		}
		$which = $owner === $object ? '' : ' (' . Labels::object( $owner ) . ')';
		// A link that merely points here holds nobody's words.
		$later = in_array( $relation->field ?? '', array( '', 'comments' ), true ) && ! isset( $relation->reset ) ? Diff::later( $table, $row ) : null;
		$this->chunk->conflict( $object, $field, "It has gained $field since$which.", $later );
	}

	private function plan_forced_edit( Relation $relation, Table $table, array $row, string $object ): void {
		if ( isset( $relation->menu ) ) {
			$posts = Table::core( 'posts' );
			foreach ( $posts->where( 'ID = ' . (int) $row['post_id'] ) as $place => $item ) {
				$this->chunk->edits[ $place ] = Edit::of_row( $posts, $item, null, $object );
			}
			return;
		}
		$place  = $table->place( $row );
		$target = null;
		if ( isset( $relation->reset ) ) {
			$target                    = $this->chunk->edits[ $place ]->target ?? $row;
			$target[ $relation->column ] = $relation->reset;
		}
		$this->chunk->edits[ $place ] = Edit::of_row( $table, $row, $target, $object );
	}
}
