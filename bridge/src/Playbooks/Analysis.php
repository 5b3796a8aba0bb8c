<?php
declare( strict_types=1 );

namespace RespiraTui\Playbooks;

use RespiraTui\Schema\Inputs;
use RespiraTui\Schema\Problems;
use RespiraTui\Schema\Schema;
use RespiraTui\Schema\SchemaValidator;
use RespiraTui\Support\BlockSyntax;
use RespiraTui\Support\Json;
use RespiraTui\Support\Limits;
use RespiraTui\Support\Package;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\Suggest;
use RespiraTui\Support\Unknown;
use RespiraTui\Templates\Scope;
use RespiraTui\Templates\Value;
use RespiraTui\Tools\Catalogue;
use RespiraTui\Tools\Tool;
use stdClass;

/** Everything that can be told of a playbook without running it. It copes with any JSON, since the editor asks as one types. */
final class Analysis {
	public Problems $problems;
	public stdClass $output_schema;
	public bool $writes = false;

	public Problems $extensions;
	private References $references;
	private Scope $scope;
	private stdClass $definition;
	private array $globals;
	/** @var array{result: stdClass, item?: ?stdClass}[] */
	private array $steps = array();

	public function __construct( stdClass $definition ) {
		Limits::enforce_on( 'playbook_bytes', $definition, 'The playbook' );
		$steps = Definition::steps_in( $definition );
		Limits::enforce( 'steps', count( $steps ), 'The number of steps' );

		$this->definition = $definition;
		$this->problems   = new Problems();
		$this->extensions = new Problems();
		$format           = self::format();
		( new SchemaValidator( $this->problems, SchemaValidator::EXACT, 'field' ) )->check( $definition, $format, '', 'The playbook' );
		StrayKeys::check_playbook( $definition, array_keys( (array) $format->properties ), $this->problems );

		$this->scope        = Scope::starting_with( Value::unknown( $this->input_schema() ) );
		$this->scope->bound = array_map( static fn( Value $value ): Value => Value::unknown( $value->schema ), $this->scope->bound );
		$this->globals      = self::schemas( $this->scope->bound );
		$this->references   = new References( $this->problems, $this->extensions, self::captures( $steps ), isset( $this->globals['input']->properties ) );
		foreach ( $steps as $index => $step ) {
			$json          = $definition->steps[ $index ];
			$this->steps[] = $json instanceof stdClass ? $this->check_step( $step, $json, $index ) : array( 'result' => new stdClass() );
		}

		$this->output_schema = ( $definition->returns ?? null ) instanceof stdClass
			? References::schema_of( $this->references->check( $definition->returns, $this->scope, '/returns', null ) )
			: Schema::record( self::schemas( array_diff_key( $this->scope->bound, $this->globals ) ) );
	}

	public static function format(): stdClass {
		return Json::decode( Package::read( 'schema/playbook.schema.json' ) );
	}

