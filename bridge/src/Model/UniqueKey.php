<?php
declare( strict_types=1 );

namespace RespiraTui\Model;

use Closure;
use RespiraTui\Storage\Db;

/** A unique index, and the rows that new values would collide with in it. A part is a column, a column's first characters, or an expression. */
final class UniqueKey {
	/** @var string[] The stored columns that it depends on. */
	public array $columns = array();
	/** Whether a part is an expression or a generated column. */
	public bool $is_computed = false;

	private Table $table;
	/** @var array<array{column: ?string, expression: ?string, length: int}> */
	private array $parts = array();

	/** @param array[] $parts Its rows of SHOW INDEX. */
	public function __construct( Table $table, array $parts ) {
		$this->table = $table;
		foreach ( $parts as $part ) {
			$column     = $part['Column_name'];
			$expression = isset( $table->columns[ (string) $column ] ) ? null : $this->expression_of( $part );

			$this->parts[]     = array( 'column' => $column, 'expression' => $expression, 'length' => Db::is_sqlite() ? 0 : (int) $part['Sub_part'] );
			$this->is_computed = $this->is_computed || null !== $expression;
			$this->columns     = array_merge( $this->columns, null === $expression ? array( $column ) : $this->columns_in( $expression ) );
		}
		$this->columns = array_values( array_unique( $this->columns ) );
	}

	/**
	 * @param array[]                          $rows  Each holds at least the key's columns.
	 * @param Closure(string, ?string): string $spell Gives the SQL for a column's value.
	 * @return array<string, array> The table's rows that have the same key as one of them, by place.
	 */
	public function holders( array $rows, Closure $spell ): array {
		$found = array();
		// SQLite limits the depth of an expression.
		foreach ( array_chunk( $rows, 200 ) as $chunk ) {
			$found += $this->table->where( implode( ' OR ', array_map( fn( array $row ): string => $this->condition( $row, $spell ), $chunk ) ) );
		}
		return $found;
	}

	private function condition( array $row, Closure $spell ): string {
		$values = array();
		foreach ( $this->columns as $column ) {
			$values[ $column ] = $spell( $column, $row[ $column ] );
		}
		$tests = array();
		foreach ( $this->parts as list( 'column' => $column, 'expression' => $expression, 'length' => $length ) ) {
			$stored = null === $column ? "($expression)" : Db::name( $column );
			$wanted = null === $expression ? $values[ $column ] : $this->evaluation( $expression, $values );

			$tests[] = $length ? "LEFT($stored, $length) = LEFT($wanted, $length)" : "$stored = $wanted";
		}
		return '(' . implode( ' AND ', $tests ) . ')';
	}

	/**
	 * The UNION with none of the table's rows gives the values their columns' names and collations.
	 *
	 * @param array<string, string> $values
	 */
	private function evaluation( string $expression, array $values ): string {
		$names = implode( ',', array_map( array( Db::class, 'name' ), $this->columns ) );
		$row   = "SELECT $names FROM " . Db::name( $this->table->name ) . ' WHERE 0 UNION ALL SELECT ' . implode( ',', $values );
		return "(SELECT $expression FROM ($row) AS given)";
	}

	/** With each generated column that it names written out. */
	private function expression_of( array $part ): string {
		$sql = 'SELECT COLUMN_NAME AS name, GENERATION_EXPRESSION AS expression FROM information_schema.COLUMNS'
			. ' WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = ' . Db::quote( $this->table->name ) . " AND GENERATION_EXPRESSION <> ''";
		// MySQL, whose SHOW INDEX has this field, escapes its expressions once more.
		$unescape  = array_key_exists( 'Expression', $part ) ? 'stripslashes' : 'strval';
		$generated = array();
		foreach ( Db::rows( $sql ) as $column ) {
			$generated[ Db::name( $column['name'] ) ] = '(' . strtr( $unescape( $column['expression'] ), $generated ) . ')';
		}
		return strtr( null === $part['Column_name'] ? $unescape( $part['Expression'] ) : Db::name( $part['Column_name'] ), $generated );
	}

	/** @return string[] */
	private function columns_in( string $expression ): array {
		$is_named = static fn( string $column ): bool => false !== stripos( $expression, Db::name( $column ) );
		return array_filter( array_keys( $this->table->columns ), $is_named );
	}
}
