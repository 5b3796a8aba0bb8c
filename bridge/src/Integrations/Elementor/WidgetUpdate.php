<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Elementor;

use RespiraTui\CoreTools\Elements\Element;
use RespiraTui\CoreTools\Elements\InlineHtml;
use RespiraTui\CoreTools\Elements\Updates;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\StepContext;
use stdClass;

/** Changes the text, link or picture of one Elementor element. */
final class WidgetUpdate {
	private Element $element;
	private Widget $widget;
	private WidgetSettings $settings;

	/** @return stdClass A copy of the element's node, changed. */
	public static function apply( Element $element, Updates $updates, StepContext $context ): stdClass {
		$update  = new self( $element );
		$updates = $updates->for_element( $element );
		if ( null !== $updates->text ) {
			$update->set_text( $updates->text );
		}
		if ( null !== $updates->media_id ) {
			$update->set_image( $updates->require_media( 'image' ) );
			$link = $update->widget->link_key ? $updates->link_of_new_picture( $element ) : null;
			if ( $link ) {
				$update->set_link( $link );
				$context->note( 'Its link led to the old picture, and now leads to the new one.' );
			}
		}
		if ( null !== $updates->alt && $updates->alt !== $update->widget->facts()['alt'] ) {
			throw $update->refusal( 'alt', 'Elementor takes it from the media library', 'Change the picture\'s alt with respira_update_media.' );
		}
		if ( null !== $updates->url ) {
			if ( $update->widget->image_key ) {
				$updates->refuse_picture_as_link( $element, 'To show it, upload it and give media_id.' );
			}
			$update->set_link( $updates->url );
		}
		$update->settings->set_given( $updates->attributes );
		if ( null !== $updates->text ) {
			$updates->require_links_kept( $element, $update->widget->facts()['html'] );
		}
		return (array) $update->widget->node->settings === (array) ( $element->node->settings ?? array() ) ? $element->node : $update->widget->node;
	}

	private function __construct( Element $element ) {
		$node           = clone $element->node;
		$node->settings = (object) (array) ( $node->settings ?? array() );
		$this->element  = $element;
		$this->widget   = new Widget( $node );
		$this->settings = new WidgetSettings( $this->widget, $element );
	}

	private function set_text( string $text ): void {
		$key = $this->widget->text_key ?? $this->lacks( 'text', 'text' );
		$old = $this->element->facts()['html'];
		if ( 'editor' === $key && ! InlineHtml::is_inline( $text ) ) {
			$html = NewWidgets::without_comments( $text );
		} elseif ( 'editor' === $key ) {
			// One paragraph keeps its own tag, which may hold its alignment.
			$is_one = preg_match( '~^\s*(<p\b[^>]*>)(.*)</p>\s*$~sD', $old, $found ) && InlineHtml::is_inline( $found[2] );
			$html   = ( $is_one ? $found[1] : '<p>' ) . InlineHtml::in_place_of( $is_one ? $found[2] : '', InlineHtml::clean( $text ) ) . '</p>';
		} else {
			$html = InlineHtml::in_place_of( $this->widget->is_atomic() ? '' : $old, InlineHtml::clean( $text ) );
		}
		$this->settings->put( 'text', $key, $this->widget->is_atomic() ? $this->atomic_text( $key, $html ) : $html );
		if ( 'caption' === $key ) {
			$this->settings->put( 'text', 'caption_source', '' === $html ? 'none' : 'custom' );
		}
	}

	/** Its wrapper has changed between versions, and Elementor converts a page's stored ones when it next loads it. */
	private function atomic_text( string $key, string $html ): stdClass {
		$registered = $this->widget->registered();
		$default    = $registered ? $registered::get_props_schema()[ $key ]->get_default() : null;
		$type       = $this->widget->node->settings->$key->{'$$type'} ?? $default['$$type'] ?? 'string';
		$contents   = array( 'html-v2' => $html, 'html-v3' => WidgetSettings::typed( 'string', $html ) );
		return WidgetSettings::typed( $type, isset( $contents[ $type ] ) ? (object) array( 'content' => $contents[ $type ], 'children' => array() ) : $html );
	}

	private function set_image( int $id ): void {
		$key = $this->widget->image_key ?? $this->lacks( 'media_id', 'picture' );
		$old = $this->widget->node->settings->$key ?? null;
		if ( $this->widget->is_atomic() ) {
			$source = WidgetSettings::typed( 'image-src', (object) array( 'id' => WidgetSettings::typed( 'image-attachment-id', $id ), 'url' => null ) );
			$size   = $old->value->size ?? WidgetSettings::typed( 'string', 'full' );
			$this->settings->put( 'media_id', $key, WidgetSettings::typed( 'image', (object) array( 'src' => $source, 'size' => $size ) ) );
			return;
		}
		if ( 'background_image' === $key ) {
			$kind = $this->widget->text( 'background_background' ) ?: 'classic';
			if ( 'classic' !== $kind ) {
				throw $this->refusal( 'media_id', "its background is a $kind" );
			}
			$this->settings->put( 'media_id', 'background_background', $kind );
		}
		$alt   = get_post_meta( $id, '_wp_attachment_image_alt', true );
		$image = array( 'url' => wp_get_attachment_url( $id ), 'id' => $id, 'alt' => $alt, 'source' => 'library' );
		$this->settings->put( 'media_id', $key, (object) array_replace( (array) $old, $image ) );
	}

	private function set_link( string $url ): void {
		$widget = $this->widget;
		if ( 'editor' === $widget->text_key && InlineHtml::links( $widget->text( 'editor' ) ) ) {
			$this->settings->put( 'url', 'editor', InlineHtml::linked( $this->element, $widget->text( 'editor' ), $url ) );
			return;
		}
		if ( 'editor' === $widget->text_key && preg_match( '~^\s*(<p\b[^>]*>)((?:(?!</p>).)*+)</p>\s*$~sD', $widget->text( 'editor' ), $found ) ) {
			$this->settings->put( 'url', 'editor', $found[1] . InlineHtml::linked( $this->element, $found[2], $url ) . '</p>' );
			return;
		}
		$key = $widget->link_key ?? $this->lacks( 'url', 'link' );
		$old = $widget->node->settings->$key ?? null;
		if ( ! $widget->is_atomic() ) {
			$this->settings->put( 'url', $key, (object) array_replace( (array) $old, compact( 'url' ) ) );
		} elseif ( '' === $url ) {
			$this->settings->put( 'url', $key, null );
		} else {
			$link = array( 'destination' => WidgetSettings::typed( 'url', $url ), 'tag' => WidgetSettings::typed( 'string', 'a' ) );
			$this->settings->put( 'url', $key, WidgetSettings::typed( 'link', (object) ( $link + (array) ( $old->value ?? array() ) ) ) );
		}
		if ( 'image' === $widget->type ) {
			$this->settings->put( 'url', 'link_to', '' === $url ? 'none' : 'custom' );
		}
	}

	/** Always throws. */
	private function lacks( string $field, string $what ): string {
		$hint = $this->element->children ? 'Select one of the elements inside it.' : 'Use attributes. respira_find_element shows its settings.';
		throw $this->refusal( $field, "it has no single $what", $hint );
	}

	private function refusal( string $field, string $cause, string $hint = '' ): Refusal {
		return Updates::unsupported( $this->element, $field, $cause, $hint );
	}
}
