<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Elements\Blocks;

use RespiraTui\CoreTools\Elements\InlineHtml;
use RespiraTui\CoreTools\Elements\Updates;
use RespiraTui\Support\Json;
use RespiraTui\Support\Suggest;

/** Sets a block's attribute, where all that the block saves for it is known. */
final class BlockAttributes {
	/** They leave no trace in any core block's HTML. */
	private const COMMENT_ONLY = array( 'metadata', 'lock', 'templateLock', 'allowedBlocks', 'placeholder', 'layout', 'query', 'lightbox' );
	/** Those that are stored as an attribute of a tag. */
	private const IN_TAG = array(
		'button' => array( 'linkTarget' => array( 'a', 'target' ), 'rel' => array( 'a', 'rel' ), 'title' => array( 'a,button', 'title' ) ),
		'image'  => array( 'linkTarget' => array( 'a', 'target' ), 'rel' => array( 'a', 'rel' ), 'title' => array( 'img', 'title' ) ),
	);
	/** The method for each of the others, and the types that it is right for; null for all of WordPress's own. */
	private const SETTERS = array(
		'className'       => array( 'set_class', null ),
		'anchor'          => array( 'set_anchor', null ),
		'level'           => array( 'set_level', array( 'heading' ) ),
		'height'          => array( 'set_height', array( 'spacer' ) ),
		'caption'         => array( 'set_optional_text', array( 'image', 'video', 'audio', 'embed', 'table', 'gallery' ) ),
		'citation'        => array( 'set_optional_text', array( 'quote', 'pullquote' ) ),
		'url'             => array( 'set_link', array( 'button' ) ),
		'href'            => array( 'set_link', array( 'image', 'media-text' ) ),
		'alt'             => array( 'set_alt', array( 'image', 'cover' ) ),
		'sizeSlug'        => array( 'set_size', array( 'image', 'cover' ) ),
		'align'           => array( 'set_style', null ),
		'textAlign'       => array( 'set_style', array( 'paragraph', 'heading' ) ),
		'fontSize'        => array( 'set_style', array( 'paragraph', 'heading', 'list', 'group', 'quote' ) ),
		'textColor'       => array( 'set_style', self::COLORED ),
		'backgroundColor' => array( 'set_style', self::COLORED ),
	);
	private const COLORED = array( 'paragraph', 'heading', 'list', 'group', 'columns', 'column', 'quote', 'button' );
	/** These have no tag of their own that could take a class. */
	private const RAW = array( 'freeform', 'html', 'shortcode', 'more', 'nextpage' );

	private BlockUpdate $update;
	private OpenBlock $block;

	public function __construct( BlockUpdate $update ) {
		$this->update = $update;
		$this->block  = $update->block;
	}

	/** @param mixed $value Null removes it. */
	public function set( string $name, $value ): void {
		$block = $this->block;
		$place = self::IN_TAG[ $block->type ][ $name ] ?? null;
		if ( in_array( $block->type, self::RAW, true ) ) {
			throw $this->update->lacks( $name, 'attributes' );
		}
		$this->update->refuse_if_bound( $name, $name );
		if ( ( $block->text_place()[0] ?? null ) === $name ) {
			$this->update->set_text( Updates::permitted( $this->text( $name, $value ) ) );
		} elseif ( $block->is_dynamic() || in_array( $name, self::COMMENT_ONLY, true ) ) {
			$this->set_in_comment( $name, $value );
		} elseif ( $place ) {
			if ( 'a' === $place[0] && ! ( 'image' === $block->type ? ( new BlockMedia( $this->update ) )->is_linked() : $block->html->has( 'a' ) ) ) {
				throw $this->update->lacks( $name, 'link' );
			}
			$block->html->set( $place[0], $place[1], html_entity_decode( $this->text( $name, $value ), ENT_QUOTES | ENT_HTML5 ) ?: null );
		} elseif ( in_array( $name, $this->settable(), true ) ) {
			$this->{self::SETTERS[ $name ][0]}( $name, $this->text( $name, $value ) );
		} else {
			$hint = 'It takes: ' . implode( ', ', array( ...$this->settable(), ...array_keys( self::IN_TAG[ $block->type ] ?? array() ), 'metadata' ) ) . '.';
			throw $this->update->refusal( $name, 'only the block editor can write the HTML for it', $hint );
		}
	}

	/** @return string[] */
	private function settable(): array {
		$type     = $this->block->type;
		$is_right = static fn( array $setter ): bool => $setter[1] ? in_array( $type, $setter[1], true ) : false === strpos( $type, '/' );
		return array_keys( array_filter( self::SETTERS, $is_right ) );
	}

