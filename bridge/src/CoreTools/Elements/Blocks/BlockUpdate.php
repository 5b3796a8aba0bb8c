<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Elements\Blocks;

use RespiraTui\CoreTools\Elements\Element;
use RespiraTui\CoreTools\Elements\InlineHtml;
use RespiraTui\CoreTools\Elements\Updates;
use RespiraTui\Support\Html;
use RespiraTui\Support\Refusal;

/** Changes one block's text and link, in its comment and its HTML alike, as the block editor would save them. */
final class BlockUpdate {
	/** Blocks that show something which is kept elsewhere, and how to change that. */
	private const KEPT_ELSEWHERE = array(
		'site-title'    => 'Change the option blogname with respira_update_option.',
		'site-tagline'  => 'Change the option blogdescription with respira_update_option.',
		'site-logo'     => 'Change the option site_logo with respira_update_option.',
		'post-title'    => 'Change the post\'s title.',
		'navigation'    => 'Use respira_upsert_navigation_item.',
		'template-part' => 'Give its slug as template, in place of post_id.',
		'block'         => 'It is a synced pattern: give its attribute "ref" as post_id.',
		'freeform'      => 'It is HTML from the classic editor. Change words in it with respira_find_replace.',
		'html'          => 'Change words in it with respira_find_replace.',
		'table'         => 'Change words in it with respira_find_replace.',
	);
	/** Texts whose tag is there only while they are not empty: that tag, and the one that it ends. */
	private const OPTIONAL = array( 'caption' => array( 'figcaption', 'figure' ), 'citation' => array( 'cite', 'blockquote' ) );

	public OpenBlock $block;
	public Element $element;

	public function __construct( OpenBlock $block, Element $element ) {
		$this->block   = $block;
		$this->element = $element;
	}

	public function apply( Updates $updates ): void {
		if ( $this->block->has_broken_attributes() ) {
			throw new Refusal( 'respira_invalid_blocks', "The attributes of {$this->element->name()} are not valid JSON.", 400, 'Repair it in the editor.' );
		}
		if ( null !== $updates->text ) {
			$this->set_text( $updates->text );
		}
		if ( null !== $updates->media_id ) {
			( new BlockMedia( $this ) )->replace( $updates );
		}
		if ( null !== $updates->alt ) {
			( new BlockMedia( $this ) )->set_alt( $updates->alt );
		}
		if ( null !== $updates->url ) {
			if ( in_array( $this->block->type, array( 'image', 'media-text' ), true ) ) {
				$updates->refuse_picture_as_link( $this->element, 'To show it, upload it and give media_id. To link to it, use attributes.href.' );
			}
			$this->set_link( $updates->url );
		}
		foreach ( $updates->attributes as $name => $value ) {
			( new BlockAttributes( $this ) )->set( (string) $name, $value );
		}
		if ( null !== $updates->text ) {
			$updates->require_links_kept( $this->element, $this->block->facts()['html'] );
		}
	}

	public function set_text( string $text ): void {
		$block = $this->block;
		$place = $block->text_place();
		if ( ! $place ) {
			throw $this->lacks( 'text', 'text of its own that can be rewritten' );
		}
		list( $name, $tag ) = $place;

		$this->refuse_if_bound( 'text', $name );
		$html = InlineHtml::clean( $text, in_array( $block->type, array( 'code', 'preformatted', 'verse' ), true ) );
		if ( preg_match( '/<a[\s>]/i', $html ) && ( ! $tag || in_array( $block->type, array( 'button', 'accordion-heading' ), true ) ) ) {
			throw $this->refusal( 'text', 'it cannot hold a link', 'Give the address as url.' );
		}
		if ( ! $tag ) {
			$block->put( $name, 'social-link' === $block->type ? Html::to_text( $html ) : $html );
		} elseif ( 'figcaption' === $tag ) {
			$this->set_optional_text( $name, $html );
		} elseif ( ! $block->html->range( $tag ) || ( 'pullquote' === $block->type && substr_count( $block->html->html, '</p>' ) > 1 ) ) {
			throw $this->refusal( 'text', 'its HTML is not as the block editor saves it', 'Open the page in the editor, and save it.' );
		} else {
			$block->html->set_inner( $tag, InlineHtml::in_place_of( $block->html->inner( $tag ), $html ) );
		}
	}

	/** @param string $name caption or citation. */
	public function set_optional_text( string $name, string $html ): void {
		list( $tag, $holder ) = self::OPTIONAL[ $name ];

		$own   = $this->block->html;
		$range = $own->range( $tag );
		if ( $range ) {
			'' === $html ? $own->splice( $range[0], $range[3], '' ) : $own->set_inner( $tag, $html );
			return;
		}
		$end = $own->range( $holder )[2] ?? null;
		if ( null === $end ) {
			throw $this->lacks( $name, "place for a $name" );
		}
		// With a crop that only its comment has, the editor reads it as an image from before captions had a class.
		if ( '' !== $html && 'image' === $this->block->type && null === $own->get( 'img', 'style' ) ) {
			$this->block->put( 'aspectRatio', null );
			$this->block->put( 'scale', null );
		}
		$classes = ( 'gallery' === $this->block->type ? 'blocks-gallery-caption ' : '' ) . 'wp-element-caption';
		$own->splice( $end, $end, '' === $html ? '' : "<$tag" . ( 'caption' === $name ? " class=\"$classes\"" : '' ) . ">$html</$tag>" );
	}

	public function set_link( string $url ): void {
		$block = $this->block;
		if ( in_array( $block->type, array( 'image', 'media-text' ), true ) ) {
			( new BlockMedia( $this ) )->set_link( $url );
			return;
		}
		$this->refuse_if_bound( 'url', 'url' );
		if ( in_array( $block->type, OpenBlock::LINK_IN_COMMENT, true ) ) {
			$block->put( 'url', $url );
			// WordPress hides a link whose page is gone, and this one no longer leads to that page.
			if ( 'social-link' !== $block->type ) {
				$block->put( 'id', null );
				$block->put( 'type', 'custom' );
				$block->put( 'kind', 'custom' );
			}
		} elseif ( 'button' === $block->type && 'a' === $block->html->name( 'a,button' ) ) {
			$block->html->set( 'a', 'href', '' === $url ? null : $url );
		} elseif ( in_array( $block->type, array( 'paragraph', 'heading', 'list-item' ), true ) && $block->html->range( $block->text_place()[1] ) ) {
			$tag = $block->text_place()[1];
			$this->refuse_if_bound( 'url', 'content' );
			$block->html->set_inner( $tag, InlineHtml::linked( $this->element, (string) $block->html->inner( $tag ), $url ) );
		} else {
			throw $this->lacks( 'url', 'link that can be rewritten' );
		}
	}

	/** A bound attribute is filled in for each visit, so visitors would not see a new value. */
	public function refuse_if_bound( string $field, string $attribute ): void {
		$source = $this->block->attributes->metadata->bindings->$attribute->source ?? null;
		if ( is_string( $source ) && 'core/pattern-overrides' !== $source ) {
			throw $this->refusal( $field, "WordPress takes it from $source", 'Change it there, or disconnect it in the editor.' );
		}
	}

	public function lacks( string $field, string $what ): Refusal {
		$hint = self::KEPT_ELSEWHERE[ $this->block->type ] ?? ( $this->element->children ? 'Select one of the elements inside it.' : '' );
		return $this->refusal( $field, "it has no $what", $hint );
	}

	public function refusal( string $field, string $cause, string $hint = '' ): Refusal {
		return Updates::unsupported( $this->element, $field, $cause, $hint );
	}
}
