<?php
declare( strict_types=1 );

namespace RespiraTui\Api\Routes;

use RespiraTui\Api\Request;
use RespiraTui\Api\RequestedJob;
use RespiraTui\Playbooks\Analysis;
use RespiraTui\Playbooks\Definition;
use RespiraTui\Playbooks\Store;
use RespiraTui\Proposals\Proposer;
use RespiraTui\Runs\Batch;
use RespiraTui\Runs\Job;
use RespiraTui\Runs\Preview;
use RespiraTui\Runs\RunHistory;
use RespiraTui\Runs\Runner;
use RespiraTui\Schema\Inputs;
use RespiraTui\Schema\Problems;
use RespiraTui\Sessions\ReviewRule;
use RespiraTui\Sessions\SessionStore;
use RespiraTui\Support\Limits;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Catalogue;

/** Previewing, starting, following and cancelling runs. */
final class RunRoutes {
	public static function preview( Request $request ): array {
		$definition = $request->optional( 'definition', 'object' );
		$rows       = $request->list( 'rows', 'object' );
		if ( $rows ) {
			return Batch::preview( RequestedJob::of_row( $request, $rows[0] ), $rows );
		}
		if ( ! $definition ) {
			RequestedJob::take_dry_run( $request );
			return Preview::of( RequestedJob::of( $request ) );
		}
		$analysis = new Analysis( $definition );
		if ( ! $request->flag( 'lenient' ) ) {
			$analysis->refuse_if_invalid();
			return Preview::of( Job::of_definition( Definition::from_json( $definition ), Inputs::accept( $definition->input_schema, $request->args() ) ) );
		}
		return Preview::of( Job::of_unfinished( Definition::unfinished( $definition ), $request->args() ), true );
	}

	public static function run( Request $request ): array {
		if ( $request->flag( 'read_only' ) ) {
			return self::read( $request );
		}
		if ( ReviewRule::applies() ) {
			return ProposalRoutes::propose( $request );
		}
		$progress = array();
		$watcher  = static function ( array $event ) use ( $request, &$progress ): bool {
			$request->emit ? ( $request->emit )( $event ) : array_push( $progress, $event );
			return null !== $request->emit;
		};
		$id       = $request->optional( 'id', 'string' ) ?? SessionStore::new_id();
		$session  = $request->optional( 'session', 'string' );
		$watcher  = $request->flag( 'watch' ) ? $watcher : null;
		$run      = RequestedJob::dry_run( $request, $id )
			?? Runner::run( $id, RequestedJob::of( $request ), $request->origin(), $session, $watcher, $request->flag( 'masked' ) );
		return $run + array( 'user' => wp_get_current_user()->user_login ) + array_filter( compact( 'progress' ) );
	}

	public static function run_rows( Request $request ): array {
		$rows = array();
		foreach ( $request->list( 'rows', 'object' ) as $body ) {
			$row = new Request( '', '', $body, $request->transport );

			$rows[ $row->required( 'id', 'string' ) ] = $row->args();
		}
		$session = $request->required( 'session', 'string' );
		$seconds = $request->count( 'ms', PHP_INT_MAX, Limits::BATCH_SECONDS * 1000 ) / 1000;
		$first   = $rows ? RequestedJob::of_row( $request, reset( $rows ) ) : null;
		return $first ? Runner::run_rows( $first, $rows, $session, $request->origin(), $seconds ) : array( 'runs' => array() );
	}

	/** The problems of each row as a tool's arguments. */
	public static function check_rows( Request $request, string $name ): array {
		$tool  = Catalogue::get_direct( $name );
		$found = array();
		Refusal::unless_allowed( "use $tool->name", $tool->capability );
		foreach ( $request->list( 'rows', 'object' ) as $row => $args ) {
			$problems = new Problems();
			$tool->check_args( $args, $problems );
			array_push( $found, ...array_map( static fn( array $problem ): array => array( 'row' => $row ) + $problem, $problems->found ) );
		}
		return $found;
	}

	public static function progress( Request $request, string $id ): array {
		return RunHistory::progress( $id, $request->count( 'offset', 0 ) );
	}

	public static function outcome( Request $request, string $id ): array {
		return Proposer::earlier_answer( $id ) ?? Runner::outcome( $id );
	}

	public static function cancel( Request $request, string $session_id ): array {
		return Runner::cancel( $session_id );
	}

	/** For a caller that must not write, though the playbook may have been edited since it last looked. */
	private static function read( Request $request ): array {
		$job = RequestedJob::of( $request );
		if ( $job->writes() ) {
			throw new Refusal( 'respira_read_only', "\"{$job->label()}\" writes, and this request may only read.", 403 );
		}
		return Preview::read( $request->optional( 'id', 'string' ) ?? SessionStore::new_id(), $job );
	}
}
