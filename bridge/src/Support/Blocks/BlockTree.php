<?php
declare( strict_types=1 );

namespace RespiraTui\Support\Blocks;

/** The blocks of a text, with their offsets. WordPress's own parser keeps none, so what it writes back differs from what it read. */
final class BlockTree {
	private const OPENING   = '/<!--\s+(\/?)wp:((?:[a-z][a-z0-9_-]*+\/)?[a-z][a-z0-9_-]*+)\s+(?:(\/?)-->|(?=\{))/';
	private const JSON_END  = '/\}\s+(\/?)-->/';
	private const MAX_DEPTH = 200;

	public string $text;
	/** Spans the whole text. HTML between its blocks is among its children, as Block::CLASSIC. */
	public Block $root;
	/** The first comment that does not pair up, in words. Empty where all do. */
	public string $fault = '';

	public function __construct( string $text ) {
		$this->text = $text;
		$this->root = new Block( '', 0, 0 );
		foreach ( $this->read_comments() as $unclosed ) {
			$unclosed->inner_end = strlen( $text );
			$unclosed->end       = strlen( $text );
			if ( $unclosed !== $this->root ) {
				$this->note_fault( "The block \"{$unclosed->short_name()}\" is never closed", $unclosed->start );
			}
		}
		$this->add_classic_html();
	}

	/** The block's bytes, with its comments and its children. */
	public function source( Block $block ): string {
		return substr( $this->text, $block->start, $block->end - $block->start );
	}

	/** The block's HTML, with $placeholder where each child stands. */
	public function own_html( Block $block, string $placeholder = '' ): string {
		$parts = array();
		foreach ( $block->own_ranges() as list( $from, $to ) ) {
			$parts[] = substr( $this->text, $from, $to - $from );
		}
		return implode( $placeholder, $parts );
	}

	/** @return Block[] Those still open at the end, from the root inwards. */
	private function read_comments(): array {
		$open = array( $this->root );
		$at   = 0;
		while ( preg_match( self::OPENING, $this->text, $found, PREG_OFFSET_CAPTURE, $at ) ) {
			$start = $found[0][1];
			$at    = $start + strlen( $found[0][0] );
			$block = new Block( false === strpos( $found[2][0], '/' ) ? "core/{$found[2][0]}" : $found[2][0], $start, $at );
			$slash = $found[3][0] ?? null;
			if ( null === $slash ) {
				if ( ! preg_match( self::JSON_END, $this->text, $ending, PREG_OFFSET_CAPTURE, $at ) ) {
					$this->note_fault( "The comment of the block \"{$block->short_name()}\" never ends", $start );
					break;
				}
				$block->json = substr( $this->text, $at, $ending[0][1] + 1 - $at );
				$slash       = $ending[1][0];
				$at          = $ending[0][1] + strlen( $ending[0][0] );
			}
			$block->inner_start = $at;
			$block->inner_end   = $at;
			$block->end         = $at;
			$block->is_void     = '/' === $slash;
			if ( '/' === $found[1][0] && ! $block->is_void ) {
				$this->close( $open, $block );
			} elseif ( count( $open ) > self::MAX_DEPTH ) {
				$this->note_fault( 'Blocks are nested more than ' . self::MAX_DEPTH . ' deep', $start );
				break;
			} else {
				end( $open )->children[] = $block;
				if ( ! $block->is_void ) {
					$open[] = $block;
				}
			}
		}
		return $open;
	}

	/**
	 * As in WordPress, a closing comment ends the innermost block, whatever its name.
	 *
	 * @param Block[] $open
	 */
	private function close( array &$open, Block $comment ): void {
		if ( 1 === count( $open ) ) {
			$this->note_fault( "The block \"{$comment->short_name()}\" is closed but never opened", $comment->start );
			return;
		}
		$block            = array_pop( $open );
		$block->inner_end = $comment->start;
		$block->end       = $comment->end;
		if ( $block->name !== $comment->name ) {
			$this->note_fault( "The block \"{$block->short_name()}\" is closed as \"{$comment->short_name()}\"", $comment->start );
		}
	}

	private function add_classic_html(): void {
		$blocks   = $this->root->children;
		$children = array();
		foreach ( $this->root->own_ranges() as $index => list( $from, $to ) ) {
			$from += strspn( $this->text, " \t\r\n", $from, $to - $from );
			if ( $from < $to ) {
				$classic            = new Block( Block::CLASSIC, $from, $from );
				$classic->inner_end = $from + strlen( rtrim( substr( $this->text, $from, $to - $from ), " \t\r\n" ) );
				$classic->end       = $classic->inner_end;
				$children[]         = $classic;
			}
			if ( isset( $blocks[ $index ] ) ) {
				$children[] = $blocks[ $index ];
			}
		}
		$this->root->children = $children;
	}

	private function note_fault( string $fault, int $offset ): void {
		if ( '' === $this->fault ) {
			$this->fault = "$fault (line " . ( substr_count( substr( $this->text, 0, $offset ), "\n" ) + 1 ) . ').';
		}
	}
}
