<?php
declare( strict_types=1 );

namespace RespiraTui\Runs;

use Closure;
use RespiraTui\Journal\LogCompactor;
use RespiraTui\Playbooks\Store;
use RespiraTui\Restore\CacheInvalidator;
use RespiraTui\Restore\Usage\EarlierLinks;
use RespiraTui\Sessions\Access;
use RespiraTui\Sessions\Session;
use RespiraTui\Sessions\SessionStore;
use RespiraTui\Storage\SiteLock;
use RespiraTui\Storage\Tables;
use RespiraTui\Storage\Uploads;
use RespiraTui\Support\Refusal;
use stdClass;

/** Starts runs: one writer at a time, each id at most once, inside a session. Every transport comes through here. */
final class Runner {
	/**
	 * @param array{door: string, client: string} $origin
	 * @param ?string                             $session_id A session to begin or add to; by default a new one with the run's id.
	 * @param bool                                $masked     Whether to answer with the result as the log has it, without secrets.
	 */
	public static function run( string $id, Job $job, array $origin, ?string $session_id = null, ?Closure $watcher = null, bool $masked = false ): array {
		self::require_ids( $id, $session_id ?? $id );
		if ( $job->tool && ! $job->tool->writes() && null === $session_id ) {
			return Preview::read( $id, $job, $masked );
		}
		return WriteLock::run(
			static function () use ( $id, $job, $origin, $session_id, $watcher, $masked ): array {
				$earlier = SessionStore::session_of( $id );
				if ( $earlier ) {
					Access::require_owner( $earlier );
					return RunHistory::read( $earlier, array( $id ) )[0]->to_wire();
				}
				$is_closed = null !== $session_id && Session::VOID === ( SessionStore::find( $id )->kind ?? '' );
				$session   = $is_closed ? null : self::open( $session_id ?? $id, $job->tool ? 'call' : 'run', $job, $origin );
				if ( ! $session ) {
					return RunHistory::cancelled_early( $id ) + $job->subject();
				}
				$execute = static fn(): RunReport => ( new LiveRun( $id, new BetweenStepsCheck( $session ), $watcher ) )->execute( $job, $origin, $masked );
				$run     = $job->on_behalf ? $job->on_behalf->run( $execute ) : $execute();
				self::close( $session, $job, array( $run ), array( $id ) );
				$run->effects = $session->log()->effects( $id );
				return $run->to_wire() + array( 'restorable' => $session->facts->restorable_count > 0 );
			},
			$job->writes()
		);
	}

	/**
	 * @param array<string, stdClass> $rows Each row's input, by its run's id.
	 * @return array The outcomes of the first rows, as many as there was time for, and what the whole session has done.
	 */
	public static function run_rows( Job $first, array $rows, string $session_id, array $origin, float $seconds ): array {
		$ids = array_map( 'strval', array_keys( $rows ) );
		self::require_ids( $session_id, ...$ids );
		$jobs = array_map( array( $first, 'with' ), array_values( $rows ) );
		return WriteLock::run(
			static function () use ( $ids, $first, $jobs, $session_id, $origin, $seconds ): array {
				$session = self::open( $session_id, 'batch', $first, $origin );
				if ( ! $session ) {
					return array( 'runs' => array( RunHistory::cancelled_early( $ids[0] ) ) );
				}
				$batch = new Batch( $session, $origin );
				$runs  = $batch->run( $ids, $jobs, $seconds );
				self::close( $session, $first, $runs, $batch->ran );
				$replies = array_map( static fn( RunReport $run ): array => $run->to_wire_as_row(), $runs );
				return array( 'runs' => $replies, 'change_count' => $session->facts->change_count, 'effects' => $session->log()->effects() );
			},
			$first->writes()
		);
	}

