<?php
declare( strict_types=1 );

namespace RespiraTui\Storage;

use RespiraTui\Support\Refusal;

/** One run or restore writes to a site at a time. The lock goes when its process does, which is how a dead run is known. */
final class SiteLock {
	public const WAIT_SECONDS = 120;

	private static bool $held = false;
	private static int $blog = 0;
	/** @var resource|null SQLite has no GET_LOCK, so the database's folder is locked instead. */
	private static $folder;

	/** @return mixed What $work returns. */
	public static function with( callable $work ) {
		if ( self::$held ) {
			return $work();
		}
		self::take();
		try {
			return $work();
		} finally {
			self::release();
		}
	}

	public static function held(): bool {
		return self::$held;
	}

	/** The site that is being written to, even while a hook has switched to another of its network. */
	public static function blog(): int {
		return self::$held ? self::$blog : get_current_blog_id();
	}

	public static function take(): void {
		if ( ! self::try_to_take( self::WAIT_SECONDS ) ) {
			throw new Refusal( 'respira_site_busy', 'Another run or restore has kept this site busy for two minutes.', 409, 'Try again when it has ended.' );
		}
	}

	public static function try_to_take( int $seconds ): bool {
		self::$blog = self::blog();
		if ( ! Db::is_sqlite() ) {
			self::$held = '1' === Db::value( 'SELECT GET_LOCK(' . self::name() . ", $seconds)" );
			return self::$held;
		}
		self::$folder ??= fopen( dirname( FQDB ), 're' );
		$deadline = microtime( true ) + $seconds;
		while ( ! flock( self::$folder, LOCK_EX | LOCK_NB ) ) {
			if ( microtime( true ) >= $deadline ) {
				return false;
			}
			usleep( 5000 );
		}
		self::$held = true;
		return true;
	}

	/** A reconnect drops the lock without a word. True where it had to be taken again. */
	public static function renew(): bool {
		$lost = ! Db::is_sqlite() && '1' !== Db::value( 'SELECT IS_USED_LOCK(' . self::name() . ') = CONNECTION_ID()' );
		if ( $lost ) {
			self::take();
		}
		return $lost;
	}

	public static function release(): void {
		self::$held = false;
		if ( Db::is_sqlite() ) {
			flock( self::$folder, LOCK_UN );
		} else {
			Db::value( 'SELECT RELEASE_LOCK(' . self::name() . ')' );
		}
	}

	private static function name(): string {
		return "'respira_" . md5( DB_NAME . '.' . $GLOBALS['wpdb']->get_blog_prefix( self::$blog ) ) . "'";
	}
}
