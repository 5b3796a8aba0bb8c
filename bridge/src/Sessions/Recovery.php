<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions;

use RespiraTui\Caches;
use RespiraTui\Playbooks\Store;
use RespiraTui\Refusal;
use RespiraTui\Sessions\Journal\Journal;
use RespiraTui\Sessions\Journal\Objects;
use RespiraTui\Sessions\Restore\Aftercare;
use RespiraTui\Sessions\Restore\Counts;
use RespiraTui\Sessions\Restore\HiddenPosts;
use RespiraTui\Storage\SiteLock;
use RespiraTui\Storage\Tables;

/** Closes the books of sessions whose process died. Whoever holds the site's lock knows that any other `running` session is dead. */
final class Recovery {
	/**
	 * Does $work as the site's one writer, with fresh caches and the dead accounted for.
	 *
	 * @return mixed
	 */
	public static function then( callable $work ) {
		if ( Journal::active() ) {
			throw new Refusal( 'respira_run_in_progress', 'A run or restore cannot be started from inside a step.', 409 );
		}
		Tables::prepare_for_writing();
		ignore_user_abort( true );
		return SiteLock::with(
			static function () use ( $work ) {
				Caches::forget_runtime();
				Objects::forget();
				self::close_the_dead();
				return $work();
			}
		);
	}

	/** For readers, who must not wait for a live run. */
	public static function if_idle(): void {
		if ( ! SiteLock::held() && Tables::writable() && History::select( "status = 'running' LIMIT 1" ) && SiteLock::try_to_take( 0 ) ) {
			try {
				self::close_the_dead();
			} finally {
				SiteLock::release();
			}
		}
	}

	public static function close_the_dead(): void {
		foreach ( History::select( "status = 'running'" ) as $session ) {
			Tables::prepare_for_writing();
			$log = $session->log();
			HiddenPosts::reveal_all( $log );
			DeadStep::settle( $log );
			$log->flush();
			$counts = new Counts();
			foreach ( array_chunk( $log->object_names(), 200 ) as $objects ) {
				$entries = $log->entries( $objects );
				$counts->note( $entries );
				Aftercare::clean_caches( $entries );
			}
			$counts->redo();
			if ( 'restore' !== $session->kind ) {
				$counted = $session->facts->run_count;
				$session->recount_runs();
				Store::count_invocations( $session->playbook, max( 0, $session->facts->run_count - $counted ) );
			}
			$session->close( 'interrupted' );
		}
	}
}
