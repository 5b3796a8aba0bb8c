<?php
declare( strict_types=1 );

namespace RespiraTui\Runs;

use RespiraTui\Model\Integrations;
use RespiraTui\Playbooks\Definition;
use RespiraTui\Playbooks\Step;
use RespiraTui\Playbooks\Store;
use RespiraTui\Schema\Schema;
use RespiraTui\Schema\Secrets;
use RespiraTui\Support\Json;
use RespiraTui\Support\Limits;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\Unknown;
use RespiraTui\Templates\Renderer;
use RespiraTui\Templates\Scope;
use RespiraTui\Templates\Value;
use RespiraTui\Tools\Catalogue;
use RespiraTui\Tools\StepContext;
use RespiraTui\Tools\Tool;
use stdClass;
use Throwable;

/** Runs a playbook's steps in order. A live run and a preview differ only in what they do with each one, and a direct call is a run of one step. */
abstract class StepRunner implements StepContext {
	public RowClaims $claims;

	protected Secrets $secrets;
	/** @var array[] The finished steps, as StepOutcome stores them. Their full results are not kept. */
	protected array $steps = array();
	/** @var string[] In a preview, the current step's arguments that only a run can tell. Its tool is not given them. */
	protected array $unknown_args = array();

	protected Scope $scope;
	/** For a proposal: a preview adds its writes, and a run is held to them. */
	protected ?PlannedWrites $planned = null;
	/** Whether a failing step leaves its capture unknown, so that the rest can still be seen. */
	protected bool $lenient = false;

	/** Whether a later step may use the current one's result. */
	protected bool $result_is_used = false;

	/** Whether the current step has overwrite_newer. One that runs a playbook passes it on to those steps. */
	protected bool $overwrites = false;

	/** The step, or the item of a loop, that follows the current one; null after the last. */
	protected ?array $next = null;

	private int $depth = 0;
	private ?int $now = null;
	private array $notes = array();
	/** @var string[]|null The last name of each path into a capture; null where whole results are read. */
	private ?array $fields_read = null;

	public function __construct() {
		$this->secrets = new Secrets();
		$this->claims  = new RowClaims();
	}

	/** @return mixed The tool's result. */
	abstract protected function perform( Tool $tool, array $args );

	protected function before_step(): void {
	}

	/** May throw, which fails the step. */
	protected function end_step( bool $succeeded ): void {
	}

	/** Called for each finished step, but not for those inside a nested playbook. */
	protected function record( array $step ): void {
	}

	protected function status_after( Tool $tool ): string {
		return 'succeeded';
	}

	/** @return string[]|null What tools' results may be cut down to; null for nothing to be left out. */
	protected function fields_read_by( Job $job ): ?array {
		return null;
	}

	public function secrets(): Secrets {
		return $this->secrets;
	}

	public function unknown_args(): array {
		return $this->unknown_args;
	}

	public function note( string $text ): void {
		if ( ! in_array( $text, $this->notes, true ) ) {
			$this->notes[] = $text;
		}
	}

	/** @return string[] Those of all finished steps. */
	protected function all_notes(): array {
		return array_values( array_unique( array_merge( array(), ...array_column( $this->steps, 'notes' ) ) ) );
	}

	public function reads_only( array $fields ): bool {
		return null !== $this->fields_read && ! array_diff( $this->fields_read, $fields );
	}

	public function is_direct(): bool {
		return ! isset( $this->scope );
	}

	/** @return mixed */
	public function start( Job $job ) {
		$this->now     = $job->now;
		$this->planned = $job->planned;
		if ( $this->planned ) {
			$this->planned->note_job( $job, $this->secrets );
		}
		$this->secrets->learn( $job->input, $job->input_schema() );
		if ( $job->tool ) {
			$this->claims->enter( null, 0, $job->repeats_tool );
			$step = Step::from_json( (object) array( 'tool' => $job->tool->name ) );
			$call = fn( stdClass $args, ?int $item ) => $this->step( $step, 0, $item, static fn(): stdClass => $args )->data;
			return $job->repeats_tool
				? (object) array( 'rows' => array_map( $call, $job->input->rows, array_keys( $job->input->rows ) ) )
				: $call( $job->input, null );
		}
		$this->fields_read = $this->fields_read_by( $job );
		return $this->run_steps( $job->definition, $job->input );
	}

