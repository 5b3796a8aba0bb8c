<?php
declare( strict_types=1 );

namespace RespiraTui\Journal\Writes;

use RespiraTui\Journal\Sql\Statement;
use RespiraTui\Journal\Sql\Unfollowable;
use RespiraTui\Model\RowKinds;
use RespiraTui\Model\Table;
use RespiraTui\Storage\Db;
use RespiraTui\Support\Refusal;

/** An INSERT or a REPLACE. Its rows are found by the keys that it gives, or else above the table's highest key. */
final class Insert extends Write {
	/** Whether it may change a row that is there. */
	public bool $overwrites = false;
	/** Whether it changes such a row in place, where a REPLACE deletes it. */
	public bool $updates = false;
	/** @var array[] The rows that it gives, by column. */
	public array $tuples = array();
	/** The table's highest key beforehand, where the statement leaves its keys to the database. */
	public ?int $mark = null;
	/** @var array<string, array>|null The rows that it added, by place, where they were seen in passing. */
	public ?array $rows_seen = null;

	public static function read_ahead( Statement $statement, Table $table ): ?self {
		$write             = new self( $table );
		$write->overwrites = $statement->overwrites;
		$write->updates    = $statement->overwrites && 'REPLACE' !== $statement->verb;
		$write->tuples     = self::given_rows( $statement, $table );
		if ( ! $write->tuples ) {
			return null;
		}
		if ( count( $write->given_keys( $table->key ) ) < count( $write->tuples ) ) {
			if ( ! $table->counter ) {
				throw new Unfollowable( 'it computes its keys' );
			}
			$write->mark = $table->mark();
		}
		try {
			$write->before = $write->read_by_keys();
		} catch ( Refusal $refusal ) {
			throw new Unfollowable( 'the rows that it meets could not be read' );
		}
		( new IndirectWrites( $table ) )->report( $statement, 'REPLACE' === $statement->verb ? $write->before : array(), null );
		return $write;
	}

	public function settle(): array {
		$after = $this->overwrites ? $this->rows_written() : $this->rows_added();
		if ( $this->is_recovered || NewPost::is_made_by( $this ) ) {
			foreach ( $after as $place => $row ) {
				$after[ $place ] = $this->as_inserted( $this->before[ $place ] ?? null, $row );
			}
		}
		return $this->entries( $this->overwrites ? $this->before : array(), $after );
	}

	public function rows(): array {
		return array_merge( parent::rows(), $this->tuples );
	}

	protected function state(): array {
		$tuples = array();
		foreach ( $this->tuples as $tuple ) {
			$tuples[] = self::digests( $tuple );
		}
		return array( 'overwrites' => $this->overwrites, 'updates' => $this->updates, 'before' => $this->before, 'tuples' => $tuples, 'mark' => $this->mark );
	}

	protected function take_state( array $stored ): void {
		$this->overwrites = $stored['overwrites'];
		$this->updates    = $stored['updates'] ?? $this->updates;
		$this->tuples     = $stored['tuples'];
		$this->mark       = $stored['mark'];
	}

	private static function given_rows( Statement $statement, Table $table ): array {
		$columns = array_map( array( $table, 'column' ), $statement->columns ?? $table->visible );
		try {
			$lists = null === $statement->select ? $statement->tuples : Db::tuples( $statement->select, count( $columns ) );
		} catch ( Refusal $refusal ) {
			throw new Unfollowable( 'its rows could not be read' );
		}
		$rows = array();
		foreach ( $lists as $values ) {
			if ( $values && count( $values ) !== count( $columns ) ) {
				throw new Unfollowable( 'its values do not match its columns' );
			}
			$row = $values ? array_combine( $columns, $values ) : array();
			// NULL, 0 and DEFAULT leave the number to the database.
			if ( $table->counter && empty( $row[ $table->counter ] ) ) {
				unset( $row[ $table->counter ] );
			}
			if ( ! RowKinds::is_cache( $table, $row ) ) {
				$rows[] = $row;
			}
		}
		return $rows;
	}

	private function rows_added(): array {
		if ( 0 === $this->affected ) {
			return array();
		}
		$added = array_diff_key( $this->read_by_keys() + $this->claim( array() ), $this->before );
		// A key that the statement computed came out otherwise than when it was read ahead.
		if ( null === $this->mark && count( $added ) < min( (int) $this->affected, count( $this->tuples ) ) ) {
			$this->doubt = true;
		}
		return $added;
	}

	private function rows_written(): array {
		$found = $this->read_by_keys();
		$found = $this->table->read( array_map( array( $this->table, 'key_of' ), array_diff_key( $this->before, $found ) ) ) + $found;
		$after = $found + $this->claim( $found );
		// The database counts two for a row that it overwrites.
		$is_single       = 1 === count( $this->tuples );
		$met_unseen_row  = $is_single && $this->affected > 1 && ! $this->before;
		$moved_a_row_off = $this->updates && array_diff_key( $this->before, $after ) && ( ! $is_single || count( $after ) < count( $this->before ) );
		if ( $met_unseen_row || $moved_a_row_off || ( $this->affected && ! $after ) ) {
			$this->doubt = true;
		}
		// A row that was there all along must not pass for a new one, which a restore would delete.
		return $met_unseen_row ? array() : $after;
	}

