<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions\Journal;

use RespiraTui\Refusal;
use RespiraTui\Storage\Db;

/**
 * What one statement is about to do to one table. It is saved before the statement runs, and settled into entries after it,
 * by this process or, if that dies, by the next.
 */
final class Write {
	private const MOST_ROWS = 20000;
	/** Columns that WordPress fills in right after it inserts a post. */
	public const FILLED_LATER = array( 'guid' => true, 'post_name' => true );

	public Table $table;
	/** insert, upsert, update or delete. */
	public string $kind;
	/** @var array<string, array> The rows as they were, by place. */
	public array $before = array();
	/** @var array<string, string|null|false> What an update sets. */
	public array $set = array();
	/** @var array[] What an insert adds. */
	public array $tuples = array();
	/** The table's highest key before an insert that leaves its keys to the database. */
	public ?int $mark = null;
	/** What $wpdb reported, where this process saw it. */
	public ?int $affected = null;
	public int $insert_id = 0;
	/** New rows were found that may or may not be this statement's. */
	public bool $doubt = false;

	private bool $revived = false;

	private function __construct( Table $table, string $kind ) {
		$this->table = $table;
		$this->kind  = $kind;
	}

	/** Null where the statement changes nothing that a restore would put back. */
	public static function ahead_of( Statement $statement, string $alias, Table $table ): ?self {
		if ( ! $table->key ) {
			throw new Unfollowable( 'the table has no unique key' );
		}
		if ( 'UPDATE' !== $statement->verb && 'DELETE' !== $statement->verb ) {
			return self::ahead_of_insert( $statement, $table );
		}
		$write = new self( $table, strtolower( $statement->verb ) );
		foreach ( $statement->assignments as list( $owner, $written, $value ) ) {
			if ( $table->column( $written ) && ( $owner ?? $alias ) === $alias ) {
				$write->set[ $table->column( $written ) ] = $value;
			}
		}
		if ( 'update' === $write->kind && ! $write->set ) {
			return null;
		}
		if ( in_array( false, array_intersect_key( $write->set, array_flip( $table->key ) ), true ) ) {
			throw new Unfollowable( 'it computes a new key' );
		}
		$limit = preg_match( '/\bLIMIT\s+\d+$/iD', $statement->source ) ? '' : ' LIMIT ' . ( self::MOST_ROWS + 1 );
		try {
			$rows = $table->select( 'SELECT ' . ( $statement->joined ? 'DISTINCT ' . Db::name( $alias ) . '.' : '' ) . "* FROM $statement->source$limit" );
		} catch ( Refusal $refusal ) {
			throw new Unfollowable( 'its rows could not be read' );
		}
		if ( count( $rows ) > self::MOST_ROWS ) {
			throw new Unfollowable( 'it reaches more than ' . self::MOST_ROWS . ' rows' );
		}
		$write->before = array_filter( $rows, static fn( array $row ): bool => null !== $row[ $table->key[0] ] && ! Rules::is_cache( $table, $row ) );
		return $write->before ? $write : null;
	}

	private static function ahead_of_insert( Statement $statement, Table $table ): ?self {
		$write   = new self( $table, $statement->overwrites ? 'upsert' : 'insert' );
		$columns = array_map( array( $table, 'column' ), $statement->columns ?? array_keys( $table->columns ) );
		try {
			$tuples = null === $statement->select ? $statement->tuples : Db::tuples( $statement->select );
		} catch ( Refusal $refusal ) {
			throw new Unfollowable( 'its rows could not be read' );
		}
		foreach ( $tuples as $values ) {
			if ( $values && count( $values ) !== count( $columns ) ) {
				throw new Unfollowable( 'its values do not match its columns' );
			}
			$tuple = $values ? array_combine( $columns, $values ) : array();
			if ( in_array( $tuple[ $table->counter ?? '' ] ?? null, array( null, false, '0', '' ), true ) ) {
				unset( $tuple[ $table->counter ?? '' ] );
			}
			if ( ! Rules::is_cache( $table, $tuple ) ) {
				$write->tuples[] = $tuple;
			}
		}
		if ( count( $write->keys( $table->key ) ) < count( $write->tuples ) ) {
			if ( ! $table->counter ) {
				throw new Unfollowable( 'it computes its keys' );
			}
			$write->mark = $table->mark();
		}
		$write->before = $write->read_by_keys();
		return $write->tuples ? $write : null;
	}

