<?php
declare( strict_types=1 );

namespace RespiraTui\Runs;

/** What a client is told about one run in a session. */
final class RunReport {
	public string $id;
	public string $session_id;
	/** What was run, in the form of the log's `run` record. It may hold the masked inputs. */
	public array $subject;
	/** @var array[] As StepOutcome stores them. */
	public array $steps;
	public RunOutcome $outcome;
	/** What it did that no restore can undo; null where the log has not been asked. */
	public ?array $effects = null;

	public function __construct( string $id, string $session_id, array $subject, array $steps, RunOutcome $outcome ) {
		$this->id         = $id;
		$this->session_id = $session_id;
		$this->subject    = $subject;
		$this->steps      = $steps;
		$this->outcome    = $outcome;
	}

	public function to_wire(): array {
		$wire = array( 'id' => $this->id, 'session_id' => $this->session_id, 'steps' => $this->steps ) + $this->subject + $this->outcome->to_stored();
		return null === $this->effects ? $wire : $wire + array( 'effects' => $this->effects );
	}

	/** A sheet's row has no steps, and has its inputs only where the client must mask some. */
	public function to_wire_as_row(): array {
		$inputs = empty( $this->subject['has_secrets'] ) ? null : $this->subject['inputs'];
		return array_replace( $this->to_wire(), array( 'steps' => array(), 'inputs' => $inputs ) );
	}
}
