<?php
declare( strict_types=1 );

namespace RespiraTui\Runs;

use RespiraTui\Restore\Restorer;
use RespiraTui\Sessions\Session;
use RespiraTui\Support\Refusal;

/** A run's last records wait in memory until the request ends. If the log has no room for them, the run could never be restored, so it is undone now. */
final class UnsavedRuns {
	/**
	 * @param array[] $outcomes Of this request's runs.
	 * @return array[] The same, with those that had to be undone as failed.
	 */
	public static function save_or_undo( Session $session, array $outcomes ): array {
		try {
			$session->log()->flush();
			return $outcomes;
		} catch ( Refusal $cause ) {
			$failures = self::undo_until_saved( $session, array_column( $outcomes, null, 'id' ), $cause );
			return array_map( static fn( array $run ): array => array_replace( $run, $failures[ $run['id'] ] ?? array() ), $outcomes );
		}
	}

	/** @return array<string, array> How each undone run has ended, by its id. */
	private static function undo_until_saved( Session $session, array $outcomes, Refusal $cause ): array {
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

			$failures[ $id ] = array( 'status' => 'failed', 'result' => null, 'error' => $outcomes[ $id ]['error'] ?? $error->body() );
		}
		$log->drop_intents();
		foreach ( $failures as $id => $failure ) {
			$log->run = (string) $id;
			$log->add( 'end', $failure, 'failed' );
		}
		if ( ! $log->try_to_flush() ) {
			$log->discard_unsaved();
		}
		return $failures;
	}
}