	/** @param mixed $value */
	private function set_in_comment( string $name, $value ): void {
		$known = $this->block->registered()->attributes ?? array();
		if ( null !== $value && ! in_array( $name, array( 'metadata', 'lock' ), true ) ) {
			if ( ! isset( $known[ $name ] ) ) {
				throw $this->update->refusal( $name, 'WordPress knows no such attribute of it', Suggest::hint( $name, array_keys( $known ) ) );
			}
			$schema = array_intersect_key( $known[ $name ], array( 'type' => 0, 'enum' => 0 ) );
			$types  = (array) ( $schema['type'] ?? Json::type( $value ) );
			// The editor drops a value of the wrong type.
			if ( ! array_intersect( $types, is_int( $value ) ? array( 'integer', 'number' ) : array( Json::type( $value ) ) ) ) {
				throw $this->update->refusal( $name, 'it must be of the type ' . implode( ' or ', $types ) );
			}
			if ( ! in_array( $value, $schema['enum'] ?? array( $value ), true ) ) {
				throw $this->update->refusal( $name, 'it must be one of ' . Json::readable( $schema['enum'] ) );
			}
		}
		Updates::permitted( "<!-- wp:{$this->block->type} " . serialize_block_attributes( array( $name => $value ) ) . ' /-->' );
		$this->block->put( $name, 'url' === $name && is_string( $value ) ? Updates::address( $value ) : $value );
	}

	private function set_class( string $name, string $classes ): void {
		$this->require_pattern( $name, $classes, '/^[^"\'<>&]*$/D', 'class names, with spaces between them' );
		$this->block->html->change_classes( '*', BlockHtml::split( $this->block->string( $name ) ), BlockHtml::split( $classes ) );
		$this->block->put( $name, implode( ' ', BlockHtml::split( $classes ) ) ?: null );
	}

	private function set_anchor( string $name, string $anchor ): void {
		$this->require_pattern( $name, $anchor, '/^[^\s#"\'<>&]*$/D', 'one word' );
		if ( empty( $this->block->registered()->supports['anchor'] ) ) {
			throw $this->update->lacks( $name, 'anchor' );
		}
		if ( $anchor !== (string) $this->block->html->get( '*', 'id' ) ) {
			$this->block->html->set( '*', 'id', '' === $anchor ? null : $anchor );
			$this->block->put( $name, '' === $anchor ? null : $anchor );
		}
	}

	private function set_level( string $name, string $level ): void {
		$this->require_pattern( $name, $level, '/^[1-6]?$/D', 'a number from 1 to 6' );
		if ( ! $this->block->html->range( OpenBlock::HEADINGS ) ) {
			throw $this->update->lacks( $name, 'heading tag' );
		}
		$this->block->html->rename( OpenBlock::HEADINGS, 'h' . ( $level ?: 2 ) );
		$this->block->put( $name, in_array( $level, array( '', '2' ), true ) ? null : (int) $level );
	}

	private function set_height( string $name, string $height ): void {
		$this->require_pattern( $name, $height, '/^\d+(\.\d+)?(px|r?em|v[hw])$/D', 'a length such as 40px' );
		if ( isset( $this->block->attributes->style->layout->selfStretch ) ) {
			throw $this->update->refusal( $name, 'its row or stack sets its size' );
		}
		$this->block->html->set_style( '*', 'height', $height );
		$this->block->put( $name, $height );
	}

	private function set_optional_text( string $name, string $html ): void {
		$this->update->set_optional_text( $name, InlineHtml::clean( Updates::permitted( $html ) ) );
	}

	private function set_link( string $name, string $url ): void {
		$this->update->set_link( Updates::address( $url ) );
	}

	private function set_alt( string $name, string $alt ): void {
		( new BlockMedia( $this->update ) )->set_alt( $alt );
	}

	private function set_size( string $name, string $size ): void {
		( new BlockMedia( $this->update ) )->set_size( $size );
	}

	private function set_style( string $name, string $value ): void {
		( new BlockStyles( $this->update ) )->set( $name, $value );
	}

	/** @param mixed $value */
	private function text( string $name, $value ): string {
		if ( Json::is_container( $value ) || is_bool( $value ) ) {
			throw $this->update->refusal( $name, 'it must be text, not ' . Json::type( $value ) );
		}
		return (string) $value;
	}

	private function require_pattern( string $name, string $value, string $pattern, string $wanted ): void {
		if ( ! preg_match( $pattern, $value ) ) {
			throw $this->update->refusal( $name, "it must be $wanted" );
		}
	}
}
