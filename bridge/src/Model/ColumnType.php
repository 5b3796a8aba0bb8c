<?php
declare( strict_types=1 );

namespace RespiraTui\Model;

use RespiraTui\Storage\Db;

/** How to read and write a type's values so that they come back exactly. Most types need nothing but quotes. */
final class ColumnType {
	private const KINDS = array(
		'geometry' => '/^(geom|point|linestring|polygon|multi)/',
		'text'     => '/^(\w*text|varchar)$/',
		'number'   => '/^(\w*int|integer|double)$/',
	);

	/** One of KINDS, or else the type's own name. */
	private string $kind;
	/** What stands in its parentheses. */
	private string $size;

	/** @param string $declared As SHOW COLUMNS has it. */
	public function __construct( string $declared ) {
		preg_match( '/^(\w*)(?:\(([\d,]+)\))?/', strtolower( $declared ), $parts );
		$matching   = array_filter( self::KINDS, static fn( string $pattern ): bool => (bool) preg_match( $pattern, $parts[1] ) );
		$this->kind = key( $matching ) ?? $parts[1];
		$this->size = $parts[2] ?? '';
		// SQLite keeps what it is given, whatever the type.
		if ( Db::is_sqlite() ) {
			$this->kind = $matching ? $this->kind : '';
			$this->size = '';
		}
	}

	public function is_text(): bool {
		return 'text' === $this->kind;
	}

	public function is_number(): bool {
		return 'number' === $this->kind;
	}

	/** Whether a value in someone's statement may mean another than the same text in a row: 1 is an ENUM's first member. */
	public function is_ambiguous(): bool {
		return in_array( $this->kind, array( 'enum', 'set', 'bit' ), true );
	}

	/** It is read in the server's time zone, while a statement spells it in the connection's. */
	public function is_zoned(): bool {
		return 'timestamp' === $this->kind;
	}

	/**
	 * What a NOT NULL column with no default gets, since WordPress turns strict mode off.
	 *
	 * @return string|false False where only the database can tell.
	 */
	public function implicit_default() {
		return array( 'text' => '', 'char' => '', 'number' => '0' )[ $this->kind ] ?? false;
	}

	/**
	 * Whether the column would round the one to the other.
	 *
	 * @param string|null|false $given
	 */
	public function rounds( $given, ?string $found ): bool {
		if ( ! in_array( $this->kind, array( 'decimal', 'float' ), true ) || ! is_numeric( $given ) || null === $found ) {
			return false;
		}
		$places = explode( ',', $this->size )[1] ?? null;
		$format = 'float' === $this->kind ? 'f' : 'd';
		return pack( $format, null === $places ? (float) $given : round( (float) $given, (int) $places ) ) === pack( $format, (float) $found );
	}

	/** SQL that reads the column. Its result goes through `decode`. */
	public function selection( string $column ): string {
		switch ( $this->kind ) {
			case 'bit':
				return "CAST($column AS UNSIGNED)";
			case 'float':
				// The server prints six digits, which may be too few.
				return "CONCAT($column, ' ', $column + 0e0)";
			case 'json':
				// A decimal inside prints as 1.50, but as 1.5 once it has been written back.
				return "CAST(CAST($column AS CHAR) AS JSON)";
			case 'timestamp':
				// A plugin may set its connection's time zone. A zero date converts to NULL.
				return "COALESCE(CONVERT_TZ($column, @@session.time_zone, @@global.time_zone), $column)";
			default:
				return $column;
		}
	}

	public function decode( ?string $selected ): ?string {
		if ( 'float' !== $this->kind || null === $selected ) {
			return $selected;
		}
		list( $short, $exact ) = explode( ' ', $selected );
		return pack( 'f', (float) $short ) === pack( 'f', (float) $exact ) ? $short : $exact;
	}

	/**
	 * SQL for a value that was read from such a column.
	 *
	 * @param scalar|null $value
	 */
	public function literal( $value ): string {
		$quoted = Db::quote( $value );
		switch ( is_string( $value ) ? $this->kind : '' ) {
			case 'bit':
				return ctype_digit( $value ) ? $value : $quoted;
			case 'float':
				// The server compares in double precision.
				return sprintf( '%.17e', unpack( 'f', pack( 'f', (float) $value ) )[1] );
			case 'geometry':
				return "X'" . bin2hex( $value ) . "'";
			case 'timestamp':
				return "COALESCE(CONVERT_TZ($quoted, @@global.time_zone, @@session.time_zone), $quoted)";
			default:
				return $quoted;
		}
	}

	/** SQL for what the column makes of a value in someone's statement: it cuts, pads and rounds. */
	public function coerced( ?string $value ): string {
		$quoted = Db::quote( $value );
		switch ( $this->kind ) {
			case 'text':
			case 'char':
			case 'varbinary':
				$is_too_long = '' !== $this->size && strlen( (string) $value ) > (int) $this->size;
				return $is_too_long ? 'LEFT(' . ( 'varbinary' === $this->kind ? "CAST($quoted AS BINARY)" : $quoted ) . ", $this->size)" : $quoted;
			case 'binary':
			case 'decimal':
				return "CAST($quoted AS $this->kind($this->size))";
			case 'date':
				return "COALESCE(DATE($quoted), $quoted)";
			case 'timestamp':
				return $quoted;
			default:
				return $this->literal( $value );
		}
	}
}