	/** What became of a run whose reply was lost. One that never began is closed, so that it never will. */
	public static function outcome( string $id ): array {
		self::require_ids( $id );
		Tables::prepare_for_writing();
		if ( ! SiteLock::try_to_take( 5 ) ) {
			return array( 'id' => $id, 'status' => 'running' );
		}
		try {
			Recovery::close_dead_sessions();
			$session = SessionStore::session_of( $id ) ?? SessionStore::find( $id ) ?? Session::begin( $id, Session::VOID, '', array() );
			if ( ! $session || Session::VOID === $session->kind ) {
				throw new Refusal( 'respira_run_not_found', "The run $id never began.", 404 );
			}
			Access::require_owner( $session );
			return RunHistory::read( $session, array( $id ) )[0]->to_wire();
		} finally {
			SiteLock::release();
		}
	}

	/** A run that is still waiting for its turn has no session yet, so its id is closed instead. */
	public static function cancel( string $session_id ): array {
		self::require_ids( $session_id );
		Tables::prepare_for_writing();
		$session = Session::begin( $session_id, Session::VOID, '', array() ) ?? SessionStore::find( $session_id );
		Access::require_owner( $session );
		$session->set( array( 'cancelled' => 1 ) );
		return array( 'id' => $session_id );
	}

	/** Null where the id has been closed. */
	private static function open( string $id, string $kind, Job $job, array $origin ): ?Session {
		$facts   = array( 'label' => $job->label(), 'version' => $job->version ) + $origin;
		$session = Session::begin( $id, $kind, $job->definition->id ?? '', $facts );
		if ( $session ) {
			return $session;
		}
		$session = SessionStore::find( $id );
		if ( Session::VOID === $session->kind ) {
			return null;
		}
		if ( get_current_user_id() !== $session->user_id || 'restore' === $session->kind ) {
			throw Refusal::forbidden( "add to the session $id" );
		}
		if ( 0 !== strpos( $session->facts->label, $job->label() ) ) {
			$session->facts->label = preg_replace( '/( and more)?$/D', ' and more', $session->facts->label, 1 );
		}
		if ( ! Access::is_agent( $origin ) ) {
			$session->facts->has_persons_work = true;
		}
		$session->reopen();
		return $session;
	}

	/**
	 * @param RunReport[] $runs Those whose records cannot be saved are undone, and marked as failed.
	 * @param string[]    $ran  The ids of those that this request ran.
	 */
	private static function close( Session $session, Job $job, array $runs, array $ran ): void {
		CacheInvalidator::guarded( array( DeferredTermCounts::class, 'catch_up' ), $session );
		CacheInvalidator::guarded( array( StalePages::class, 'purge' ) );
		CacheInvalidator::guarded( array( EarlierLinks::class, 'record' ), $session );
		foreach ( CacheInvalidator::take_failures() as $effect ) {
			$session->log()->add( 'effect', $effect );
		}
		UnsavedRuns::save_or_undo( $session, $runs );
		$outcomes = array_intersect_key( array_column( $runs, 'outcome', 'id' ), array_flip( $ran ) );
		try {
			self::close_session( $session, $job, array_column( $outcomes, 'status' ) );
		} catch ( Refusal $refusal ) {
			// The runs have ended as their outcomes say. The next process to take the lock closes their session.
			error_log( "respira-tui could not close the session $session->id. {$refusal->getMessage()}" );
		}
	}

	/** @param string[] $statuses Of the runs that this request made. */
	private static function close_session( Session $session, Job $job, array $statuses ): void {
		LogCompactor::at_close( $session->log() );
		$facts                = $session->facts;
		$facts->run_count    += count( $statuses );
		$facts->failed_count += count( array_keys( $statuses, 'failed', true ) );
		if ( in_array( 'cancelled', $statuses, true ) ) {
			$session->close( 'cancelled' );
		} elseif ( $facts->failed_count ) {
			$session->close( $facts->failed_count < $facts->run_count ? 'mixed' : 'failed' );
		} else {
			$session->close( 'succeeded' );
		}
		if ( $job->definition && $statuses ) {
			Store::count_invocations( $job->definition->id, count( $statuses ) );
		}
		Uploads::discard_used();
		SessionStore::expire();
	}

	public static function require_ids( string ...$ids ): void {
		foreach ( $ids as $id ) {
			if ( ! SessionStore::is_id( $id ) ) {
				throw new Refusal( 'respira_invalid_id', 'The id of a run or session is 8 to 64 lowercase letters, digits and hyphens.' );
			}
		}
	}
}
