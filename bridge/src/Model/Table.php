<?php
declare( strict_types=1 );

namespace RespiraTui\Model;

use Closure;
use RespiraTui\Storage\Db;
use RespiraTui\Storage\SiteLock;
use RespiraTui\Storage\TableNames;
use RespiraTui\Support\Refusal;

/** A table's columns and keys, and its rows by key. */
final class Table {
	private const MOMENT_SECONDS = 0.02;
	/** The primary key that MySQL gives a table that has none, as SHOW COLUMNS would list it. */
	private const GENERATED_KEY = array(
		'Field' => 'my_row_id', 'Type' => 'bigint unsigned', 'Null' => 'NO', 'Default' => null, 'Extra' => 'auto_increment INVISIBLE',
	);

	public string $name;
	/** Without the site's prefix. */
	public string $short_name;
	/** The same for WordPress's own tables, else empty. */
	public string $role = '';
	/** @var string[] What identifies a row; empty where nothing does. */
	public array $key = array();
	/** @var array<string, UniqueKey> */
	public array $uniques = array();
	public ?string $counter = null;
	/**
	 * @var array<string, array{type: ColumnType, nullable: bool, default: string|null|false, stamped: bool}>
	 * Generated columns are left out. A default is false where only the database can tell.
	 */
	public array $columns = array();
	/** @var string[] What an INSERT that names no columns fills, generated ones included. */
	public array $visible = array();
	/** Whether `SELECT *` gives every value exactly. */
	public bool $is_plain = true;

	/** @var array<string, self> For the whole process, since describing a table takes two queries. */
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

	/** @return array<string, self> */
	public static function remembered(): array {
		return self::$known;
	}

	/** @param array<string, self> $known From another process's remembered(). */
	public static function remember( array $known ): void {
		self::$known = $known;
	}

	private static function known( string $name ): self {
		return self::$known[ SiteLock::blog() . " $name" ] ??= new self( $name );
	}

	private function __construct( string $name ) {
		$this->name       = $name;
		$this->short_name = TableNames::without_prefix( $name );
		$this->role       = (string) array_search( $name, CoreTables::names(), true );
		foreach ( Db::rows( 'SHOW COLUMNS FROM ' . Db::name( $name ) ) as $column ) {
			$this->add_column( $column );
		}
		foreach ( $this->unique_indexes() as $index => $parts ) {
			$this->uniques[ $index ] = new UniqueKey( $this, $parts );
		}
		$this->key = $this->choose_key();
	}

	private function add_column( array $column ): void {
		$field = $column['Field'];
		$extra = strtolower( (string) $column['Extra'] );
		$type  = new ColumnType( $column['Type'] );

		$this->spellings[ strtolower( $field ) ] = $field;
		if ( false !== strpos( $extra, 'auto_increment' ) ) {
			$this->counter = $field;
		}
		$is_visible = false === strpos( $extra, 'invisible' );
		if ( $is_visible ) {
			$this->visible[] = $field;
		}
		if ( ! preg_match( '/virtual|stored|persistent/', $extra ) ) {
			$this->is_plain          = $this->is_plain && $is_visible && $field === $type->selection( $field );
			$this->columns[ $field ] = array(
				'type'     => $type,
				'nullable' => 'YES' === $column['Null'],
				'default'  => $field === $this->counter ? null : self::default_of( $column, $type ),
				'stamped'  => false !== strpos( $extra, 'on update' ),
			);
		}
	}

	/** @return string|null|false */
	private static function default_of( array $column, ColumnType $type ) {
		if ( null === $column['Default'] ) {
			return 'YES' === $column['Null'] ? null : $type->implicit_default();
		}
		// Only MySQL 8 marks an expression. Elsewhere it is known by its look.
		$is_expression = false !== stripos( (string) $column['Extra'], 'default_generated' )
			|| preg_match( "/[(`]|^b'|^current_timestamp/i", $column['Default'] );
		return $is_expression ? false : $column['Default'];
	}

	/** @return array<string, array[]> The rows of SHOW INDEX, by index. */
	private function unique_indexes(): array {
		$indexes = array();
		foreach ( Db::rows( 'SHOW INDEX FROM ' . Db::name( $this->name ) ) as $part ) {
			if ( ! (int) $part['Non_unique'] ) {
				$indexes[ $part['Key_name'] ][] = $part;
			}
		}
		if ( ! isset( $indexes['PRIMARY'] ) && $this->hides_generated_key() ) {
			$this->add_column( self::GENERATED_KEY );
			$indexes['PRIMARY'] = array( array( 'Column_name' => $this->counter, 'Sub_part' => null ) );
		}
		return $indexes;
	}

	/** A server can be set to leave that key out of every SHOW. */
	private function hides_generated_key(): bool {
		$column = self::GENERATED_KEY['Field'];
		if ( Db::is_sqlite() || $this->column( $column ) ) {
			return false;
		}
		try {
			Db::run( "SELECT $column FROM " . Db::name( $this->name ) . ' LIMIT 0' );
			return true;
		} catch ( Refusal $no_such_column ) {
			return false;
		}
	}

