<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Flow;

use RespiraTui\CoreTools\Abilities\InvokeTool;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Playbooks\AbilityName;
use RespiraTui\Playbooks\Callees;
use RespiraTui\Playbooks\Definition;
use RespiraTui\Playbooks\Step;
use RespiraTui\Playbooks\Store;
use RespiraTui\Schema\Inputs;
use RespiraTui\Schema\Problems;
use RespiraTui\Schema\Schema;
use RespiraTui\Schema\SchemaValidator;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\Suggest;
use RespiraTui\Support\Unknown;
use RespiraTui\Tools\Catalogue;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;
use stdClass;

/** A step that runs another playbook, inside the same run and session. */
final class NestedPlaybook {
	private const NAME      = 'respira_run_playbook';
	private const SUGGESTED = 100;
	private const ALIASES   = array( 'id' => 'playbook', 'playbook_id' => 'playbook' );

	public static function spec(): array {
		return array(
			'name'          => self::NAME,
			'label'         => 'Run another playbook',
			'description'   => 'Runs a saved playbook as part of this run, and gives what it returns.',
			'args'          => self::args( Schema::of( 'object', 'Its inputs.' ), Store::ids( self::SUGGESTED ) ),
			'aliases'       => self::ALIASES,
			'result'        => Schema::of( 'object', 'What that playbook returns.' ),
			'takes_unknown' => true,
			'writes_options' => false,
			'plan'          => array( self::class, 'plan' ),
			'check'         => array( self::class, 'check' ),
			'args_for'      => array( self::class, 'args_for' ),
			'result_for'    => static fn( array $args ): stdClass => self::find( $args['playbook'] ?? null )->output_schema ?? Schema::of( 'object' ),
		);
	}

	public static function plan( array $args, StepContext $context ): Plan {
		if ( ! is_string( $args['playbook'] ) ) {
			throw new Refusal( 'respira_invalid_args', 'A playbook\'s id is literal; it cannot be a template.' );
		}
		$input = self::input( $args['args'] ?? new stdClass() );
		$run   = static fn() => $context->run_playbook( $args['playbook'], $input );
		// A preview walks the inner steps itself, and so gathers their changes.
		if ( $context->is_preview() ) {
			return Plan::nothing( (array) $run() );
		}
		return new Plan( $run, static fn(): array => array() );
	}

	/** So that text which is bound for an input that holds HTML is escaped. */
	public static function args_for( stdClass $source ): stdClass {
		return self::args( self::find( $source->playbook ?? null )->definition->input_schema ?? new stdClass() );
	}

	/** @param string $key The argument that names the playbook. */
	public static function check( array $args, Problems $problems, string $pointer, stdClass $definition, string $key = 'playbook' ): void {
		$id = $args['playbook'] ?? null;
		if ( null === $id ) {
			return;
		}
		if ( ! is_string( $id ) || false !== strpos( $id, Unknown::TEXT ) ) {
			$problems->add( 'invalid_value', "$pointer/$key", 'A playbook\'s id is literal; it cannot be a template.' );
			return;
		}
		$seen = array();
		$path = self::path( $id, $definition->id ?? null, $seen );
		if ( $path ) {
			$circle = implode( ' → ', array_merge( array( $definition->id ), $path ) );
			$problems->add( 'playbook_cycle', "$pointer/$key", "These playbooks would call each other for ever: $circle." );
			return;
		}
		$callee = Callees::find( $id );
		if ( ! $callee ) {
			$hint = Suggest::hint( $id, array_column( Store::summaries(), 'id' ) );
			$problems->add( 'unknown_playbook', "$pointer/$key", "There is no playbook \"$id\". Save it before those that call it.", $hint );
			return;
		}
		$validator = new SchemaValidator( $problems, SchemaValidator::INPUT, 'input' );
		$validator->check( $args['args'] ?? new stdClass(), Inputs::closed( $callee->definition->input_schema ), "$pointer/args", '"args"' );
	}

	/** The id of a saved playbook that calls this one, which need not exist. */
	public static function first_caller( string $id ): ?string {
		foreach ( Store::all() as $playbook ) {
			foreach ( Definition::steps_in( $playbook->definition ) as $step ) {
				if ( self::callee( $step ) === $id ) {
					return $playbook->id;
				}
			}
		}
		return null;
	}

	/** @param string[] $examples */
	private static function args( stdClass $input, array $examples = array() ): stdClass {
		$args = array( 'playbook' => Schema::text( 'Its id.', compact( 'examples' ) ), 'args' => $input );
		return Schema::record( $args + Writes::overwrite_arg(), array( 'playbook' ) );
	}

	/** @param stdClass|Unknown $given */
	private static function input( object $given ): stdClass {
		if ( $given instanceof stdClass ) {
			return $given;
		}
		throw new Refusal( 'respira_not_previewable', 'All of its inputs come from an earlier write.', 400, 'Name each input under "args".' );
	}

	/** @return mixed The id of the playbook that a step calls, by either tool. */
	private static function callee( Step $step ) {
		if ( InvokeTool::NAME === $step->tool && is_string( $step->args->ability ?? null ) ) {
			return AbilityName::playbook_id( $step->args->ability );
		}
		return self::NAME === $step->tool ? Catalogue::get( self::NAME )->respell( $step->args )->playbook : null;
	}

	/** @param mixed $id */
	private static function find( $id ): ?stdClass {
		return is_string( $id ) ? Callees::find( $id ) : null;
	}

	/**
	 * @param mixed               $goal
	 * @param array<string, true> $seen
	 * @return string[] The calls that lead from one playbook to the goal; none where there is no way.
	 */
	private static function path( string $from, $goal, array &$seen ): array {
		if ( $from === $goal ) {
			return array( $from );
		}
		if ( isset( $seen[ $from ] ) ) {
			return array();
		}
		$seen[ $from ] = true;
		foreach ( Definition::steps_in( Callees::find( $from )->definition ?? new stdClass() ) as $step ) {
			$callee = self::callee( $step );
			$rest   = is_string( $callee ) ? self::path( $callee, $goal, $seen ) : array();
			if ( $rest ) {
				return array_merge( array( $from ), $rest );
			}
		}
		return array();
	}
}
