<?php
declare( strict_types=1 );

namespace RespiraTui\Restore\Checks;

use RespiraTui\Journal\LongValues;
use RespiraTui\Model\CoreTables;
use RespiraTui\Model\ObjectId;
use RespiraTui\Model\Relation;
use RespiraTui\Model\Relationships;
use RespiraTui\Model\RowKinds;
use RespiraTui\Model\RowOwners;
use RespiraTui\Model\Table;
use RespiraTui\Model\UniqueKey;
use RespiraTui\Restore\Edit;
use RespiraTui\Restore\RestoreChunk;
use RespiraTui\Restore\RowReader;
use RespiraTui\Sessions\Diff;
use RespiraTui\Sessions\Labels;

/** Checks that a row which a restore puts back still has its place: what it belongs to exists, and nothing newer has taken its key. */
final class UniqueKeyCheck implements Check {
	private RestoreChunk $chunk;
	private Table $table;
	/** @var array<string, Edit> The table's rows that are to be written. */
	private array $edits;
	/** @var array<string, Edit> Those of them that are absent now. */
	private array $inserts;

	/** @param array<string, Edit> $edits */
	private function __construct( RestoreChunk $chunk, array $edits ) {
		$this->chunk   = $chunk;
		$this->table   = reset( $edits )->table;
		$this->edits   = $edits;
		$this->inserts = array_filter( $edits, static fn( Edit $edit ): bool => $edit->inserts() );
	}

	public static function check( RestoreChunk $chunk ): void {
		$by_table = array();
		foreach ( $chunk->edits as $place => $edit ) {
			if ( $edit->table && $edit->target ) {
				$by_table[ $edit->table->name ][ $place ] = $edit;
			}
		}
		foreach ( $by_table as $edits ) {
			( new self( $chunk, $edits ) )->check_table();
		}
	}

	/**
	 * Whether this restore also deletes the row, or changes one of these columns in it.
	 *
	 * @param string[] $columns
	 */
	public static function is_vacated( RestoreChunk $chunk, Table $table, array $row, array $columns ): bool {
		$place     = $table->place( $row );
		$histories = $chunk->histories;
		if ( ! isset( $histories[ $place ] ) ) {
			$histories = iterator_to_array( $chunk->histories_anywhere( array( RowOwners::owning( $table, $row ) ) ) );
		}
		return isset( $histories[ $place ] ) && array_intersect( array_keys( $histories[ $place ]->moves ), $columns );
	}

	private function check_table(): void {
		foreach ( CoreTables::pointing_from( $this->table->role ) as $relation ) {
			if ( ! $relation->needs ) {
				continue;
			}
			$applies = static fn( Edit $edit ): bool => ! $relation->of || Relationships::kind_of_object( $edit->target + $edit->about ) === $relation->of;
			$this->check_owners( $relation, array_filter( $this->inserts, $applies ) );
			if ( isset( $this->table->columns['meta_key'] ) ) {
				$this->check_meta( $relation->column );
			}
		}
		foreach ( $this->table->uniques as $unique ) {
			// A row with the same number is the same row. Text can also collide in another case, or in its first characters.
			$is_numbers = ! array_filter( $unique->columns, fn( string $column ): bool => ! $this->table->columns[ $column ]['type']->is_number() );
			if ( $unique->columns !== $this->table->key || $unique->is_computed || ! $is_numbers ) {
				$this->check_unique( $unique );
			}
		}
	}

	/** @param array<string, Edit> $inserts */
	private function check_owners( Relation $relation, array $inserts ): void {
		$owners = Table::core( $relation->target );
		$column = $relation->column;
		$keys   = array();
		foreach ( $inserts as $place => $edit ) {
			if ( $edit->target[ $column ] ) {
				$keys[ $place ] = array( $owners->key[0] => $edit->target[ $column ] );
			}
		}
		$present = RowReader::read( $owners, array_values( array_unique( $keys, SORT_REGULAR ) ) );
		$absent  = array();
		foreach ( $keys as $place => $key ) {
			$home = $owners->place( $key );
			if ( isset( $this->chunk->edits[ $home ] ) && $this->chunk->edits[ $home ]->deletes() ) {
				$this->drop_with_owner( $inserts[ $place ], $this->chunk->edits[ $home ] );
			} elseif ( ! isset( $present[ $home ] ) && ! isset( $this->chunk->edits[ $home ]->target ) ) {
				$id               = 'term_taxonomy' === $relation->target ? ( $this->inserts[ $place ]->about['term_id'] ?? '' ) : reset( $key );
				$absent[ $place ] = (string) ObjectId::of( $relation->kind(), $id );
			}
		}
		$returning = array();
		foreach ( $this->chunk->histories_anywhere( $absent ) as $home => $history ) {
			$returning[ $home ] = $history->deleted() && ! $history->created();
		}
		foreach ( $absent as $place => $object ) {
			if ( empty( $returning[ $owners->place( $keys[ $place ] ) ] ) ) {
				$edit  = $this->inserts[ $place ];
				$field = $object === $edit->object ? '' : $relation->kind();
				$this->chunk->conflict( $edit->object, $field, ( $field ? "Its $field" : 'It' ) . ' has been deleted since.' );
				unset( $this->chunk->edits[ $place ] );
			}
		}
	}

