<?php
declare( strict_types=1 );

namespace RespiraTui\Runs;

use RespiraTui\Playbooks\Store;
use RespiraTui\Schema\Schema;
use RespiraTui\Schema\Secrets;
use RespiraTui\Sessions\OpenEditors;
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

/** Walks a playbook's steps. A live run and a preview differ only in what they do with each one, and a direct call is a run of one step. */
abstract class Execution implements StepContext {
	protected Secrets $secrets;
	/** @var array[] The finished steps, as they are recorded. */
	public array $steps = array();
	/** @var string[] In a preview, the current step's arguments that only a run can tell. Its tool is not given them. */
	protected array $unknown_args = array();

	protected Scope $scope;
	/** Whether a failing step leaves its capture unknown, so that the rest can still be seen. */
	protected bool $lenient = false;

	/** Whether a later step may use the current one's result. */
	protected bool $result_is_used = false;

	private int $depth = 0;
	private array $notes = array();
	/** @var string[]|null The last name of each path into a capture; null where whole results are read. */
	private ?array $fields_read = null;

	public function __construct() {
		$this->secrets = new Secrets();
	}

	/** @return mixed The tool's result. */
	abstract protected function perform( Tool $tool, array $args );

	protected function before_step(): void {
	}

	/** May throw, which fails the step. */
	protected function end_step( bool $succeeded ): void {
	}

	/** Hears of each finished step, but not of those inside a nested playbook. */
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

	/** @return string[] Those of all finished steps, for a sheet's row, whose steps are not sent. */
	protected function all_notes(): array {
		return array_values( array_unique( array_merge( array(), ...array_column( $this->steps, 'notes' ) ) ) );
	}

	/** @param int[] $post_ids The posts that the current step writes to. */
	protected function note_open_editors( array $post_ids ): void {
		// A write has usually loaded its post's meta, which saves a query.
		$cached = array_filter( $post_ids ? wp_cache_get_multiple( $post_ids, 'post_meta' ) : array(), 'is_array' );
		$notes  = OpenEditors::notes( array_diff( $post_ids, array_keys( $cached ) ) );
		foreach ( $cached as $id => $meta ) {
			$notes[] = OpenEditors::note( (int) $id, (string) ( $meta['_edit_lock'][0] ?? '' ) );
		}
		array_map( array( $this, 'note' ), array_filter( $notes ) );
	}

	public function reads_only( array $fields ): bool {
		return null !== $this->fields_read && ! array_diff( $this->fields_read, $fields );
	}

	public function is_direct(): bool {
		return ! isset( $this->scope );
	}

	/** @return mixed */
	public function start( Job $job ) {
		$this->secrets->learn( $job->input, $job->input_schema() );
		if ( $job->tool ) {
			return $this->step( (object) array( 'tool' => $job->tool->name ), 0, null, fn(): stdClass => $job->input )->data;
		}
		$this->fields_read = $this->fields_read_by( $job );
		return $this->play( $job->definition, $job->input );
	}

	/** @return mixed */
	public function run_playbook( string $id, stdClass $args ) {
		$job = Job::of_playbook( Store::get( $id ), $args );
		Limits::enforce( 'playbook_depth', $this->depth + 1, 'The depth of playbooks calling playbooks' );
		$outer_scope       = $this->scope ?? new Scope();
		$outer_fields      = $this->fields_read;
		$this->fields_read = null;
		$this->secrets->learn( $job->input, $job->input_schema() );
		++$this->depth;
		try {
			return $this->play( $job->definition, $job->input );
		} finally {
			--$this->depth;
			$this->scope       = $outer_scope;
			$this->fields_read = $outer_fields;
		}
	}

	/** @return mixed */
	private function play( stdClass $definition, stdClass $input ) {
		$this->scope = Scope::starting_with( new Value( $input, $definition->input_schema ) );
		$globals     = $this->scope->bound;
		foreach ( $definition->steps as $index => $step ) {
			$this->result_is_used = isset( $step->capture ) && ( $this->depth || isset( $definition->steps[ $index + 1 ] ) );
			try {
				$value = isset( $step->for_each ) ? $this->loop( $step, $index ) : $this->step_in( $this->scope, $step, $index, null );
			} catch ( Throwable $error ) {
				if ( ! $this->lenient ) {
					throw $error;
				}
				$value = Value::unknown( new stdClass() );
			}
			if ( is_string( $step->capture ?? null ) ) {
				$this->scope->bound[ $step->capture ] = $value;
			}
		}
		return $this->result( $definition, array_diff_key( $this->scope->bound, $globals ) );
	}

