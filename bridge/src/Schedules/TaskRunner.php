<?php
declare( strict_types=1 );

namespace RespiraTui\Schedules;

use RespiraTui\Model\ObjectId;
use RespiraTui\Playbooks\Store;
use RespiraTui\Restore\Restorer;
use RespiraTui\Runs\Job;
use RespiraTui\Runs\Preview;
use RespiraTui\Runs\Runner;
use RespiraTui\Runs\WriteLock;
use RespiraTui\Sessions\Access;
use RespiraTui\Sessions\OpenEditors;
use RespiraTui\Sessions\SessionStore;
use RespiraTui\Support\Refusal;
use Throwable;

/** Runs or restores for one task, as its schedule's user. Needs the lock. */
final class TaskRunner {
	private const ORIGIN = array( 'door' => 'schedule', 'client' => '' );
	/** A plugin's background job can raise an event again, where no journal sees whose doing it is. */
	private const RUNS_FOR_ONE_OBJECT = 20;
	private const RESTORE_TRIES       = 3;
	/** How often a task looks whether an editor has been closed, and for how long. */
	private const EDITOR_RETRY_SECONDS = 60;
	private const EDITOR_WAIT_SECONDS  = DAY_IN_SECONDS;

	private Task $task;
	private ?Schedule $schedule;

	public function __construct( Task $task ) {
		$this->task     = $task;
		$this->schedule = ScheduleStore::find( $task->schedule );
	}

	public function run(): void {
		$this->task->save( 'running', array( 'tries' => 1 + ( $this->task->facts->tries ?? 0 ) ) );
		Events::$has_run_a_schedule = true;
		try {
			StatedUser::act( $this->schedule->user_id, fn() => Task::RUN === $this->task->kind ? $this->run_playbook() : $this->restore() );
		} catch ( Throwable $error ) {
			$refusal = Refusal::from( $error );
			$this->end( 'failed', trim( "{$refusal->getMessage()} $refusal->hint" ), $this->session_id() );
		}
	}

	/** A run is never begun twice. A restore can be, and goes on where it stopped. */
	public function settle_dead(): void {
		if ( ! $this->schedule ) {
			TaskQueue::remove( "id = '{$this->task->id}'" );
		} elseif ( Task::RESTORE === $this->task->kind && $this->task->facts->tries < self::RESTORE_TRIES ) {
			$this->task->save( 'waiting' );
		} elseif ( Task::RUN === $this->task->kind && 'succeeded' === ( SessionStore::find( $this->task->id )->status ?? '' ) ) {
			$this->end( 'succeeded', '', $this->task->id );
		} else {
			$this->end( 'interrupted', 'Its process died part way, and it was not tried again. Its session shows what it had changed.', $this->session_id() );
		}
	}

	private function run_playbook(): void {
		$task = $this->task;
		$end  = $this->schedule->end_of( $task->first_due_at() );
		if ( $end && $end <= time() ) {
			$this->end( 'skipped', 'WP-Cron came only after the time at which it was to be restored, so it did not run.' );
			return;
		}
		if ( '' !== $task->subject && TaskQueue::repeats( $task ) >= self::RUNS_FOR_ONE_OBJECT ) {
			$is_told = TaskQueue::repeats( $task ) > self::RUNS_FOR_ONE_OBJECT;
			$message = 'It has run ' . self::RUNS_FOR_ONE_OBJECT . " times within an hour for object $task->subject, which looks like a loop.";
			$this->end( 'skipped', $message, null, $is_told );
			return;
		}
		$job = $this->job();
		if ( ! $job ) {
			$this->end( 'skipped', "The event no longer holds for object $task->subject.", null, true );
			return;
		}
		// By a preview, since the steps before a refused one would fire their hooks at each try.
		$error = $this->may_wait() && OpenEditors::anywhere()->post_ids() ? Preview::of( $job )['error'] : null;
		if ( OpenEditors::REFUSED === ( $error['code'] ?? null ) ) {
			$this->wait_for_editor();
			return;
		}
		// Ahead of the run, so that one which is killed is taken down too.
		if ( $end ) {
			TaskQueue::add_restore( $this->schedule, $task->id, $end );
		}
		$run         = Runner::run( $task->id, $job, self::ORIGIN, null, null, true );
		$has_changed = SessionStore::find( $task->id )->facts->restorable_count ?? 0;
		if ( ! $has_changed && ! ( $end && 'succeeded' === $run['status'] && Prolongation::relies_on_another( $task->id ) ) ) {
			TaskQueue::drop_restore( $this->schedule, $task->id );
		}
		$this->end( 'succeeded' === $run['status'] ? 'succeeded' : 'failed', $run['error']['message'] ?? '', $task->id, false, $run['result'] ?? null );
	}