	/** @return string[] */
	private function choose_key(): array {
		// An option that is deleted and added again is the same option under another number.
		if ( 'options' === $this->role ) {
			return array( 'option_name' );
		}
		$nullable = array_keys( array_filter( $this->columns, static fn( array $column ): bool => $column['nullable'] ) );
		foreach ( array_intersect_key( $this->uniques, array( 'PRIMARY' => true ) ) + $this->uniques as $index => $unique ) {
			if ( ! $unique->is_computed && ( 'PRIMARY' === $index || ! array_intersect( $unique->columns, $nullable ) ) ) {
				return $unique->columns;
			}
		}
		return array();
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
		return isset( $this->columns[ $column ] ) && $this->columns[ $column ]['type']->is_text();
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

	/**
	 * @param string  $source What follows FROM.
	 * @param ?string $alias  The table's name there, where it is one of several.
	 * @return array<string, array> Whole rows by place.
	 */
	public function select( string $source, ?string $alias = null ): array {
		$owner = null === $alias ? '' : Db::name( $alias ) . '.';
		$list  = $this->is_plain ? "$owner*" : $this->exact_selection( $owner );
		$rows  = array();
		foreach ( Db::rows( 'SELECT ' . ( $owner ? 'DISTINCT ' : '' ) . "$list FROM $source" ) as $row ) {
			$row = $this->is_plain ? array_intersect_key( $row, $this->columns ) : $this->decode( $row );
			// An outer join yields a row of nulls where it finds none.
			if ( ! $owner || null !== $row[ $this->key[0] ] ) {
				$rows[ $this->place( $row ) ] = $row;
			}
		}
		return $rows;
	}

	/** Under other names than the columns', which an ORDER BY must go on finding. */
	private function exact_selection( string $owner ): string {
		$list = array();
		foreach ( $this->columns as $name => $column ) {
			$list[] = $column['type']->selection( $owner . Db::name( (string) $name ) ) . ' AS respira_' . count( $list );
		}
		return implode( ', ', $list );
	}

	private function decode( array $selected ): array {
		$row = array_combine( array_keys( $this->columns ), $selected );
		foreach ( $row as $name => $value ) {
			$row[ $name ] = $this->columns[ $name ]['type']->decode( $value );
		}
		return $row;
	}

	/** @return array<string, array> */
	public function where( string $condition ): array {
		return $this->select( Db::name( $this->name ) . " WHERE $condition" );
	}

	/**
	 * @param array[] $keys Each holds the values of the same columns.
	 * @return array<string, array>
	 */
	public function read( array $keys, bool $for_update = false ): array {
		$rows = array();
		foreach ( self::conditions( $keys, $this->literals() ) as $condition ) {
			$rows += $this->where( $condition . ( $for_update && ! Db::is_sqlite() ? ' FOR UPDATE' : '' ) );
		}
		return $rows;
	}

	/** @param array[] $rows All with the same columns. */
	public function insert( array $rows ): void {
		$columns = array_map( 'strval', array_keys( reset( $rows ) ) );
		$literal = $this->literals();
		$tuples  = array();
		foreach ( $rows as $row ) {
			$tuples[] = '(' . implode( ',', array_map( static fn( string $column ): string => $literal( $column, $row[ $column ] ), $columns ) ) . ')';
		}
		$names = implode( ',', array_map( array( Db::class, 'name' ), $columns ) );
		Db::run( 'INSERT INTO ' . Db::name( $this->name ) . " ($names) VALUES " . implode( ',', $tuples ) );
	}

	public function update( array $key, array $values ): void {
		$literal = $this->literals();
		Db::run( 'UPDATE ' . Db::name( $this->name ) . ' SET ' . Db::pairs( $values, ', ', $literal ) . ' WHERE ' . Db::pairs( $key, ' AND ', $literal ) );
	}

	/** @param array[] $keys */
	public function delete( array $keys ): void {
		foreach ( self::conditions( $keys, $this->literals() ) as $condition ) {
			Db::run( 'DELETE FROM ' . Db::name( $this->name ) . " WHERE $condition" );
		}
	}

	/** @return Closure(string, scalar|null): string Gives the SQL for a value that was read from a column. */
	public function literals(): Closure {
		return function ( string $name, $value ): string {
			$type = $this->columns[ $name ]['type'] ?? null;
			return $type ? $type->literal( $value ) : Db::quote( $value );
		};
	}

	/** @return Closure(string, ?string): string Gives the SQL for what a column makes of a value in someone's statement. */
	public function coercions(): Closure {
		return fn( string $name, ?string $value ): string => $this->columns[ $name ]['type']->coerced( $value );
	}

	/**
	 * @param array[] $keys As someone's statement spells them.
	 * @return array<string, array>
	 */
	public function read_given( array $keys ): array {
		$rows = array();
		foreach ( self::conditions( $keys, $this->coercions() ) as $condition ) {
			$rows += $this->where( $condition );
		}
		return $rows;
	}

	/**
	 * @param array[]  $keys
	 * @param ?Closure $spell Gives the SQL for a column's value.
	 * @return string[] Several, since SQLite limits the depth of an expression.
	 */
	public static function conditions( array $keys, ?Closure $spell = null ): array {
		$conditions = array();
		$columns    = array_keys( reset( $keys ) ?: array() );
		if ( 1 === count( $columns ) ) {
			$literal = static fn( $value ): string => $spell ? $spell( $columns[0], $value ) : Db::quote( $value );
			$values  = array_map( $literal, array_column( $keys, $columns[0] ) );
			foreach ( array_chunk( $values, 1000 ) as $chunk ) {
				$conditions[] = Db::name( $columns[0] ) . ' IN (' . implode( ',', $chunk ) . ')';
			}
			return $conditions;
		}
		foreach ( array_chunk( $keys, 200 ) as $chunk ) {
			$matches      = array_map( static fn( array $key ): string => '(' . Db::pairs( $key, ' AND ', $spell ) . ')', $chunk );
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
