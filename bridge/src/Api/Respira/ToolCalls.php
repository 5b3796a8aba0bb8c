<?php
declare( strict_types=1 );

namespace RespiraTui\Api\Respira;

use RespiraTui\Api\RunAnswer;
use RespiraTui\CoreTools\Abilities\InvokeTool;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Catalogue;
use RespiraTui\Tools\Tool;

/** A content tool or an Ability, called over the wire. */
final class ToolCalls {
	/** They ask for what the bridge always gives: whole results, live edits, and each page in its own builder's format. */
	private const REDUNDANT = array( 'include', 'force', 'confirm_live_edit', 'approval_token', 'builder' );

	public static function run( Call $call, string $name ): array {
		$tool = Catalogue::get_direct( $name );
		$body = array(
			'tool'    => $name,
			'args'    => (object) self::args( $call->args, $tool ),
			'id'      => $call->identity,
			'agent'   => $call->agent,
			'session' => $tool->writes() ? Sessions::open_id() : null,
		);
		$run  = $call->ask( 'POST', '/runs', $body );
		try {
			Refusal::unless_succeeded( $run );
		} catch ( Refusal $refusal ) {
			// The client turns a 404 on a read into "found: false".
			$refusal->status = ! $tool->writes() && preg_match( '/_not_found$/D', $refusal->name ) ? 404 : $refusal->status;
			throw $refusal;
		}
		if ( 'succeeded' !== $run['status'] ) {
			return RunAnswer::unwritten( $run );
		}
		$is_playbook = InvokeTool::NAME === $name && isset( $run['playbook'] );
		$result      = $is_playbook ? array( 'ability' => $call->args['ability'], 'result' => $run['result'] ) : (array) $run['result'];
		$more        = array(
			'session_id'   => $run['session_id'] ?? null,
			'notes'        => array_merge( ...array_column( $run['steps'] ?? array(), 'notes' ) ),
			'irreversible' => $run['effects'] ?? null,
		);
		return $result + array_filter( $more );
	}

	private static function args( array $args, Tool $tool ): array {
		$unused = array_diff( self::REDUNDANT, array_keys( (array) ( $tool->args->properties ?? array() ) ) );
		// The client sends many arguments twice: post_id, and postId.
		$camel = static fn( string $name ): string => lcfirst( str_replace( '_', '', ucwords( $name, '_' ) ) );
		$twins = array_map( $camel, preg_grep( '/._./', array_keys( $args ) ) );
		return array_diff_key( $args, array_flip( $unused ), array_flip( $twins ) );
	}
}