	/** The record that is saved ahead. Long values that serve only to be compared become digests. */
	public function intent(): array {
		$digest = static fn( array $values ): array => array_map( array( self::class, 'digest' ), $values );
		$before = $this->before;
		if ( 'update' === $this->kind && ! $this->moves_key() ) {
			foreach ( $before as $place => $row ) {
				$meant            = $this->set + $row;
				$kept             = static fn( $value, string $column ): bool => strlen( (string) $value ) <= Entry::SHORT || $meant[ $column ] !== $value;
				$before[ $place ] = array_filter( $row, $kept, ARRAY_FILTER_USE_BOTH );
			}
		}
		return array( $this->table->name, $this->kind, $before, $digest( $this->set ), array_map( $digest, $this->tuples ), $this->mark );
	}

	public static function revive( array $intent ): ?self {
		$table = Table::find( $intent[0] );
		if ( ! $table ) {
			return null;
		}
		$write          = new self( $table, $intent[1] );
		$write->revived = true;

		list( , , $write->before, $write->set, $write->tuples, $write->mark ) = $intent;
		return $write;
	}

	/** @return Entry[] */
	public function settle(): array {
		$keys  = array_map( array( $this->table, 'key_of' ), array_values( $this->before ) );
		$moved = $this->moves_key() ? array_map( fn( array $key ): array => $this->table->key_of( $this->set + $key ), $keys ) : array();
		$after = $this->table->read( array_merge( $keys, $moved ) );
		if ( 'insert' === $this->kind ) {
			$after = ( 0 === $this->affected ? array() : $this->read_by_keys() + $this->claim() );
			$after = array_diff_key( $after, $this->before );
			// A key that the statement computed came out otherwise than when it was read ahead.
			$this->doubt = $this->doubt || ( null === $this->mark && count( $after ) < min( (int) $this->affected, count( $this->tuples ) ) );
		} elseif ( 'upsert' === $this->kind ) {
			$after += $this->read_by_keys();
			$after += $this->claim( $after );
		}

		$entries = array();
		foreach ( array_keys( 'insert' === $this->kind ? $after : $this->before + $after ) as $place ) {
			$old = $this->before[ $place ] ?? null;
			$new = $after[ $place ] ?? null;
			if ( 'update' === $this->kind && ! $moved ) {
				// A row that has gone since was deleted by someone else.
				$new = $new ? $this->updated( $old, $new ) : $old;
			} elseif ( 'delete' === $this->kind && $new ) {
				continue;
			} elseif ( $new && $this->tuples && ( $this->revived || NewPost::is_made_by( $this ) ) ) {
				$new = $this->as_inserted( $old, $new );
			}
			$entries[] = Entry::between( $this->table, $old, $new );
		}
		return array_filter( $entries );
	}

	/** The old row with this statement's changes, and nobody else's. */
	private function updated( array $old, array $now ): array {
		$new = $old;
		foreach ( $old as $column => $value ) {
			$assigned = array_key_exists( $column, $this->set );
			if ( ! $assigned && ! $this->table->columns[ $column ]['stamped'] ) {
				continue;
			}
			$meant = $assigned ? $this->set[ $column ] : false;
			if ( $this->revived ) {
				$new[ $column ] = $now[ $column ] === $value || $this->agrees( $column, $meant, $now[ $column ] ) ? $now[ $column ] : false;
				$new[ $column ] = self::digest( $value ) === $meant ? $value : $new[ $column ];
			} else {
				// Where someone saved between the statement and this read, the statement knows better what the run wrote.
				$overtaken      = $this->affected && is_string( $meant ) && $this->table->holds_text( $column ) && ! self::is_cut( $meant, $now[ $column ] );
				$new[ $column ] = $overtaken ? $meant : $now[ $column ];
			}
		}
		return $new;
	}

