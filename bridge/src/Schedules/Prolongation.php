<?php
declare( strict_types=1 );

namespace RespiraTui\Schedules;

use RespiraTui\Sessions\SessionStore;
use RespiraTui\Support\Json;

/** A run that finds its banner up already has nothing of its own to restore. The earlier run that put it up must wait for this one's time. */
final class Prolongation {
	/** @return array<string, int> The session's objects that a run which is still up relies on, and when to look at each again. */
	public static function of( string $session_id ): array {
		$changed = array_filter( self::writes( $session_id ) );
		$held    = array();
		foreach ( $changed ? TaskQueue::restores_to_come() : array() as $task ) {
			foreach ( $task->subject === $session_id ? array() : array_intersect_key( $changed, self::idle( $task->subject ) ) as $objects ) {
				$held += array_fill_keys( $objects, $task->due_at );
			}
		}
		return $held;
	}

	public static function relies_on_another( string $session_id ): bool {
		$idle = self::idle( $session_id );
		foreach ( TaskQueue::restores_to_come() as $task ) {
			if ( array_intersect_key( $idle, array_filter( self::writes( $task->subject ) ) ) ) {
				return true;
			}
		}
		return false;
	}

	private static function idle( string $session_id ): array {
		return array_filter( self::writes( $session_id ), static fn( array $objects ): bool => ! $objects );
	}

	/** @return array<string, string[]> What each step changed, by a digest of its tool and arguments. */
	private static function writes( string $session_id ): array {
		$session = SessionStore::find( $session_id );
		$writes  = array();
		foreach ( $session ? $session->log()->records( array( 'step' ) ) : array() as $record ) {
			list( 'step' => $step, 'objects' => $objects ) = $record->data;
			if ( 'succeeded' === $step['status'] ) {
				$digest            = md5( Json::encode( array( $step['tool'], $step['args'] ?? null ) ) );
				$writes[ $digest ] = array_merge( $writes[ $digest ] ?? array(), $objects );
			}
		}
		return $writes;
	}
}
