<?php
declare( strict_types=1 );

namespace RespiraTui\Runs;

use RespiraTui\Journal\Sql\Statement;
use RespiraTui\Runs\Guard\EditorGuard;
use RespiraTui\Sessions\Change;
use RespiraTui\Sessions\FieldChange;
use RespiraTui\Support\Json;
use RespiraTui\Support\Limits;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\Unknown;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\Tool;
use Throwable;
use WP_Error;

/** A run that writes nothing: reads happen, and writes are resolved, checked and described. */
final class Preview extends StepRunner {
	/** @var array<string, Change> By object. */
	private array $changes = array();
	/** @var string[] What earlier steps would have made, for later steps that look for it. */
	private array $provided = array();

	/** @param bool $lenient For the editor: what is missing or fails counts as unknown, and only what templates come to is told. */
	public static function of( Job $job, bool $lenient = false, ?RowClaims $claims = null ): array {
		$preview          = new self();
		$preview->claims  = $claims ?? $preview->claims;
		$preview->lenient = $lenient;
		try {
			$ending = new RunOutcome( 'succeeded', self::read_only( static fn() => $preview->start( $job ) ) );
		} catch ( Throwable $error ) {
			$ending = new RunOutcome( 'failed', null, $preview->secrets->scrub_error( Refusal::from( $error )->body() ) );
		}
		$outcome           = $ending->to_stored();
		$outcome['values'] = self::values( $preview->scope->bound ?? array() );
		if ( $lenient ) {
			$outcome['values'] = self::known( $outcome['values'] );
			// Without `returns`, the result is the captures over again.
			$outcome['result'] = isset( $job->definition->returns ) ? $outcome['result'] : null;
		}
		$outcome = $preview->secrets->scrub_parts( $outcome, 'result', 'values' );
		// Each by itself, or the captures past the hundredth would be cut off.
		$outcome['values']  = (object) array_map( array( StepOutcome::class, 'abridge' ), (array) $outcome['values'] );
		$outcome['notes']   = $preview->all_notes();
		$outcome['changes'] = array_map( static fn( Change $change ): array => $change->to_wire( $preview->secrets ), array_values( $preview->changes ) );
		$outcome['steps']   = $lenient ? array_map( static fn( array $step ): array => array( 'result' => null ) + $step, $preview->steps ) : $preview->steps;
		return $outcome + ( $claims && ! $ending->error ? array( 'claims' => $preview->secrets->scrub( array_values( $claims->made ) ) ) : array() );
	}

	/** A direct call that only reads needs no session. */
	public static function read( string $id, Job $job, bool $masked = false ): array {
		$reader  = new self();
		$outcome = array( 'status' => 'succeeded' );
		try {
			$outcome['result'] = $reader->start( $job );
			Limits::enforce_on( 'result_bytes', $outcome['result'], 'The result' );
			$outcome = $masked ? $reader->secrets->scrub_parts( $outcome, 'result' ) : $outcome;
		} catch ( Refusal $refusal ) {
			$outcome = array( 'status' => 'failed', 'error' => $reader->secrets->scrub_error( $refusal->body() ) );
		}
		return compact( 'id' ) + $job->subject() + $outcome + array( 'steps' => $reader->steps, 'ms' => $reader->steps[0]['ms'] );
	}

	public function is_preview(): bool {
		return true;
	}

	/** @return mixed */
	protected function perform( Tool $tool, array $args ) {
		$unknown = $tool->takes_unknown ? array() : array_filter( $args, array( Unknown::class, 'within' ) );
		$this->unknown_args = array_keys( $unknown );
		if ( $this->planned ) {
			$this->planned->capabilities[ $tool->capability ] = true;
		}
		if ( ! $tool->writes() ) {
			return $unknown || false !== strpos( Json::readable( $args ), Unknown::TEXT ) ? new Unknown() : $tool->read( $args, $this );
		}
		$plan    = $this->plan( $tool, $args, $unknown );
		$changes = $plan ? self::changes_of( $plan, $tool, $unknown ) : null;
		if ( $this->planned ) {
			$this->planned->add( $tool, $args, $changes );
		}
		if ( ! $plan ) {
			$this->add_changes( array( Plan::change( 'step:new', $tool->label, 'updated', array() ) ), $args );
			$this->note( 'What this step changes depends on an earlier one, so it is checked only in the run.' );
			return new Unknown();
		}
		// An unknown parent is the same in two rows only if both have made the same things so far.
		$made_so_far = isset( $unknown['post_parent'] ) || isset( $unknown['parent'] ) ? serialize( array_column( $this->changes, 'label' ) ) : '';
		$this->claims->add( $this->claims->check( $tool, $plan, $args, $this, $made_so_far ), $plan );
		// Nothing but its arguments tells what an Ability would do.
		$this->add_changes( $changes, 'ability:new' === ( $changes[0]->object ?? '' ) ? array_intersect_key( $args, array( 'args' => true ) ) : $unknown );
		if ( ! $this->lenient ) {
			$this->check_editors( $tool, $plan, array_merge( array_column( $changes, 'object' ), $unknown ? $plan->targets : array() ) );
		}
		array_push( $this->provided, ...$plan->provides );
		return $plan->expected( $tool->result_for( $args ), array_keys( $unknown ) );
	}

