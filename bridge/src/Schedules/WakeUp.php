<?php
declare( strict_types=1 );

namespace RespiraTui\Schedules;

use RespiraTui\Journal\Journal;
use RespiraTui\Runs\ShutdownWrites;
use RespiraTui\Support\Json;

/** The bridge's one WP-Cron event. It comes at least hourly, to notice a new time zone or address. */
final class WakeUp {
	/** Holds its time too, since requests that overlap overwrite each other's changes to WordPress's list of events. */
	public const OPTION = 'respira_tui_due';

	private const HOOK = 'respira_tui_due';
	/** WP-Cron is late by a few minutes on a sound site. */
	private const LATE_SECONDS = 15 * MINUTE_IN_SECONDS;

	/** Null for never. */
	public static function at( ?int $time ): void {
		$time = null === $time ? false : min( $time, time() + HOUR_IN_SECONDS );
		$time ? update_option( self::OPTION, $time, true ) : delete_option( self::OPTION );
		if ( wp_next_scheduled( self::HOOK ) !== $time ) {
			wp_clear_scheduled_hook( self::HOOK );
			$time && wp_schedule_event( $time, 'hourly', self::HOOK );
		}
	}

	public static function no_later_than( int $time ): void {
		// Inside a run, the change to WordPress's list of events would become part of its session.
		if ( Journal::active() ) {
			ShutdownWrites::last( static fn() => Journal::active() || self::no_later_than( $time ) );
		} elseif ( ( wp_next_scheduled( self::HOOK ) ?: PHP_INT_MAX ) > $time ) {
			self::at( $time );
		}
	}

	/** For `doctor`. Null where nothing is scheduled. */
	public static function describe(): ?array {
		$waiting = array_filter( ScheduleStore::all(), static fn( Schedule $one ): bool => ! $one->paused && ( $one->next_at || $one->event ) );
		$due     = ScheduleStore::exist() ? array_filter( array( TaskQueue::next_due(), ...array_column( $waiting, 'next_at' ) ) ) : array();
		if ( ! $waiting && ! $due ) {
			return null;
		}
		// WordPress's own events show a cron that is not firing before any of ours is missed.
		$oldest = min( array( time(), ...$due, ...array_keys( wp_get_ready_cron_jobs() ) ) );
		return array(
			'overdue_since' => Json::time( $oldest < time() - self::LATE_SECONDS ? $oldest : null ),
			'by_visits'     => ! ( defined( 'DISABLE_WP_CRON' ) && DISABLE_WP_CRON ),
			'url'           => site_url( 'wp-cron.php' ),
		);
	}
}
