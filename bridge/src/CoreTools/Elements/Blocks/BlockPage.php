<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Elements\Blocks;

use RespiraTui\CoreTools\Elements\Element;
use RespiraTui\CoreTools\Elements\NewContent;
use RespiraTui\CoreTools\Elements\Page;
use RespiraTui\CoreTools\Elements\Place;
use RespiraTui\CoreTools\Elements\Updates;
use RespiraTui\CoreTools\Posts\PostRow;
use RespiraTui\Support\Blocks\Block;
use RespiraTui\Support\Blocks\BlockTree;
use RespiraTui\Support\Blocks\Splices;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\StepContext;
use WP_Post;

/** A page of blocks. Each edit is a few splices in its text, so no other byte changes. */
final class BlockPage implements Page {
	private const GAP = "\n\n";

	private string $text;
	private ?BlockTree $tree = null;
	private ?Element $root   = null;
	/** @var int[] Where the touched blocks begin. */
	private array $touched;

	/** @param int[] $touched */
	public function __construct( string $text, array $touched = array() ) {
		$this->text    = $text;
		$this->touched = $touched;
	}

	public function __clone() {
		$this->tree = null;
		$this->root = null;
	}

	public function format(): string {
		return 'blocks';
	}

	public function root(): Element {
		$tree = $this->tree();
		return $this->root ??= $this->element( $tree->root, static fn( Block $block ): array => ( new OpenBlock( $tree, $block ) )->facts() );
	}

	public function touched(): array {
		$starts = array_flip( $this->touched );
		return array_values( array_filter( $this->root()->descendants(), static fn( Element $one ): bool => isset( $starts[ $one->node->start ] ) ) );
	}

	public function source( Element $element, bool $with_children = true ): string {
		$block = $element->node;
		if ( $with_children ) {
			return $this->tree()->source( $block );
		}
		return substr( $this->text, $block->start, $block->inner_start - $block->start ) . rtrim( $this->tree()->own_html( $block, '…' ) );
	}

	public function update( array $elements, Updates $updates, StepContext $context ): Page {
		$splices = $this->splices();
		$marks   = array();
		foreach ( $elements as $element ) {
			$block = new OpenBlock( $this->tree(), $element->node );
			( new BlockUpdate( $block, $element ) )->apply( $updates->for_element( $element ) );
			$marks[] = array( $block->write( $splices ), 0 );
		}
		return $this->edited( $splices, $marks );
	}

	public function remove( array $elements ): Page {
		$splices = $this->splices();
		$this->cut( $splices, $elements );
		return $this->edited( $splices, array() );
	}

	public function insert( array $places, NewContent $content, StepContext $context ): Page {
		$splices = $this->splices();
		$marks   = array();
		foreach ( $places as $place ) {
			$new = $content->blocks( 'list' === $place->parent->type ? 'list-item' : 'paragraph' );
			array_push( $marks, ...$this->put( $splices, ...Nesting::fit( $place, $new->root()->children, $new->tree() ) ) );
		}
		// WordPress makes paragraphs of a classic post's lines only while it has no blocks. The block editor does this too.
		$classic = has_blocks( $this->text ) ? null : $this->root()->children[0] ?? null;
		$marked  = $classic ? trim( shortcode_unautop( wpautop( $this->source( $classic ) ) ) ) : '';
		if ( $classic && $marked !== $this->source( $classic ) ) {
			$splices->replace( $classic->node->start, $classic->node->end, $marked );
			$context->note( 'Text from the classic editor got <p> tags, to keep its paragraphs beside the new block.' );
		}
		return $this->edited( $splices, $marks );
	}

	public function move( array $elements, Place $place ): Page {
		list( $place, $sources ) = Nesting::fit( $place, $elements, $this->tree() );

		$splices = $this->splices();
		$this->cut( $splices, $elements, $place->parent );
		return $this->edited( $splices, $this->put( $splices, $place, $sources ) );
	}

	public function duplicate( array $elements ): Page {
		$splices = $this->splices();
		$marks   = array();
		foreach ( $elements as $element ) {
			if ( Block::CLASSIC === $element->node->name ) {
				throw new Refusal( 'respira_invalid_args', ucfirst( $element->name() ) . ' is HTML from the classic editor, and cannot be copied.' );
			}
			$copy = ( new self( $this->source( $element ) ) )->without_anchors();
			array_push( $marks, ...$this->put( $splices, Place::at( $element, 'after' ), array( $copy ) ) );
		}
		return $this->edited( $splices, $marks );
	}

