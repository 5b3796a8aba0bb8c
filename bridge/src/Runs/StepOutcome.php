<?php
declare( strict_types=1 );

namespace RespiraTui\Runs;

use RespiraTui\Playbooks\Step;
use RespiraTui\Schema\Secrets;
use RespiraTui\Support\Json;
use RespiraTui\Templates\Value;
use stdClass;

/** How one step, or one item of a loop, has ended. */
final class StepOutcome {
	public Step $step;
	public int $index;
	public ?int $item;
	/** `skipped`, `succeeded`, `previewed` or `failed`. */
	public string $status = 'skipped';
	/** Null where the tool was not called. */
	public ?stdClass $args = null;
	/** Null where the tool did not return. */
	public ?Value $result = null;
	/** A refusal's body, without secrets. */
	public ?array $error = null;
	public float $ms = 0.0;
	/** @var string[] */
	public array $notes = array();

	public function __construct( Step $step, int $index, ?int $item ) {
		$this->step  = $step;
		$this->index = $index;
		$this->item  = $item;
	}

	/** What the log keeps and replies show: without secrets, and abridged. */
	public function to_stored( Secrets $secrets ): array {
		$stored = array( 'index' => $this->index, 'item' => $this->item, 'tool' => $this->step->tool, 'capture' => $this->step->capture )
			+ array( 'status' => $this->status )
			+ ( null === $this->step->label ? array() : array( 'label' => $this->step->label ) )
			+ ( $this->args ? array( 'args' => $this->args ) : array() )
			+ ( $this->result ? array( 'result' => $this->result->data ) : array() )
			+ ( $this->error ? array( 'error' => $this->error ) : array() )
			+ array( 'ms' => $this->ms, 'notes' => $this->notes );
		return self::abridge( $secrets->scrub_parts( $stored, 'args', 'result', 'notes' ) );
	}

	/**
	 * A record shows what happened; the journal holds the full values.
	 *
	 * @param mixed $value
	 * @return mixed
	 */
	public static function abridge( $value ) {
		if ( ! Json::is_container( $value ) ) {
			$start = is_string( $value ) && strlen( $value ) > 1000 ? mb_substr( $value, 0, 1000 ) : null;
			return null !== $start && strlen( $start ) < strlen( $value ) ? "{$start}…" : $value;
		}
		$entries = array_map( array( self::class, 'abridge' ), array_slice( (array) $value, 0, 100, true ) );
		return is_array( $value ) ? $entries : (object) $entries;
	}
}
