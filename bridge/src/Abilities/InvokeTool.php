<?php
declare( strict_types=1 );

namespace RespiraTui\Abilities;

use RespiraTui\Api\Request;
use RespiraTui\Json;
use RespiraTui\Playbooks\Checker;
use RespiraTui\Playbooks\Inputs;
use RespiraTui\Playbooks\Problems;
use RespiraTui\Playbooks\Shape;
use RespiraTui\Playbooks\Store;
use RespiraTui\Playbooks\Templates\Unknown;
use RespiraTui\Refusal;
use RespiraTui\Runs\Execution;
use RespiraTui\Runs\Job;
use RespiraTui\Runs\Preview;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\Tool;
use stdClass;
use WP_Ability;

/** `respira_invoke_ability`: runs a playbook, or another plugin's Ability with the journal on. */
final class InvokeTool {
	public const NAME = 'respira_invoke_ability';

	/** @return Tool[] */
	public static function tools(): array {
		$args = array(
			'ability' => Shape::text( 'Its name, such as core/get-site-info.', array( 'examples' => Gate::opted_in() ) ),
			'args'    => Shape::of( 'object', 'Its input.' ),
		);
		$spec = array(
			'name'        => self::NAME,
			'label'       => 'Invoke an Ability',
			'group'       => 'Abilities',
			'description' => 'Runs a playbook (respira-playbooks/<id>), or a WordPress Ability that an administrator has opted in.',
			'args'        => Shape::record( $args, array( 'ability' ) ),
			'result'      => self::result_schema( new stdClass() ),
			'plan'        => array( self::class, 'plan' ),
			'check'       => array( self::class, 'check' ),
			'result_for'  => array( self::class, 'result_for' ),
		);
		return array( new Tool( $spec ) );
	}

	/** A direct call. That of a playbook is simply its run, and needs no Abilities API. */
	public static function job( stdClass $call ): Job {
		$request = new Request( '', '', $call, '' );
		$input   = $request->args();
		$name    = $request->required( 'ability', 'string' );
		$id      = PlaybookAbilities::playbook_id( $name );
		$job     = Job::of_tool( self::NAME, $call );
		if ( null !== $id ) {
			return Job::of_playbook( Store::get( $id ), $input );
		}
		$ability = Gate::pass( $name, false );

		// The record then names the Ability, and leaves out the inputs that it calls secret.
		$job->tool                         = clone $job->tool;
		$job->tool->label                  = $ability->get_label();
		$job->tool->args                   = Json::decode( Json::encode( $job->tool->args ) );
		$job->tool->args->properties->args = self::schema( $ability->get_input_schema() );
		return $job;
	}

	public static function plan( array $args, Execution $execution ): Plan {
		$ability    = Gate::pass( $args['ability'], ! $execution->is_direct() );
		$is_reading = true === Gate::mark( $ability, 'readonly' );
		$given      = $args['args'] ?? new stdClass();
		$schema     = self::schema( $ability->get_input_schema() );
		$execution->secrets->learn( $given, $schema );
		$changes = static fn(): array => $is_reading ? array() : array( Plan::change( 'ability:new', $ability->get_label(), 'updated', array() ) );

		// A preview leaves out an input that only the run can tell.
		if ( $execution instanceof Preview && ! isset( $args['args'] ) && ! empty( $schema->required ) ) {
			return new Plan( static fn() => null, $changes );
		}
		$input = self::input( $ability, $given, $schema );
		if ( true !== $ability->check_permissions( $input ) ) {
			throw Refusal::forbidden( "use the Ability {$args['ability']}" );
		}
		$apply = static fn(): array => array(
			'ability' => $ability->get_name(),
			// Through JSON, as REST would give it: an Ability may return objects of its own.
			'result'  => Json::decode( Json::encode( Refusal::unless_error( $ability->execute( $input ) ) ) ),
		);
		if ( $execution instanceof Preview && ! $is_reading ) {
			$execution->note( 'What an Ability changes is known only after the run.' );
		}
		return new Plan( $apply, $changes, $is_reading ? $apply : null );
	}

	public static function check( array $args, Problems $problems, string $pointer ): void {
		$name = $args['ability'] ?? null;
		if ( ! is_string( $name ) || false !== strpos( $name, Unknown::TEXT ) ) {
			return;
		}
		try {
			$ability = Gate::pass( $name, true );
		} catch ( Refusal $refusal ) {
			$code = isset( $refusal->data['destructive_tools'] ) ? 'destructive_tool' : 'ability_unavailable';
			$problems->add( $code, "$pointer/ability", $refusal->getMessage(), $refusal->hint, array( 'tool' => $name ) );
			return;
		}
		$checker = new Checker( $problems, Checker::ARGUMENT, 'argument' );
		$checker->check( $args['args'] ?? new stdClass(), self::schema( $ability->get_input_schema() ), "$pointer/args", '"args"' );
	}

	public static function result_for( array $args ): stdClass {
		$ability = is_string( $args['ability'] ?? null ) ? ( Gate::registered()[ $args['ability'] ] ?? null ) : null;
		return self::result_schema( self::schema( $ability ? $ability->get_output_schema() : array() ) );
	}

	/** An Ability's schema as the bridge holds schemas. PHP cannot tell {} from [], and plugins' schemas have faults. */
	public static function schema( array $schema ): stdClass {
		return Inputs::usable_schema( (object) Json::from_php( $schema ), '', new Problems() );
	}

	private static function result_schema( stdClass $output ): stdClass {
		return Shape::record( array( 'ability' => Shape::text( 'The Ability\'s name.' ), 'result' => $output ) );
	}

	/** @return mixed With types and defaults, which WordPress applies to no direct call. */
	private static function input( WP_Ability $ability, stdClass $given, stdClass $schema ) {
		$takes_input = (bool) $ability->get_input_schema();
		if ( ! $takes_input && (array) $given ) {
			throw new Refusal( 'respira_invalid_args', "The Ability {$ability->get_name()} takes no input." );
		}
		$problems = new Problems();
		$checked  = ( new Checker( $problems, Checker::ARGUMENT, 'argument' ) )->check( $given, $schema, '/args', '"args"' );
		$problems->refuse( 'respira_invalid_args' );
		return $takes_input ? Json::to_php( $checked ) : null;
	}
}
