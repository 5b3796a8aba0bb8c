<?php
declare( strict_types=1 );

namespace RespiraTui\Journal\Writes;

use RespiraTui\Journal\Entry;
use RespiraTui\Journal\Sql\Statement;
use RespiraTui\Journal\Sql\Unfollowable;
use RespiraTui\Model\Table;

/**
 * What one statement is about to do to one table. It is saved before the statement runs, and settled into entries after it,
 * by this process or, if that dies, by the next. A value of false is one that only the database can tell.
 */
abstract class Write {
	public Table $table;
	/** What $wpdb reported, where this process saw it. */
	public ?int $affected = null;
	public int $insert_id = 0;
	/** New rows were found that may or may not be this statement's. */
	public bool $doubt = false;

	/** @var array<string, array> The rows as they were, by place. */
	protected array $before = array();
	/** It is settled by another process, and others may have written since. */
	protected bool $is_recovered = false;

	final protected function __construct( Table $table ) {
		$this->table = $table;
	}

	/** @return Entry[] */
	abstract public function settle(): array;

	/** What a later process needs, as it is stored. Long values that serve only to be compared become digests. */
	abstract protected function state(): array;

	abstract protected function take_state( array $stored ): void;

	/** Null where the statement changes nothing that a restore would put back. */
	public static function ahead_of( Statement $statement, string $alias, Table $table ): ?self {
		if ( ! $table->key ) {
			throw new Unfollowable( 'the table has no unique key' );
		}
		if ( 'UPDATE' === $statement->verb || 'DELETE' === $statement->verb ) {
			return Update::read_ahead( $statement, $alias, $table );
		}
		return Insert::read_ahead( $statement, $table );
	}

	/** @return array[] The rows that it reaches or gives. */
	public function rows(): array {
		return array_values( $this->before );
	}

	public function overlaps( self $other ): bool {
		return (bool) array_intersect_key( $this->before, $other->before );
	}

	/** The record that is saved ahead. */
	public function intent(): array {
		return array( 'table' => $this->table->name, 'inserts' => $this instanceof Insert, 'state' => $this->state() );
	}

	/** @param self[] $writes */
	public static function intents( array $writes ): array {
		return array_map( static fn( self $write ): array => $write->intent(), array_values( $writes ) );
	}

	/** Null where the table is gone. */
	public static function from_stored( array $intent ): ?self {
		$table = Table::find( $intent['table'] );
		if ( ! $table ) {
			return null;
		}
		$write               = $intent['inserts'] ? new Insert( $table ) : new Update( $table );
		$write->is_recovered = true;
		$write->before       = $intent['state']['before'];
		$write->take_state( $intent['state'] );
		return $write;
	}

	/** @return array[] */
	protected function old_keys(): array {
		return array_map( array( $this->table, 'key_of' ), array_values( $this->before ) );
	}

	/**
	 * @param array<string, array> $before By place, as is $after.
	 * @return Entry[]
	 */
	protected function entries( array $before, array $after ): array {
		$entries = array();
		foreach ( array_keys( $before + $after ) as $place ) {
			$entry = Entry::between( $this->table, $before[ $place ] ?? null, $after[ $place ] ?? null );
			if ( $entry ) {
				$entries[] = $entry;
			}
		}
		return $entries;
	}

	/**
	 * Whether a column holds what the statement gave it.
	 *
	 * @param string|null|false $meant
	 */
	protected function agrees( string $column, $meant, ?string $found ): bool {
		if ( false === $meant || $meant === $found || self::digest( $found ) === $meant ) {
			return true;
		}
		// The database respells numbers, dates and nulls.
		if ( $this->table->holds_text( $column ) ) {
			return (string) $meant === $found;
		}
		if ( is_numeric( $found ) ) {
			return abs( (float) $meant - (float) $found ) < 1e-6;
		}
		return 0 === strncmp( (string) $found, (string) $meant, strlen( (string) $meant ) );
	}

	protected static function digests( array $values ): array {
		foreach ( $values as $column => $value ) {
			$values[ $column ] = self::digest( $value );
		}
		return $values;
	}

	/**
	 * @param string|null|false $value
	 * @return string|null|false
	 */
	protected static function digest( $value ) {
		return is_string( $value ) && strlen( $value ) > 1000 ? "\0digest " . md5( $value ) : $value;
	}
}
