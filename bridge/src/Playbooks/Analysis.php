<?php
declare( strict_types=1 );

namespace RespiraTui\Playbooks;

use RespiraTui\Json;
use RespiraTui\Limits;
use RespiraTui\Playbooks\Templates\Scope;
use RespiraTui\Playbooks\Templates\Unknown;
use RespiraTui\Playbooks\Templates\Value;
use RespiraTui\Plugin;
use RespiraTui\Refusal;
use RespiraTui\Suggest;
use RespiraTui\Tools\Catalogue;
use RespiraTui\Tools\Tool;
use stdClass;

/** Everything that can be told of a playbook without running it. It copes with any JSON, since the editor asks as one types. */
final class Analysis {
	public Problems $problems;
	public stdClass $output_schema;
	public bool $writes = false;

	private Problems $extensions;
	private References $references;
	private Scope $scope;
	private stdClass $definition;
	private array $globals;
	private array $steps = array();

	public function __construct( stdClass $definition ) {
		Limits::enforce_on( 'playbook_bytes', $definition, 'The playbook' );
		$steps = is_array( $definition->steps ?? null ) ? $definition->steps : array();
		Limits::enforce( 'steps', count( $steps ), 'The number of steps' );

		$this->definition = $definition;
		$this->problems   = new Problems();
		$this->extensions = new Problems();
		( new Checker( $this->problems, Checker::EXACT, 'field' ) )->check( $definition, self::format(), '', 'The playbook' );

		$this->scope        = Scope::starting_with( Value::unknown( $this->input_schema() ) );
		$this->scope->bound = array_map( static fn( Value $value ): Value => Value::unknown( $value->schema ), $this->scope->bound );
		$this->globals      = self::schemas( $this->scope->bound );
		$this->references   = new References( $this->problems, $this->extensions, self::captures( $steps ), isset( $this->globals['input']->properties ) );
		foreach ( $steps as $index => $step ) {
			$this->steps[] = $step instanceof stdClass ? $this->check_step( $step, $index ) : new stdClass();
		}

		$this->output_schema = ( $definition->returns ?? null ) instanceof stdClass
			? References::schema_of( $this->references->check( $definition->returns, $this->scope, '/returns', null ) )
			: Shape::record( self::schemas( array_diff_key( $this->scope->bound, $this->globals ) ) );
	}

	public static function format(): stdClass {
		return Json::decode( Plugin::read( 'schema/playbook.schema.json' ) );
	}

	public function refuse_if_invalid(): void {
		$destructive = $this->problems->with_code( 'destructive_tool' );
		$missing     = $this->problems->with_code( 'missing_argument' );
		// The gravest problem leads, and gives the refusal its code.
		$this->problems->found = array_values( array_unique( array_merge( $destructive, $missing, $this->problems->found ), SORT_REGULAR ) );

		$pointer = $this->problems->found[0]['pointer'] ?? '';
		$lead    = preg_match( '#^/steps/(\d+)#', $pointer, $step ) ? 'Step ' . ( (int) $step[1] + 1 ) . ': ' : '';
		if ( $destructive ) {
			$this->problems->refuse( 'respira_playbook_destructive_tool_refused', $lead, array( 'destructive_tools' => array_column( $destructive, 'tool' ) ) );
		}
		if ( $missing ) {
			$this->problems->refuse( 'respira_playbook_step_arg_missing', $lead, array( 'missing_args' => $missing ) );
		}
		$this->problems->refuse( 'respira_playbook_invalid', $lead );
	}

	public function describe(): array {
		return array(
			'problems'      => $this->problems->found,
			'globals'       => $this->globals,
			'steps'         => $this->steps,
			'output_schema' => $this->output_schema,
			'extensions'    => $this->extensions->found,
			'writes'        => $this->writes,
		);
	}

	private function input_schema(): stdClass {
		$given = $this->definition->input_schema ?? null;
		if ( ! $given instanceof stdClass ) {
			return Shape::of( 'object' );
		}
		$own    = new Problems();
		$schema = Inputs::closed( Inputs::usable_schema( $given, '/input_schema', $own ) );
		foreach ( isset( $schema->properties ) && is_array( $schema->required ?? null ) ? $schema->required : array() as $index => $name ) {
			if ( ! Shape::property( $schema, $name ) ) {
				$hint = Suggest::hint( $name, array_keys( (array) $schema->properties ) );
				$own->add( 'invalid_schema', "/input_schema/required/$index", "\"$name\" is required, but there is no such input.", $hint );
			}
		}
		$reported = array_column( $this->problems->found, 'pointer' );
		array_push( $this->problems->found, ...array_filter( $own->found, static fn( array $one ): bool => ! in_array( $one['pointer'], $reported, true ) ) );
		return $schema;
	}

