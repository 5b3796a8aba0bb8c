<?php
declare( strict_types=1 );

namespace RespiraTui\Runs;

use RespiraTui\Journal\Log;
use RespiraTui\Playbooks\Definition;
use RespiraTui\Sessions\Labels;
use RespiraTui\Support\Json;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\Unknown;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;
use RespiraTui\Tools\Tool;

/**
 * What each row of a batch, or item of a loop, says that an object should hold. Where two disagree, only the last would come true.
 *
 * A claim is {step, object, label, values}, with a digest for each value. A batch takes many requests, so a row's claims
 * go into the log. A preview has no log, so its client compares the rows.
 */
final class RowClaims {
	private const HINT = 'Tell them apart, as by id, title or slug, or remove one. To let the last one win, set overwrite_newer on the step.';

	/** @var array<string, array> The current row's, by key. */
	public array $made = array();

	private bool $is_batch;
	private ?Log $log;
	/** @var array<string, array{string, array}> The run and the claim of this request's earlier rows, by key. */
	private array $earlier = array();
	/** @var array<string, string[][]> By playbook. */
	private array $arguments = array();
	/** Null for a direct call. */
	private ?Definition $definition = null;
	private ?int $index = null;

	public function __construct( bool $is_batch = false, ?Log $log = null ) {
		$this->is_batch = $is_batch;
		$this->log      = $log;
	}

	public function enter( ?Definition $definition, int $index, bool $repeats = false ): void {
		$this->definition = $definition;
		$this->index      = $this->is_batch || $repeats || isset( $definition->steps[ $index ]->for_each ) ? $index : null;
	}

	/**
	 * Refuses a write that contradicts an earlier one.
	 *
	 * @param string $unknowns In a preview, what tells this row's unknown arguments from another row's.
	 * @return ?array The claim, for add().
	 */
	public function check( Tool $tool, Plan $plan, array $args, StepContext $context, string $unknowns = '' ): ?array {
		if ( null === $this->index || ! empty( $args['overwrite_newer'] ) ) {
			return null;
		}
		$subject = $plan->match ? array() : $this->subject( $tool, $args );
		$values  = $plan->match || $subject ? $this->digests( $args, $context ) : array();
		if ( ! $values ) {
			return null;
		}
		$claim = array(
			'step'   => ( $this->definition->id ?? '' ) . "/$this->index",
			'object' => $subject ? md5( Json::encode( $subject ) ) : $plan->targets[0] ?? md5( $plan->match['key'] . $unknowns ),
			'label'  => $plan->targets ? Labels::object( $plan->targets[0] ) : $plan->match['label'] ?? Json::readable( $subject ),
			'values' => $values,
		);
		$key   = self::key( $claim );
		if ( isset( $this->made[ $key ] ) ) {
			self::compare( $claim, $this->made[ $key ], 'an earlier item' );
		}
		list( $run, $other ) = $this->earlier[ $key ] ?? ( $plan->targets || $subject ? $this->logged( $key ) : null );
		if ( $other ) {
			self::compare( $claim, $other, "the row $run" );
		}
		return $claim;
	}

	/** @param mixed $result The step's, which has the id of an object that it made. */
	public function add( ?array $claim, Plan $plan, $result = null ): void {
		if ( ! $claim ) {
			return;
		}
		if ( $result && $plan->match && ! $plan->targets ) {
			$claim['object'] = "{$plan->match['kind']}:{$result['id']}";
		}
		$key                = self::key( $claim );
		$claim['values']   += ( $this->made[ $key ] ?? $this->earlier[ $key ][1] ?? array() )['values'] ?? array();
		$this->made[ $key ] = $claim;
	}

	/** A row that failed is undone, and claims nothing. */
	public function end_row( bool $succeeded ): void {
		foreach ( $succeeded && $this->log ? $this->made : array() as $key => $claim ) {
			$this->log->add( 'claim', $claim, $key );
			$this->earlier[ $key ] = array( $this->log->run, $claim );
		}
		$this->made = array();
	}

	private function logged( string $key ): ?array {
		$record = $this->log ? $this->log->last_about( 'claim', $key ) : null;
		return $record ? $this->earlier[ $key ] = array( $record->run, $record->data ) : null;
	}

	/** The arguments that name what is written to. A loop whose items do not name it means its writes to follow each other. */
	private function subject( Tool $tool, array $args ): array {
		$subject = array_intersect_key( $args, array_flip( $tool->subject ) );
		ksort( $subject );
		$is_named = $this->is_batch || ( $subject && array_intersect( array_keys( $subject ), $this->own_names( $args ) ) );
		return $is_named && ! Unknown::within( $subject ) ? $subject : array();
	}

	/** @return string[] The arguments that come from the row. */
	private function own_names( array $args ): array {
		return $this->definition
			? ( $this->arguments[ $this->definition->id ] ??= RowArguments::of( $this->definition ) )[ $this->index ]
			: array_keys( $args );
	}

	/** @return array<string, string> */
	private function digests( array $args, StepContext $context ): array {
		$names   = $this->own_names( $args );
		$digests = array();
		foreach ( RowArguments::flattened( $args ) as $name => $value ) {
			$is_own   = array_intersect( array( $name, strtok( $name, '.' ) ), $names ) && ! Unknown::within( $value );
			$is_added = ! empty( $args['append_terms'] ) && preg_match( '/^(categories|tags|taxonomies)\b/', $name );
			if ( $is_own && ! $is_added ) {
				// A weak secret could be guessed from its digest.
				$digests[ $name ] = substr( md5( Json::encode( $context->secrets()->scrub( $value ) ) ), 0, 12 );
			}
		}
		return $digests;
	}

	private static function key( array $claim ): string {
		return md5( "{$claim['step']} {$claim['object']}" );
	}

	private static function compare( array $claim, array $other, string $whose ): void {
		$names = implode( ', ', array_keys( array_diff_assoc( array_intersect_key( $claim['values'], $other['values'] ), $other['values'] ) ) );
		if ( '' !== $names ) {
			throw new Refusal( 'respira_rows_collide', "This and $whose both write to {$claim['label']}, and differ in $names.", 409, self::HINT );
		}
	}
}
