<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Elementor;

use Elementor\Element_Base;
use Elementor\Plugin;
use RespiraTui\CoreTools\Elements\Element;
use RespiraTui\CoreTools\Elements\InlineHtml;
use RespiraTui\Support\Json;
use stdClass;

/** Reads one stored element, a widget or a container. It knows where each type keeps its text, link and picture. */
final class Widget {
	/** The settings that hold each type's text, link and picture. */
	private const FIELDS = array(
		'heading'     => array( 'title', 'link', null ),
		'text-editor' => array( 'editor', null, null ),
		'button'      => array( 'text', 'link', null ),
		'image'       => array( 'caption', 'link', 'image' ),
		'image-box'   => array( 'title_text', 'link', 'image' ),
		'icon-box'    => array( 'title_text', 'link', null ),
		'icon'        => array( null, 'link', null ),
		'testimonial' => array( 'testimonial_content', 'link', 'testimonial_image' ),
		'alert'       => array( 'alert_title', null, null ),
		'counter'     => array( 'title', null, null ),
		'progress'    => array( 'title', null, null ),
		'container'   => array( null, null, 'background_image' ),
		'section'     => array( null, null, 'background_image' ),
		'column'      => array( null, null, 'background_image' ),
		'e-heading'   => array( 'title', 'link', null ),
		'e-paragraph' => array( 'paragraph', 'link', null ),
		'e-button'    => array( 'text', 'link', null ),
		'e-image'     => array( null, 'link', 'image' ),
	);

	public string $type;
	public ?string $text_key;
	public ?string $link_key;
	public ?string $image_key;
	public stdClass $node;

	public function __construct( stdClass $node ) {
		$this->node = $node;
		$this->type = self::type_of( $node );

		list( $this->text_key, $this->link_key, $this->image_key ) = self::FIELDS[ $this->type ] ?? array( null, null, null );
	}

	public static function type_of( stdClass $node ): string {
		return (string) ( $node->widgetType ?? $node->elType ?? '' );
	}

	/** Elementor's object for the type. Null where no active plugin has it. */
	public function registered(): ?Element_Base {
		$plugin = Plugin::$instance;
		return isset( $this->node->widgetType )
			? $plugin->widgets_manager->get_widget_types( $this->type )
			: $plugin->elements_manager->get_element_types( $this->type );
	}

	/** Whether it is of Elementor 4's kind, which wraps each value in its type. */
	public function is_atomic(): bool {
		return 0 === strncmp( $this->type, 'e-', 2 );
	}

	public function level(): int {
		$key = array( 'heading' => 'header_size', 'e-heading' => 'tag' )[ $this->type ] ?? null;
		return $key && preg_match( '/^h([1-6])$/D', $this->text( $key ) ?: 'h2', $found ) ? (int) $found[1] : 0;
	}

	public function facts(): array {
		$html  = $this->html();
		$links = InlineHtml::links( $html );
		$image = $this->value( $this->image_key );
		$image = $image['src'] ?? $image;
		$link  = 'image' === $this->type && 'custom' !== $this->text( 'link_to' ) ? null : $this->value( $this->link_key );
		$url   = $link['url'] ?? $link['destination'] ?? ( 1 === count( $links ) ? $links[0] : '' );
		$id    = is_numeric( $image['id'] ?? null ) ? (int) $image['id'] : 0;
		return array(
			'html'       => $html,
			'more'       => Element::words( implode( ' ', self::texts_in( (array) self::unwrap( $this->node->settings ?? array() ) ) ) ),
			'url'        => is_string( $url ) ? $url : (string) get_permalink( (int) ( $url['id'] ?? -1 ) ),
			'media_id'   => $id,
			'src'        => (string) ( $image['url'] ?? ( $id ? wp_get_attachment_url( $id ) : '' ) ),
			'alt'        => (string) ( $id ? get_post_meta( $id, '_wp_attachment_image_alt', true ) : $image['alt'] ?? '' ),
			'ids'        => array_values( array_filter( array( (string) ( $this->node->id ?? '' ), $this->text( '_element_id' ), $this->text( '_cssid' ) ) ) ),
			'label'      => $this->text( '_title' ) ?: (string) ( $this->node->editor_settings->title ?? '' ),
			'class'      => trim( "{$this->text( '_css_classes' )} {$this->text( 'css_classes' )}" ),
			'attributes' => (object) ( $this->node->settings ?? array() ),
		);
	}

	/** @return mixed A setting as arrays, without its wrappers. */
	public function value( ?string $key ) {
		return null === $key ? null : self::unwrap( $this->node->settings->$key ?? null );
	}

	public function text( ?string $key ): string {
		$value = $this->value( $key );
		$value = is_array( $value ) ? $value['content'] ?? '' : $value;
		return is_scalar( $value ) ? (string) $value : '';
	}

	/** Elementor does not store a text that nobody has changed. */
	private function html(): string {
		$key  = $this->text_key;
		$type = null === $key || isset( $this->node->settings->$key ) ? null : $this->registered();
		if ( 'image' === $this->type && 'custom' !== $this->text( 'caption_source' ) ) {
			return '';
		}
		if ( ! $type ) {
			return $this->text( $key );
		}
		$default = $this->is_atomic() ? $type::get_props_schema()[ $key ]->get_default() : $type->get_controls( $key )['default'] ?? '';
		return ( new self( (object) array( 'settings' => (object) array( $key => $default ) ) ) )->text( $key );
	}

	/** @return string[] */
	private static function texts_in( array $settings ): array {
		$texts = array();
		foreach ( $settings as $key => $value ) {
			if ( is_array( $value ) && '_' !== substr( (string) $key, 0, 1 ) ) {
				array_push( $texts, ...self::texts_in( $value ) );
			} elseif ( is_string( $value ) && preg_match( '/(title|text|description|content|name|job|html|shortcode|address)$/D', (string) $key ) ) {
				$texts[] = $value;
			}
		}
		return $texts;
	}

	/**
	 * @param mixed $value
	 * @return mixed
	 */
	private static function unwrap( $value ) {
		if ( ! Json::is_container( $value ) ) {
			return $value;
		}
		$members = (array) $value;
		return isset( $members['$$type'] ) ? self::unwrap( $members['value'] ?? null ) : array_map( array( self::class, 'unwrap' ), $members );
	}
}
