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
final class Runs {
	/**
	 * @param string[] $ids
	 * @return array[]
	 */
	public static function read( Session $session, array $ids ): array {
		if ( ! $ids ) {
			return array();
		}
		$records = array_fill_keys( $ids, array() );
		foreach ( $session->log()->records( array( 'run', 'inputs', 'step', 'end', 'effect', 'death' ), $ids ) as $record ) {
			$records[ $record->run ][ $record->kind ][] = $record->data;
		}
		return array_map( static fn( string $id ): array => self::assemble( $session, $id, $records[ $id ] ), $ids );
	}

	public static function page( Session $session, int $offset, int $limit ): array {
		return self::read( $session, $session->log()->runs( $offset, $limit ) );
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
		return array( 'id' => $id, 'status' => 'cancelled', 'error' => $error->body() );
	}

	/** @param array<string, array[]> $records The run's own, by kind. */
	private static function assemble( Session $session, string $id, array $records ): array {
		$run = array(
			'id'         => $id,
			'session_id' => $session->id,
			'steps'      => array_column( $records['step'] ?? array(), 'step' ),
			'effects'    => Log::tally( $records['effect'] ?? array() ),
		);
		$beginning = array_replace( $records['run'][0] ?? array(), ...( $records['inputs'] ?? array() ) );
		$ending    = $records['end'][0] ?? self::unended( $session, $records['death'][0]['cause'] ?? null );
		return array_merge( $run, $beginning, $ending );
	}

	private static function unended( Session $session, ?string $cause ): array {
		if ( 'running' === $session->status && ! SiteLock::held() ) {
			return array( 'status' => 'running' );
		}
		if ( 'failed' === $session->status && ! $session->facts->restorable_count && null === $cause ) {
			$error = new Refusal( 'respira_journal_failed', 'The run failed, and its cause was not recorded.', 500 );
			return array( 'status' => 'failed', 'error' => $error->body() );
		}
		$message = 'The run was interrupted' . ( null === $cause ? '.' : ": $cause." );
		$error   = new Refusal( 'respira_run_interrupted', $message, 500, "Restore the session $session->id to take back what it had done." );
		return array( 'status' => 'interrupted', 'error' => $error->body() );
	}
}
