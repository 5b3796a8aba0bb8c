<?php
declare( strict_types=1 );

namespace RespiraTui\Journal;

use RespiraTui\Model\Table;

/** A transaction that a hook began. Its ROLLBACK also wipes the log's records of what it cannot take back: MyISAM rows, files, mail. */
final class Transaction {
	public bool $is_open = true;

	private Log $log;
	private bool $rolled_back = false;

	public function __construct( Log $log ) {
		$this->log = $log;
		$log->keep_copies( true );
	}

	/** Hears of each statement that controls it, just before that runs. */
	public function before( string $verb, string $sql ): void {
		$this->rolled_back = 'ROLLBACK' === $verb;
		$to_a_savepoint    = false !== stripos( $sql, ' TO ' );
		if ( 'COMMIT' === $verb || ( $this->rolled_back && ! $to_a_savepoint ) ) {
			$this->is_open = false;
		}
	}

	/** Once that statement has run. False where the transaction is over. */
	public function catch_up(): bool {
		if ( $this->rolled_back ) {
			$this->rolled_back = false;
			$this->log->save_again( array( self::class, 'outlives_rollback' ) );
		}
		if ( ! $this->is_open ) {
			$this->log->keep_copies( false );
		}
		return $this->is_open;
	}

	/** @param ?string $table_name Null unless the record is an entry. */
	public static function outlives_rollback( string $kind, ?string $table_name ): bool {
		if ( null === $table_name || Entry::FILES === $table_name ) {
			return 'intent' !== $kind;
		}
		$table = Table::find( $table_name );
		return $table && ! $table->is_transactional();
	}
}
