<?php
declare( strict_types=1 );

namespace RespiraTui\Api\Routes;

use RespiraTui\Api\Request;
use RespiraTui\Restore\Restorer;
use RespiraTui\Runs\Recovery;
use RespiraTui\Runs\RunHistory;
use RespiraTui\Runs\WriteLock;
use RespiraTui\Sessions\Access;
use RespiraTui\Sessions\Change;
use RespiraTui\Sessions\Diff;
use RespiraTui\Sessions\Session;
use RespiraTui\Sessions\SessionStore;
use RespiraTui\Storage\Tables;
use RespiraTui\Support\Json;
use RespiraTui\Support\Limits;

/** Reading, pinning and restoring sessions. */
final class SessionRoutes {
	private const REPLY_BYTES = 2 * MB_IN_BYTES;

	public static function list( Request $request ): array {
		Recovery::if_idle();
		$limit    = $request->count( 'limit', 50, 10000 );
		$sessions = SessionStore::page( $limit, $request->optional( 'before', 'string' ), $request->optional( 'playbook', 'string' ), $request->flag( 'all' ) );
		return array_map( static fn( Session $session ): array => $session->describe(), $sessions );
	}

	public static function get( Request $request, string $id ): array {
		$session = self::readable( $id );
		$runs    = RunHistory::page( $session, $request->count( 'offset', 0 ), $request->count( 'limit', 20, 1000 ) );
		return $session->describe() + array( 'runs' => $runs, 'effects' => $session->log()->effects() );
	}

	public static function changes( Request $request, string $id ): array {
		$session = self::readable( $id );
		$full    = $request->flag( 'full' );
		$changes = Diff::page( $session, $request->count( 'offset', 0 ), $request->count( 'limit', 100, 1000 ), $full );
		$brief   = $request->flag( 'brief' );
		$to_wire = static fn( Change $change ): array => ( $brief ? $change->with_fields( array() ) : $change )->to_wire();
		$total   = $full ? count( $session->log()->object_names() ) : $session->describe()['change_count'];
		return array( 'changes' => array_map( $to_wire, $changes ), 'total' => $total );
	}

	/** The first page of changes of each of the `sessions`, for as many of the first as fit one request. */
	public static function changes_of_several( Request $request ): array {
		$deadline = microtime( true ) + Limits::BATCH_SECONDS;
		$pages    = array();
		$bytes    = 0;
		foreach ( $request->list( 'sessions', 'string' ) as $id ) {
			$pages[] = self::changes( $request, $id );
			$bytes  += strlen( Json::encode( end( $pages ) ) );
			if ( $bytes > self::REPLY_BYTES || microtime( true ) > $deadline ) {
				break;
			}
		}
		return $pages;
	}

	public static function restore( Request $request, string $id ): array {
		$options = array( 'only' => $request->list( 'only', 'string' ) );
		foreach ( array( 'force', 'skip_conflicts', 'dry_run' ) as $name ) {
			$options[ $name ] = $request->flag( $name );
		}
		// Checked first, so that someone who may not restore never waits for the lock, or holds it.
		$session = SessionStore::get( $id );
		Access::require_owner( $session );
		if ( 'wire' === $request->transport || $request->flag( 'agents_only' ) ) {
			Access::require_made_by_agents( $session );
		}
		return WriteLock::run( static fn(): array => Restorer::restore( $id, $options, $request->origin() ), ! $options['dry_run'] );
	}

	public static function pin( Request $request, string $id ): array {
		$session = self::readable( $id );
		Tables::prepare_for_writing();
		$session->pinned = $request->optional( 'pinned', 'boolean' ) ?? true;
		$session->set( array( 'pinned' => $session->pinned ) );
		return $session->describe();
	}

	private static function readable( string $id ): Session {
		Recovery::if_idle();
		$session = SessionStore::get( $id );
		Access::require_reader( $session );
		return $session;
	}
}
