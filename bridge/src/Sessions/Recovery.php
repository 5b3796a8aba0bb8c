<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions;

use RespiraTui\Caches;
use RespiraTui\Playbooks\Store;
use RespiraTui\Refusal;
use RespiraTui\Sessions\Journal\Entry;
use RespiraTui\Sessions\Journal\Files;
use RespiraTui\Sessions\Journal\Journal;
use RespiraTui\Sessions\Journal\NewPost;
use RespiraTui\Sessions\Journal\Objects;
use RespiraTui\Sessions\Journal\Outside;
use RespiraTui\Sessions\Journal\Write;
use RespiraTui\Sessions\Restore\Aftercare;
use RespiraTui\Sessions\Restore\Counts;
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

	private static function settle_last_step( Log $log ): void {
		$boundary = $log->last( "kind IN ('run', 'step', 'end')" ) ?? array( 'seq' => 0, 'run' => '' );
		$log->run = $boundary['run'];
		$intent   = $log->last( "kind = 'intent' AND seq > {$boundary['seq']}" );
		$since    = $intent['seq'] ?? $boundary['seq'];
		$saved    = array_column( $log->data( "kind = 'entry' AND seq > $since" ), null, 'place' );

		$entries = array();
		foreach ( $intent['data'] ?? array() as $fields ) {
			$entries = array_merge( $entries, self::settle_intent( $log, $fields, (bool) $saved ) );
		}
		foreach ( $log->data( "kind = 'upload' AND seq > {$boundary['seq']}" ) as $upload ) {
			$entries = array_merge( $entries, Files::created( $upload ) );
		}
		$unsaved = array_diff_key( array_column( $entries, null, 'place' ), $saved );

		// What the dead step wrote may hold a secret input, and nobody is left to say.
		if ( $log->last( "kind IN ('run', 'inputs') AND run = '$log->run'" )['data']['has_secrets'] ?? false ) {
			foreach ( $unsaved as $entry ) {
				$entry->secret_columns = array_fill_keys( array_keys( $entry->after ?? $entry->before ), true );
			}
		}
		$log->add_entries( $unsaved );
	}

	/**
	 * @param bool $was_settled Whether the dead process got as far as saving entries for it.
	 * @return Entry[]
	 */
	private static function settle_intent( Log $log, array $intent, bool $was_settled ): array {
		$write   = Write::revive( $intent );
		$entries = $write ? $write->settle() : array();
		if ( ! $write || $was_settled ) {
			return $entries;
		}
		if ( $write->doubt ) {
			$log->add( 'effect', Outside::doubted( $write->table->name ) );
		}
		if ( $entries && NewPost::is_made_by( $write ) ) {
			return array_merge( $entries, NewPost::parts_of( (int) $entries[0]->key['ID'] ) );
		}
		return $entries;
	}
}
