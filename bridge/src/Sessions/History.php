<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions;

use RespiraTui\Refusal;
use RespiraTui\Storage\Db;
use RespiraTui\Storage\Tables;

/** Finds sessions and runs, and lets old ones expire. */
final class History {
	private const RETENTION_DAYS = 30;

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

	/** @return Session[] */
	public static function select( string $where ): array {
		$rows = Tables::exist() ? Db::rows( 'SELECT * FROM ' . Tables::name( 'sessions' ) . " WHERE $where" ) : array();
		return array_map( array( Session::class, 'from_row' ), $rows );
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
	public static function page( int $limit, ?string $before, ?string $playbook ): array {
		$where  = "kind <> 'void'";
		$where .= current_user_can( 'manage_options' ) ? '' : ' AND user_id = ' . get_current_user_id();
		$where .= null === $before ? '' : ' AND number < ' . self::get( $before )->number;
		$where .= null === $playbook ? '' : ' AND playbook = ' . Db::quote( sanitize_key( $playbook ) );
		return self::select( "$where ORDER BY number DESC LIMIT $limit" );
	}

	/**
	 * @param string[] $run_ids
	 * @return array<string, int> The number of each run's session, for those that have begun.
	 */
	public static function sessions_of( array $run_ids ): array {
		$sql = 'SELECT run, session FROM ' . Tables::name( 'log' ) . ' WHERE run IN ' . Db::list( $run_ids ) . " AND kind = 'run'";
		return Tables::exist() ? array_map( 'intval', array_column( Db::rows( $sql ), 'session', 'run' ) ) : array();
	}

	public static function session_of( string $run_id ): ?Session {
		$number = self::is_id( $run_id ) ? ( self::sessions_of( array( $run_id ) )[ $run_id ] ?? null ) : null;
		return $number ? ( self::select( "number = $number" )[0] ?? null ) : null;
	}

	public static function stamp(): string {
		return Tables::exist() ? (string) Db::value( 'SELECT MAX(stamp) FROM ' . Tables::name( 'sessions' ) ) : '';
	}

	/** A few at a time, so that no run waits long for it. Needs the lock. */
	public static function expire(): void {
		$days    = self::retention_days();
		$expired = $days ? self::select( "pinned = 0 AND status <> 'running' AND active_at < " . ( time() - $days * DAY_IN_SECONDS ) . ' LIMIT 20' ) : array();
		if ( $expired ) {
			$numbers = Db::list( array_column( $expired, 'number' ) );
			// The session goes first: one that outlived its log would claim to have nothing to restore.
			Db::run( 'DELETE FROM ' . Tables::name( 'sessions' ) . " WHERE number IN $numbers AND pinned = 0" );
			$pinned = Db::list( array_merge( array( 0 ), array_column( self::select( "number IN $numbers" ), 'number' ) ) );
			Db::run( 'DELETE FROM ' . Tables::name( 'log' ) . " WHERE session IN $numbers AND session NOT IN $pinned" );
		}
	}
}