	/** Null where the event's object has gone, or has been taken back. */
	private function job(): ?Job {
		$facts    = $this->schedule->facts;
		$playbook = Store::get( $facts->playbook );
		if ( $playbook->created_at !== $facts->playbook_created_at ) {
			$hint = 'Read the new one, then resume the schedule.';
			throw new Refusal( 'respira_playbook_replaced', "\"$playbook->id\" was deleted and made anew since it was scheduled.", 409, $hint );
		}
		if ( ! $this->schedule->event ) {
			return Job::of_playbook( $playbook, $facts->args );
		}
		$event  = Events::get( $this->schedule->event );
		$values = ( $event->read )( (int) $this->task->subject );
		if ( ! $values ) {
			return null;
		}
		$inputs = array_intersect_key( array_combine( $event->fields, $values ), (array) ( $playbook->definition->input_schema->properties ?? array() ) );
		return Job::of_playbook( $playbook, (object) ( (array) $facts->args + $inputs ) );
	}

	/** What has later work stays, and the rest comes down. */
	private function restore(): void {
		$id      = $this->task->subject;
		$outcome = self::take_down( $this->task );
		if ( 'restored' === $outcome['status'] ) {
			$this->restore_overlapped( SessionStore::get( $id )->facts->started_at );
		}
		if ( 'unfinished' === $outcome['status'] ) {
			$this->task->save( 'waiting', array( 'tries' => 0 ) );
			return;
		}
		if ( $this->may_wait() && OpenEditors::among( ObjectId::numbers( 'post', array_column( $outcome['conflicts'], 'object' ) ) )->post_ids() ) {
			$this->wait_for_editor();
			return;
		}
		if ( $outcome['held'] ) {
			TaskQueue::add_restore( $this->schedule, $id, min( $outcome['held'] ), array_keys( $outcome['held'] ) );
		}
		if ( $outcome['conflicts'] ) {
			$lines = array_map( static fn( array $one ): string => "{$one['label']}: {$one['message']}", array_slice( $outcome['conflicts'], 0, 20 ) );
			$this->end( 'conflict', "Later work is in the way, so these were left as they are:\n" . implode( "\n", $lines ), $id );
		} else {
			$message = 'nothing' === $outcome['status'] ? 'Nothing was left to restore.' : '';
			$this->end( 'succeeded', $outcome['held'] ? 'What a later run asked for too stays until its time.' : $message, $outcome['session_id'] );
		}
	}

	/**
	 * Where runs overlap, the later work in an earlier one's way is the next run. Taking that down has just brought the earlier one back.
	 *
	 * @param int $since When the run that was taken down began.
	 */
	private function restore_overlapped( int $since ): void {
		foreach ( TaskQueue::blocked_restores( $this->schedule ) as $task ) {
			$session = SessionStore::find( $task->subject );
			if ( $session && $task->facts->ended_at >= $since ) {
				$since   = min( $since, $session->facts->started_at );
				$outcome = self::take_down( $task );
				if ( 'unfinished' === $outcome['status'] ) {
					$task->save( 'waiting', array( 'tries' => 0 ) );
					return;
				}
				if ( ! $outcome['conflicts'] ) {
					$task->save( 'succeeded', array( 'message' => '', 'session_id' => $outcome['session_id'] ) );
				}
			}
		}
	}

	private function may_wait(): bool {
		return ( $this->task->facts->postponed ?? 0 ) < self::EDITOR_WAIT_SECONDS;
	}

	/** Nobody is there to try again, and a post that has just been published is nearly always still open. */
	private function wait_for_editor(): void {
		$this->task->postpone( time() + self::EDITOR_RETRY_SECONDS );
	}

	/** @return array The restore's outcome, with the objects that are `held` for a later run. */
	private static function take_down( Task $task ): array {
		$session = SessionStore::get( $task->subject );
		Access::require_owner( $session );
		$only = $task->facts->only ?? array();
		$held = Prolongation::of( $session->id );
		if ( $held ) {
			$due  = array_intersect( $only ?: array_keys( $session->log()->shown_objects() ), array_keys( $session->log()->pending_objects( null ) ) );
			$held = array_intersect_key( $held, array_flip( $due ) );
			$only = $held ? array_values( array_diff( $due, array_keys( $held ) ) ) : $only;
		}
		if ( $held && ! $only ) {
			return array( 'status' => 'nothing', 'session_id' => null, 'conflicts' => array(), 'held' => $held );
		}
		$options = array( 'only' => $only, 'force' => false, 'skip_conflicts' => true, 'dry_run' => false );
		return WriteLock::run( static fn(): array => Restorer::restore( $session->id, $options, self::ORIGIN ) ) + compact( 'held' );
	}

	private function session_id(): ?string {
		return SessionStore::find( Task::RUN === $this->task->kind ? $this->task->id : $this->task->subject )->id ?? null;
	}

	/** @param mixed $result */
	private function end( string $status, string $message, ?string $session_id = null, bool $is_harmless = false, $result = null ): void {
		if ( Task::RUN === $this->task->kind && ! $session_id ) {
			TaskQueue::drop_restore( $this->schedule, $this->task->id );
		}
		$this->task->save( $status, compact( 'message', 'session_id', 'is_harmless' ) );
		TaskQueue::trim( $this->task->schedule );
		Notice::send( $this->schedule, $this->task, $result );
	}
}
