<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions;

use RespiraTui\Schema\Secrets;

/** What a session did to one object, or what a plan would do to it. */
final class Change {
	/** The kind of object whose id a field holds. */
	private const REFERENCES = array( 'post author' => 'user', 'post parent' => 'post', 'post featured image' => 'post', 'term parent' => 'term' );

	/** Such as post:12, or post:new in a plan. */
	public string $object;
	public string $label;
	/** `created`, `updated` or `deleted`. */
	public string $action;
	/** @var FieldChange[] */
	public array $fields;
	/** Null in a plan. */
	public ?bool $restored;
	/** How many more of its rows changed that only follow from the fields, such as a lookup table's. */
	public int $derived = 0;
	/** Whether it is a record that a plugin keeps for itself, which means nothing to the site's owner. */
	public bool $is_internal = false;

	/** @param FieldChange[] $fields */
	public function __construct( string $object, string $label, string $action, array $fields, ?bool $restored = null ) {
		$this->object   = $object;
		$this->label    = $label;
		$this->action   = $action;
		$this->fields   = $fields;
		$this->restored = $restored;
	}

	/** @param FieldChange[] $fields */
	public function with_fields( array $fields ): self {
		return new self( $this->object, $this->label, $this->action, $fields, $this->restored );
	}

	/** @param ?Secrets $secrets Those of a run, to mask in the label and the values. */
	public function to_wire( ?Secrets $secrets = null ): array {
		$fields = array();
		foreach ( $this->fields as $field ) {
			$wire     = $field->to_wire() + $this->names_in( $field );
			$fields[] = $secrets ? $secrets->scrub_parts( $wire, 'before', 'after', 'names' ) : $wire;
		}
		$label = $secrets ? $secrets->scrub( $this->label ) : $this->label;
		$wire  = array( 'object' => $this->object, 'label' => $label, 'action' => $this->action, 'fields' => $fields );
		$wire += $this->derived ? array( 'derived' => $this->derived ) : array();
		$wire += $this->is_internal ? array( 'internal' => true ) : array();
		return null === $this->restored ? $wire : $wire + array( 'restored' => $this->restored );
	}

	/** Where a field's values are ids, the labels of the two objects. */
	private function names_in( FieldChange $field ): array {
		if ( 'option:sticky_posts' === $this->object && ! $field->hidden ) {
			return self::listed_posts( json_decode( $field->before ?? '[]', true ), json_decode( $field->after ?? '[]', true ) );
		}
		$kind = self::REFERENCES[ strstr( $this->object, ':', true ) . " $field->name" ] ?? null;
		if ( ! $kind || 'updated' !== $this->action || ! ctype_digit( "$field->before$field->after" ) ) {
			return array();
		}
		$label = static fn( ?string $id ): string => $id ? Labels::object( "$kind:$id" ) : '';
		return array( 'names' => array( $label( $field->before ), $label( $field->after ) ) );
	}

	/**
	 * The posts that have left a list, and those that have joined it.
	 *
	 * @param mixed $before
	 * @param mixed $after
	 */
	private static function listed_posts( $before, $after ): array {
		if ( ! is_array( $before ) || ! is_array( $after ) ) {
			return array();
		}
		$label = static fn( $id ): string => Labels::object( 'post:' . (int) $id );
		$only  = static fn( array $ids, array $others ): string => implode( ', ', array_map( $label, array_diff( $ids, $others ) ) );
		$sides = array( array_filter( $before, 'is_numeric' ), array_filter( $after, 'is_numeric' ) );
		return array( 'names' => array( $only( ...$sides ), $only( ...array_reverse( $sides ) ) ) );
	}
}
