<?php
declare( strict_types=1 );

namespace RespiraTui\Journal\Writes;

use RespiraTui\Journal\Entry;
use RespiraTui\Journal\Sql\Statement;
use RespiraTui\Journal\Sql\Unfollowable;
use RespiraTui\Model\ColumnType;
use RespiraTui\Model\RowKinds;
use RespiraTui\Model\Table;
use RespiraTui\Storage\Db;
use RespiraTui\Support\Refusal;

/** An UPDATE or a DELETE: a write to rows that are there, and can be read ahead. */
final class Update extends Write {
	private const MOST_ROWS = 20000;
	/** An intent leaves out longer values that the statement does not change. */
	private const SHORT_BYTES = 200;
	/** Ids and dates that WordPress's own tables store just as they are given. */
	private const EXACT_FORMS = '/^(0|[1-9]\d{0,8}|\d{4}-\d\d-\d\d \d\d:\d\d:\d\d)$/D';

	/** @var array<string, string|null|false>|null What it sets; null for a DELETE. */
	protected ?array $set = null;
	private ?bool $is_in_servers_zone = null;

	public static function read_ahead( Statement $statement, string $alias, Table $table ): ?self {
		$write = new self( $table );
		if ( 'UPDATE' === $statement->verb ) {
			$write->set = self::assigned_values( $statement, $alias, $table );
			if ( ! $write->set ) {
				return null;
			}
		}
		foreach ( self::rows_reached( $statement, $alias, $table ) as $place => $row ) {
			if ( ! RowKinds::is_cache( $table, $row ) && $write->changes( $row ) ) {
				$write->before[ $place ] = $row;
			}
		}
		if ( ! $write->before ) {
			return null;
		}
		( new IndirectWrites( $table ) )->report( $statement, $write->before, null === $write->set ? null : $write->changed_columns() );
		// A row that holds a new key already makes the statement fail, and must not pass for its work.
		if ( $write->set && $write->moves_key() ) {
			$write->before += $table->read_given( $write->new_keys() );
		}
		return $write;
	}

	/**
	 * One row's part in a statement that is expected, or in one of the bridge's own that gives each row other values.
	 *
	 * @param array<string, string> $set No part of the key.
	 */
	public static function of_row( Table $table, array $row, array $set ): self {
		$write         = new self( $table );
		$write->before = array( $table->place( $row ) => $row );
		$write->set    = $set;
		return $write;
	}

	/** @return Entry[] For a write that is known to have stored just what it set. Only a column that the database stamps must be read. */
	public function settle_as_meant(): array {
		$stamped = array_filter( $this->table->columns, static fn( array $column ): bool => $column['stamped'] );
		$now     = $stamped ? $this->table->read( $this->old_keys() ) : array();
		$after   = array();
		foreach ( $this->before as $place => $row ) {
			$after[ $place ] = array_replace( $row, array_intersect_key( $now[ $place ] ?? array(), $stamped ), $this->set );
		}
		return $this->entries( $this->before, $after );
	}

	public function settle(): array {
		$keys = $this->old_keys();
		if ( null === $this->set ) {
			$deleted = array_diff_key( $this->before, $this->table->read( $keys ) );
			return $this->entries( $deleted, array() );
		}
		if ( $this->moves_key() ) {
			$after       = $this->table->read( $keys ) + $this->table->read_given( $this->new_keys() );
			$this->doubt = count( $after ) < count( $this->before );
			return $this->entries( $this->before, $after );
		}
		if ( count( $this->before ) === $this->affected && $this->is_stored_as_given() ) {
			return $this->settle_as_meant();
		}
		// A row that has gone since was deleted by someone else.
		$present = array_intersect_key( $this->table->read( $keys ), $this->before );
		$after   = $this->before;
		foreach ( $present as $place => $now ) {
			$after[ $place ] = $this->updated( $this->before[ $place ], $now );
		}
		return $this->entries( $this->before, $after );
	}

	protected function state(): array {
		if ( null === $this->set ) {
			return array( 'before' => $this->before );
		}
		$before = $this->moves_key() ? $this->before : array_map( array( $this, 'without_long_bystanders' ), $this->before );
		return array( 'before' => $before, 'set' => self::digests( $this->set ) );
	}

	protected function take_state( array $stored ): void {
		$this->set = $stored['set'] ?? null;
	}

	private static function assigned_values( Statement $statement, string $alias, Table $table ): array {
		$values = array();
		foreach ( $statement->assignments as $assignment ) {
			$column = $table->column( $assignment['column'] );
			if ( ! isset( $table->columns[ (string) $column ] ) || ( $assignment['alias'] ?? $alias ) !== $alias ) {
				continue;
			}
			if ( false === $assignment['value'] && in_array( $column, $table->key, true ) ) {
				throw new Unfollowable( 'it computes a new key' );
			}
			$values[ $column ] = $assignment['value'];
		}
		return $values;
	}

