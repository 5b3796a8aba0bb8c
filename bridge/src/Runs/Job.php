<?php
declare( strict_types=1 );

namespace RespiraTui\Runs;

use RespiraTui\Playbooks\Definition;
use RespiraTui\Playbooks\Step;
use RespiraTui\Schema\Inputs;
use RespiraTui\Schema\Problems;
use RespiraTui\Schema\Schema;
use RespiraTui\Support\Limits;
use RespiraTui\Support\Refusal;
use RespiraTui\Support\Unknown;
use RespiraTui\Tools\Catalogue;
use RespiraTui\Tools\Tool;
use stdClass;

/** What is to be run: a playbook or one tool, with input that has passed its checks. */
final class Job {
	public ?Definition $definition = null;
	public ?Tool $tool = null;
	public ?int $version = null;
	public stdClass $input;
	/** Whether the tool is called once for each of the input's `rows`. */
	public bool $repeats_tool = false;
	/** Whether it is known to write nothing, whatever its tool can do. */
	public bool $only_reads = false;

	/** For a proposal: the time that templates take for now, what its preview has shown, and who it runs as. */
	public ?int $now = null;
	public ?PlannedWrites $planned = null;
	public ?OnBehalf $on_behalf = null;

	/** @var string[]|null|false False until it is worked out. */
	private $fields_read = false;

	/** @param stdClass $playbook As the store gives it. */
	public static function of_playbook( stdClass $playbook, stdClass $args ): self {
		$definition = Definition::from_json( $playbook->definition );
		// Checked again, since the allowlist may have changed, or the stored text.
		foreach ( $definition->steps as $index => $step ) {
			try {
				Catalogue::get( $step->tool );
			} catch ( Refusal $refusal ) {
				throw new Refusal( $refusal->name, 'Step ' . ( $index + 1 ) . ": {$refusal->getMessage()}", 400, $refusal->hint, $refusal->data );
			}
		}
		$job          = self::of_definition( $definition, Inputs::accept( $definition->input_schema, $args ) );
		$job->version = $playbook->version;
		return $job;
	}

	/**
	 * All of a sheet's rows as one run, which takes effect whole or not at all.
	 *
	 * @param stdClass[] $rows
	 */
	public static function of_rows( stdClass $playbook, array $rows ): self {
		self::limit_rows( $rows );
		$job  = self::of_playbook( $playbook, $rows[0] );
		$each = $job->definition;
		$args = (object) array( 'playbook' => $each->id, 'args' => '{{item}}' );

		$job->only_reads   = ! $job->writes();
		$job->input        = (object) array( 'rows' => array_map( static fn( stdClass $row ) => Inputs::accept( $each->input_schema, $row ), $rows ) );
		$job->definition   = clone $each;
		$all               = $job->definition;
		$all->label       .= self::counted( $rows );
		$all->input_schema = Schema::record( array( 'rows' => Schema::list( $each->input_schema ) ) );
		$all->returns      = null;
		$all->steps        = array(
			Step::from_json( (object) array( 'tool' => 'respira_run_playbook', 'for_each' => '{{input.rows}}', 'capture' => 'rows', 'args' => $args ) ),
		);
		return $job;
	}

	/**
	 * The same for a tool. They are direct calls, not a playbook's steps, so they may delete.
	 *
	 * @param stdClass[] $rows
	 */
	public static function of_calls( string $name, array $rows ): self {
		self::limit_rows( $rows );
		$job               = self::of_tool( $name, $rows[0] );
		$job->input        = (object) compact( 'rows' );
		$job->repeats_tool = true;
		return $job;
	}

	public static function of_definition( Definition $definition, stdClass $input ): self {
		$job             = new self();
		$job->definition = $definition;
		$job->input      = $input;
		return $job;
	}

	/** For the editor's preview: each input that is missing or wrong is left unknown. */
	public static function of_unfinished( Definition $definition, stdClass $args ): self {
		$problems = new Problems();
		$input    = Inputs::check( $definition->input_schema, $args, $problems );
		$faulty   = preg_replace( '#^/([^/]*).*#s', '$1', array_column( $problems->found, 'pointer' ) );
		foreach ( array_intersect( array_keys( (array) ( $definition->input_schema->properties ?? array() ) ), $faulty ) as $name ) {
			$input->$name = new Unknown();
		}
		return self::of_definition( $definition, $input );
	}

	public static function of_tool( string $name, stdClass $args ): self {
		Limits::enforce_on( 'input_bytes', $args, 'The input' );
		$job        = new self();
		$job->tool  = Catalogue::get_direct( $name );
		$job->input = $args;
		$job->tool->accept( $args );
		return $job;
	}

	/** The same playbook or tool with another row's input. */
	public function with( stdClass $args ): self {
		if ( $this->tool ) {
			return self::of_tool( $this->tool->name, $args );
		}
		$this->fields_read();
		$job        = clone $this;
		$job->input = Inputs::accept( $this->definition->input_schema, $args );
		return $job;
	}

	public function input_schema(): stdClass {
		$schema = $this->tool->args ?? $this->definition->input_schema;
		return $this->repeats_tool ? Schema::record( array( 'rows' => Schema::list( $schema ) ) ) : $schema;
	}

	public function writes(): bool {
		$tools = $this->tool ? array( $this->tool ) : array_map( array( Catalogue::class, 'get' ), array_column( $this->definition->steps, 'tool' ) );
		return ! $this->only_reads && array_filter( $tools, static fn( Tool $tool ): bool => $tool->writes() );
	}

	public function label(): string {
		return ( $this->tool->label ?? $this->definition->label ) . ( $this->repeats_tool ? self::counted( $this->input->rows ) : '' );
	}

	/** @return array{playbook: ?string, version: ?int, tool: ?string} */
	public function subject(): array {
		return array( 'playbook' => $this->definition->id ?? null, 'version' => $this->version, 'tool' => $this->tool->name ?? null );
	}

	/** @return string[]|null Worked out once for all of a sheet's rows. */
	public function fields_read(): ?array {
		if ( false === $this->fields_read ) {
			$this->fields_read = FieldsRead::by( $this->definition );
		}
		return $this->fields_read;
	}

	private static function limit_rows( array $rows ): void {
		Limits::enforce( 'proposal_rows', count( $rows ), 'The number of rows in one proposal' );
		Limits::enforce_on( 'input_bytes', $rows, 'The input' );
	}

	private static function counted( array $rows ): string {
		return ' (' . count( $rows ) . ( 1 === count( $rows ) ? ' row)' : ' rows)' );
	}
}
