<?php
declare( strict_types=1 );

namespace RespiraTui\Tools;

use RespiraTui\Playbooks\Checker;
use RespiraTui\Playbooks\Problems;
use RespiraTui\Refusal;
use RespiraTui\Runs\Execution;
use stdClass;

/** A tool is data: a name, schemas, a capability, and a function that reads or one that plans a write. */
final class Tool {
	public string $name;
	public string $label;
	public string $group;
	public string $description;
	public stdClass $args;
	public stdClass $result;
	/** Checked before the tool is called; the tool itself checks each object. */
	public string $capability = 'edit_posts';
	/** Whether plain Respira has it. */
	public bool $plain = true;

	/** @var ?callable(array, Execution): mixed */
	private $read;
	/** @var ?callable(array, Execution): Plan */
	private $plan;
	/** @var ?callable(array): stdClass The result's schema, where the arguments decide it. Some of them may be Unknown. */
	private $result_for;
	/** @var ?callable(array, Problems, string, stdClass): void Further checks at save time, given the arguments' pointer and the playbook. */
	private $check;

	/** @param array $spec A value for each property above that has no default, and `read` or `plan`. */
	public function __construct( array $spec ) {
		foreach ( $spec as $property => $value ) {
			$this->$property = $value;
		}
	}

	public function writes(): bool {
		return null !== $this->plan;
	}

	/** Whether a tool of this name, if it writes, can replace what is there. Agents' clients ask before such calls. */
	public static function may_overwrite( string $name ): bool {
		return ! preg_match( '/^respira_(list|get|read|assert|upload|sideload|purge|create(?!_or))(_|$)/D', $name );
	}

	/** The arguments with their types and defaults, for a user who may use the tool. */
	public function accept( stdClass $args ): array {
		Refusal::unless_allowed( "use $this->name", $this->capability );
		$problems = new Problems();
		$checked  = ( new Checker( $problems, Checker::ARGUMENT, 'argument' ) )->check( $args, $this->args );
		$missing  = array_values( array_filter( $problems->found, static fn( array $problem ): bool => 'missing_argument' === $problem['code'] ) );
		$problems->refuse( $missing ? 'respira_playbook_step_arg_missing' : 'respira_invalid_args', '', $missing ? array( 'missing_args' => $missing ) : array() );
		return (array) $checked;
	}

	/** @return mixed */
	public function read( array $args, Execution $execution ) {
		return ( $this->read )( $args, $execution );
	}

	public function plan( array $args, Execution $execution ): Plan {
		return ( $this->plan )( $args, $execution );
	}

	public function result_for( array $args ): stdClass {
		return $this->result_for ? ( $this->result_for )( $args ) : $this->result;
	}

	/** Checks a step at save time, and gives its result's schema. */
	public function analyse( array $args, Problems $problems, string $pointer, stdClass $definition ): stdClass {
		if ( $this->check ) {
			( $this->check )( $args, $problems, $pointer, $definition );
		}
		return $this->result_for( $args );
	}

	public function describe(): array {
		$shown = array_flip( array( 'name', 'label', 'group', 'description', 'args', 'result', 'capability' ) );
		$marks = array( 'writes' => $this->writes(), 'overwrites' => $this->writes() && self::may_overwrite( $this->name ) );
		return array_intersect_key( get_object_vars( $this ), $shown ) + $marks;
	}
}
