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
		return SiteLock::with(
			static function () use ( $work ) {
				ObjectCache::forget_runtime();
				RowOwners::forget();
				Recovery::close_dead_sessions();
				return $work();
			}
		);
	}
}
