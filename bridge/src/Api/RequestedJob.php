<?php
declare( strict_types=1 );

namespace RespiraTui\Api;

use RespiraTui\CoreTools\Abilities\InvokeTool;
use RespiraTui\Playbooks\Store;
use RespiraTui\Runs\Job;
use RespiraTui\Runs\Preview;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Catalogue;
use stdClass;

/** What a request asks to be run, previewed or proposed. */
final class RequestedJob {
	public static function of( Request $request ): Job {
		$tool = $request->optional( 'tool', 'string' );
		$rows = $request->list( 'rows', 'object' );
		if ( null !== $tool && $rows ) {
			return Job::of_calls( $tool, $rows );
		}
		if ( InvokeTool::NAME === $tool ) {
			$call  = new Request( '', '', $request->args(), $request->transport );
			$input = $call->args();
			return InvokeTool::job( $call->required( 'ability', 'string' ), $input, $call->body );
		}
		if ( null !== $tool ) {
			return Job::of_tool( $tool, $request->args() );
		}
		$playbook = Store::get( $request->required( 'playbook', 'string' ) );
		return $rows ? Job::of_rows( $playbook, $rows ) : Job::of_playbook( $playbook, $request->args() );
	}

	/** The first row of a batch, whose playbook must still have the version that was checked. */
	public static function of_row( Request $request, stdClass $args ): Job {
		$tool = $request->optional( 'tool', 'string' );
		if ( null !== $tool ) {
			return Job::of_tool( $tool, $args );
		}
		$playbook = Store::get( $request->required( 'playbook', 'string' ) );
		if ( ( $request->optional( 'version', 'integer' ) ?? $playbook->version ) !== $playbook->version ) {
			$message = "\"$playbook->id\" has changed since this batch was checked: it is now version $playbook->version.";
			throw new Refusal( 'respira_version_conflict', $message, 409 );
		}
		return Job::of_playbook( $playbook, $args );
	}

	/** Takes the argument `dry_run` out of the request. Where it is true, gives a preview in the shape of a run. */
	public static function dry_run( Request $request, string $id ): ?array {
		if ( ! self::take_dry_run( $request ) ) {
			return null;
		}
		$job     = self::of( $request );
		$preview = array_diff_key( Preview::of( $job ), array( 'values' => true ) );
		return array( 'id' => $id, 'status' => $preview['error'] ? 'failed' : 'previewed', 'restorable' => false ) + $job->subject() + $preview;
	}

	/** A tool or playbook that has an argument of that name keeps it. */
	public static function take_dry_run( Request $request ): bool {
		$args = $request->args();
		if ( ! isset( $args->dry_run ) ) {
			return false;
		}
		$tool   = $request->optional( 'tool', 'string' );
		$schema = null === $tool ? Store::saved( $request->required( 'playbook', 'string' ) )->definition->input_schema : Catalogue::get_direct( $tool )->args;
		if ( isset( $schema->properties->dry_run ) ) {
			return false;
		}
		$is_dry = '' === $args->dry_run ? null : filter_var( $args->dry_run, FILTER_VALIDATE_BOOLEAN, FILTER_NULL_ON_FAILURE );
		if ( null === $is_dry ) {
			throw new Refusal( 'respira_invalid_args', '"dry_run" must be true or false.', 400, '', array( 'pointer' => '/dry_run' ) );
		}
		unset( $args->dry_run );
		return $is_dry;
	}
}
