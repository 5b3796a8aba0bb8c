<?php
declare( strict_types=1 );

namespace RespiraTui\Api\Respira;

use RespiraTui\Sessions\SessionStore;
use RespiraTui\Support\Refusal;

/** The client names no session in its calls, so the site remembers the open one for each application password. */
final class Sessions {
	/** An agent that never ends its session must not have tomorrow's work undone with today's. */
	private const IDLE_SECONDS = HOUR_IN_SECONDS;

	public static function open_id(): ?string {
		$open = get_option( self::option() );
		if ( ! $open ) {
			return null;
		}
		$active_at = SessionStore::find( $open['id'] )->active_at ?? $open['begun_at'];
		return time() - $active_at < self::IDLE_SECONDS ? $open['id'] : null;
	}

	public static function begin(): array {
		$id = SessionStore::new_id();
		update_option( self::option(), array( 'id' => $id, 'begun_at' => time() ), false );
		return array( 'session_id' => $id );
	}

	/** A session in which nothing was written does not exist, and has no id to give. */
	public static function end(): array {
		$session = SessionStore::find( get_option( self::option() )['id'] ?? '' );
		$ended   = delete_option( self::option() );
		return array( 'session_id' => $session->id ?? null, 'ended' => $ended, 'change_count' => $session->facts->change_count ?? 0 );
	}

	public static function restore( Call $call ): array {
		$id      = $call->typed()->required( 'session_id', 'string' );
		$is_open = self::open_id() === $id;
		if ( $is_open && ! SessionStore::find( $id ) ) {
			return array( 'status' => 'nothing', 'session_id' => $id, 'count' => 0 );
		}
		$outcome = self::restore_objects( $call, $id, array() );
		if ( $is_open ) {
			self::end();
		}
		return $outcome;
	}

	/**
	 * Never by force: an agent overwrites nobody's later work.
	 *
	 * @param string[] $only
	 */
	public static function restore_objects( Call $call, string $id, array $only ): array {
		do {
			$outcome = $call->ask( 'POST', '/sessions/' . rawurlencode( $id ) . '/restore', compact( 'only' ) );
		} while ( 'unfinished' === $outcome['status'] );
		if ( 'conflict' === $outcome['status'] ) {
			$hint = "Restore the later changes first, or ask a person to run `respira-tui restore $id`.";
			$data = array( 'conflicts' => $outcome['conflicts'] );
			throw new Refusal( 'respira_restore_conflict', 'Nothing was restored, because it would overwrite later work.', 409, $hint, $data );
		}
		return array( 'session_id' => $id, 'recovery_session_id' => $outcome['session_id'] ?? null ) + $outcome;
	}

	private static function option(): string {
		return 'respira_tui_open_session_' . get_current_user_id() . '_' . rest_get_authenticated_app_password();
	}
}