	private function check_step( stdClass $step, int $index ): stdClass {
		$at    = "/steps/$index";
		$scope = $this->scope;
		$item  = null;
		$this->check_step_keys( $step, $at );
		if ( isset( $step->for_each ) ) {
			$list  = $this->references->check( $step->for_each, $scope, "$at/for_each", $index );
			$item  = Shape::items( References::schema_of( $list ) );
			$scope = $scope->with_item( Value::unknown( $item ), new Unknown() );
			if ( is_string( $step->for_each ) && ! in_array( 'array', Shape::types( References::schema_of( $list ) ) ?: array( 'array' ), true ) ) {
				$hint = 'Use one template that gives a list, such as {{found.posts}}.';
				$this->problems->add( 'invalid_type', "$at/for_each", '"for_each" must be a list.', $hint );
			}
		}
		if ( is_string( $step->when ?? null ) ) {
			$this->references->check( $step->when, $scope, "$at/when", $index );
			if ( ! preg_match( '/^\{\{(?!.*\}\}.*\{\{).*\}\}$/sD', $step->when ) ) {
				$this->problems->add( 'invalid_value', "$at/when", '"when" must be exactly one template.', 'Compare with a filter: {{found.total | gt: 0}}.' );
			}
		}

		$tool   = is_string( $step->tool ?? null ) ? $this->tool( $step->tool, "$at/tool" ) : null;
		$args   = $this->references->check( $step->args ?? null, $scope, "$at/args", $index );
		$result = $tool->result ?? new stdClass();
		if ( $tool && $args instanceof stdClass ) {
			$args         = ( new Checker( $this->problems, Checker::ARGUMENT, 'argument' ) )->check( $tool->respell( $args ), $tool->args, "$at/args" );
			$result       = $tool->analyse( (array) $args, $this->problems, "$at/args", $this->definition );
			$this->writes = $this->writes || $tool->writes();
		}
		$result = $item ? Shape::list( $result ) : $result;
		return (object) ( array( 'capture' => $this->bind( $step->capture ?? null, $result, "$at/capture" ) ) + compact( 'result', 'item' ) );
	}

	/** Unknown keys are kept, but one that is nearly a known key would silently change what the step does. */
	private function check_step_keys( stdClass $step, string $at ): void {
		$known = array( 'tool', 'args', 'capture', 'label', 'when', 'for_each' );
		foreach ( array_map( 'strval', array_keys( (array) $step ) ) as $key ) {
			if ( 'when' === $key || 'for_each' === $key ) {
				$this->extensions->add( 'extension', "$at/$key", "\"$key\" goes beyond plain Respira." );
			}
			foreach ( in_array( $key, $known, true ) || strlen( $key ) > 12 ? array() : array_diff( $known, array_keys( (array) $step ) ) as $meant ) {
				if ( levenshtein( strtolower( $key ), $meant ) < 2 || ( 'if' === $key && 'when' === $meant ) ) {
					$fixes = array( Problems::fix( "Rename it to \"$meant\"", 'move', "$at/$meant", null, Json::pointer( $at, $key ) ) );
					$hint  = "Did you mean \"$meant\"?";
					$this->problems->add( 'unknown_field', Json::pointer( $at, $key ), "A step has no \"$key\".", $hint, compact( 'fixes' ) );
				}
			}
		}
	}

	private function tool( string $name, string $pointer ): ?Tool {
		try {
			$tool = Catalogue::get( $name );
		} catch ( Refusal $refusal ) {
			$nearest = $refusal->data['nearest'] ?? null;
			$fixes   = $nearest ? array( Problems::fix( "Use $nearest", 'replace', $pointer, $nearest ) ) : array();
			$code    = isset( $refusal->data['destructive_tools'] ) ? 'destructive_tool' : 'unknown_tool';
			$this->problems->add( $code, $pointer, $refusal->getMessage(), $refusal->hint, array( 'tool' => $name, 'fixes' => $fixes ) );
			return null;
		}
		if ( ! $tool->plain ) {
			$this->extensions->add( 'extension', $pointer, "$name goes beyond plain Respira." );
		}
		return $tool;
	}

	/** @param mixed $name */
	private function bind( $name, stdClass $result, string $pointer ): ?string {
		if ( ! is_string( $name ) || '' === $name ) {
			return null;
		}
		if ( in_array( $name, Scope::RESERVED, true ) || isset( $this->scope->bound[ $name ] ) ) {
			$this->problems->add( 'capture_taken', $pointer, "The name \"$name\" is taken.", 'Give this capture another name.' );
			return null;
		}
		$this->scope->bound[ $name ] = Value::unknown( $result );
		return $name;
	}

	/** @return array<string, int> */
	private static function captures( array $steps ): array {
		$captured_by = array();
		foreach ( $steps as $index => $step ) {
			if ( is_string( $step->capture ?? null ) ) {
				$captured_by[ $step->capture ] ??= $index;
			}
		}
		return $captured_by;
	}

	/** @param array<string, Value> $values */
	private static function schemas( array $values ): array {
		return array_map( static fn( Value $value ): stdClass => $value->schema, $values );
	}
}
