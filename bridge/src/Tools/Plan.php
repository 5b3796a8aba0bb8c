<?php
declare( strict_types=1 );

namespace RespiraTui\Tools;

use Closure;
use RespiraTui\Sessions\Change;
use RespiraTui\Sessions\FieldChange;
use RespiraTui\Support\Json;
use RespiraTui\Support\Unknown;
use stdClass;

/** A write that has passed its checks. A run applies it; a preview describes it. */
final class Plan {
	/** @var string[] What it makes, named as `missing` is in the refusal of a step that looks for it. */
	public array $provides = array();
	/** @var string[] The objects that it is aimed at, such as post:12, for a preview that cannot tell yet what changes. */
	public array $targets = array();
	/** @var string[]|null The objects whose open editors could overwrite it, where `targets` and its changes do not tell that. */
	public ?array $edited = null;
	/** @var array{kind: string, key: string, label: string}|null What a create-or-update looked for. */
	public ?array $match = null;

	private Closure $apply;
	private Closure $changes;
	private ?Closure $expected;

	/**
	 * @param Closure(): mixed    $apply    Writes, and gives the tool's result.
	 * @param Closure(): Change[] $changes  What would change, each made by change().
	 * @param ?Closure(): array   $expected The fields of the result that are known beforehand.
	 */
	public function __construct( Closure $apply, Closure $changes, ?Closure $expected = null ) {
		$this->apply    = $apply;
		$this->changes  = $changes;
		$this->expected = $expected;
	}

	/**
	 * @param string                             $object Such as post:12, or post:new.
	 * @param array<string, array{mixed, mixed}> $fields Each field's old and new value; equal ones are left out.
	 */
	public static function change( string $object, string $label, string $action, array $fields ): Change {
		$differing = array_filter( $fields, static fn( array $pair ): bool => ! Json::same( Json::from_php( $pair[0] ), Json::from_php( $pair[1] ) ) );
		$fields    = array_map( static fn( $name, array $pair ) => new FieldChange( (string) $name, ...$pair ), array_keys( $differing ), $differing );
		return new Change( $object, $label, $action, $fields );
	}

	/**
	 * A write to one object, which is not made where no field would differ.
	 *
	 * @param Change           $change Made by change().
	 * @param Closure(): array $write  Gives the tool's result.
	 * @param array            $old    The result as things stand; empty for a new object.
	 * @param array            $known  What can be told of the result of a write.
	 */
	public static function of_one( Change $change, Closure $write, array $old, array $known ): self {
		if ( $old && ! $change->fields ) {
			return self::nothing( $old );
		}
		return new self( $write, static fn(): array => array( $change ), static fn(): array => $known );
	}

	public static function nothing( array $result ): self {
		return new self( static fn(): array => $result, static fn(): array => array(), static fn(): array => $result );
	}

	/**
	 * The fields for change().
	 *
	 * @param array<string, string> $labels People's words for those whose name is not one.
	 */
	public static function pairs( array $old, array $given, array $labels = array() ): array {
		$pairs = array();
		foreach ( $given as $name => $value ) {
			$pairs[ $labels[ $name ] ?? $name ] = array( $old[ $name ] ?? null, $value );
		}
		return $pairs;
	}

	/** The same write, with more fields in its result. */
	public function adding( array $fields ): self {
		$plan           = clone $this;
		$plan->apply    = fn(): array => $fields + $this->apply();
		$plan->expected = fn(): array => $fields + $this->known();
		return $plan;
	}

	/** The same write, with a result that says whether it makes an object, or changes one. */
	public function with_outcome( bool $creates ): self {
		return $this->adding( array( 'created' => $creates, 'updated' => ! $creates && $this->changes() ) );
	}

	/**
	 * Marks a create-or-update, so that two rows of a batch that take one object for two are caught.
	 *
	 * @param string $kind Such as post or term.
	 * @param ?int   $id   The object that it found.
	 * @param array  $key  All that it matches by.
	 */
	public function matching( string $kind, ?int $id, array $key, string $label ): self {
		$this->targets = $id ? array( "$kind:$id" ) : array();
		$this->match   = array( 'kind' => $kind, 'key' => Json::encode( array( $kind, $key ) ), 'label' => $label );
		return $this;
	}

	/** @param string[] $objects As for `edited`. */
	public function editing( array $objects ): self {
		$this->edited = $objects;
		return $this;
	}

	/** The fields of the result that are known beforehand. */
	public function known(): array {
		return $this->expected ? ( $this->expected )() : array();
	}

	/** @return mixed */
	public function apply() {
		return ( $this->apply )();
	}

	/** @return Change[] */
	public function changes(): array {
		return ( $this->changes )();
	}

	/**
	 * @param string[] $unknown_args
	 * @return mixed
	 */
	public function expected( stdClass $schema, array $unknown_args ) {
		if ( ! $this->expected ) {
			return new Unknown( $schema );
		}
		$unknown = array_map( static fn( stdClass $field ): Unknown => new Unknown( $field ), (array) ( $schema->properties ?? array() ) );
		return array_replace( $unknown, array_diff_key( $this->known(), array_flip( $unknown_args ) ) );
	}
}
