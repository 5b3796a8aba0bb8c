<?php
declare( strict_types=1 );

namespace RespiraTui\Runs;

use RespiraTui\Restore\Restorer;
use RespiraTui\Sessions\Session;
use RespiraTui\Support\Refusal;

/** A run's last records wait in memory until the request ends. If the log has no room for them, the run could never be restored, so it is undone now. */
final class UnsavedRuns {
	/** @param RunReport[] $runs This request's. Those that have to be undone are marked as failed. */
	public static function save_or_undo( Session $session, array $runs ): void {
		try {
			$session->log()->flush();
		} catch ( Refusal $cause ) {
			self::undo_until_saved( $session, array_column( $runs, 'outcome', 'id' ), $cause );
		}
	}

	/** @param array<string, RunOutcome> $outcomes By their runs' ids. */
	private static function undo_until_saved( Session $session, array $outcomes, Refusal $cause ): void {
		$log      = $session->log();
		$failures = array();
		foreach ( array_reverse( $log->unsaved_runs() ) as $id ) {
			if ( $log->try_to_flush() ) {
				break;
			}
			$log->run = $id;
			$kept     = Restorer::undo_run( $session, $id );
			$message  = "The snapshot could not be saved. {$cause->getMessage()}";
			$error    = new Refusal( $cause->name, $message, 500, $cause->hint, array( 'undone' => ! $kept ) + array_filter( array( 'conflicts' => $kept ) ) );
			$log->discard_unsaved( $id );
			$log->delete_records( array( 'step', 'end' ), $id );

			$failures[ $id ] = new RunOutcome( 'failed', null, $outcomes[ $id ]->error ?? $error->body() );
			if ( isset( $outcomes[ $id ] ) ) {
				$outcomes[ $id ]->fail( $failures[ $id ]->error );
			}
		}
		$log->drop_intents();
		foreach ( $failures as $id => $failure ) {
			$log->run = (string) $id;
			$log->add( 'end', $failure->to_stored(), 'failed' );
		}
		if ( ! $log->try_to_flush() ) {
			$log->discard_unsaved();
		}
	}
}
