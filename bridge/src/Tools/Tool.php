<?php
declare( strict_types=1 );

namespace RespiraTui\Tools;

use RespiraTui\Schema\Problems;
use RespiraTui\Schema\SchemaValidator;
use RespiraTui\Support\Json;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\Suggest;
use stdClass;
use TypeError;

/** A tool is data: a name, schemas, a capability, and a function that reads or one that plans a write. */
final class Tool {
	private const REQUIRED = array( 'name', 'label', 'group', 'description', 'args', 'result', 'capability' );
	private const OPTIONAL = array( 'plain', 'aliases', 'takes_unknown', 'read', 'plan', 'result_for', 'args_for', 'check' );
	private const TRAITS   = array( 'destructive', 'overwrites', 'writes_options', 'defers_counts', 'subject' );

	public string $name = '';
	public string $label;
	public string $group;
	public string $description;
	public stdClass $args;
	public stdClass $result;
	/** Checked before the tool is called; the tool itself checks each object. */
	public string $capability;
	/** Whether plain Respira has it. */
	public bool $plain = true;
	/** @var array<string, string> Other names for arguments. Each also answers to its camelCase spelling. */
	public array $aliases = array();
	/** Whether a preview may hand it values that only a run can tell. */
	public bool $takes_unknown = false;

	/** Whether it deletes or trashes. Such a tool is called directly, and is never a step. */
	public bool $destructive = false;
	/** Whether its write can replace what is there. Agents' clients ask before such calls. */
	public bool $overwrites = true;
	/** Whether its write is aimed at options. If not, the journal takes an option that changes for a plugin's side effect. */
	public bool $writes_options = true;
	/** Whether term counts may be updated after it, not during it. Its result must hold no counts. */
	public bool $defers_counts = false;
	/** @var string[] The arguments that say what it sets values on. Two rows that agree in these must agree in the values too. */
	public array $subject = array();

	/** @var ?callable(array, StepContext): mixed */
	private $read;
	/** @var ?callable(array, StepContext): Plan */
	private $plan;
	/** @var ?callable(array): stdClass The result's schema, where the arguments decide it. Some of them may be Unknown. */
	private $result_for;
	/** @var ?callable(stdClass): stdClass The arguments' schema, where a step's literal ones decide it. */
	private $args_for;
	/** @var ?callable(array, Problems, string, stdClass): void Further checks at save time, given the arguments' pointer and the playbook. */
	private $check;

	private string $fault;

	/**
	 * A bad spec throws nothing here, where that would cost other plugins their tools. The catalogue refuses the tool.
	 *
	 * @param array $spec The required keys, and `read` or `plan`.
	 */
	public function __construct( array $spec ) {
		$this->name = is_string( $spec['name'] ?? null ) ? $spec['name'] : '';
		// A write with "deleted" in its name may empty a trash, unless it says that it does not.
		$spec += array( 'destructive' => isset( $spec['plan'] ) && false !== stripos( $this->name, 'delete' ) );
		// The way past two rows' collision is overwrite_newer.
		$is_update   = false !== strpos( $this->name, '_update_' ) && isset( $spec['args']->properties->id, $spec['args']->properties->overwrite_newer );
		$this->fault = $this->take( $spec + array( 'subject' => $is_update ? array( 'id' ) : array() ) );
	}

	/** What is wrong with its spec; empty where nothing is. */
	public function fault(): string {
		return $this->fault;
	}

	/**
	 * @param array   $shared What a tool has unless its own spec says otherwise.
	 * @param array[] $specs
	 * @return self[]
	 */
	public static function several( array $shared, array $specs ): array {
		return array_map( static fn( array $spec ): self => new self( $spec + $shared ), $specs );
	}

	/**
	 * The arguments under their own names. An alias beside its argument stays, to be refused, unless the two agree.
	 *
	 * @param mixed $args
	 * @return mixed
	 */
	public function respell( $args ) {
		if ( ! $args instanceof stdClass ) {
			return $args;
		}
		$given = (array) $args;
		foreach ( array_diff_key( $given, (array) ( $this->args->properties ?? array() ) ) as $key => $value ) {
			$snake = strtolower( preg_replace( '/(?<=[a-z])[A-Z]/', '_$0', (string) $key ) );
			$name  = $this->aliases[ $snake ] ?? $snake;
			if ( isset( $this->args->properties->$name ) && Json::same( $given[ $name ] ?? $value, $value ) ) {
				unset( $given[ $key ] );
				$given[ $name ] = $value;
			}
		}
		return (object) $given;
	}

	/** @param mixed $source A step's arguments, templates and all. */
	public function args_for( $source ): stdClass {
		return $this->args_for && $source instanceof stdClass ? ( $this->args_for )( $source ) : $this->args;
	}

	public function writes(): bool {
		return null !== $this->plan;
	}

	/** The arguments with their types and defaults, for a user who may use the tool. */
	public function accept( stdClass $args ): array {
		Refusal::unless_allowed( "use $this->name", $this->capability );
		$problems = new Problems();
		$checked  = $this->check_args( $args, $problems );
		$missing  = $problems->with_code( 'missing_argument' );
		if ( $missing ) {
			$problems->refuse( 'respira_playbook_step_arg_missing', '', array( 'missing_args' => $missing ) );
		}
		$problems->refuse( 'respira_invalid_args' );
		return (array) $checked;
	}

	/** @return mixed The arguments with their types and defaults. */
	public function check_args( stdClass $args, Problems $problems ) {
		return ( new SchemaValidator( $problems, SchemaValidator::ARGUMENT, 'argument' ) )->check( $this->respell( $args ), $this->args );
	}

	/** @return mixed */
	public function read( array $args, StepContext $context ) {
		return ( $this->read )( $args, $context );
	}

	public function plan( array $args, StepContext $context ): Plan {
		return ( $this->plan )( $args, $context );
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
		$shown = array_flip( array( 'name', 'label', 'group', 'description', 'args', 'result', 'capability', 'plain' ) );
		$marks = array(
			'writes'     => $this->writes(),
			'overwrites' => $this->writes() && $this->overwrites,
			'allowed'    => current_user_can( $this->capability ),
		);
		return array_intersect_key( get_object_vars( $this ), $shown ) + $marks + array( 'aliases' => (object) $this->aliases );
	}

	/** @return string The spec's first fault, if it has one. */
	private function take( array $spec ): string {
		$keys    = array_merge( self::REQUIRED, self::OPTIONAL, self::TRAITS );
		$unknown = array_values( array_diff( array_keys( $spec ), $keys ) );
		if ( $unknown ) {
			return trim( "It has the unknown key \"$unknown[0]\". " . Suggest::hint( (string) $unknown[0], $keys ) );
		}
		foreach ( $spec as $key => $value ) {
			try {
				$this->$key = $value;
			} catch ( TypeError $error ) {
				return "Its \"$key\" has the wrong type.";
			}
		}
		foreach ( self::REQUIRED as $key ) {
			if ( ! isset( $this->$key ) || ( '' === $this->$key && in_array( $key, array( 'name', 'capability' ), true ) ) ) {
				return "It lacks the key \"$key\".";
			}
		}
		return $this->read || $this->plan ? '' : 'It lacks the key "read" or "plan".';
	}
}
