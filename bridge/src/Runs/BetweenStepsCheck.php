<?php
declare( strict_types=1 );

namespace RespiraTui\Runs;

use RespiraTui\Model\RowOwners;
use RespiraTui\Sessions\Session;
use RespiraTui\Storage\Db;
use RespiraTui\Storage\ObjectCache;
use RespiraTui\Storage\SiteLock;
use RespiraTui\Storage\Tables;
use RespiraTui\Support\Refusal;

/** What one request's runs watch for between steps: stale caches, a lost lock, and Cancel. */
final class BetweenStepsCheck {
	/** A check comes before any step that begins this long after the last one. */
	private const SECONDS = 0.05;

	public Session $session;

	private float $checked_at;

	/** Taking the lock and opening the session was the first check. */
	public function __construct( Session $session ) {
		$this->session    = $session;
		$this->checked_at = microtime( true );
	}

	/** Throws where the run must stop. */
	public function check_if_due(): void {
		if ( microtime( true ) - $this->checked_at < self::SECONDS ) {
			return;
		}
		ObjectCache::forget_runtime();
		RowOwners::forget();
		if ( SiteLock::renew() ) {
			$this->session->log()->renumber();
		}
		$state            = Db::rows( 'SELECT status, cancelled FROM ' . Tables::name( 'sessions' ) . " WHERE number = {$this->session->number}" )[0];
		$this->checked_at = microtime( true );
		if ( 'running' !== $state['status'] ) {
			throw new Refusal( 'respira_lock_lost', 'The database connection dropped, and another run or restore came in between.', 409 );
		}
		if ( $state['cancelled'] ) {
			throw new Refusal( 'respira_run_cancelled', 'The run was cancelled.', 409 );
		}
	}
}