	/** Someone gave the session's new object this row, and a later step of the session took it away. */
	private function drop_with_owner( Edit $edit, Edit $owner ): void {
		if ( ! RowKinds::is_volatile_meta( $this->table, $edit->target ) ) {
			$field = Labels::field( $this->table, '', $edit->target + $edit->about );
			$this->chunk->conflict( $owner->object, $field, "It had gained $field from someone else during the session." );
		}
		unset( $this->chunk->edits[ $edit->place ] );
	}

	/** Meta has no unique key, so a value that was set again after the run deleted it would end up doubled. */
	private function check_meta( string $owner_column ): void {
		$counter = $this->table->counter;
		$wanted  = array();
		$owners  = array();
		foreach ( $this->inserts as $edit ) {
			$wanted[ "{$edit->target[ $owner_column ]} {$edit->target['meta_key']}" ] = $edit;

			$owners[] = array( $owner_column => $edit->target[ $owner_column ] );
		}
		foreach ( array_diff_key( $this->table->read( $owners ), $this->chunk->histories ) as $place => $row ) {
			$edit     = $wanted[ "{$row[ $owner_column ]} {$row['meta_key']}" ] ?? null;
			$is_newer = $edit && $row[ $counter ] > max( $edit->about['highest'] ?? 0, (int) $edit->target[ $counter ] );
			if ( $is_newer && RowKinds::is_volatile_meta( $this->table, $row ) ) {
				unset( $this->chunk->edits[ $edit->place ] );
			} elseif ( $is_newer ) {
				$field = Labels::field( $this->table, '', $row );
				$this->chunk->conflict( $edit->object, $field, "Its $field has been set again since.", Diff::later( $this->table, $row ) );
				$this->chunk->edits[ $place ] = Edit::of_row( $this->table, $row, null, $edit->object );
			}
		}
	}

	private function check_unique( UniqueKey $unique ): void {
		$names = array_flip( $unique->columns );
		$edits = array_filter(
			$this->edits,
			static fn( Edit $edit ): bool => ! array_diff_key( $names, $edit->target ) && array_intersect_key( $edit->changed(), $names )
		);
		$this->find_collisions( $unique, $edits );
	}

	/**
	 * Only the database knows which values are equal, so the edits are halved until each collision has its own.
	 *
	 * @param array<string, Edit> $edits
	 */
	private function find_collisions( UniqueKey $unique, array $edits ): void {
		$whole   = static fn( array $row ): array => LongValues::expand( array_intersect_key( $row, array_flip( $unique->columns ) ) ) + $row;
		$holders = array_filter(
			$unique->holders( array_map( $whole, array_column( $edits, 'target' ) ), $this->table->literals() ),
			fn( array $row ): bool => ! self::is_vacated( $this->chunk, $this->table, $row, $unique->columns )
		);
		if ( $holders && count( $edits ) > 1 ) {
			foreach ( array_chunk( $edits, (int) ceil( count( $edits ) / 2 ), true ) as $half ) {
				$this->find_collisions( $unique, $half );
			}
			return;
		}
		$edit = reset( $edits );
		foreach ( array_diff_key( $holders, $edits ) as $place => $row ) {
			if ( 'options' === $this->table->role && array( 'option_id' ) === $unique->columns ) {
				// An option's number means nothing, so it gets a new one.
				unset( $edit->target['option_id'] );
				continue;
			}
			$field = implode( ' and ', $unique->columns );
			$this->chunk->conflict( $edit->object, $field, "Another row has taken its $field since." );
			$this->chunk->edits[ $place ] = Edit::of_row( $this->table, $row, null, $edit->object );
		}
	}
}
