<?php
declare( strict_types=1 );

namespace RespiraTui\Restore;

use RespiraTui\Storage\Db;
use RespiraTui\Support\Refusal;

/** The site's requests that are under way. One may have loaded a post, and be about to save it or comment on it. */
final class OtherRequests {
	private const MOST_SECONDS = 1.0;
	/** Where the database does not list its connections. */
	private const BLIND_SECONDS = 0.25;

	/** A process of ours writes only while it holds the site's lock, so nobody need wait for it. */
	public static function exempt_this_process(): void {
		self::ask( "SELECT GET_LOCK(CONCAT('respira_client_', CONNECTION_ID()), 0)" );
	}

	/** Waits for them to end. False where there were none. */
	public static function wait(): bool {
		$deadline = microtime( true ) + self::MOST_SECONDS;
		$waiting  = self::connections();
		if ( null === $waiting ) {
			usleep( (int) ( self::BLIND_SECONDS * 1e6 ) );
			return true;
		}
		$had_any = (bool) $waiting;
		while ( $waiting && microtime( true ) < $deadline ) {
			usleep( 10000 );
			$waiting = array_intersect( $waiting, self::connections() ?? array() );
		}
		return $had_any;
	}

	/**
	 * A request keeps its connection until it ends, and a database user sees their own connections without any privilege.
	 *
	 * @return string[]|null
	 */
	private static function connections(): ?array {
		$sql = "SELECT ID FROM information_schema.PROCESSLIST WHERE DB = DATABASE() AND ID <> CONNECTION_ID() AND (COMMAND <> 'Sleep' OR TIME < 2)"
			. " AND IS_USED_LOCK(CONCAT('respira_client_', ID)) IS NULL";
		return self::ask( $sql );
	}

	/** Null where this database has no answer. */
	private static function ask( string $sql ): ?array {
		try {
			return Db::is_sqlite() ? null : Db::column( $sql );
		} catch ( Refusal $unsupported ) {
			return null;
		}
	}
}
