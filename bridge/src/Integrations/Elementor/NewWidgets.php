<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Elementor;

use RespiraTui\CoreTools\Elements\Element;
use RespiraTui\CoreTools\Elements\NewContent;
use RespiraTui\CoreTools\Elements\Page;
use RespiraTui\CoreTools\Elements\Updates;
use RespiraTui\Support\Json;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\StepContext;
use stdClass;

/** Makes Elementor's elements from what a step inserts: text, blocks, or Elementor's own JSON. */
final class NewWidgets {
	private const OWN_WIDGET = array( 'heading', 'button', 'image' );
	/** Blocks whose HTML needs none of the block editor's styles. */
	private const AS_TEXT = array( 'paragraph', 'list', 'quote', 'table', 'code', 'preformatted', 'separator', 'html', 'shortcode', 'freeform' );

	/** @return stdClass[] */
	public static function from( NewContent $content, StepContext $context ): array {
		if ( $content->single() ) {
			return array( self::filled( $context, ...$content->single() ) );
		}
		if ( preg_match( '/^\[?\s*\{\s*"/', $content->given ) ) {
			$given = Json::decode( $content->given );
			return array_map( array( self::class, 'checked' ), WidgetSettings::permitted( is_array( $given ) ? $given : array( $given ) ) );
		}
		$page    = $content->blocks();
		$widgets = array();
		foreach ( $page->root()->children as $block ) {
			foreach ( 'buttons' === $block->type ? $block->children : array( $block ) as $one ) {
				$widget = self::from_block( $one, $page, $context );
				$last   = end( $widgets );
				if ( isset( $last->settings->editor, $widget->settings->editor ) ) {
					$last->settings->editor .= "\n" . $widget->settings->editor;
				} else {
					$widgets[] = $widget;
				}
			}
		}
		return $widgets;
	}

	public static function node( string $type, array $settings = array(), array $children = array() ): stdClass {
		$kind = in_array( $type, array( 'container', 'section', 'column' ), true ) ? array( 'isInner' => false ) : array( 'widgetType' => $type );
		$node = array( 'id' => '', 'elType' => isset( $kind['widgetType'] ) ? 'widget' : $type, 'settings' => (object) $settings, 'elements' => $children );
		return (object) ( $node + $kind );
	}

	public static function without_comments( string $html ): string {
		return trim( preg_replace( '~<!--\s+/?wp:.*?-->\n?~s', '', $html ) );
	}

	private static function from_block( Element $block, Page $page, StepContext $context ): stdClass {
		if ( in_array( $block->type, self::AS_TEXT, true ) ) {
			return self::node( 'text-editor', array( 'editor' => self::without_comments( $page->source( $block ) ) ) );
		}
		if ( ! in_array( $block->type, self::OWN_WIDGET, true ) ) {
			$hint = 'Give text, headings, buttons and pictures, or Elementor\'s own elements as JSON.';
			throw new Refusal( 'respira_invalid_place', "Elementor shows this page, and has no element for the block \"$block->type\".", 400, $hint );
		}
		$facts = $block->facts();
		$lost  = array_diff( array_keys( (array) $facts['attributes'] ), array( 'level', 'id', 'sizeSlug', 'linkDestination' ) );
		if ( $lost ) {
			$hint = 'Insert it without that, and style it with respira_update_element. Or give Elementor\'s own element as JSON.';
			throw new Refusal( 'respira_invalid_place', "Elementor's $block->type does not take the block's " . implode( ', ', $lost ) . '.', 400, $hint );
		}
		$image  = array( 'image' => (object) array( 'url' => $facts['src'], 'id' => '', 'alt' => $facts['alt'], 'source' => 'url' ) );
		$fields = array(
			'text'       => $facts['html'],
			'url'        => false === strpos( $facts['html'], '<a ' ) ? $facts['url'] : '',
			'media_id'   => $facts['media_id'],
			'attributes' => $block->level ? array( 'header_size' => "h$block->level" ) : ( $facts['src'] && ! $facts['media_id'] ? $image : null ),
		);
		return self::filled( $context, $block->type, array_filter( $fields, static fn( $value ): bool => '0' === $value || $value ) );
	}

	private static function filled( StepContext $context, string $type, array $fields ): stdClass {
		if ( 'list-item' === $type ) {
			throw new Refusal( 'respira_invalid_place', 'Elementor shows this page, and has no element for one item of a list.' );
		}
		$node = self::node( 'paragraph' === $type ? 'text-editor' : $type );
		$key  = ( new Widget( $node ) )->text_key;

		$node->settings->$key = '';
		$page                 = new ElementorPage( Json::encode( array( $node ) ) );
		return WidgetUpdate::apply( $page->root()->children[0], new Updates( (object) $fields ), $context );
	}

	/** @param mixed $node */
	private static function checked( $node ): stdClass {
		$is_typed = is_string( $node->elType ?? null ) && is_string( $node->widgetType ?? '' ) && is_array( $node->elements ?? array() );
		if ( ! $is_typed || ! Json::is_container( $node->settings ?? array() ) || ! ( new Widget( $node ) )->registered() ) {
			throw new Refusal( 'respira_invalid_args', '"content" holds an element whose elType or widgetType Elementor does not know.' );
		}
		$node->settings ??= new stdClass();
		$node->elements   = array_map( array( self::class, 'checked' ), $node->elements ?? array() );
		return $node;
	}
}
