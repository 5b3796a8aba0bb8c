<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Elements\Blocks;

use RespiraTui\Support\Suggest;

/** A block's alignment, colours and font size, each of which is an attribute and a class. An empty value removes one. */
final class BlockStyles {
	/** For each colour: its key in `style.color`, its CSS property, and the class that says it has one. */
	private const COLORS = array(
		'textColor'       => array( 'text', 'color', 'has-text-color' ),
		'backgroundColor' => array( 'background', 'background-color', 'has-background' ),
	);
	private const SIDES  = array( 'left', 'center', 'right' );

	private BlockUpdate $update;
	private OpenBlock $block;

	public function __construct( BlockUpdate $update ) {
		$this->update = $update;
		$this->block  = $update->block;
	}

	public function set( string $name, string $value ): void {
		if ( isset( self::COLORS[ $name ] ) ) {
			$this->set_color( $name, $value );
		} elseif ( 'fontSize' === $name ) {
			$this->set_font_size( $value );
		} elseif ( 'textAlign' === $name || 'paragraph' === $this->block->type ) {
			$this->set_text_align( $name, $value );
		} else {
			$this->set_align( $value );
		}
	}

	private function set_color( string $name, string $value ): void {
		list( $key, $property, $class ) = self::COLORS[ $name ];

		$block     = $this->block;
		$tag       = 'button' === $block->type ? 'a,button' : '*';
		$is_custom = (bool) preg_match( '/^#([\da-f]{3}){1,2}$/iD', $value );
		if ( 'background' === $key && ( isset( $block->attributes->gradient ) || isset( $block->attributes->style->color->gradient ) ) ) {
			throw $this->update->refusal( $name, 'its gradient would hide the colour' );
		}
		$slug = $is_custom ? '' : $this->one_of( $name, $value, self::presets( 'color', 'palette' ), ' Or give a colour such as #1a2b3c.' );
		$old  = array( $class, self::preset_class( $block->string( $name ), $property ) );
		$block->html->change_classes( $tag, $old, '' === $value ? array() : array_filter( array( self::preset_class( $slug, $property ), $class ) ) );
		$block->html->set_style( $tag, $property, $is_custom ? $value : null );
		$block->put( $name, '' === $slug ? null : $slug );
		$block->put( "style.color.$key", $is_custom ? $value : null );
	}

	private function set_font_size( string $value ): void {
		$slug = $this->one_of( 'fontSize', $value, self::presets( 'typography', 'fontSizes' ) );
		$old  = self::preset_class( $this->block->string( 'fontSize' ), 'font-size' );
		$this->block->html->change_classes( '*', array( $old ), array_filter( array( self::preset_class( $slug, 'font-size' ) ) ) );
		$this->block->html->set_style( '*', 'font-size', null );
		$this->block->put( 'fontSize', '' === $slug ? null : $slug );
		$this->block->put( 'style.typography.fontSize', null );
	}

	/** WordPress 7 moved this into `style`. The editor reads a block as all old or all new, so an old block keeps the old name. */
	private function set_text_align( string $name, string $value ): void {
		$block    = $this->block;
		$side     = $this->one_of( $name, $value, self::SIDES );
		$old_name = 'paragraph' === $block->type ? 'align' : 'textAlign';
		$is_old   = empty( $block->registered()->supports['typography']['textAlign'] ) || in_array( $block->string( $old_name ), self::SIDES, true )
			|| ( 'heading' === $block->type && ! $block->html->has( '.wp-block-heading' ) );
		if ( ! empty( $block->attributes->dropCap ) ) {
			throw $this->update->refusal( $name, 'its drop cap depends on it' );
		}
		$block->html->change_classes( '*', preg_filter( '/^/', 'has-text-align-', self::SIDES ), '' === $side ? array() : array( "has-text-align-$side" ) );
		$block->put( $is_old ? $old_name : 'style.typography.textAlign', '' === $side ? null : $side );
	}

	private function set_align( string $value ): void {
		$type     = $this->block->registered();
		$supports = $type->supports['align'] ?? array();
		$choices  = true === $supports ? array( ...self::SIDES, 'wide', 'full' ) : array_filter( (array) $supports );
		// Where an attribute has a default, leaving it out does not remove its class.
		if ( ! $choices || ! empty( $type->attributes['align']['default'] ) ) {
			throw $this->update->refusal( 'align', 'only the block editor can write the HTML for it' );
		}
		$align = $this->one_of( 'align', $value, $choices );
		$this->block->html->change_classes( '*', array( "align{$this->block->string( 'align' )}" ), '' === $align ? array() : array( "align$align" ) );
		$this->block->put( 'align', '' === $align ? null : $align );
	}

	/** @param string[] $choices */
	private function one_of( string $name, string $value, array $choices, string $otherwise = '' ): string {
		if ( '' !== $value && ! in_array( $value, $choices, true ) ) {
			throw $this->update->refusal( $name, "\"$value\" is not one of its choices", trim( Suggest::hint( $value, $choices ) . $otherwise ) );
		}
		return $value;
	}

	/** @return string[] The slugs that WordPress, the theme and the site's own styles define. */
	private static function presets( string ...$path ): array {
		$origins = array_filter( (array) wp_get_global_settings( $path ), 'is_array' );
		return array_values( array_unique( array_column( array_merge( ...array_values( array_reverse( $origins ) ) ), 'slug' ) ) );
	}

	private static function preset_class( string $slug, string $property ): string {
		return '' === $slug ? '' : 'has-' . _wp_to_kebab_case( $slug ) . "-$property";
	}
}