	/**
	 * @param array<string, Value> $captures
	 * @return mixed
	 */
	private function result( stdClass $definition, array $captures ) {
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

	private function loop( stdClass $step, int $index ): Value {
		try {
			$items = $this->renderer( $this->scope )->render_items( $step->for_each );
			Limits::enforce( 'loop_items', count( $items ), 'The number of loop items' );
		} catch ( Refusal $refusal ) {
			// Through step(), so that it is recorded and worded as this step's failure.
			return $this->step( $step, $index, null, static fn() => self::raise( $refusal ) );
		}
		if ( ! $items ) {
			$this->step( $step, $index, null, static fn(): ?stdClass => null );
		}
		$results = array();
		$shape   = new stdClass();
		foreach ( $items as $position => $item ) {
			$value = $this->step_in( $this->scope->with_item( $item, $position ), $step, $index, $position );
			if ( ! $value->absent ) {
				$results[] = $value->data;
				$shape     = $value->schema;
			}
		}
		$length_is_known = ! $items || ! $items[0]->stands_for_many;
		return new Value( $length_is_known ? $results : new Unknown(), Schema::list( $shape ) );
	}

	private function step_in( Scope $scope, stdClass $step, int $index, ?int $item ): Value {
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
	private function step( stdClass $step, int $index, ?int $item, callable $resolve_args ): Value {
		$this->before_step();
		$record  = array( 'index' => $index, 'item' => $item, 'tool' => $step->tool, 'capture' => $step->capture ?? null, 'status' => 'skipped' );
		$record += isset( $step->label ) ? array( 'label' => $step->label ) : array();
		$value   = Value::absent();
		$started = hrtime( true );
		try {
			$tool = Catalogue::get( $step->tool );
			$args = $resolve_args( $tool );
			if ( $args ) {
				$record['args']   = $args;
				$value            = $this->call( $tool, $args );
				$record['result'] = $value->data;
				$record['status'] = $this->status_after( $tool );
			}
			$this->end_step( true );
		} catch ( Throwable $error ) {
			$this->end_step( false );
			$cause            = Refusal::from( $error );
			$record['status'] = 'failed';
			$record['error']  = $this->secrets->scrub_error( $cause->body() );
			$this->finish( $record, $started );
			throw self::failure_of( $record, $cause );
		}
		$this->finish( $record, $started );
		return $value;
	}

	private function call( Tool $tool, stdClass $given ): Value {
		$this->secrets->learn( $given, $tool->args );
		$args = $tool->accept( $given );
		return new Value( Json::from_php( $this->perform( $tool, $args ) ), $tool->result_for( $args ) );
	}

	private function finish( array $record, float $started ): void {
		if ( $this->depth ) {
			return;
		}
		$record['ms']    = self::milliseconds_since( $started );
		$record['notes'] = $this->notes;
		$record          = self::abridge( $this->secrets->scrub_parts( $record, 'args', 'result', 'notes' ) );
		$this->notes     = array();
		$this->steps[]   = $record;
		$this->record( $record );
	}

	private static function failure_of( array $record, Refusal $cause ): Refusal {
		$where = 'Step ' . ( $record['index'] + 1 );
		if ( null !== $record['item'] ) {
			$where .= ', item ' . ( $record['item'] + 1 );
		}
		$data = array( 'step' => $record['index'], 'item' => $record['item'], 'tool' => $record['tool'], 'pointer' => "/steps/{$record['index']}" );
		return new Refusal( $cause->name, "$where ({$record['tool']}) failed: {$cause->getMessage()}", $cause->status, $cause->hint, $data + $cause->data );
	}

	protected static function milliseconds_since( float $nanoseconds ): float {
		return round( ( hrtime( true ) - $nanoseconds ) / 1e6, 1 );
	}

	private function renderer( Scope $scope, bool $optional = false ): Renderer {
		return new Renderer( $scope, $this->secrets, $optional );
	}

	/**
	 * A record shows what happened; the journal holds the full values.
	 *
	 * @param mixed $value
	 * @return mixed
	 */
	protected static function abridge( $value ) {
		if ( ! Json::is_container( $value ) ) {
			return is_string( $value ) && strlen( $value ) > 1000 && mb_strlen( $value ) > 1000 ? mb_substr( $value, 0, 1000 ) . '…' : $value;
		}
		$entries = array_map( array( self::class, 'abridge' ), array_slice( (array) $value, 0, 100, true ) );
		return is_array( $value ) ? $entries : (object) $entries;
	}

	private static function raise( Refusal $refusal ): Value {
		throw $refusal;
	}
}
