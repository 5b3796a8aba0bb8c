<?php
declare( strict_types=1 );

namespace RespiraTui\Support\Blocks;

/** One block of a BlockTree, as byte offsets into the text. */
final class Block {
	/** The name of HTML that stands outside every block. */
	public const CLASSIC = 'core/freeform';

	/** With its namespace, such as core/heading. Empty for the root. */
	public string $name;
	/** The attributes in its opening comment, as written. Empty where it has none. */
	public string $json = '';
	/** Where its opening comment begins. */
	public int $start;
	/** Where its opening comment ends. */
	public int $inner_start;
	/** Where its closing comment begins. */
	public int $inner_end;
	/** Where its closing comment ends. */
	public int $end;
	/** Whether it is one comment, with no HTML. */
	public bool $is_void = false;
	/** @var Block[] */
	public array $children = array();

	public function __construct( string $name, int $start, int $inner_start ) {
		$this->name        = $name;
		$this->start       = $start;
		$this->inner_start = $inner_start;
		$this->inner_end   = $inner_start;
		$this->end         = $inner_start;
	}

	/** As comments spell it: without core/. */
	public function short_name(): string {
		return 0 === strncmp( $this->name, 'core/', 5 ) ? substr( $this->name, 5 ) : $this->name;
	}

	/** @return array<array{int, int}> The start and end of each stretch of its own HTML: one more than it has children. */
	public function own_ranges(): array {
		$ranges = array();
		$from   = $this->inner_start;
		foreach ( $this->children as $child ) {
			$ranges[] = array( $from, $child->start );
			$from     = $child->end;
		}
		$ranges[] = array( $from, $this->inner_end );
		return $ranges;
	}
}
