<?php
declare( strict_types=1 );

namespace RespiraTui\Runs;

use RespiraTui\Journal\Journal;
use RespiraTui\Model\RowOwners;
use RespiraTui\Sessions\ReviewRule;
use RespiraTui\Storage\ObjectCache;
use RespiraTui\Storage\SiteLock;
use RespiraTui\Storage\Tables;
use RespiraTui\Support\Refusal;

/** One run or restore writes to a site at a time. */
final class WriteLock {
	/** PHP's time limit while it writes. There still is one, so that a plugin's endless loop ends and frees the lock. */
	private const SECONDS = 600;

	/**
	 * Waits for the site's lock, clears caches, closes the sessions of dead processes, and calls $work.
	 *
	 * @param bool $writes False where the work is known to change nothing of the site's.
	 * @return mixed
	 */
	public static function run( callable $work, bool $writes = true ) {
		if ( Journal::active() ) {
			throw new Refusal( 'respira_run_in_progress', 'A run or restore cannot be started from inside a step.', 409 );
		}
		// The router has turned such a user away already. This holds for code that does not come through it.
		ReviewRule::refuse_if_applies( 'write directly' );
		if ( $writes ) {
			UnsharedCache::refuse_writes();
		}
		Tables::prepare_for_writing();
		ignore_user_abort( true );
		self::extend_time_limit();
		return SiteLock::with(
			static function () use ( $work ) {
				ObjectCache::forget_runtime();
				RowOwners::forget();
				Recovery::close_dead_sessions();
				return $work();
			}
		);
	}

	/** A promotion, an approval or a long loop is one request, which PHP's usual 30 seconds would end half written. Hosts may forbid this. */
	private static function extend_time_limit(): void {
		$limit = (int) ini_get( 'max_execution_time' );
		if ( $limit > 0 && function_exists( 'set_time_limit' ) ) {
			set_time_limit( max( $limit, self::SECONDS ) );
		}
	}
}