	/** WordPress's filters would rewrite blocks that the step never touched. What is new has been through them already. */
	public function save( WP_Post $post ): void {
		$exact   = wp_slash( $this->text );
		$is_ours = false;
		$notice  = static function ( string $content ) use ( $exact, &$is_ours ): string {
			$is_ours = $content === $exact;
			return $content;
		};
		$keep    = static function ( string $content ) use ( $exact, &$is_ours ): string {
			return $is_ours ? $exact : $content;
		};
		add_filter( 'content_save_pre', $notice, PHP_INT_MIN );
		add_filter( 'content_save_pre', $keep, PHP_INT_MAX );
		try {
			PostRow::update( $post, array( 'post_content' => $this->text ) );
			wp_after_insert_post( $post->ID, true, $post );
		} finally {
			remove_filter( 'content_save_pre', $notice, PHP_INT_MIN );
			remove_filter( 'content_save_pre', $keep, PHP_INT_MAX );
		}
	}

	private function tree(): BlockTree {
		return $this->tree ??= new BlockTree( $this->text );
	}

	private function element( Block $block, callable $read ): Element {
		$element = new Element( $block->short_name(), $block, $read );
		if ( in_array( $element->type, array( 'heading', 'accordion-heading' ), true ) ) {
			$element->level = preg_match( '/<h([1-6])/i', $this->tree()->own_html( $block ), $found ) ? (int) $found[1] : 2;
		}
		foreach ( $block->children as $child ) {
			$element->add( $this->element( $child, $read ) );
		}
		return $element;
	}

	/** Where comments do not pair up, a block's range may hold half of the page. */
	private function splices(): Splices {
		$fault = false === strpos( $this->text, BlockHtml::CHILD ) ? $this->tree()->fault : 'It has a NUL character.';
		if ( '' !== $fault ) {
			throw new Refusal( 'respira_invalid_blocks', "The page has broken block markup. $fault", 400, 'Repair it in the editor first.' );
		}
		return new Splices();
	}

	/** @param array<array{int, int}> $marks For each touched block, its splice and its offset in that. */
	private function edited( Splices $splices, array $marks ): self {
		$text = $splices->apply( $this->text );
		return new self( $text, array_map( static fn( array $mark ): int => $splices->start_of( $mark[0] ) + $mark[1], $marks ) );
	}

	/**
	 * @param string[] $sources
	 * @return array<array{int, int}> Their marks.
	 */
	private function put( Splices $splices, Place $place, array $sources ): array {
		$previous = $place->parent->children[ $place->index - 1 ] ?? null;
		$next     = $place->parent->children[ $place->index ] ?? null;
		$at       = $previous->node->end ?? $next->node->start ?? ( $place->parent->parent ? Nesting::first_offset( $place->parent, $this->tree() ) : 0 );
		$handle   = $splices->replace( $at, $at, ( $previous ? self::GAP : '' ) . implode( self::GAP, $sources ) . ( $next && ! $previous ? self::GAP : '' ) );
		$offset   = $previous ? strlen( self::GAP ) : 0;
		$marks    = array();
		foreach ( $sources as $source ) {
			$marks[] = array( $handle, $offset );
			$offset += strlen( $source . self::GAP );
		}
		return $marks;
	}

	/**
	 * Takes each out with the gap that put() would give it. A list or a row of buttons goes with its last child.
	 *
	 * @param Element[] $elements
	 */
	private function cut( Splices $splices, array $elements, ?Element $refilled = null ): void {
		$counts = array();
		foreach ( $elements as $element ) {
			$parent = $element->parent;
			$id     = spl_object_id( $parent );

			$counts[ $id ] = ( $counts[ $id ] ?? 0 ) + 1;
			if ( count( $parent->children ) === $counts[ $id ] && isset( Nesting::WRAPPERS[ $parent->type ] ) && $parent !== $refilled ) {
				$element = $parent;
			}
			$siblings = $element->parent->children;
			$from     = $element->node->start;
			$to       = $element->node->end;
			if ( $element->index ) {
				$gap   = substr( $this->text, $siblings[ $element->index - 1 ]->node->end, $from - $siblings[ $element->index - 1 ]->node->end );
				$from -= strlen( $gap ) - strlen( rtrim( $gap ) );
			} elseif ( count( $siblings ) > 1 ) {
				$to += strspn( $this->text, " \t\r\n", $to );
			}
			$splices->replace( $from, $to, '' );
		}
	}

	/** A page may have each anchor only once. */
	private function without_anchors(): string {
		$splices = new Splices();
		foreach ( $this->root()->descendants() as $element ) {
			if ( $element->facts()['ids'] && 'html' !== $element->type ) {
				$block = new OpenBlock( $this->tree(), $element->node );
				$block->html->set( '*', 'id', null );
				$block->put( 'anchor', null );
				$block->write( $splices );
			}
		}
		return $splices->apply( $this->text );
	}
}
