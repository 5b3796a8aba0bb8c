<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Elements;

use RespiraTui\Support\Refusal;

/** A gap among a container's children. */
final class Place {
	public const POSITIONS = array( 'before', 'after', 'start', 'end' );

	public Element $parent;
	/** The index that an element would have there. */
	public int $index;
	/** Whether it was named by the element next to it, not by its container. */
	public bool $is_beside;

	public function __construct( Element $parent, int $index, bool $is_beside = false ) {
		$this->parent    = $parent;
		$this->index     = $index;
		$this->is_beside = $is_beside;
	}

	public static function at( Element $element, string $position ): self {
		if ( 'start' === $position || 'end' === $position ) {
			return new self( $element, 'end' === $position ? count( $element->children ) : 0 );
		}
		if ( ! $element->parent ) {
			throw new Refusal( 'respira_invalid_args', "The position \"$position\" needs an element.", 400, 'Select one, or use "start" or "end".' );
		}
		return new self( $element->parent, $element->index + (int) ( 'after' === $position ), true );
	}

	/** The same spot just outside the container. Only a place beside the first or the last child has one. */
	public function outside(): ?self {
		$is_at_edge = in_array( $this->index, array( 0, count( $this->parent->children ) ), true );
		return $this->is_beside && $is_at_edge && $this->parent->parent ? self::at( $this->parent, $this->index ? 'after' : 'before' ) : null;
	}

	public function refusal( string $type, string $hint = '' ): Refusal {
		$hint = $hint ?: "Put it before or after {$this->parent->name()}.";
		return new Refusal( 'respira_invalid_place', "An element of the type \"$type\" cannot go directly inside {$this->parent->name()}.", 400, $hint );
	}
}