	/** Where the read comes late, a column that differs from what the statement gave may be someone's later work: false makes it a conflict. */
	private function as_inserted( ?array $old, array $now ): array {
		// Only of options is it known what ON DUPLICATE KEY UPDATE sets.
		if ( 1 !== count( $this->tuples ) || ( $old && 'options' !== $this->table->role ) ) {
			return $now;
		}
		foreach ( $this->differences( $this->tuples[0], $now ) as $column ) {
			$is_unchanged = $old && $old[ $column ] === $now[ $column ];
			$is_respelt   = ! $this->is_recovered && ! $this->table->holds_text( $column );
			if ( ! $is_unchanged && ! $is_respelt ) {
				$now[ $column ] = false;
			}
		}
		return $now;
	}

	/**
	 * The rows above the mark that are this statement's; others may have inserted there too.
	 *
	 * @param array<string, array> $found Those that its keys have already led to.
	 */
	private function claim( array $found ): array {
		if ( null === $this->mark ) {
			return array();
		}
		$above = array_diff_key( $this->rows_above_mark(), $found );
		if ( ! $this->overwrites && count( $above ) === $this->affected ) {
			return $above;
		}
		foreach ( $above as $place => $row ) {
			if ( 1 === $this->affected && (int) $row[ $this->table->counter ] === $this->insert_id ) {
				return array( $place => $row );
			}
		}
		$claimed     = $this->matching_rows( $found + $above );
		$lacks_some  = count( $claimed ) < count( $this->tuples ) - count( $this->before );
		$this->doubt = $lacks_some && array_diff_key( $above, $claimed );
		return $claimed;
	}

	private function rows_above_mark(): array {
		$counter = $this->table->counter;
		$rows    = ( $this->table->is_plain ? $this->rows_seen : null ) ?? $this->table->where( Db::name( $counter ) . " > $this->mark" );
		// Only for posts, where it pays: other tables may hand out a deleted row's number again.
		if ( 'posts' === $this->table->role && $rows ) {
			$this->table->saw( (int) max( array_column( $rows, $counter ) ) );
		}
		return array_filter( $rows, fn( array $row ): bool => ! RowKinds::is_cache( $this->table, $row ) );
	}

	/** For each row that the statement gives, the first candidate with its values. */
	private function matching_rows( array $candidates ): array {
		$matching = array();
		foreach ( $this->tuples as $tuple ) {
			foreach ( $candidates as $place => $row ) {
				if ( ! isset( $matching[ $place ] ) && ! $this->differences( $tuple, $row ) ) {
					$matching[ $place ] = $row;
					break;
				}
			}
		}
		return $matching;
	}

	/** @return string[] */
	private function differences( array $tuple, array $row ): array {
		$columns = array();
		foreach ( array_intersect_key( $tuple, $row ) as $column => $meant ) {
			if ( ! $this->agrees( $column, $meant, $row[ $column ] ) && ! $this->table->columns[ $column ]['type']->rounds( $meant, $row[ $column ] ) ) {
				$columns[] = $column;
			}
		}
		// These move by themselves: a term's count does as soon as someone uses it.
		$moving = array( 'posts' => NewPost::FILLED_LATER, 'term_taxonomy' => array( 'count' ) );
		return array_diff( $columns, $moving[ $this->table->role ] ?? array() );
	}

	/** The rows that share a key with a given one. Only by overwriting can it reach a row through another unique key. */
	private function read_by_keys(): array {
		if ( ! $this->overwrites ) {
			return $this->table->read_given( $this->given_keys( $this->table->key ) );
		}
		$rows = array();
		foreach ( $this->table->uniques as $unique ) {
			$rows += $unique->holders( $this->given_keys( $unique->columns, $unique->is_computed ), $this->table->coercions() );
		}
		return $rows;
	}

	/**
	 * @param string[] $columns
	 * @param bool     $with_nulls An expression may make a key of a null.
	 * @return array[] These columns of each given row that spells them all out.
	 */
	private function given_keys( array $columns, bool $with_nulls = false ): array {
		$keys = array();
		foreach ( $this->tuples as $tuple ) {
			$key = array();
			foreach ( $columns as $column ) {
				$key[ $column ] = array_key_exists( $column, $tuple ) ? $tuple[ $column ] : ( $this->table->columns[ $column ]['default'] ?? null );
			}
			$is_computed = in_array( false, $key, true );
			if ( $is_computed && $this->overwrites ) {
				throw new Unfollowable( 'it computes a unique key' );
			}
			if ( ! $is_computed && ( $with_nulls || ! in_array( null, $key, true ) ) ) {
				$keys[] = $key;
			}
		}
		return $keys;
	}
}
