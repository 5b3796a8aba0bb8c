<?php
declare( strict_types=1 );

namespace RespiraTui\Schedules;

use RespiraTui\Journal\Journal;
use RespiraTui\Sessions\SessionStore;
use RespiraTui\Storage\ObjectCache;
use RespiraTui\Storage\SiteLock;
use RespiraTui\Storage\Tables;
use RespiraTui\Support\RequestState;

/** Does what is due, when WP-Cron calls. Each task is begun and ended under the site's lock, so overlapping calls never share one. */
final class Dispatcher {
	/** After this long the next request goes on, to stay within a host's limit. */
	private const BUDGET_SECONDS = 15;
	/** When to look again if the site is busy, or this process dies. */
	private const RETRY_SECONDS = 60;

	public static function run_due(): void {
		if ( Journal::active() || ! ScheduleStore::exist() || ! Tables::writable() ) {
			return;
		}
		$deadline = time() + self::BUDGET_SECONDS;
		WakeUp::at( time() + self::RETRY_SECONDS );
		do {
			if ( ! SiteLock::try_to_take( 5 ) ) {
				return;
			}
			try {
				$may_go_on = time() < $deadline;
				$has_run   = RequestState::serve( static fn(): bool => self::next( $may_go_on ) );
			} finally {
				SiteLock::release();
			}
		} while ( $has_run );
	}

	private static function next( bool $may_go_on ): bool {
		ObjectCache::forget_runtime();
		// Whoever holds the lock knows that any other task which is running is dead.
		foreach ( TaskQueue::running() as $task ) {
			( new TaskRunner( $task ) )->settle_dead();
		}
		array_map( array( self::class, 'advance' ), ScheduleStore::all() );
		$task = $may_go_on ? TaskQueue::first_due() : null;
		$task ? ( new TaskRunner( $task ) )->run() : ScheduleStore::announce();
		return null !== $task;
	}

	private static function advance( Schedule $schedule ): void {
		if ( $schedule->paused ) {
			return;
		}
		if ( $schedule->is_copy() ) {
			$schedule->paused            = true;
			$schedule->facts->was_copied = true;
			TaskQueue::drop_waiting_runs( $schedule );
		} elseif ( $schedule->next_at && $schedule->next_at <= time() ) {
			// The id comes from the due time, so a kill before the save below queues no second run.
			TaskQueue::add_run( $schedule, substr( md5( "$schedule->id $schedule->next_at" ), 0, 16 ), $schedule->last_due() );
			$schedule->plan_next();
		} elseif ( wp_timezone_string() !== $schedule->facts->zone ) {
			$schedule->plan_next();
		} else {
			self::expire( $schedule );
			return;
		}
		ScheduleStore::save( $schedule );
	}

	/** One that is done goes when its sessions do. */
	private static function expire( Schedule $schedule ): void {
		$days  = SessionStore::retention_days();
		$ended = $schedule->facts->at ?? $schedule->facts->created_at;
		$ended = max( $ended, $schedule->end_of( $ended ) );
		if ( $days && ! $schedule->next_at && ! $schedule->event && $ended < time() - $days * DAY_IN_SECONDS && ! TaskQueue::has_open( $schedule ) ) {
			ScheduleStore::remove( $schedule );
		}
	}
}