	private static function rows_reached( Statement $statement, string $alias, Table $table ): array {
		$limit = preg_match( '/\bLIMIT\s+\d+$/iD', $statement->source ) ? '' : ' LIMIT ' . ( self::MOST_ROWS + 1 );
		try {
			$rows = $table->select( $statement->source . $limit, $statement->joined ? $alias : null );
		} catch ( Refusal $refusal ) {
			throw new Unfollowable( 'its rows could not be read' );
		}
		if ( count( $rows ) > self::MOST_ROWS ) {
			throw new Unfollowable( 'it reaches more than ' . self::MOST_ROWS . ' rows' );
		}
		return $rows;
	}

	/** WordPress often sets a value to what it already is, which needs no intent. */
	private function changes( array $row ): bool {
		if ( null === $this->set || array_replace( $row, $this->set ) !== $row ) {
			return true;
		}
		$types = array_column( array_intersect_key( $this->table->columns, $this->set ), 'type' );
		if ( array_filter( $types, static fn( ColumnType $type ): bool => $type->is_ambiguous() ) ) {
			return true;
		}
		$is_zoned = (bool) array_filter( $types, static fn( ColumnType $type ): bool => $type->is_zoned() );
		return $is_zoned && ! ( $this->is_in_servers_zone ??= (bool) Db::value( 'SELECT @@session.time_zone = @@global.time_zone' ) );
	}

	/** @return string[] */
	private function changed_columns(): array {
		$differs = fn( $value, $column ): bool => (bool) array_diff( array_column( $this->before, $column ), array( $value ) );
		return array_keys( array_filter( $this->set, $differs, ARRAY_FILTER_USE_BOTH ) );
	}

	/** @return array[] */
	private function new_keys(): array {
		return array_map( fn( array $key ): array => $this->table->key_of( $this->set + $key ), $this->old_keys() );
	}

	private function without_long_bystanders( array $row ): array {
		foreach ( $row as $column => $value ) {
			$changes = array_key_exists( $column, $this->set ) && $this->set[ $column ] !== $value;
			if ( ! $changes && strlen( (string) $value ) > self::SHORT_BYTES ) {
				unset( $row[ $column ] );
			}
		}
		return $row;
	}

	/** The old row with this statement's changes, and nobody else's. */
	private function updated( array $old, array $now ): array {
		$new = $old;
		foreach ( $old as $column => $value ) {
			if ( array_key_exists( $column, $this->set ) ) {
				$new[ $column ] = $this->is_recovered ? $this->recovered( $column, $value, $now[ $column ] ) : $this->written( $column, $now[ $column ] );
			} elseif ( $this->table->columns[ $column ]['stamped'] ) {
				$new[ $column ] = $now[ $column ];
			}
		}
		return $new;
	}

	/** Whether no read is needed to tell what the rows hold now. Meta and options have room for any text. */
	private function is_stored_as_given(): bool {
		foreach ( $this->set as $column => $meant ) {
			$is_exact = $this->table->holds_text( (string) $column )
				? 'posts' === $this->table->role || in_array( $column, array( 'meta_value', 'option_value' ), true )
				: preg_match( self::EXACT_FORMS, (string) $meant );
			if ( ! $this->table->role || ! is_string( $meant ) || ! $is_exact ) {
				return false;
			}
		}
		return true;
	}

	/** Where someone saved between the statement and this read, the statement knows better what the run wrote. */
	private function written( string $column, ?string $found ): ?string {
		$meant = $this->set[ $column ];
		if ( ! $this->affected || ! is_string( $meant ) ) {
			return $found;
		}
		if ( ! $this->table->holds_text( $column ) ) {
			return $this->table->role && preg_match( self::EXACT_FORMS, $meant ) ? $meant : $found;
		}
		// wpdb refuses a post's text that does not fit, so there a shorter one is someone's edit.
		$may_be_cut = null !== $found && 'posts' !== $this->table->role;
		return $may_be_cut && 0 === strncmp( $meant, $found, strlen( $found ) ) ? $found : $meant;
	}

	/**
	 * Nobody knows whether the statement ran. A value that is neither the old nor the new one is someone's later work.
	 *
	 * @return string|null|false False makes it a conflict.
	 */
	private function recovered( string $column, ?string $old, ?string $found ) {
		$meant = $this->set[ $column ];
		if ( self::digest( $old ) === $meant ) {
			return $old;
		}
		return $found === $old || $this->agrees( $column, $meant, $found ) ? $found : false;
	}

	private function moves_key(): bool {
		foreach ( array_intersect( $this->table->key, array_keys( $this->set ) ) as $column ) {
			foreach ( $this->before as $row ) {
				if ( (string) $row[ $column ] !== (string) $this->set[ $column ] ) {
					return true;
				}
			}
		}
		return false;
	}
}
