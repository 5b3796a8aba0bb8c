<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Abilities;

use RespiraTui\CoreTools\Flow\NestedPlaybook;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Playbooks\AbilityName;
use RespiraTui\Playbooks\Callees;
use RespiraTui\Playbooks\Store;
use RespiraTui\Runs\Job;
use RespiraTui\Schema\Inputs;
use RespiraTui\Schema\Problems;
use RespiraTui\Schema\Schema;
use RespiraTui\Schema\SchemaValidator;
use RespiraTui\Support\Json;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\Unknown;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;
use RespiraTui\Tools\Tool;
use stdClass;
use WP_Ability;

/** `respira_invoke_ability`: runs a playbook, or another plugin's Ability with the journal on. */
final class InvokeTool {
	public const NAME = 'respira_invoke_ability';

	/** @return Tool[] */
	public static function tools(): array {
		$args = array(
			'ability' => Schema::text( 'Its name, such as core/get-site-info.', array( 'examples' => Gate::opted_in() ) ),
			'args'    => Schema::of( 'object', 'Its input.' ),
		);
		$spec = array(
			'name'          => self::NAME,
			'label'         => 'Invoke an Ability',
			'group'         => 'Abilities',
			'description'   => 'Runs a playbook (respira-playbooks/<id>), or a WordPress Ability that an administrator has opted in.',
			'args'          => Schema::record( $args + Writes::overwrite_arg(), array( 'ability' ) ),
			'result'        => self::result_schema( new stdClass() ),
			'capability'    => 'edit_posts',
			'takes_unknown' => true,
			'writes_options' => false,
			'plan'          => array( self::class, 'plan' ),
			'check'         => array( self::class, 'check' ),
			'args_for'      => array( self::class, 'args_for' ),
			'result_for'    => array( self::class, 'result_for' ),
		);
		return array( new Tool( $spec ) );
	}

	/**
	 * A direct call. That of a playbook is simply its run, and needs no Abilities API.
	 *
	 * @param stdClass $call The tool's arguments, which hold the name and the input.
	 */
	public static function job( string $name, stdClass $input, stdClass $call ): Job {
		$id  = AbilityName::playbook_id( $name );
		$job = Job::of_tool( self::NAME, $call );
		if ( null !== $id ) {
			return Job::of_playbook( Store::get( $id ), $input );
		}
		$ability = Gate::pass( $name, false );

		// The record then names the Ability, and leaves out the inputs that it calls secret.
		$job->tool        = clone $job->tool;
		$job->tool->label = $ability->get_label();
		$job->tool->args  = self::args_for( $call );
		$job->only_reads  = true === Gate::mark( $ability, 'readonly' );
		return $job;
	}

	public static function plan( array $args, StepContext $context ): Plan {
		$name  = $args['ability'];
		$given = $args['args'] ?? new stdClass();
		if ( ! self::is_literal( $name ) ) {
			return self::opaque_plan( 'An Ability', $context );
		}
		$id = AbilityName::playbook_id( $name );
		if ( null !== $id ) {
			$inner = NestedPlaybook::plan( array( 'playbook' => $id, 'args' => $given ), $context );
			$apply = static fn(): array => array( 'ability' => $name, 'result' => $inner->apply() );
			$known = static fn(): array => array( 'ability' => $name, 'result' => (object) $inner->known() );
			return new Plan( $apply, static fn(): array => array(), $known );
		}
		return self::plan_ability( Gate::pass( $name, ! $context->is_direct() ), $given, $context );
	}

	public static function check( array $args, Problems $problems, string $pointer, stdClass $definition ): void {
		$name = $args['ability'] ?? null;
		if ( ! self::is_literal( $name ) ) {
			return;
		}
		$id = AbilityName::playbook_id( $name );
		if ( null !== $id ) {
			NestedPlaybook::check( array( 'playbook' => $id ) + $args, $problems, $pointer, $definition, 'ability' );
			return;
		}
		try {
			$ability = Gate::pass( $name, true );
		} catch ( Refusal $refusal ) {
			$code = isset( $refusal->data['destructive_tools'] ) ? 'destructive_tool' : 'ability_unavailable';
			$problems->add( $code, "$pointer/ability", $refusal->getMessage(), $refusal->hint, array( 'tool' => $name ) );
			return;
		}
		$validator = new SchemaValidator( $problems, SchemaValidator::ARGUMENT, 'argument' );
		$validator->check( $args['args'] ?? new stdClass(), self::schema( $ability->get_input_schema() ), "$pointer/args", '"args"' );
	}