	protected function status_after( Tool $tool ): string {
		return $tool->writes() ? 'previewed' : 'succeeded';
	}

	/** @param string[] $objects */
	private function check_editors( Tool $tool, Plan $plan, array $objects ): void {
		try {
			( new EditorGuard( $tool, $this->overwrites, $this ) )->check_preview( $plan, $objects );
		} catch ( Refusal $refusal ) {
			// A proposal runs later, when the editor may be closed.
			if ( ! $this->planned ) {
				throw $refusal;
			}
			$this->planned->open_editor ??= $refusal;
		}
	}

	/** @return Change[] A step whose only news is not known yet still changes what it is aimed at. */
	private static function changes_of( Plan $plan, Tool $tool, array $unknown ): array {
		$target = $plan->targets[0] ?? null;
		$label  = $target ? "$tool->label: " . strtr( $target, ':', ' ' ) : $tool->label;
		return $plan->changes() ?: ( $unknown ? array( Plan::change( $target ?? 'step:new', $label, 'updated', array() ) ) : array() );
	}

	/** Null where the step needs something that only an earlier step's write would make. */
	private function plan( Tool $tool, array $args, array $unknown ): ?Plan {
		if ( array_intersect( array_keys( $unknown ), $tool->args->required ?? array() ) ) {
			return null;
		}
		try {
			return $tool->plan( array_diff_key( $args, $unknown ), $this );
		} catch ( Refusal $refusal ) {
			if ( in_array( $refusal->data['missing'] ?? null, $this->provided, true ) ) {
				return null;
			}
			throw $refusal;
		}
	}

	/**
	 * @param Change[] $changes
	 * @param array    $unplanned Arguments that no plan has seen. They show as fields of the first change.
	 */
	private function add_changes( array $changes, array $unplanned ): void {
		if ( ! $changes || $this->lenient ) {
			return;
		}
		foreach ( $unplanned as $name => $value ) {
			$field      = new FieldChange( $name, null, $value instanceof Unknown ? Unknown::TEXT : $value );
			$changes[0] = $changes[0]->with_fields( array( ...$changes[0]->fields, $field ) );
		}
		foreach ( $changes as $change ) {
			// A term that two steps would create is created once.
			if ( ! in_array( $change->object, $this->provided, true ) ) {
				$this->add_change( $change );
			}
		}
	}

	/** Several steps on one object show as one change, from its first old value to its last new one. */
	private function add_change( Change $change ): void {
		if ( ':new' === substr( $change->object, -4 ) ) {
			$change          = clone $change;
			$change->object .= '-' . ( count( $this->changes ) + 1 );
		}
		$earlier = $this->changes[ $change->object ] ?? null;
		$fields  = array_column( $earlier->fields ?? array(), null, 'name' );
		foreach ( $change->fields as $field ) {
			$merged         = clone $field;
			$merged->before = ( $fields[ $field->name ] ?? $field )->before;

			$fields[ $field->name ] = $merged;
		}
		$this->changes[ $change->object ] = ( $earlier ?? $change )->with_fields( array_values( $fields ) );
	}

	/**
	 * Without the fields that only a run can tell. A list keeps its positions.
	 *
	 * @param mixed $value
	 * @return mixed
	 */
	private static function known( $value ) {
		if ( ! Json::is_container( $value ) ) {
			return $value;
		}
		$entries = array_map( array( self::class, 'known' ), (array) $value );
		return is_array( $value ) ? $entries : (object) array_filter( $entries, static fn( $entry ): bool => ! $entry instanceof Unknown );
	}

	/**
	 * Even a read can set a transient or call out through a plugin's hook.
	 *
	 * @return mixed
	 */
	private static function read_only( callable $work ) {
		$guards = array(
			'query'            => static fn( $sql ) => Statement::writes( Statement::verb( (string) $sql ), (string) $sql ) ? '' : $sql,
			'pre_wp_mail'      => static fn(): bool => false,
			'pre_http_request' => static fn(): WP_Error => new WP_Error( 'respira_preview', 'A preview makes no requests.' ),
		);
		foreach ( $guards as $hook => $guard ) {
			add_filter( $hook, $guard, PHP_INT_MAX );
		}
		try {
			return $work();
		} finally {
			foreach ( $guards as $hook => $guard ) {
				remove_filter( $hook, $guard, PHP_INT_MAX );
			}
		}
	}
}
