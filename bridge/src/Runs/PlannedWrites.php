<?php
declare( strict_types=1 );

namespace RespiraTui\Runs;

use HashContext;
use RespiraTui\Model\ObjectId;
use RespiraTui\Schema\Secrets;
use RespiraTui\Sessions\Change;
use RespiraTui\Sessions\FieldChange;
use RespiraTui\Support\Json;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\Tool;

/**
 * What a preview has shown, to hold a run to it. A preview's later steps do not see what its earlier ones would write,
 * so a playbook could otherwise take another branch once it is approved.
 */
final class PlannedWrites {
	/** @var array<string, int> The versions of the playbooks that were used, by id. */
	public array $versions = array();
	/** @var array<string, true> */
	public array $capabilities = array();
	/** Those that the preview came across. */
	public Secrets $secrets;
	/** Why they cannot be made just now, if someone has one of their posts open. */
	public ?Refusal $open_editor = null;

	private HashContext $digest;
	private bool $has_masked = false;
	/** @var array<string, PlannedWrite[]> Those whose arguments are all known, by their hash. Each may run once. */
	private array $known = array();
	/** @var array<string, PlannedWrite[]> The others, by tool. A loop over an unknown list repeats them. */
	private array $open = array();
	/** @var array<string, int> Where the last match was, by tool. */
	private array $positions = array();
	/** @var array<string, array<string, string>> A hash of each field's old value, by object. */
	private array $shown = array();
	/** @var array<string, true> The objects that the run has written to. */
	private array $written = array();

	public function __construct() {
		$this->digest = hash_init( 'sha256' );
	}

	public function note_job( Job $job, Secrets $secrets ): void {
		$this->secrets = $secrets;
		if ( $job->version ) {
			$this->versions[ $job->definition->id ] = $job->version;
		}
	}

	/** @param ?Change[] $changes Null where the preview could not plan the step. */
	public function add( Tool $tool, array $args, ?array $changes ): void {
		$write = new PlannedWrite( $args, null !== $changes );
		if ( PlannedWrite::is_open( $args ) ) {
			$this->open[ $tool->name ][] = $write;
		} else {
			$this->known[ self::key( $tool, $args ) ][] = $write;
		}
		// Where no field says what a step does, its arguments do.
		$is_opaque = null === $changes || ( $changes && ! $changes[0]->fields );
		hash_update( $this->digest, Json::encode( array( $tool->name, $is_opaque ? $args : null ) ) );
		foreach ( $changes ?? array() as $change ) {
			$this->shown[ $change->object ] ??= array();
			foreach ( $change->fields as $field ) {
				$this->shown[ $change->object ][ $field->name ] ??= self::old_value( $field );
				$this->has_masked                                 = $this->has_masked || $field->secret_hashes();
				hash_update( $this->digest, Json::encode( array( $change->object, $change->action, $field->to_wire(), $field->secret_hashes() ) ) );
			}
		}
	}

	/** The same for two previews that would make the same changes from the same old values. */
	public function digest(): string {
		$digest = hash_final( hash_copy( $this->digest ) );
		// Keyed, or a weak secret could be guessed from it. Not earlier: a site may store its keys at their first use, and a preview cannot.
		return $this->has_masked ? hash_hmac( 'sha256', $digest, wp_salt() ) : $digest;
	}

	/** @return string[] Those that exist already. */
	public function objects(): array {
		return array_values( preg_grep( '/:new\b/', array_keys( $this->shown ), PREG_GREP_INVERT ) );
	}

	public function note_written( string $object ): void {
		$this->written[ $object ] = true;
	}

	/** Before a run applies the plan. */
	public function check( Tool $tool, array $args, Plan $plan ): void {
		$write = $this->take( $tool, $args );
		if ( ! $write ) {
			throw self::refusal( 'The preview did not show this step with these values.' );
		}
		foreach ( $plan->changes() as $change ) {
			if ( 'created' === $change->action || isset( $this->written[ $change->object ] ) ) {
				continue;
			}
			$shown = $this->shown[ $change->object ] ?? null;
			if ( null === $shown && ( $write->is_resolved || $write->left_open( ObjectId::parse( $change->object )->number(), $args ) ) ) {
				throw self::refusal( "The preview did not show a change to $change->label." );
			}
			foreach ( $change->fields as $field ) {
				if ( isset( $shown[ $field->name ] ) && self::old_value( $field ) !== $shown[ $field->name ] ) {
					throw self::refusal( "\"$field->name\" of $change->label is no longer what the preview showed." );
				}
			}
		}
	}

	private function take( Tool $tool, array $args ): ?PlannedWrite {
		$key = self::key( $tool, $args );
		if ( ! empty( $this->known[ $key ] ) ) {
			return array_pop( $this->known[ $key ] );
		}
		// A run goes in the preview's order, so the match is nearly always the last one or the next.
		$writes = $this->open[ $tool->name ] ?? array();
		$start  = $this->positions[ $tool->name ] ?? 0;
		for ( $step = 0, $count = count( $writes ); $step < $count; $step++ ) {
			$position = ( $start + $step ) % $count;
			if ( $writes[ $position ]->matches( $args ) ) {
				$this->positions[ $tool->name ] = $position;
				return $writes[ $position ];
			}
		}
		return null;
	}

	private static function key( Tool $tool, array $args ): string {
		return hash( 'sha256', Json::encode( array( $tool->name, $args ) ) );
	}

	private static function old_value( FieldChange $field ): string {
		return hash( 'sha256', Json::encode( array( $field->before, $field->secret_hashes()[0] ?? null ) ) );
	}

	private static function refusal( string $cause ): Refusal {
		$hint = 'Only what was shown may run. If a step reads what an earlier one writes, propose the two one after the other.';
		return new Refusal( 'respira_not_as_approved', $cause, 409, $hint );
	}
}
