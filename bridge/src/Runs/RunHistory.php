<?php
declare( strict_types=1 );

namespace RespiraTui\Runs;

use RespiraTui\Journal\Log;
use RespiraTui\Sessions\Access;
use RespiraTui\Sessions\Change;
use RespiraTui\Sessions\Diff;
use RespiraTui\Sessions\Session;
use RespiraTui\Sessions\SessionStore;
use RespiraTui\Storage\SiteLock;
use RespiraTui\Support\Refusal;

/** Reads runs back from a session's log: the audit trail. */
final class RunHistory {
	/**
	 * @param string[] $ids
	 * @return RunReport[]
	 */
	public static function read( Session $session, array $ids ): array {
		if ( ! $ids ) {
			return array();
		}
		$records = array_fill_keys( $ids, array() );
		foreach ( $session->log()->records( array( 'run', 'inputs', 'step', 'end', 'effect', 'death' ), $ids ) as $record ) {
			$records[ $record->run ][ $record->kind ][] = $record->data;
		}
		return array_map( static fn( string $id ): RunReport => self::assemble( $session, $id, $records[ $id ] ), $ids );
	}

	public static function page( Session $session, int $offset, int $limit ): array {
		$runs = self::read( $session, $session->log()->runs( $offset, $limit ) );
		return array_map( static fn( RunReport $run ): array => $run->to_wire(), $runs );
	}

	public static function progress( string $id, int $offset ): array {
		$session = SessionStore::session_of( $id );
		if ( ! $session ) {
			return array();
		}
		Access::require_reader( $session );
		$steps = array_column( $session->log()->steps( $id, $offset, 500 ), 'data' );
		return array_map( static fn( array $record ): array => self::progress_event( $session, $record['step'], $record['objects'] ), $steps );
	}

	/** @param string[] $objects */
	public static function progress_event( Session $session, array $step, array $objects ): array {
		$changes = Diff::of( $session->log(), array_slice( $objects, 0, 100 ) );
		return array( 'step' => $step, 'changes' => array_map( static fn( Change $change ): array => $change->to_wire(), $changes ) );
	}

	public static function cancelled_early( string $id ): array {
		$error = new Refusal( 'respira_run_cancelled', 'The run was cancelled before it began.' );
		return array( 'id' => $id ) + RunOutcome::unfinished( 'cancelled', $error )->to_stored();
	}

	/** @param array<string, array[]> $records The run's own, by kind. */
	private static function assemble( Session $session, string $id, array $records ): RunReport {
		$subject = array_replace( $records['run'][0] ?? array(), ...( $records['inputs'] ?? array() ) );
		$end     = $records['end'][0] ?? null;
		$steps   = $records['step'] ?? array();
		$next    = $steps ? (array) ( end( $steps )['next'] ?? array() ) : array( 'step' => 0, 'item' => null, 'tool' => $subject['tool'] ?? '' );
		$outcome = $end ? RunOutcome::from_stored( $end ) : self::unended( $session, $records['death'][0]['cause'] ?? null, $next );

		$run          = new RunReport( $id, $session->id, $subject, array_column( $steps, 'step' ), $outcome );
		$run->effects = Log::tally( $records['effect'] ?? array() );
		return $run;
	}

	/** @param array $under_way The step after the last that was recorded, as a failure names it. */
	private static function unended( Session $session, ?string $cause, array $under_way ): RunOutcome {
		if ( 'running' === $session->status && ! SiteLock::held() ) {
			return RunOutcome::unfinished( 'running' );
		}
		if ( 'failed' === $session->status && ! $session->facts->restorable_count && null === $cause ) {
			$error = new Refusal( 'respira_journal_failed', 'The run failed, and its cause was not recorded.', 500 );
			return RunOutcome::unfinished( 'failed', $error );
		}
		$message = 'The run was interrupted' . ( null === $cause ? '.' : ": $cause." );
		$error   = new Refusal( 'respira_run_interrupted', $message, 500, "Restore the session $session->id to undo what it had done.", $under_way );
		return RunOutcome::unfinished( 'interrupted', $error );
	}
}
