<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Elements\Blocks;

use RespiraTui\CoreTools\Elements\Element;
use RespiraTui\CoreTools\Elements\Place;
use RespiraTui\Support\Blocks\Block;
use RespiraTui\Support\Blocks\BlockTree;
use RespiraTui\Support\Refusal;
use WP_Block_Type_Registry;

/** Which blocks may go inside which, and where in a container's HTML. */
final class Nesting {
	/** Containers that exist only for one type of child, with the HTML that goes around a child on its own. */
	public const WRAPPERS = array(
		'buttons' => array( 'button', '<div class="wp-block-buttons">', '</div>' ),
		'list'    => array( 'list-item', '<ul class="wp-block-list">', '</ul>' ),
	);

	/** WordPress's own files say this only since 6.5. */
	private const ONLY = array(
		'buttons'      => 'button',
		'list'         => 'list-item',
		'list-item'    => 'list',
		'columns'      => 'column',
		'gallery'      => 'image',
		'social-links' => 'social-link',
	);
	/** The tag that takes the first child of an empty container. */
	private const HOLDERS = array(
		'group'      => '*',
		'column'     => '*',
		'columns'    => '*',
		'buttons'    => '*',
		'list'       => '*',
		'list-item'  => '*',
		'details'    => '*',
		'quote'      => '*',
		'cover'      => '.wp-block-cover__inner-container',
		'media-text' => '.wp-block-media-text__content',
	);

	public static function allows( Element $parent, Element $child ): bool {
		$registry = WP_Block_Type_Registry::get_instance();
		$type     = $registry->get_registered( $child->node->name );
		$around   = array_column( array_column( array( $parent, ...$parent->ancestors() ), 'node' ), 'name' );
		$allowed  = $registry->get_registered( $parent->node->name )->allowed_blocks ?? null;
		$allowed  = isset( self::ONLY[ $parent->type ] ) ? array( 'core/' . self::ONLY[ $parent->type ] ) : $allowed;
		if ( Block::CLASSIC === $child->node->name ) {
			return ! $parent->parent;
		}
		if ( ! empty( $type->ancestor ) && ! array_intersect( $type->ancestor, $around ) ) {
			return false;
		}
		// As in the editor, either side can allow it, and a post's content is the parent of its top level.
		$parents = (array) ( $type->parent ?? array() );
		return in_array( $child->node->name, $allowed ?? array(), true )
			|| in_array( $around[0] ?: 'core/post-content', $parents, true )
			|| ( ! $allowed && ! $parents );
	}

	/**
	 * Fits blocks to a place: a button gets or loses its wrapper, and what cannot follow the last button follows the wrapper.
	 *
	 * @param Element[] $elements Of $tree.
	 * @return array{Place, string[]} Where they go, and their markup.
	 */
	public static function fit( Place $place, array $elements, BlockTree $tree ): array {
		$sources = array();
		foreach ( $elements as $element ) {
			$parent  = $place->parent;
			$wrapper = array_search( $element->type, array_map( 'current', self::WRAPPERS ), true );
			if ( self::allows( $parent, $element ) ) {
				$sources[] = $tree->source( $element->node );
			} elseif ( isset( self::WRAPPERS[ $parent->type ] ) && $element->type === $parent->type ) {
				array_push( $sources, ...array_map( array( $tree, 'source' ), $element->node->children ) );
			} elseif ( $wrapper && ! isset( self::ONLY[ $parent->type ] ) ) {
				list( , $open, $close ) = self::WRAPPERS[ $wrapper ];

				$sources[] = "<!-- wp:$wrapper -->\n$open{$tree->source( $element->node )}$close\n<!-- /wp:$wrapper -->";
			} elseif ( isset( self::WRAPPERS[ $parent->type ] ) && $place->outside() ) {
				return self::fit( $place->outside(), $elements, $tree );
			} else {
				throw $place->refusal( $element->type, $parent->parent ? '' : 'Put it inside the block that it belongs in.' );
			}
		}
		return array( $place, $sources );
	}

	/** Where the first child of an empty container goes. */
	public static function first_offset( Element $container, BlockTree $tree ): int {
		$block = $container->node;
		$html  = new BlockHtml( $tree->own_html( $block ) );
		$inner = ".wp-block-{$container->type}__inner-container";
		$range = isset( self::HOLDERS[ $container->type ] ) ? $html->range( $html->has( $inner ) ? $inner : self::HOLDERS[ $container->type ] ) : null;
		// Lists and quotes from before WordPress 6.1 hold plain HTML, not blocks.
		if ( ! $range || ( in_array( $container->type, array( 'list', 'quote' ), true ) && $html->has( 'li,p' ) ) ) {
			throw new Refusal( 'respira_invalid_place', ucfirst( $container->name() ) . ' cannot hold other elements.', 400, 'Use "before" or "after".' );
		}
		return $block->inner_start + $range[ 'quote' === $container->type ? 1 : 2 ];
	}
}