	/** @return mixed */
	public function run_playbook( string $id, stdClass $args ) {
		$job = Job::of_playbook( Store::get( $id ), $args );
		Limits::enforce( 'playbook_depth', $this->depth + 1, 'The depth of playbooks calling playbooks' );
		if ( $this->planned ) {
			$this->planned->note_job( $job, $this->secrets );
		}
		$outer_scope       = $this->scope ?? new Scope();
		$outer_fields      = $this->fields_read;
		$this->fields_read = null;
		$this->secrets->learn( $job->input, $job->input_schema() );
		++$this->depth;
		try {
			return $this->run_steps( $job->definition, $job->input );
		} finally {
			--$this->depth;
			$this->scope       = $outer_scope;
			$this->fields_read = $outer_fields;
		}
	}

	/** @return mixed */
	private function run_steps( Definition $definition, stdClass $input ) {
		$this->scope = Scope::starting_with( new Value( $input, $definition->input_schema ), $this->now );
		$globals     = $this->scope->bound;
		foreach ( $definition->steps as $index => $step ) {
			$this->result_is_used = isset( $step->capture ) && ( $this->depth || isset( $definition->steps[ $index + 1 ] ) );
			$this->claims->enter( $definition, $index );
			$this->expect( $definition->steps[ $index + 1 ] ?? null, $index + 1, null );
			try {
				$value = isset( $step->for_each ) ? $this->loop( $definition, $step, $index ) : $this->step_in( $this->scope, $step, $index, null );
			} catch ( Throwable $error ) {
				if ( ! $this->lenient ) {
					throw $error;
				}
				$value = Value::unknown( new stdClass() );
			}
			if ( isset( $step->capture ) ) {
				$this->scope->bound[ $step->capture ] = $value;
			}
		}
		return $this->result( $definition, array_diff_key( $this->scope->bound, $globals ) );
	}

	/**
	 * @param array<string, Value> $captures
	 * @return mixed
	 */
	private function result( Definition $definition, array $captures ) {
		try {
			$result = isset( $definition->returns )
				? $this->renderer( $this->scope )->render( $definition->returns, new stdClass() )->data
				: self::values( $captures );
			Limits::enforce_on( 'result_bytes', $result, 'The result' );
			return $result;
		} catch ( Refusal $refusal ) {
			$data = array( 'pointer' => '/returns' ) + $refusal->data;
			throw new Refusal( $refusal->name, '"returns" failed: ' . $refusal->getMessage(), 400, $refusal->hint, $data );
		}
	}

	/** @param array<string, Value> $bound */
	protected static function values( array $bound ): stdClass {
		$values = new stdClass();
		foreach ( $bound as $name => $value ) {
			if ( ! $value->absent ) {
				$values->$name = $value->data;
			}
		}
		return $values;
	}

	private function loop( Definition $definition, Step $step, int $index ): Value {
		try {
			$items = $this->renderer( $this->scope )->render_items( $step->for_each );
			Limits::enforce( 'loop_items', count( $items ), 'The number of loop items' );
			FirstPageCheck::enforce( $definition, $step, $this->scope->bound );
		} catch ( Refusal $refusal ) {
			// Through step(), so that it is recorded and worded as this step's failure.
			return $this->step( $step, $index, null, static fn() => self::raise( $refusal ) );
		}
		if ( ! $items ) {
			$this->step( $step, $index, null, static fn(): ?stdClass => null );
		}
		$results = array();
		$schema  = new stdClass();
		$after   = $this->next;
		foreach ( $items as $position => $item ) {
			$this->next = $after;
			if ( isset( $items[ $position + 1 ] ) ) {
				$this->expect( $step, $index, $position + 1 );
			}
			$value = $this->step_in( $this->scope->with_item( $item, $position ), $step, $index, $position );
			if ( ! $value->absent ) {
				$results[] = $value->data;
				$schema    = $value->schema;
			}
		}
		$length_is_known = ! $items || ! $items[0]->stands_for_many;
		return new Value( $length_is_known ? $results : new Unknown(), Schema::list( $schema ) );
	}