	public function refuse_if_invalid(): void {
		$destructive = $this->problems->with_code( 'destructive_tool' );
		$missing     = $this->problems->with_code( 'missing_argument' );
		// The most serious problem comes first, and gives the refusal its code.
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

	/** @return array[] The problems that saving it would meet, which fills in masked secrets. */
	public function problems_to_save(): array {
		return ( new Unmasking( $this->definition ) )->amend( $this->problems->found );
	}

	public function describe(): array {
		$schemas = array();
		$places  = array();
		// Steps mostly repeat a few tools, so each schema is listed once and named by its place.
		$place_of = static function ( ?stdClass $schema ) use ( &$schemas, &$places ): ?int {
			return $schema ? ( $places[ Json::encode( $schema ) ] ??= array_push( $schemas, $schema ) - 1 ) : null;
		};
		$steps    = array_map( static fn( array $step ): array => array_map( $place_of, $step ), $this->steps );
		$secrets  = new DefinitionSecrets( $this->definition, $this->globals['input'] );
		return $secrets->describe() + array(
			'problems'   => $this->problems_to_save(),
			'globals'    => $this->globals,
			'schemas'    => array_map( array( SavedSecrets::class, 'shown_output' ), $schemas ),
			'steps'      => $steps,
			'extensions' => $this->extensions->found,
		);
	}

	private function input_schema(): stdClass {
		$given = $this->definition->input_schema ?? null;
		if ( ! $given instanceof stdClass ) {
			return Schema::of( 'object' );
		}
		$own    = new Problems();
		$schema = Inputs::closed( Inputs::usable_schema( $given, '/input_schema', $own ) );
		$this->check_required_inputs( $schema, $own );
		// The check against the playbook format has already reported some of these.
		$reported = array_column( $this->problems->found, 'pointer' );
		foreach ( $own->found as $problem ) {
			if ( ! in_array( $problem['pointer'], $reported, true ) ) {
				$this->problems->found[] = $problem;
			}
		}
		return $schema;
	}

	private function check_required_inputs( stdClass $schema, Problems $problems ): void {
		if ( ! isset( $schema->properties ) || ! is_array( $schema->required ?? null ) ) {
			return;
		}
		foreach ( $schema->required as $index => $name ) {
			if ( ! Schema::property( $schema, $name ) ) {
				$hint = Suggest::hint( $name, array_keys( (array) $schema->properties ) );
				$problems->add( 'invalid_schema', "/input_schema/required/$index", "\"$name\" is required, but there is no such input.", $hint );
			}
		}
	}

	private function check_step( Step $step, stdClass $json, int $index ): array {
		$at    = "/steps/$index";
		$scope = $this->scope;
		$item  = null;
		$this->check_step_keys( $json, $at );
		if ( isset( $step->for_each ) ) {
			$item  = $this->check_loop( $step->for_each, $index );
			$scope = $scope->with_item( Value::unknown( $item ), new Unknown() );
		}
		if ( is_string( $step->when ) ) {
			$this->check_condition( $step->when, $scope, $index );
		}

		$tool   = isset( $step->tool ) ? $this->tool( $step->tool, "$at/tool" ) : null;
		$args   = $this->references->check( $json->args ?? null, $scope, "$at/args", $index );
		$result = $tool->result ?? new stdClass();
		if ( $tool && $args instanceof stdClass ) {
			$validator    = new SchemaValidator( $this->problems, SchemaValidator::ARGUMENT, 'argument' );
			$args         = $validator->check( $tool->respell( $args ), $tool->args, "$at/args" );
			$result       = $tool->analyse( (array) $args, $this->problems, "$at/args", $this->definition );
			$this->writes = $this->writes || $tool->writes();
			$this->check_blocks( $args, $tool->args, "$at/args" );
		}
		$result = $item ? Schema::list( $result ) : $result;
		$this->bind( $step->capture, $result, "$at/capture" );
		return compact( 'result', 'item' );
	}

	/**
	 * @param mixed $source
	 * @return stdClass The schema of one item.
	 */
	private function check_loop( $source, int $index ): stdClass {
		$pointer = "/steps/$index/for_each";
		$list    = References::schema_of( $this->references->check( $source, $this->scope, $pointer, $index ) );
		$types   = Schema::types( $list );
		if ( is_string( $source ) && $types && ! in_array( 'array', $types, true ) ) {
			$this->problems->add( 'invalid_type', $pointer, '"for_each" must be a list.', 'Use one template that gives a list, such as {{found.posts}}.' );
		}
		return Schema::items( $list );
	}

	private function check_condition( string $source, Scope $scope, int $index ): void {
		$pointer = "/steps/$index/when";
		$this->references->check( $source, $scope, $pointer, $index );
		if ( ! preg_match( '/^\{\{(?!.*\}\}.*\{\{).*\}\}$/sD', $source ) ) {
			$this->problems->add( 'invalid_value', $pointer, '"when" must be exactly one template.', 'Compare with a filter: {{found.total | gt: 0}}.' );
		}
	}

	private function check_step_keys( stdClass $step, string $at ): void {
		foreach ( array_intersect( array_keys( (array) $step ), Step::EXTENSIONS ) as $key ) {
			$this->extensions->add( 'extension', "$at/$key", "\"$key\" goes beyond plain Respira." );
		}
		StrayKeys::check_step( $step, $at, $this->problems );
	}

	/** Markup that holds templates is checked in a preview or a run, since they may bring blocks of their own. */
	private function check_blocks( stdClass $args, stdClass $schema, string $at ): void {
		foreach ( $args as $name => $value ) {
			$faults = is_string( $value ) && ! empty( $schema->properties->$name->{'x-document'} ) ? ( new BlockSyntax( $value ) )->faults : array();
			if ( $faults ) {
				$refusal = BlockSyntax::refusal( $value, ...$faults[0] );
				$this->problems->add( 'invalid_value', Json::pointer( $at, $name ), $refusal->getMessage(), $refusal->hint );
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

	private function bind( ?string $name, stdClass $result, string $pointer ): void {
		if ( null === $name || '' === $name ) {
			return;
		}
		if ( in_array( $name, Scope::RESERVED, true ) || isset( $this->scope->bound[ $name ] ) ) {
			$this->problems->add( 'capture_taken', $pointer, "The name \"$name\" is taken.", 'Give this capture another name.' );
			return;
		}
		$this->scope->bound[ $name ] = Value::unknown( $result );
	}

	/**
	 * @param Step[] $steps
	 * @return array<string, int> The step that makes each capture.
	 */
	private static function captures( array $steps ): array {
		$captured_by = array();
		foreach ( $steps as $index => $step ) {
			if ( isset( $step->capture ) ) {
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
