<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions;

use RespiraTui\Caches;
use RespiraTui\Playbooks\Store;
use RespiraTui\Refusal;
use RespiraTui\Sessions\Journal\Files;
use RespiraTui\Sessions\Journal\Journal;
use RespiraTui\Sessions\Journal\NewPost;
use RespiraTui\Sessions\Journal\Objects;
use RespiraTui\Sessions\Journal\Outside;
use RespiraTui\Sessions\Journal\Write;
use RespiraTui\Sessions\Restore\Aftercare;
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
			$log = $session->log();
			self::settle_last_step( $log );
			$log->flush();
			foreach ( array_chunk( array_column( $log->objects( '1 = 1' ), 'object' ), 200 ) as $objects ) {
				$entries = $log->entries( $objects );
				Aftercare::recount( $entries );
				Aftercare::clean_caches( $entries );
			}
			if ( 'restore' !== $session->kind ) {
				$counted                   = $session->facts->run_count;
				$session->facts->run_count = count( $log->runs( 0, PHP_INT_MAX ) );
				Store::count_invocations( $session->playbook, max( 0, $session->facts->run_count - $counted ) );
			}
			$session->close( 'interrupted' );
		}
	}

	private static function settle_last_step( Log $log ): void {
		$boundary = $log->read( "kind IN ('run', 'step', 'end')", 'ORDER BY seq DESC LIMIT 1' )[0] ?? array( 'seq' => 0, 'run' => '' );
		$log->run = $boundary['run'];
		$intent   = $log->read( "kind = 'intent' AND seq > {$boundary['seq']}", 'ORDER BY seq DESC LIMIT 1' )[0] ?? null;
		$saved    = array_column( $log->data( "kind = 'entry' AND seq > " . ( $intent ?? $boundary )['seq'] ), 'place', 'place' );

		$entries = array();
		foreach ( array_filter( array_map( array( Write::class, 'revive' ), $intent['data'] ?? array() ) ) as $write ) {
			$settled = $write->settle();
			if ( $write->doubt && ! $saved ) {
				$log->add( 'effect', Outside::doubted( $write->table->name ) );
			}
			$is_new_post = NewPost::is_made_by( $write ) && $settled && ! $saved;
			$entries     = array_merge( $entries, $settled, $is_new_post ? NewPost::parts_of( (int) reset( $settled )->key['ID'] ) : array() );
		}
		foreach ( $log->data( "kind = 'upload' AND seq > {$boundary['seq']}" ) as $upload ) {
			$entries = array_merge( $entries, Files::created( $upload ) );
		}
		// What the dead step wrote may hold a secret input, and nobody is left to say.
		$has_secrets = $log->data( "kind = 'run' AND run = '$log->run'" )[0]['has_secrets'] ?? false;
		foreach ( $entries as $entry ) {
			if ( ! isset( $saved[ $entry->place ] ) ) {
				$saved[ $entry->place ] = true;
				$entry->secret          = $has_secrets;
				$log->add_entry( $entry );
			}
		}
	}
}
