<?php
declare( strict_types=1 );

namespace RespiraTui\Runs;

use Closure;
use RespiraTui\Journal\Journal;
use RespiraTui\Journal\Log;
use RespiraTui\Restore\Restorer;
use RespiraTui\Schema\Secrets;
use RespiraTui\Sessions\Session;
use RespiraTui\Sessions\SessionStore;
use RespiraTui\Storage\SiteLock;

/** Plugins defer some of their writes until PHP shuts down. Those belong to the run that caused them. */
final class ShutdownWrites {
	private const CORE_HOOKS = array( 'wp_ob_end_flush_all', '_wp_cron', '_wp_delete_all_temp_backups' );

	// All static: PHP shuts down once for the process, however many requests it has served.
	/** @var array{session: string, id: string, secrets: Secrets, ended_at: float}|null */
	private static ?array $last_run = null;
	private static bool $any_succeeded = false;
	private static ?Journal $journal = null;
	private static ?Session $reopened = null;
	private static string $status = '';
	/** @var callable[]|null Null until the shutdown function is registered. */
	private static ?array $handlers = null;

	public static function belongs_to( Session $session, string $run_id, Secrets $secrets, bool $succeeded ): void {
		self::$last_run      = array( 'session' => $session->id, 'id' => $run_id, 'secrets' => $secrets, 'ended_at' => microtime( true ) );
		self::$any_succeeded = self::$any_succeeded || $succeeded;
		self::watch_for_exit();
	}

	/** Seconds since this process last ran something; null if it never has. */
	public static function since_run(): ?float {
		return self::$last_run ? microtime( true ) - self::$last_run['ended_at'] : null;
	}

	/** Whether a long-lived process must now exit for real, so that those writes happen while it is known whose they are. */
	public static function pending(): bool {
		return self::$last_run && self::has_plugin_hooks();
	}

	public static function has_plugin_hooks(): bool {
		foreach ( $GLOBALS['wp_filter']['shutdown']->callbacks ?? array() as $callbacks ) {
			foreach ( $callbacks as list( 'function' => $callback ) ) {
				if ( ! in_array( $callback, self::CORE_HOOKS, true ) && array( self::class, 'begin' ) !== $callback ) {
					return true;
				}
			}
		}
		return false;
	}

	/** Runs at exit, after WordPress's shutdown and after the journal has closed. */
	public static function last( callable $handler ): void {
		self::watch_for_exit();
		self::$handlers[] = $handler;
	}

	public static function begin(): void {
		if ( Journal::active() || ! self::$last_run ) {
			return;
		}
		self::$journal = new Journal( Closure::fromCallable( array( self::class, 'reopen' ) ), self::$last_run['secrets'] );
		self::$journal->start();
	}

	/** WordPress's fatal error handler is about to call wp_die. WP-CLI's would exit, and so skip every other shutdown function. */
	public static function survive_fatal_error( array $arguments ): array {
		if ( defined( 'WP_CLI' ) ) {
			add_filter( 'wp_die_handler', static fn() => '__return_null', PHP_INT_MAX );
		}
		return $arguments;
	}

	private static function reopen(): Log {
		SiteLock::take();
		Recovery::close_dead_sessions();
		self::$reopened = SessionStore::get( self::$last_run['session'] );
		self::$status   = self::$reopened->status;
		self::$reopened->reopen();
		self::$reopened->log()->run = self::$last_run['id'];
		return self::$reopened->log();
	}

	public static function watch_for_exit(): void {
		if ( null === self::$handlers ) {
			self::$handlers = array();
			add_action( 'shutdown', array( self::class, 'begin' ), PHP_INT_MIN );
			add_filter( 'wp_php_error_args', array( self::class, 'survive_fatal_error' ) );
			// Registered from inside a shutdown function, it comes after all that were registered before exit.
			register_shutdown_function( 'register_shutdown_function', static fn() => self::end() );
		}
	}

	private static function end(): void {
		try {
			if ( self::$journal ) {
				self::$journal->finish_step( false );
				self::$journal->stop();
			}
			if ( self::$reopened ) {
				self::close( self::$reopened );
			}
			LiveRun::note_death();
		} finally {
			foreach ( self::$handlers as $handler ) {
				$handler();
			}
		}
	}

	/** A failed run's deferred writes are undone like its others, but only where the process has served nothing else. */
	private static function close( Session $session ): void {
		$is_someone_elses_request = in_array( $session->facts->door, array( 'ability', 'schedule' ), true );
		if ( ! self::$any_succeeded && ! $is_someone_elses_request ) {
			Restorer::undo_run( $session, self::$last_run['id'] );
		}
		$session->close( self::$status );
	}
}
