<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Sheets;

use Closure;
use RespiraTui\Schema\Schema;
use RespiraTui\Support\Refusal;
use stdClass;

/** One field of a sheet: how it is read from an object, and which argument of the object's tool writes it. */
final class Column {
	public stdClass $schema;
	/** @var Closure(object): mixed */
	public Closure $read;
	/** @var string[] Such as title, or meta and price. Empty where it cannot be written. */
	public array $argument;
	/** @var ?Closure(mixed): mixed From a cell's value to the argument's. */
	public ?Closure $convert = null;
	/** @var ?Closure(object): string What its version is made of, where its value can change while the field does not. */
	public ?Closure $stored = null;
	/** Whether it holds plugins' data, which may be secret. */
	public bool $is_custom = false;
	/** What is loaded ahead for many objects at once: meta, content, a taxonomy's name or nothing. */
	public string $needs = '';
	/** @var mixed[] What an emptied cell writes, as the one entry; none where it must have a value. */
	private array $blank;

	public function __construct( stdClass $schema, Closure $read, string ...$argument ) {
		$blanks         = array( 'string' => '', 'integer' => 0, 'boolean' => false, 'array' => array() );
		$this->schema   = $schema;
		$this->read     = $read;
		$this->argument = $argument;
		$this->blank    = isset( $schema->enum ) ? array() : array( $blanks[ Schema::types( $schema )[0] ?? '' ] ?? null );
	}

	/** @param mixed ...$value None where the field must have a value. */
	public function emptied_as( ...$value ): self {
		$this->blank = $value;
		return $this;
	}

	public function needing( string $needs ): self {
		$this->needs = $needs;
		return $this;
	}

	public function custom(): self {
		$this->is_custom = true;
		return $this->needing( 'meta' );
	}

	/**
	 * @param mixed $value Null for an emptied cell.
	 * @return mixed
	 */
	public function to_argument( string $name, $value ) {
		if ( ! $this->argument || ( null === $value && ! $this->blank ) ) {
			throw new Refusal( 'respira_invalid_args', "\"$name\" cannot be " . ( $this->argument ? 'empty.' : 'changed.' ) );
		}
		return null === $value ? $this->blank[0] : ( $this->convert ? ( $this->convert )( $value ) : $value );
	}

	/** Only what a client needs to read a cell. */
	public function describe(): stdClass {
		$shown = array_intersect_key( (array) $this->schema, array_flip( array( 'type', 'format', 'enum', 'items' ) ) );
		return (object) ( $shown + ( $this->argument ? array() : array( 'readOnly' => true ) ) );
	}
}