	/** So that text which is bound for an input that holds HTML is escaped. */
	public static function args_for( stdClass $source ): stdClass {
		return Schema::record( array( 'ability' => Schema::text(), 'args' => self::schemas( $source->ability ?? null )['input'] ) + Writes::overwrite_arg() );
	}

	public static function result_for( array $args ): stdClass {
		return self::result_schema( self::schemas( $args['ability'] ?? null )['output'] );
	}

	/** An Ability's schema as the bridge holds schemas. PHP cannot tell {} from [], and plugins' schemas have faults. */
	public static function schema( array $schema ): stdClass {
		return Inputs::usable_schema( (object) Json::from_php( $schema ), '', new Problems() );
	}

	/** @param stdClass|Unknown $given */
	private static function plan_ability( WP_Ability $ability, object $given, StepContext $context ): Plan {
		if ( Unknown::within( $given ) ) {
			return self::opaque_plan( $ability->get_label(), $context );
		}
		$schema = self::schema( $ability->get_input_schema() );
		$context->secrets()->learn( $given, $schema );
		$input = self::input( $ability, $given, $schema );
		if ( true !== $ability->check_permissions( $input ) ) {
			throw Refusal::forbidden( "use the Ability {$ability->get_name()}" );
		}
		if ( $context->is_preview() && true !== Gate::mark( $ability, 'readonly' ) ) {
			return self::opaque_plan( $ability->get_label(), $context );
		}
		$apply = static fn(): array => array(
			'ability' => $ability->get_name(),
			// Through JSON, as REST would give it: an Ability may return objects of its own.
			'result'  => Json::decode( Json::encode( Refusal::unless_error( $ability->execute( $input ) ) ) ),
		);
		return new Plan( $apply, static fn(): array => array(), $apply );
	}

	/** For a preview, which cannot look into an Ability. */
	private static function opaque_plan( string $label, StepContext $context ): Plan {
		if ( ! $context->is_preview() ) {
			throw new Refusal( 'respira_invalid_args', '"ability" must name an Ability.' );
		}
		$context->note( 'What an Ability changes is known only after the run.' );
		return new Plan( static fn() => null, static fn(): array => array( Plan::change( 'ability:new', $label, 'updated', array() ) ) );
	}

	/** @param mixed $name */
	private static function is_literal( $name ): bool {
		return is_string( $name ) && false === strpos( $name, Unknown::TEXT );
	}

	/**
	 * @param mixed $name
	 * @return array{input: stdClass, output: stdClass} Open ones where the name tells nothing.
	 */
	private static function schemas( $name ): array {
		$id = is_string( $name ) ? AbilityName::playbook_id( $name ) : null;
		if ( null !== $id ) {
			$playbook = Callees::find( $id );
			return array( 'input' => $playbook->definition->input_schema ?? new stdClass(), 'output' => $playbook->output_schema ?? new stdClass() );
		}
		$ability = is_string( $name ) ? ( Gate::registered()[ $name ] ?? null ) : null;
		return array(
			'input'  => self::schema( $ability ? $ability->get_input_schema() : array() ),
			'output' => self::schema( $ability ? $ability->get_output_schema() : array() ),
		);
	}

	private static function result_schema( stdClass $output ): stdClass {
		return Schema::record( array( 'ability' => Schema::text( 'The Ability\'s name.' ), 'result' => $output ) );
	}

	/** @return mixed With types and defaults, which WordPress applies to no direct call. */
	private static function input( WP_Ability $ability, stdClass $given, stdClass $schema ) {
		$takes_input = (bool) $ability->get_input_schema();
		if ( ! $takes_input && (array) $given ) {
			throw new Refusal( 'respira_invalid_args', "The Ability {$ability->get_name()} takes no input." );
		}
		$problems = new Problems();
		$checked  = ( new SchemaValidator( $problems, SchemaValidator::ARGUMENT, 'argument' ) )->check( $given, $schema, '/args', '"args"' );
		$problems->refuse( 'respira_invalid_args' );
		return $takes_input ? Json::to_php( $checked ) : null;
	}
}
