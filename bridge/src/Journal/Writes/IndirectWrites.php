<?php
declare( strict_types=1 );

namespace RespiraTui\Journal\Writes;

use RespiraTui\Journal\Journal;
use RespiraTui\Journal\SideEffectRecorder;
use RespiraTui\Journal\Sql\Statement;
use RespiraTui\Model\Table;
use RespiraTui\Storage\Db;
use RespiraTui\Support\Refusal;

/** What the database writes by itself when a table's rows change. No statement shows it, so the session can only say that it happened. */
final class IndirectWrites {
	/** The tables of WordPress's that plugins point foreign keys at. The others are spared the query. */
	private const PARENTS = array( '', 'posts', 'users', 'terms', 'term_taxonomy', 'comments' );

	/** @var array[]|null The whole database's, since finding one table's costs as much. Like the tables' columns, they are kept for the process. */
	private static ?array $foreign_keys = null;
	/** @var array<string, string[]> The verbs that set off a trigger, by table. */
	private static array $triggers = array();

	private Table $table;

	public function __construct( Table $table ) {
		$this->table = $table;
	}

	/** After a change of schema. */
	public static function forget(): void {
		self::$foreign_keys = null;
		self::$triggers     = array();
	}

	public static function remembered(): array {
		return array( self::$foreign_keys, self::$triggers );
	}

	/** @param array $known From another process's remembered(). */
	public static function remember( array $known ): void {
		list( self::$foreign_keys, self::$triggers ) = $known;
	}

	/**
	 * @param array[]   $rows    The existing rows that the statement reaches.
	 * @param ?string[] $columns Those that it changes in them; null where it deletes them.
	 */
	public function report( Statement $statement, array $rows, ?array $columns ): void {
		if ( Db::is_sqlite() ) {
			return;
		}
		$reason = $this->sets_off_trigger( $statement ) ? 'it sets off a trigger, whose writes are not recorded' : $this->cascade( $rows, $columns );
		if ( $reason ) {
			Journal::active()->save_ahead( 'effect', SideEffectRecorder::unfollowed( $statement->verb, $this->table->name, $reason ) );
		}
	}

	/** Only plugins' tables are asked about, since every run would pay for WordPress's. */
	private function sets_off_trigger( Statement $statement ): bool {
		if ( $this->table->role ) {
			return false;
		}
		$verbs = self::$triggers[ $this->table->name ] ??= Db::column(
			'SELECT EVENT_MANIPULATION FROM information_schema.TRIGGERS'
			. ' WHERE EVENT_OBJECT_SCHEMA = DATABASE() AND EVENT_OBJECT_TABLE = ' . Db::quote( $this->table->name )
		);
		return $statement->overwrites ? (bool) $verbs : in_array( $statement->verb, $verbs, true );
	}

	/** @param ?string[] $columns */
	private function cascade( array $rows, ?array $columns ): ?string {
		$moves_a_key = null === $columns || array_intersect( $columns, array_merge( array(), ...array_column( $this->table->uniques, 'columns' ) ) );
		if ( ! $rows || ! $moves_a_key || ! in_array( $this->table->role, self::PARENTS, true ) ) {
			return null;
		}
		foreach ( self::foreign_keys() as $key ) {
			$rule = null === $columns ? $key['on_delete'] : ( in_array( $key['parent'], $columns, true ) ? $key['on_update'] : '' );
			if ( $key['parent_table'] === $this->table->name && in_array( $rule, array( 'CASCADE', 'SET NULL' ), true ) && self::has_children( $key, $rows ) ) {
				return "a foreign key carries it on to {$key['child_table']}";
			}
		}
		return null;
	}

	private static function has_children( array $key, array $rows ): bool {
		$condition = Db::name( $key['child'] ) . ' IN ' . Db::list( array_column( $rows, $key['parent'] ) );
		try {
			return (bool) Db::value( 'SELECT 1 FROM ' . Db::name( $key['child_table'] ) . " WHERE $condition LIMIT 1" );
		} catch ( Refusal $outside_lock_tables ) {
			return true;
		}
	}

	/** @return array[] One for each column of each foreign key. */
	private static function foreign_keys(): array {
		return self::$foreign_keys ??= Db::rows(
			'SELECT k.TABLE_NAME AS child_table, k.COLUMN_NAME AS child, k.REFERENCED_TABLE_NAME AS parent_table, k.REFERENCED_COLUMN_NAME AS parent,'
			. ' r.DELETE_RULE AS on_delete, r.UPDATE_RULE AS on_update FROM information_schema.REFERENTIAL_CONSTRAINTS r'
			. ' JOIN information_schema.KEY_COLUMN_USAGE k ON k.TABLE_NAME = r.TABLE_NAME AND k.CONSTRAINT_NAME = r.CONSTRAINT_NAME'
			. ' WHERE r.CONSTRAINT_SCHEMA = DATABASE() AND k.TABLE_SCHEMA = DATABASE() AND k.REFERENCED_TABLE_NAME IS NOT NULL'
		);
	}
}