	private function expect( ?Step $step, int $index, ?int $item ): void {
		if ( ! $this->depth ) {
			$this->next = $step ? array( 'step' => $index, 'item' => $item, 'tool' => $step->tool ) : null;
		}
	}

	private function step_in( Scope $scope, Step $step, int $index, ?int $item ): Value {
		$args = function ( Tool $tool ) use ( $scope, $step ): ?stdClass {
			$when = $this->renderer( $scope, true )->render( $step->when ?? true, new stdClass() );
			if ( $when->is_unknown() ) {
				$this->note( 'Whether this step runs is known only after the run.' );
			}
			$source = $tool->respell( $step->args );
			return $when->is_true() ? $this->renderer( $scope )->render( $source, $tool->args_for( $source ) )->data : null;
		};
		return $this->step( $step, $index, $item, $args );
	}

	/** @param callable(Tool): ?stdClass $resolve_args Null skips the step. */
	private function step( Step $step, int $index, ?int $item, callable $resolve_args ): Value {
		$this->before_step();
		$outcome = new StepOutcome( $step, $index, $item );
		$started = hrtime( true );
		try {
			$tool          = $this->is_direct() ? Catalogue::get_direct( $step->tool ) : Catalogue::get( $step->tool );
			$outcome->args = $resolve_args( $tool );
			if ( $outcome->args ) {
				$outcome->result = $this->call( $tool, $outcome->args );
				$outcome->status = $this->status_after( $tool );
			}
			$this->end_step( true );
		} catch ( Throwable $error ) {
			$this->end_step( false );
			$cause           = Refusal::from( $error );
			$outcome->status = 'failed';
			$outcome->error  = $this->secrets->scrub_error( $cause->body() );
			$this->finish( $outcome, $started );
			throw self::failure_of( $outcome, $cause );
		}
		$this->finish( $outcome, $started );
		return $outcome->result ?? Value::absent();
	}

	private function call( Tool $tool, stdClass $given ): Value {
		$this->secrets->learn( $given, $tool->args );
		$args             = $tool->accept( $given );
		$outer_overwrites = $this->overwrites;
		$this->overwrites = $outer_overwrites || true === ( $args['overwrite_newer'] ?? false );
		try {
			return new Value( Json::from_php( $this->perform( $tool, $args ) ), $tool->result_for( $args ) );
		} finally {
			$this->overwrites = $outer_overwrites;
		}
	}

	private function finish( StepOutcome $outcome, float $started ): void {
		if ( $this->depth ) {
			return;
		}
		$outcome->ms    = self::milliseconds_since( $started );
		$outcome->notes = $this->notes;
		$stored         = $outcome->to_stored( $this->secrets );
		$this->notes    = array();
		$this->steps[]  = $stored;
		$this->record( $stored );
	}

	private static function failure_of( StepOutcome $outcome, Refusal $cause ): Refusal {
		$tool  = $outcome->step->tool;
		$where = 'Step ' . ( $outcome->index + 1 ) . ( null === $outcome->item ? '' : ', item ' . ( $outcome->item + 1 ) );
		$data  = array( 'step' => $outcome->index, 'item' => $outcome->item, 'tool' => $tool, 'pointer' => "/steps/$outcome->index" );
		return new Refusal( $cause->name, "$where ($tool) failed: {$cause->getMessage()}", $cause->status, $cause->hint, $data + $cause->data );
	}

	protected static function milliseconds_since( float $nanoseconds ): float {
		return round( ( hrtime( true ) - $nanoseconds ) / 1e6, 1 );
	}

	private function renderer( Scope $scope, bool $optional = false ): Renderer {
		return new Renderer( $scope, $this->secrets, $optional, Integrations::data()->address_keys() );
	}

	private static function raise( Refusal $refusal ): Value {
		throw $refusal;
	}
}
