<?php
declare( strict_types=1 );

namespace RespiraTui\Runs;

use RespiraTui\Refusal;
use RespiraTui\Sessions\Access;
use RespiraTui\Sessions\Diff;
use RespiraTui\Sessions\History;
use RespiraTui\Sessions\Log;
use RespiraTui\Sessions\Session;
use RespiraTui\Storage\Db;
use RespiraTui\Storage\SiteLock;

/** Reads runs back from a session's log: the audit trail. */
final class Runs {
	/**
	 * @param string[] $ids
	 * @return array[]
	 */
	public static function read( Session $session, array $ids ): array {
		$runs = array();
		foreach ( $ids as $id ) {
			$runs[ $id ] = array( 'id' => $id, 'session_id' => $session->id, 'steps' => array(), 'effects' => array() );
		}
		$deaths = array();
		$where  = 'run IN ' . Db::list( $ids ) . " AND kind IN ('run', 'step', 'end', 'effect', 'death')";
		foreach ( $ids ? $session->log()->read( $where ) : array() as list( 'run' => $id, 'kind' => $kind, 'data' => $data ) ) {
			if ( 'step' === $kind ) {
				$runs[ $id ]['steps'][] = $data['step'];
			} elseif ( 'effect' === $kind ) {
				$runs[ $id ]['effects'][] = $data;
			} elseif ( 'death' === $kind ) {
				$deaths[ $id ] = $data[0];
			} else {
				$runs[ $id ] += $data;
			}
		}
		foreach ( $runs as $id => $run ) {
			$runs[ $id ] = array( 'effects' => Log::tally( $run['effects'] ) ) + $run + self::unended( $session, $run, $deaths[ $id ] ?? null );
		}
		return array_values( $runs );
	}

	public static function page( Session $session, int $offset, int $limit ): array {
		return self::read( $session, $session->log()->runs( $offset, $limit ) );
	}

	public static function progress( string $id, int $offset ): array {
		$session = History::session_of( $id );
		if ( ! $session ) {
			return array();
		}
		Access::require_owner( $session );
		$steps = $session->log()->data( "run = '$id' AND kind = 'step'", "ORDER BY seq LIMIT 500 OFFSET $offset" );
		return array_map( static fn( array $record ): array => self::progress_event( $session, $record['step'], $record['objects'] ), $steps );
	}

	/** @param string[] $objects */
	public static function progress_event( Session $session, array $step, array $objects ): array {
		return array( 'step' => $step, 'changes' => Diff::of( $session->log(), array_slice( $objects, 0, 100 ) ) );
	}

	public static function cancelled_early( string $id ): array {
		$error = new Refusal( 'respira_run_cancelled', 'The run was cancelled before it began.' );
		return array( 'id' => $id, 'status' => 'cancelled', 'error' => $error->body() );
	}

	private static function unended( Session $session, array $run, ?string $cause ): array {
		if ( isset( $run['status'] ) || ( 'running' === $session->status && ! SiteLock::held() ) ) {
			return array( 'status' => 'running' );
		}
		$message = 'The run was interrupted' . ( null === $cause ? '.' : ": $cause." );
		$error   = new Refusal( 'respira_run_interrupted', $message, 500, "Restore the session $session->id to take back what it had done." );
		return array( 'status' => 'interrupted', 'error' => $error->body() );
	}
}
