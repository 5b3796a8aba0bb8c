<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions\Journal;

use RespiraTui\Refusal;
use RespiraTui\Storage\Db;
use RespiraTui\Storage\SiteLock;

/** A table's columns and keys, and its rows by key. */
final class Table {
	private const MOMENT_SECONDS = 0.02;

	public string $name;
	/** The name without its prefix for WordPress's own tables, else empty. */
	public string $role = '';
	/** @var string[] What identifies a row; empty where nothing does. */
	public array $key = array();
	/** @var string[][] */
	public array $uniques = array();
	public ?string $counter = null;
	/** @var array<string, array{text: bool, default: ?string, stamped: bool}> Generated columns are left out. */
	public array $columns = array();

	/** @var array<string, self> */
	private static array $known = array();
	/** @var array<string, string> */
	private array $spellings = array();
	private ?bool $is_transactional = null;
	private int $seen = 0;
	private float $seen_at = 0.0;

	/** Null where there is no such table. */
	public static function find( string $name ): ?self {
		try {
			return self::known( $name );
		} catch ( Refusal $missing ) {
			return null;
		}
	}

	public static function core( string $role ): self {
		return self::known( $GLOBALS['wpdb']->tables( 'all', true, SiteLock::blog() )[ $role ] );
	}

	public static function forget(): void {
		self::$known = array();
	}

	private static function known( string $name ): self {
		return self::$known[ SiteLock::blog() . " $name" ] ??= new self( $name );
	}

	private function __construct( string $name ) {
		$this->name = $name;
		$this->role = (string) array_search( $name, $GLOBALS['wpdb']->tables( 'all', true, SiteLock::blog() ), true );
		$nullable   = array();
		foreach ( Db::rows( 'SHOW COLUMNS FROM ' . Db::name( $name ) ) as $column ) {
			$this->add_column( $column );
			if ( 'YES' === $column['Null'] ) {
				$nullable[] = $column['Field'];
			}
		}
		foreach ( Db::rows( 'SHOW INDEX FROM ' . Db::name( $name ) ) as $index ) {
			if ( ! (int) $index['Non_unique'] ) {
				$this->uniques[ $index['Key_name'] ][] = $index['Column_name'];
			}
		}
		$this->key = $this->choose_key( $nullable );
	}

	private function add_column( array $column ): void {
		$field = $column['Field'];
		$extra = strtolower( (string) $column['Extra'] );

		$this->spellings[ strtolower( $field ) ] = $field;
		if ( false !== strpos( $extra, 'auto_increment' ) ) {
			$this->counter = $field;
		}
		if ( ! preg_match( '/virtual|stored|persistent/', $extra ) ) {
			$this->columns[ $field ] = array(
				'text'    => (bool) preg_match( '/text|varchar/i', $column['Type'] ),
				'default' => $column['Default'],
				'stamped' => false !== strpos( $extra, 'on update' ),
			);
		}
	}

	/**
	 * @param string[] $nullable
	 * @return string[]
	 */
	private function choose_key( array $nullable ): array {
		// An option that is deleted and added again is the same option under another number.
		if ( 'options' === $this->role ) {
			return array( 'option_name' );
		}
		$strict = array_filter( $this->uniques, static fn( array $columns ): bool => ! array_intersect( $columns, $nullable ) );
		return $this->uniques['PRIMARY'] ?? ( reset( $strict ) ?: array() );
	}

	/** Whether a ROLLBACK takes its rows back, which MyISAM's it does not. */
	public function is_transactional(): bool {
		$sql = 'SELECT e.TRANSACTIONS FROM information_schema.TABLES t JOIN information_schema.ENGINES e ON e.ENGINE = t.ENGINE'
			. ' WHERE t.TABLE_SCHEMA = DATABASE() AND t.TABLE_NAME = ' . Db::quote( $this->name );
		return $this->is_transactional ??= Db::is_sqlite() || 'NO' !== Db::value( $sql );
	}

	/** SQL ignores the case of a column's name. */
	public function column( string $written ): ?string {
		return $this->spellings[ strtolower( $written ) ] ?? null;
	}

	public function holds_text( string $column ): bool {
		return $this->columns[ $column ]['text'] ?? false;
	}

	/** @return array<string, string> */
	public function key_of( array $row ): array {
		$key = array();
		foreach ( $this->key as $column ) {
			$key[ $column ] = $row[ $column ];
		}
		return $key;
	}

	/** One string for a row's key. */
	public function place( array $row ): string {
		return $this->name . ':' . implode( ',', array_map( 'rawurlencode', $this->key_of( $row ) ) );
	}

	/** @return array<string, array> Rows by place. */
	public function select( string $sql ): array {
		$rows = array();
		foreach ( Db::rows( $sql ) as $row ) {
			$rows[ $this->place( $row ) ] = array_intersect_key( $row, $this->columns );
		}
		return $rows;
	}

	/** @return array<string, array> */
	public function where( string $condition ): array {
		return $this->select( 'SELECT * FROM ' . Db::name( $this->name ) . " WHERE $condition" );
	}

	/**
	 * @param array[] $keys Each holds the values of the same columns.
	 * @return array<string, array>
	 */
	public function read( array $keys, bool $for_update = false ): array {
		$rows = array();
		foreach ( self::conditions( $keys ) as $condition ) {
			$rows += $this->where( $condition . ( $for_update && ! Db::is_sqlite() ? ' FOR UPDATE' : '' ) );
		}
		return $rows;
	}

	/** @param array[] $rows All with the same columns. */
	public function insert( array $rows ): void {
		Db::insert( $this->name, array_values( $rows ) );
	}

	public function update( array $key, array $values ): void {
		Db::update( $this->name, $values, Db::pairs( $key, ' AND ' ) );
	}

	/** @param array[] $keys */
	public function delete( array $keys ): void {
		foreach ( self::conditions( $keys ) as $condition ) {
			Db::run( 'DELETE FROM ' . Db::name( $this->name ) . " WHERE $condition" );
		}
	}

	/**
	 * @param array[] $keys
	 * @return string[] Several, since SQLite limits the depth of an expression.
	 */
	public static function conditions( array $keys ): array {
		$conditions = array();
		$columns    = array_keys( reset( $keys ) ?: array() );
		if ( 1 === count( $columns ) ) {
			foreach ( array_chunk( array_column( $keys, $columns[0] ), 1000 ) as $values ) {
				$conditions[] = Db::name( $columns[0] ) . ' IN ' . Db::list( $values );
			}
			return $conditions;
		}
		foreach ( array_chunk( $keys, 200 ) as $chunk ) {
			$matches      = array_map( static fn( array $key ): string => '(' . Db::pairs( $key, ' AND ' ) . ')', $chunk );
			$conditions[] = implode( ' OR ', $matches );
		}
		return $conditions;
	}

	/** A key that every row added from now on is above. One that was the highest a moment ago serves, and saves a query. */
	public function mark(): int {
		return microtime( true ) - $this->seen_at < self::MOMENT_SECONDS ? $this->seen : $this->highest();
	}

	public function saw( int $highest ): void {
		$this->seen    = $highest;
		$this->seen_at = microtime( true );
	}

	public function highest(): int {
		return (int) Db::value( 'SELECT MAX(' . Db::name( $this->counter ) . ') FROM ' . Db::name( $this->name ) );
	}
}
