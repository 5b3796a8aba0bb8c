<?php
declare( strict_types=1 );

namespace RespiraTui\Storage;

use Closure;
use RespiraTui\Support\Refusal;
use stdClass;
use wpdb;

/** The bridge's own SQL. It may run in the middle of someone else's statement, so it leaves $wpdb as it found it. */
final class Db {
	private static bool $busy = false;
	private static bool $pinned = false;
	private static ?Closure $isolated = null;

	/** Whether the statement now passing through $wpdb is the bridge's own. */
	public static function busy(): bool {
		return self::$busy;
	}

	public static function is_sqlite(): bool {
		return is_a( $GLOBALS['wpdb'], 'WP_SQLite_DB' );
	}

	/**
	 * From now on, HyperDB and LudicrousDB send this process's reads where its writes go. A replica may lag, and knows nothing of
	 * our lock. Every statement of ours does this first.
	 */
	public static function pin_to_primary(): void {
		global $wpdb;
		if ( self::$pinned ) {
			return;
		}
		self::$pinned = true;
		foreach ( array( 'send_reads_to_primaries', 'send_reads_to_masters' ) as $method ) {
			if ( method_exists( $wpdb, $method ) ) {
				$wpdb->$method();
				// What WordPress has read so far came from the replica.
				ObjectCache::forget_runtime();
				return;
			}
		}
	}

	/** @return int The number of rows affected. */
	public static function run( string $sql ): int {
		return self::query( $sql )[0];
	}

	/** @return array<array<string, ?string>> */
	public static function rows( string $sql ): array {
		return array_map( 'get_object_vars', self::query( $sql )[1] );
	}

	/**
	 * @param int $width How many columns the SELECT should have.
	 * @return array<array<?string>> Each row's values by position.
	 */
	public static function tuples( string $select, int $width ): array {
		$rows = self::rows( $select );
		// $wpdb keeps one value for each name, and a literal's name is its text.
		if ( $rows && count( $rows[0] ) < $width ) {
			$names = array_map( static fn( int $number ): string => "c$number", range( 1, $width ) );
			$rows  = self::rows(
				self::is_sqlite()
					? 'WITH given (' . implode( ',', $names ) . ") AS ($select) SELECT * FROM given"
					: 'SELECT NULL AS ' . implode( ', NULL AS ', $names ) . " FROM DUAL WHERE 0 UNION ALL ($select)"
			);
		}
		return array_map( 'array_values', $rows );
	}

	/** @return array<?string> */
	public static function column( string $sql ): array {
		return array_map( 'current', self::rows( $sql ) );
	}

	public static function value( string $sql ): ?string {
		return self::column( $sql )[0] ?? null;
	}

	/** @param array<array<string, scalar|null>> $rows All with the same columns. */
	public static function insert( string $table, array $rows, string $verb = 'INSERT' ): int {
		$columns = implode( ',', array_map( array( self::class, 'name' ), array_keys( $rows[0] ) ) );
		return self::run( "$verb INTO " . self::name( $table ) . " ($columns) VALUES " . implode( ',', array_map( array( self::class, 'list' ), $rows ) ) );
	}

	/** @param array<string, scalar|null> $values */
	public static function update( string $table, array $values, string $where ): int {
		return self::run( 'UPDATE ' . self::name( $table ) . ' SET ' . self::pairs( $values, ', ' ) . " WHERE $where" );
	}

	/**
	 * @param array<string, scalar|null>            $values
	 * @param ?Closure(string, scalar|null): string $spell  Gives the SQL for a column's value, where quotes are not enough.
	 */
	public static function pairs( array $values, string $glue, ?Closure $spell = null ): string {
		$pairs = array();
		foreach ( $values as $column => $value ) {
			$pairs[] = self::name( (string) $column ) . ' = ' . ( $spell ? $spell( (string) $column, $value ) : self::quote( $value ) );
		}
		return implode( $glue, $pairs );
	}

	/** @param array<scalar|null> $values */
	public static function list( array $values ): string {
		return '(' . ( $values ? implode( ',', array_map( array( self::class, 'quote' ), $values ) ) : 'NULL' ) . ')';
	}

	/** @param scalar|null $value */
	public static function quote( $value ): string {
		if ( ! is_string( $value ) ) {
			return null === $value ? 'NULL' : (string) (int) $value;
		}
		// Such as the log's base64, which has nothing to escape.
		if ( preg_match( '~^[A-Za-z0-9+/=:-]*+$~D', $value ) ) {
			return "'$value'";
		}
		return preg_match( '//u', $value ) ? "'" . $GLOBALS['wpdb']->_real_escape( $value ) . "'" : "X'" . bin2hex( $value ) . "'";
	}

	/** A condition that is three times quicker than one that ignores case. On SQLite it matches other cases too. */
	public static function contains( string $column, string $ascii ): string {
		return "$column LIKE " . ( self::is_sqlite() ? '' : 'BINARY ' ) . self::quote( '%' . $GLOBALS['wpdb']->esc_like( $ascii ) . '%' );
	}

	public static function name( string $name ): string {
		return '`' . str_replace( '`', '``', $name ) . '`';
	}

	/** @return array{int, stdClass[]} */
	private static function query( string $sql ): array {
		global $wpdb;
		self::pin_to_primary();
		// Bound to wpdb, because check_current_query is protected.
		self::$isolated ??= Closure::bind(
			static function ( wpdb $db, string $sql ): array {
				$kept                    = array( $db->insert_id, $db->check_current_query, $db->suppress_errors( true ) );
				$db->check_current_query = false;
				try {
					$outcome = $db->query( $sql );
					return array( $outcome, $db->last_result, $db->last_error );
				} finally {
					list( $db->insert_id, $db->check_current_query, $db->suppress_errors ) = $kept;
					$db->flush();
				}
			},
			null,
			wpdb::class
		);

		$was_busy = self::$busy;
		self::$busy = true;
		try {
			list( $outcome, $rows, $error ) = ( self::$isolated )( $wpdb, $sql );
		} finally {
			self::$busy = $was_busy;
		}
		if ( false === $outcome ) {
			throw new Refusal( 'respira_database_error', 'The database refused a statement: ' . self::reason( (string) $error ), 500 );
		}
		return array( (int) $outcome, (array) $rows );
	}

	/** The SQLite driver's errors are pages that repeat the statement, values and all. */
	private static function reason( string $error ): string {
		return preg_match( '/SQLSTATE[^<\n]*/', $error, $found ) ? html_entity_decode( $found[0] ) : substr( $error, 0, 300 );
	}
}
