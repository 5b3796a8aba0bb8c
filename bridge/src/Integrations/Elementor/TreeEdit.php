<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Elementor;

use Elementor\Plugin;
use RespiraTui\CoreTools\Elements\Element;
use RespiraTui\CoreTools\Elements\Place;
use RespiraTui\Support\Json;
use RespiraTui\Support\Refusal;
use stdClass;

/** Collects changes to Elementor's tree, and builds the new tree in one pass. It keeps to Elementor's rules for what goes where. */
final class TreeEdit {
	private const BOXES = array( 'container', 'e-flexbox', 'e-div-block', 'e-grid' );

	/** @var string[] The new paths of what was replaced or added. */
	public array $touched = array();

	/** @var array<int, ?stdClass> By the old element's object id; null for one that goes. */
	private array $replaced = array();
	/** @var array<int, array<int, stdClass[]>> By the container's object id and the index. */
	private array $added = array();

	private string $seed;

	/** @param string $seed New ids come from it, so that a preview shows the ones that the run will make. */
	public function __construct( string $seed ) {
		$this->seed = $seed;
	}

	/** A copy in which each element has a new id, which its local styles' names follow. */
	public function with_new_ids( stdClass $node, bool $keeps_anchors ): stdClass {
		$this->seed = md5( $this->seed );

		$id   = substr( $this->seed, 0, 7 );
		$own  = Json::encode( array_replace( (array) $node, array( 'id' => $id, 'elements' => array() ) ) );
		$copy = Json::decode( preg_replace( '/"e-' . preg_quote( (string) ( $node->id ?? '' ), '/' ) . '-(?=\w+")/', "\"e-$id-", $own ) );
		if ( ! $keeps_anchors && is_object( $copy->settings ?? null ) ) {
			unset( $copy->settings->_element_id, $copy->settings->_cssid );
		}
		$copy->elements = array_map( fn( stdClass $child ): stdClass => $this->with_new_ids( $child, $keeps_anchors ), $node->elements ?? array() );
		return $copy;
	}

	public function replace( Element $element, stdClass $node ): void {
		$this->replaced[ spl_object_id( $element ) ] = $node;
	}

	public function remove( Element $element ): void {
		if ( ! self::accepts( $element->parent, $element->node ) && $element->parent->parent ) {
			throw new Refusal( 'respira_invalid_place', ucfirst( $element->name() ) . " is a fixed part of {$element->parent->name()}." );
		}
		$this->replaced[ spl_object_id( $element ) ] = null;
	}

	/** @param stdClass[] $nodes */
	public function add( Place $place, array $nodes ): void {
		$parent = $place->parent;
		if ( ! $parent->parent && ! array_diff( array_column( $nodes, 'elType' ), array( 'widget' ) ) ) {
			$nodes = array( $this->boxed( $nodes ) );
		}
		foreach ( $nodes as $node ) {
			$node = $parent->parent || 'widget' !== $node->elType ? clone $node : $this->boxed( array( $node ) );
			if ( ! self::accepts( $parent, $node ) ) {
				throw $place->refusal( Widget::type_of( $node ), $parent->parent ? '' : 'Put it inside a section.' );
			}
			if ( in_array( $node->elType, array( 'container', 'section' ), true ) ) {
				$node->isInner = (bool) $parent->parent;
			}
			$this->added[ spl_object_id( $parent ) ][ $place->index ][] = $node;
		}
	}

	/** @return stdClass[] The element's new children. */
	public function build( Element $parent, string $prefix = '' ): array {
		$nodes = array();
		for ( $index = 0; $index <= count( $parent->children ); $index++ ) {
			foreach ( $this->added[ spl_object_id( $parent ) ][ $index ] ?? array() as $node ) {
				$this->touched[] = $prefix . count( $nodes );
				$nodes[]         = $node;
			}
			$child = $parent->children[ $index ] ?? null;
			$node  = $child && array_key_exists( spl_object_id( $child ), $this->replaced ) ? $this->replaced[ spl_object_id( $child ) ] : $child->node ?? null;
			if ( $node ) {
				if ( isset( $this->replaced[ spl_object_id( $child ) ] ) ) {
					$this->touched[] = $prefix . count( $nodes );
				}
				$inner   = $this->build( $child, $prefix . count( $nodes ) . '.' );
				$nodes[] = $inner || $child->children ? (object) array_replace( (array) $node, array( 'elements' => $inner ) ) : $node;
			}
		}
		return 'section' === $parent->type && count( $nodes ) !== count( $parent->children ) ? self::evenly( $parent, $nodes ) : $nodes;
	}

	private static function accepts( Element $parent, stdClass $node ): bool {
		if ( ! $parent->parent ) {
			return in_array( $node->elType, array( 'section', ...self::BOXES ), true ) || 0 === strncmp( $node->elType, 'e-', 2 );
		}
		if ( 'section' === $parent->type ) {
			return 'column' === $node->elType;
		}
		$refused = 'column' === $parent->type ? array( 'column' ) : array( 'column', 'section' );
		return in_array( $parent->node->elType ?? '', array( 'column', ...self::BOXES ), true ) && ! in_array( $node->elType, $refused, true );
	}

	/** A widget cannot stand at the top of a page by itself. */
	private function boxed( array $widgets ): stdClass {
		$made = function ( string $type, array $settings, array $children ): stdClass {
			$node           = $this->with_new_ids( NewWidgets::node( $type, $settings ), true );
			$node->elements = $children;
			return $node;
		};
		if ( Plugin::$instance->elements_manager->get_element_types( 'container' ) ) {
			return $made( 'container', array(), $widgets );
		}
		return $made( 'section', array(), array( $made( 'column', array( '_column_size' => 100 ), $widgets ) ) );
	}

	/**
	 * As in Elementor's editor, a section's columns share its width anew when their number changes.
	 *
	 * @param stdClass[] $columns
	 */
	private static function evenly( Element $section, array $columns ): array {
		if ( ! $columns || count( $columns ) > 10 ) {
			throw new Refusal( 'respira_invalid_place', ucfirst( $section->name() ) . ' must have from 1 to 10 columns.' );
		}
		$size    = array( '_column_size' => intdiv( 100, count( $columns ) ), '_inline_size' => null );
		$resized = static fn( stdClass $one ): array => array( 'settings' => (object) array_replace( (array) ( $one->settings ?? array() ), $size ) );
		return array_map( static fn( stdClass $one ): stdClass => (object) array_replace( (array) $one, $resized( $one ) ), $columns );
	}
}
