<?php
declare( strict_types=1 );

namespace RespiraTui\Api\Routes;

use RespiraTui\Api\Request;
use RespiraTui\CoreTools\Abilities\InvokeTool;
use RespiraTui\Playbooks\Analysis;
use RespiraTui\Playbooks\Definition;
use RespiraTui\Playbooks\Store;
use RespiraTui\Runs\Batch;
use RespiraTui\Runs\Job;
use RespiraTui\Runs\Preview;
use RespiraTui\Runs\RunHistory;
use RespiraTui\Runs\Runner;
use RespiraTui\Schema\Inputs;
use RespiraTui\Sessions\SessionStore;
use RespiraTui\Support\Limits;
use RespiraTui\Support\Refusal;

/** Previewing, starting, following and cancelling runs. */
final class RunRoutes {
	public static function preview( Request $request ): array {
		$definition = $request->optional( 'definition', 'object' );
		$rows       = $request->list( 'rows', 'object' );
		if ( $rows ) {
			return Batch::preview( Store::get( $request->required( 'playbook', 'string' ) ), $rows );
		}
		if ( ! $definition ) {
			return Preview::of( self::job( $request ) );
		}
		$analysis = new Analysis( $definition );
		if ( ! $request->flag( 'lenient' ) ) {
			$analysis->refuse_if_invalid();
			return Preview::of( Job::of_definition( Definition::from_json( $definition ), Inputs::accept( $definition->input_schema, $request->args() ) ) );
		}
		return Preview::of( Job::of_unfinished( Definition::unfinished( $definition ), $request->args() ), true );
	}

	public static function run( Request $request ): array {
		$progress = array();
		$watcher  = static function ( array $event ) use ( $request, &$progress ): bool {
			$request->emit ? ( $request->emit )( $event ) : array_push( $progress, $event );
			return null !== $request->emit;
		};
		$id       = $request->optional( 'id', 'string' ) ?? SessionStore::new_id();
		$session  = $request->optional( 'session', 'string' );
		$watcher  = $request->flag( 'watch' ) ? $watcher : null;
		$run      = Runner::run( $id, self::job( $request ), $request->origin(), $session, $watcher, $request->flag( 'masked' ) );
		return $run + array( 'user' => wp_get_current_user()->user_login ) + array_filter( compact( 'progress' ) );
	}

	public static function run_rows( Request $request ): array {
		$playbook = Store::get( $request->required( 'playbook', 'string' ) );
		if ( ( $request->optional( 'version', 'integer' ) ?? $playbook->version ) !== $playbook->version ) {
			$message = "\"$playbook->id\" has changed since this batch was checked: it is now version $playbook->version.";
			throw new Refusal( 'respira_version_conflict', $message, 409 );
		}
		$rows = array();
		foreach ( $request->list( 'rows', 'object' ) as $body ) {
			$row = new Request( '', '', $body, $request->transport );

			$rows[ $row->required( 'id', 'string' ) ] = $row->args();
		}
		$session = $request->required( 'session', 'string' );
		$seconds = $request->count( 'ms', PHP_INT_MAX, Limits::BATCH_SECONDS * 1000 ) / 1000;
		return $rows ? Runner::run_rows( $playbook, $rows, $session, $request->origin(), $seconds ) : array( 'runs' => array() );
	}

	public static function progress( Request $request, string $id ): array {
		return RunHistory::progress( $id, $request->count( 'offset', 0 ) );
	}

	public static function outcome( Request $request, string $id ): array {
		return Runner::outcome( $id );
	}

	public static function cancel( Request $request, string $session_id ): array {
		return Runner::cancel( $session_id );
	}

	private static function job( Request $request ): Job {
		$tool = $request->optional( 'tool', 'string' );
		if ( InvokeTool::NAME === $tool ) {
			$call  = new Request( '', '', $request->args(), $request->transport );
			$input = $call->args();
			return InvokeTool::job( $call->required( 'ability', 'string' ), $input, $call->body );
		}
		if ( null !== $tool ) {
			return Job::of_tool( $tool, $request->args() );
		}
		return Job::of_playbook( Store::get( $request->required( 'playbook', 'string' ) ), $request->args() );
	}
}