	/** Where the read comes late, a column that differs from what the statement gave may be someone's later work: false makes it a conflict. */
	private function as_inserted( ?array $old, array $now ): array {
		if ( 1 === count( $this->tuples ) && ( ! $old || 'options' === $this->table->role ) ) {
			foreach ( $this->differences( $this->tuples[0], $now ) as $column ) {
				$is_ours        = ( $old && $old[ $column ] === $now[ $column ] ) || ( ! $this->revived && ! $this->table->holds_text( $column ) );
				$now[ $column ] = $is_ours ? $now[ $column ] : false;
			}
		}
		return $now;
	}

	/** The rows above the mark that are this statement's; others may have inserted there too. */
	private function claim( array $found = array() ): array {
		if ( null === $this->mark ) {
			return array();
		}
		$counter = $this->table->counter;
		$above   = array_diff_key( $this->table->where( Db::name( $counter ) . " > $this->mark" ), $found );
		$above   = array_filter( $above, fn( array $row ): bool => ! Rules::is_cache( $this->table, $row ) );
		// Only for posts, where it pays: other tables may hand out a deleted row's number again.
		if ( 'posts' === $this->table->role && $above ) {
			$this->table->saw( (int) max( array_column( $above, $counter ) ) );
		}
		if ( 'insert' === $this->kind && count( $above ) === $this->affected ) {
			return $above;
		}
		$reported = array_filter( $above, fn( array $row ): bool => (int) $row[ $counter ] === $this->insert_id );
		if ( $reported && 1 === $this->affected ) {
			return $reported;
		}
		$claimed = array();
		foreach ( $this->tuples as $tuple ) {
			$candidates = array_filter( $found + $above, fn( array $row ): bool => ! $this->differences( $tuple, $row ) );
			$place      = array_key_first( array_diff_key( $candidates, $claimed ) );
			if ( null !== $place ) {
				$claimed[ $place ] = $candidates[ $place ];
			}
		}
		$this->doubt = count( $claimed ) < count( $this->tuples ) - count( $this->before ) && array_diff_key( $above, $claimed );
		return $claimed;
	}

	/** @return string[] */
	private function differences( array $tuple, array $row ): array {
		$compared = array_intersect_key( 'posts' === $this->table->role ? array_diff_key( $tuple, self::FILLED_LATER ) : $tuple, $row );
		$differs  = fn( $meant, string $column ): bool => ! $this->agrees( $column, $meant, $row[ $column ] );
		return array_keys( array_filter( $compared, $differs, ARRAY_FILTER_USE_BOTH ) );
	}

	/** @param string|null|false $meant */
	private function agrees( string $column, $meant, ?string $found ): bool {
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

	private static function is_cut( string $meant, ?string $found ): bool {
		return null !== $found && 0 === strncmp( $meant, $found, strlen( $found ) );
	}

	/** The rows that share a key with an inserted one. Only an upsert can change a row that is there. */
	private function read_by_keys(): array {
		$rows = array();
		$keys = array_merge( array( $this->table->key ), 'upsert' === $this->kind ? $this->table->uniques : array() );
		foreach ( array_unique( $keys, SORT_REGULAR ) as $columns ) {
			$rows += $this->table->read( $this->keys( $columns ) );
		}
		return $rows;
	}

	/** @param string[] $columns */
	private function keys( array $columns ): array {
		$keys = array();
		foreach ( $this->tuples as $tuple ) {
			$key = array();
			foreach ( $columns as $column ) {
				$key[ $column ] = array_key_exists( $column, $tuple ) ? $tuple[ $column ] : ( $this->table->columns[ $column ]['default'] ?? null );
			}
			if ( 'upsert' === $this->kind && in_array( false, $key, true ) ) {
				throw new Unfollowable( 'it computes a unique key' );
			}
			if ( ! in_array( false, $key, true ) && ! in_array( null, $key, true ) ) {
				$keys[] = $key;
			}
		}
		return $keys;
	}

	private function moves_key(): bool {
		foreach ( array_intersect_key( $this->set, array_flip( $this->table->key ) ) as $column => $value ) {
			if ( array_diff( array_column( $this->before, $column ), array( $value ) ) ) {
				return true;
			}
		}
		return false;
	}

	/**
	 * @param string|null|false $value
	 * @return string|null|false
	 */
	private static function digest( $value ) {
		return is_string( $value ) && strlen( $value ) > 1000 ? "\0digest " . md5( $value ) : $value;
	}
}
