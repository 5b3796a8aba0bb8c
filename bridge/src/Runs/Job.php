<?php
declare( strict_types=1 );

namespace RespiraTui\Runs;

use RespiraTui\Json;
use RespiraTui\Limits;
use RespiraTui\Playbooks\Inputs;
use RespiraTui\Playbooks\Templates\Parser;
use RespiraTui\Refusal;
use RespiraTui\Tools\Catalogue;
use RespiraTui\Tools\Tool;
use stdClass;

/** What is to be run: a playbook or one tool, with input that has passed its checks. */
final class Job {
	public ?stdClass $definition = null;
	public ?Tool $tool = null;
	public ?int $version = null;
	public stdClass $input;

	/** @var string[]|null|false False until it is worked out. */
	private $fields_read = false;

	/** @param stdClass $playbook As the store gives it. */
	public static function of_playbook( stdClass $playbook, stdClass $args ): self {
		// Checked again, since the allowlist may have changed, or the stored text.
		foreach ( $playbook->definition->steps as $index => $step ) {
			try {
				Catalogue::get( $step->tool );
			} catch ( Refusal $refusal ) {
				throw new Refusal( $refusal->name, 'Step ' . ( $index + 1 ) . ": {$refusal->getMessage()}", 400, $refusal->hint, $refusal->data );
			}
		}
		$job          = self::of_definition( $playbook->definition, Inputs::accept( $playbook->definition->input_schema, $args ) );
		$job->version = $playbook->version;
		return $job;
	}

	public static function of_definition( stdClass $definition, stdClass $input ): self {
		$job             = new self();
		$job->definition = $definition;
		$job->input      = $input;
		return $job;
	}

	public static function of_tool( string $name, stdClass $args ): self {
		Limits::enforce_on( 'input_bytes', $args, 'The input' );
		$job        = new self();
		$job->tool  = Catalogue::get( $name );
		$job->input = $args;
		$job->tool->accept( $args );
		return $job;
	}

	/** The same playbook with another row's input. */
	public function with( stdClass $args ): self {
		$this->fields_read();
		$job        = clone $this;
		$job->input = Inputs::accept( $this->definition->input_schema, $args );
		return $job;
	}

	public function input_schema(): stdClass {
		return $this->tool->args ?? $this->definition->input_schema;
	}

	public function label(): string {
		return $this->tool->label ?? $this->definition->label;
	}

	/** @return array{playbook: ?string, version: ?int, tool: ?string} */
	public function subject(): array {
		return array( 'playbook' => $this->definition->id ?? null, 'version' => $this->version, 'tool' => $this->tool->name ?? null );
	}

	/** @return string[]|null The last name of each path into a capture; null where whole results are read. */
	public function fields_read(): ?array {
		if ( false === $this->fields_read ) {
			$this->fields_read = self::find_fields_read( $this->definition );
		}
		return $this->fields_read;
	}

	/** @return string[]|null */
	private static function find_fields_read( stdClass $definition ): ?array {
		if ( ! isset( $definition->returns ) ) {
			return null;
		}
		$fields = array();
		foreach ( self::paths( array( $definition->steps, $definition->returns ) ) as $path ) {
			$segments = explode( '.', $path );
			if ( in_array( $segments[0], array( 'input', 'site', 'now', 'index' ), true ) ) {
				continue;
			}
			// A whole capture or entry of one; or a key of meta, which may be named like any field.
			if ( preg_match( '/^[^.]+(\.\d+)*$|\.(meta|taxonomies)\./D', $path ) ) {
				return null;
			}
			$fields[] = end( $segments );
		}
		return array_unique( $fields );
	}

	/**
	 * @param mixed $source
	 * @return string[] The paths that its templates read.
	 */
	private static function paths( $source ): array {
		$paths = array();
		if ( Json::is_container( $source ) ) {
			foreach ( $source as $entry ) {
				array_push( $paths, ...self::paths( $entry ) );
			}
			return $paths;
		}
		try {
			$parts = is_string( $source ) ? Parser::parse( $source ) : array();
		} catch ( Refusal $not_a_template ) {
			return array(); // A step's label, or a key that we do not know.
		}
		foreach ( array_filter( $parts, 'is_array' ) as $template ) {
			array_push( $paths, ...array_column( Parser::operands( $template ), 'path' ) );
		}
		return $paths;
	}
}
