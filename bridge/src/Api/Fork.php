<?php
declare( strict_types=1 );

namespace RespiraTui\Api;

use RespiraTui\Restore\OtherRequests;
use RespiraTui\Runs\ShutdownWrites;

/**
 * Where plugins put off writes until PHP exits, each run must end in a real exit. Starting WordPress again takes a second
 * or more, so the process that has started it waits, and forks a child to take the place of each one that has exited.
 */
final class Fork {
	/** A child's exit status, which asks for another. */
	private const AGAIN = 75;

	private static bool $is_child = false;

	/** A child can open its own connection only to WordPress's own database class. It must share none with its parent. */
	public static function is_worthwhile(): bool {
		return ! self::$is_child && ShutdownWrites::has_plugin_hooks()
			&& function_exists( 'pcntl_fork' ) && function_exists( 'pcntl_waitpid' ) && function_exists( 'pcntl_wexitstatus' )
			&& 'wpdb' === get_class( $GLOBALS['wpdb'] ) && ! wp_using_ext_object_cache();
	}

	public static function is_child(): bool {
		return self::$is_child;
	}

	/** Null in the child, or where there can be none. In the parent, once the child has exited: whether it asked for another. */
	public static function split(): ?bool {
		global $wpdb;
		$wpdb->close();
		$child = @pcntl_fork();
		if ( $child > 0 ) {
			$goes_on = pcntl_waitpid( $child, $status ) === $child && self::AGAIN === pcntl_wexitstatus( $status );
			// Its own shutdown hooks need the database.
			$goes_on || $wpdb->db_connect( false );
			return $goes_on;
		}
		self::$is_child = 0 === $child;
		// Each child would otherwise draw the same numbers.
		mt_srand();
		$wpdb->db_connect();
		OtherRequests::exempt_this_process();
		return null;
	}

	public static function exit_for_another(): void {
		exit( self::AGAIN );
	}
}
