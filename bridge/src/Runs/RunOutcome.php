<?php
declare( strict_types=1 );

namespace RespiraTui\Runs;

use RespiraTui\Support\Refusal;

/** How a run has ended. */
final class RunOutcome {
	/** `succeeded`, `failed`, `cancelled` or `interrupted`; `running` where it has not ended. */
	public string $status;
	/** @var mixed */
	public $result;
	/** A refusal's body, without secrets. */
	public ?array $error = null;
	public ?float $ms = null;
	/** @var string[] Those of all its steps, since a sheet's row is sent without its steps. */
	public array $notes = array();

	/** Whether its stored form has the keys `result` and `error`, even as nulls. */
	private bool $has_result = true;

	/** @param mixed $result */
	public function __construct( string $status, $result = null, ?array $error = null ) {
		$this->status = $status;
		$this->result = $result;
		$this->error  = $error;
	}

	/** For a run that never began, or did not reach its own end. */
	public static function unfinished( string $status, ?Refusal $cause = null ): self {
		$outcome             = new self( $status, null, $cause ? $cause->body() : null );
		$outcome->has_result = false;
		return $outcome;
	}

	public static function from_stored( array $stored ): self {
		$outcome             = new self( $stored['status'], $stored['result'] ?? null, $stored['error'] ?? null );
		$outcome->has_result = array_key_exists( 'result', $stored );
		$outcome->ms         = $stored['ms'] ?? null;
		$outcome->notes      = $stored['notes'] ?? array();
		return $outcome;
	}

	/** The log's `end` record. Replies have the same keys. */
	public function to_stored(): array {
		return array( 'status' => $this->status )
			+ ( $this->has_result ? array( 'result' => $this->result ) : array() )
			+ ( $this->has_result || $this->error ? array( 'error' => $this->error ) : array() )
			+ ( null === $this->ms ? array() : array( 'ms' => $this->ms ) )
			+ ( $this->notes ? array( 'notes' => $this->notes ) : array() );
	}

	/** For a run that has been undone after it ended. */
	public function fail( array $error ): void {
		$this->status = 'failed';
		$this->result = null;
		$this->error  = $error;
	}
}
