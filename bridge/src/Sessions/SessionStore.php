<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions;

use RespiraTui\Journal\LogIndex;
use RespiraTui\Storage\Db;
use RespiraTui\Storage\Tables;
use RespiraTui\Support\Refusal;

/** Finds sessions and runs, and lets old ones expire. */
final class SessionStore {
	private const RETENTION_DAYS = 30;
	/** Direct calls that have ended and left nothing behind. A label cannot match, since its quotes are escaped. */
	private const EMPTY_CALL = "kind = 'call' AND pinned = 0 AND status NOT IN ('running', 'interrupted')
		AND facts LIKE '%\"change_count\":0,%' AND facts NOT LIKE '%\"has_effects\":true%'";

	/** 0 keeps sessions for good. */
	public static function retention_days(): int {
		$days = defined( 'RESPIRA_TUI_RETENTION_DAYS' ) ? RESPIRA_TUI_RETENTION_DAYS : self::RETENTION_DAYS;
		return max( 0, (int) $days );
	}

	public static function is_id( string $id ): bool {
		return (bool) preg_match( '/^[a-z0-9-]{8,64}$/D', $id );
	}

	public static function new_id(): string {
		return bin2hex( random_bytes( 8 ) );
	}

	public static function find( string $id ): ?Session {
		return self::is_id( $id ) ? ( self::select( "id = '$id'" )[0] ?? null ) : null;
	}

	/** A session by its id, or by a start of it that no other shares. */
	public static function get( string $id ): Session {
		$found = preg_match( '/^[a-z0-9-]{4,64}$/D', $id ) ? self::select( "id LIKE '$id%' AND kind <> 'void' ORDER BY id LIMIT 2" ) : array();
		if ( ! $found ) {
			$days = self::retention_days();
			$hint = $days ? "Sessions expire after $days days unless they are pinned." : '';
			throw new Refusal( 'respira_session_not_found', "There is no session \"$id\".", 404, $hint );
		}
		if ( isset( $found[1] ) && $found[0]->id !== $id ) {
			throw new Refusal( 'respira_session_ambiguous', "Several sessions begin with \"$id\".", 400, 'Give more of the id.' );
		}
		return $found[0];
	}

	/** @return Session[] The newest that the current user may list. */
	public static function page( int $limit, ?string $before, ?string $playbook, bool $with_empty_calls = false ): array {
		$where  = "kind <> 'void'" . self::listable() . ( $with_empty_calls ? '' : ' AND NOT (' . self::EMPTY_CALL . ')' );
		$where .= null === $before ? '' : ' AND number < ' . self::get( $before )->number;
		$where .= null === $playbook ? '' : ' AND playbook = ' . Db::quote( sanitize_key( $playbook ) );
		return self::select( "$where ORDER BY number DESC LIMIT $limit" );
	}

	/** @return Session[] */
	public static function running(): array {
		return self::select( "status = 'running'" );
	}

	/** @return Session[] That one and those before it, newest first, as far as the current user may list them. */
	public static function up_to( int $number, int $limit ): array {
		return self::select( "number <= $number" . self::listable() . " ORDER BY number DESC LIMIT $limit" );
	}

	/** @return int[] The numbers of the runs' and calls' sessions that have been active since then. */
	public static function active_since( int $time ): array {
		return array_map( 'intval', Db::column( 'SELECT number FROM ' . Tables::name( 'sessions' ) . " WHERE active_at >= $time AND kind <> 'restore'" ) );
	}

	/** The first session with a write to the object that is not undone, a running one before any other. */
	public static function first_to_write( string $object ): ?Session {
		$entry = 'SELECT 1 FROM ' . Tables::name( 'log' ) . " WHERE session = number AND kind = 'entry' AND undone = 0 AND object = " . Db::quote( $object );
		$wrote = "($entry LIMIT 1) IS NOT NULL ORDER BY number LIMIT 1";
		return self::select( "status = 'running' AND $wrote" )[0] ?? self::select( $wrote )[0] ?? null;
	}

	public static function session_of( string $run_id ): ?Session {
		$number = self::is_id( $run_id ) ? ( LogIndex::sessions_of_runs( array( $run_id ) )[ $run_id ] ?? null ) : null;
		return $number ? ( self::select( "number = $number" )[0] ?? null ) : null;
	}

	public static function stamp(): string {
		return Tables::exist() ? (string) Db::value( 'SELECT MAX(stamp) FROM ' . Tables::name( 'sessions' ) ) : '';
	}

	/** A few at a time, so that no run waits long for it. One that a schedule is yet to restore stays. Needs the lock. */
	public static function expire(): void {
		$days    = self::retention_days();
		$awaited = 'SELECT subject FROM ' . Tables::name( 'tasks' ) . " WHERE kind = 'restore' AND status IN ('waiting', 'running')";
		$unused  = "pinned = 0 AND status <> 'running' AND id NOT IN ($awaited)";
		$expired = $days ? self::select( "$unused AND active_at < " . ( time() - $days * DAY_IN_SECONDS ) . ' LIMIT 20' ) : array();
		if ( $expired ) {
			$numbers = Db::list( array_column( $expired, 'number' ) );
			// The session goes first: one that outlived its log would claim to have nothing to restore.
			Db::run( 'DELETE FROM ' . Tables::name( 'sessions' ) . " WHERE number IN $numbers AND pinned = 0" );
			LogIndex::delete( array_diff( array_column( $expired, 'number' ), array_column( self::select( "number IN $numbers" ), 'number' ) ) );
		}
	}

	/** @return Session[] */
	private static function select( string $where ): array {
		$rows = Tables::exist() ? Db::rows( 'SELECT * FROM ' . Tables::name( 'sessions' ) . " WHERE $where" ) : array();
		return array_map( array( Session::class, 'from_row' ), $rows );
	}

	private static function listable(): string {
		return current_user_can( 'manage_options' ) ? '' : ' AND user_id = ' . get_current_user_id();
	}
}
