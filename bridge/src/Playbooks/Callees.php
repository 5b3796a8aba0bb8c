<?php
declare( strict_types=1 );

namespace RespiraTui\Playbooks;

use RespiraTui\Support\Refusal;
use RespiraTui\Support\RequestState;
use stdClass;

/** The playbooks that a step may call, as a check sees them: the files that are checked with it, and otherwise the saved ones. */
final class Callees {
	/** @var array<string, stdClass> By id. */
	private array $unsaved = array();

	/**
	 * @param stdClass[] $definitions
	 * @return mixed What $check returns.
	 */
	public static function including( array $definitions, callable $check ) {
		foreach ( $definitions as $definition ) {
			if ( is_string( $definition->id ?? null ) && ( $definition->input_schema ?? null ) instanceof stdClass ) {
				RequestState::of( self::class )->unsaved[ $definition->id ] = (object) compact( 'definition' );
			}
		}
		try {
			return $check();
		} finally {
			RequestState::drop( self::class );
		}
	}

	/** Its `definition` and `output_schema`. */
	public static function find( string $id ): ?stdClass {
		$playbook = RequestState::of( self::class )->unsaved[ $id ] ?? null;
		if ( $playbook && ! isset( $playbook->output_schema ) ) {
			// Set first, since playbooks that call each other come back here.
			$playbook->output_schema = new stdClass();
			try {
				$playbook->output_schema = ( new Analysis( $playbook->definition ) )->output_schema;
			} catch ( Refusal $past_a_limit ) {
				return $playbook; // Its own check reports that.
			}
		}
		return $playbook ?? Store::find( $id );
	}
}
