<?php
declare( strict_types=1 );

namespace RespiraTui\Restore;

use RespiraTui\Model\Table;
use RespiraTui\Storage\Db;
use RespiraTui\Support\Refusal;
use Throwable;

/** Keeps other writers out between a restore's last look at some rows and its write. No hook runs meanwhile, so the wait is short. */
final class RowLock {
	/**
	 * @param Table[] $tables Every table that $work reads or writes. It reads the rows that it will write FOR UPDATE.
	 * @return mixed What $work returns.
	 */
	public static function hold( array $tables, callable $work ) {
		$has_myisam = (bool) array_filter( $tables, static fn( Table $table ): bool => ! $table->is_transactional() );
		if ( ! $has_myisam || ! self::lock_tables( $tables ) ) {
			return self::in_transaction( $work );
		}
		try {
			return $work();
		} finally {
			Db::run( 'UNLOCK TABLES' );
		}
	}

	/** @return mixed */
	private static function in_transaction( callable $work ) {
		Db::run( 'START TRANSACTION' );
		$connection = self::connection();
		try {
			$outcome = $work();
			// WordPress reconnects without a word, and the database has then dropped the first half.
			if ( self::connection() !== $connection ) {
				throw new Refusal( 'respira_lock_lost', 'The database connection dropped during the restore.', 409, 'Restore again to finish it.' );
			}
		} catch ( Throwable $error ) {
			Db::run( 'ROLLBACK' );
			throw $error;
		}
		Db::run( 'COMMIT' );
		return $outcome;
	}

	/**
	 * MyISAM locks only whole tables. False where this database user may not.
	 *
	 * @param Table[] $tables
	 */
	private static function lock_tables( array $tables ): bool {
		$names = array_map( array( Db::class, 'name' ), array_unique( array_column( $tables, 'name' ) ) );
		try {
			Db::run( 'LOCK TABLES ' . implode( ' WRITE, ', $names ) . ' WRITE' );
			return true;
		} catch ( Refusal $not_allowed ) {
			return false;
		}
	}

	private static function connection(): ?string {
		return Db::is_sqlite() ? null : Db::value( 'SELECT CONNECTION_ID()' );
	}
}
