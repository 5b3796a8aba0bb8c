<?php
declare( strict_types=1 );

namespace RespiraTui\Api;

use RespiraTui\Restore\OtherRequests;
use RespiraTui\Runs\ShutdownWrites;
use RespiraTui\Storage\ObjectCache;

/**
 * Where plugins put off writes until PHP exits, each run must end in a real exit. Starting WordPress again takes a second
 * or more, so the process that has started it waits, and forks a child to take the place of each one that has exited.
 */
final class Fork {
	private const SIGKILL = 9;

	private static bool $is_child      = false;
	private static bool $has_collected = false;
	/** @var resource On this, a child that asks for another hands its parent an Inheritance. */
	private static $report;

	/** A child can open its own connection only to WordPress's own database class. It must share none with its parent. */
	public static function is_worthwhile(): bool {
		return ! self::$is_child && ShutdownWrites::has_plugin_hooks()
			&& function_exists( 'pcntl_fork' ) && function_exists( 'pcntl_waitpid' ) && function_exists( 'stream_socket_pair' )
			&& 'wpdb' === get_class( $GLOBALS['wpdb'] ) && ! wp_using_ext_object_cache() && self::has_one_thread();
	}

	public static function is_child(): bool {
		return self::$is_child;
	}

	/** Null in the child, or where there can be none. In the parent, once the child has exited: whether it asked for another. */
	public static function split(): ?bool {
		global $wpdb;
		$sockets = @stream_socket_pair( STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0 );
		if ( ! $sockets ) {
			return null;
		}
		array_map( 'stream_set_blocking', $sockets, array( false, false ) );
		// A child copies each page of memory that it changes, so what every one would free is freed here.
		ObjectCache::forget_runtime();
		// Collecting takes half as long as a small run, and a waiting parent makes little garbage.
		if ( ! self::$has_collected ) {
			self::$has_collected = true;
			gc_collect_cycles();
		}
		$wpdb->close();
		$child = @pcntl_fork();
		if ( $child > 0 ) {
			pcntl_waitpid( $child, $status );
			return self::take_report( (string) stream_get_contents( $sockets[0] ) );
		}
		self::$is_child = 0 === $child;
		self::$report   = $sockets[1];
		// Each child would otherwise draw the same numbers.
		mt_srand();
		self::$is_child && Inheritance::collect();
		$wpdb->db_connect();
		OtherRequests::exempt_this_process();
		return null;
	}

	public static function exit_for_another(): void {
		ShutdownWrites::last( static fn() => self::report() );
		exit;
	}

	/** For a child that no request came for. It has put nothing off, and its parent runs the shutdown hooks. */
	public static function end_unused(): void {
		self::can_vanish() && self::vanish();
	}

	/** A child would wait for ever for a lock that another thread, such as a profiler's, held. Only Linux tells. */
	private static function has_one_thread(): bool {
		return 1 === count( @glob( '/proc/self/task/*' ) ?: array() );
	}

	private static function report(): void {
		@fwrite( self::$report, Inheritance::pack() );
		// PHP flushes output after all shutdown functions and destructors. Then it only frees memory, which takes as long as a small run.
		if ( self::can_vanish() && ! ob_get_level() ) {
			ob_start( static fn() => self::vanish() );
		}
	}

	private static function can_vanish(): bool {
		return function_exists( 'posix_kill' ) && function_exists( 'getmypid' );
	}

	private static function vanish(): void {
		$GLOBALS['wpdb']->close();
		posix_kill( getmypid(), self::SIGKILL );
	}

	/** Whether the child asked for another. */
	private static function take_report( string $report ): bool {
		if ( '' === $report ) {
			// This process's own shutdown hooks need the database.
			$GLOBALS['wpdb']->db_connect( false );
			return false;
		}
		Inheritance::take( $report );
		return true;
	}
}
