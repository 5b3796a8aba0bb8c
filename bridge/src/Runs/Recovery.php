<?php
declare( strict_types=1 );

namespace RespiraTui\Runs;

use RespiraTui\Journal\InterruptedStep;
use RespiraTui\Playbooks\Store;
use RespiraTui\Restore\CacheInvalidator;
use RespiraTui\Restore\Counts;
use RespiraTui\Restore\HiddenPosts;
use RespiraTui\Sessions\SessionStore;
use RespiraTui\Storage\SiteLock;
use RespiraTui\Storage\Tables;

/** Closes the sessions whose process died. Whoever holds the site's lock knows that any other `running` session is dead. */
final class Recovery {
	/** For readers, who must not wait for a live run. */
	public static function if_idle(): void {
		if ( ! SiteLock::held() && Tables::writable() && SessionStore::running() && SiteLock::try_to_take( 0 ) ) {
			try {
				self::close_dead_sessions();
			} finally {
				SiteLock::release();
			}
		}
	}

	public static function close_dead_sessions(): void {
		foreach ( SessionStore::running() as $session ) {
			Tables::prepare_for_writing();
			$log = $session->log();
			HiddenPosts::reveal_all( $log );
			InterruptedStep::settle( $log );
			$log->flush();
			$counts = new Counts();
			foreach ( array_chunk( $log->object_names(), 200 ) as $objects ) {
				$entries = $log->entries( $objects );
				$counts->note( $entries );
				CacheInvalidator::clean_caches( $entries );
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
