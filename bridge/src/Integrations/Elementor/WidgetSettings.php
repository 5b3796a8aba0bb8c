<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Elementor;

use Elementor\Core\Frontend\Performance;
use Elementor\Element_Base;
use Elementor\Plugin;
use RespiraTui\CoreTools\Elements\Element;
use RespiraTui\CoreTools\Elements\Updates;
use RespiraTui\Support\Json;
use RespiraTui\Support\Suggest;
use stdClass;

/** Writes an element's settings. It refuses those that Elementor would ignore. */
final class WidgetSettings {
	private Widget $widget;
	private Element $element;

	public function __construct( Widget $widget, Element $element ) {
		$this->widget  = $widget;
		$this->element = $element;
	}

	/** @param mixed $value */
	public static function typed( string $type, $value ): stdClass {
		return (object) array( '$$type' => $type, 'value' => $value );
	}

	/**
	 * @param mixed $value
	 * @return mixed With only the HTML and the addresses that this user may save.
	 */
	public static function permitted( $value, string $key = '' ) {
		if ( ! Json::is_container( $value ) ) {
			return is_string( $value ) ? ( 'url' === $key ? Updates::address( $value ) : Updates::permitted( $value ) ) : $value;
		}
		$entries = array();
		foreach ( $value as $name => $entry ) {
			$entries[ $name ] = self::permitted( $entry, (string) ( 'value' === $name ? $value->{'$$type'} ?? '' : $name ) );
		}
		return is_array( $value ) ? $entries : (object) $entries;
	}

	/**
	 * @param string $field What the step calls it.
	 * @param mixed  $value Null removes it.
	 */
	public function put( string $field, string $key, $value ): void {
		$settings = $this->widget->node->settings;
		if ( ! empty( $settings->__dynamic__->$key ) || preg_match( '/"\$\$type":"(dynamic|overridable)"/', Json::encode( $settings->$key ?? null ) ) ) {
			throw Updates::unsupported( $this->element, $field, 'Elementor fills it in for each visit', 'Change it at its source, or in Elementor.' );
		}
		if ( ! Json::same( $settings->$key ?? null, $value ) ) {
			$settings->$key = $value;
		}
		if ( null === $value ) {
			unset( $settings->$key );
		}
		// A global colour or font wins over the element's own.
		if ( ! empty( $settings->__globals__->$key ) ) {
			$settings->__globals__ = (object) array_replace( (array) $settings->__globals__, array( $key => '' ) );
		}
	}

	/** @param array<string, mixed> $given */
	public function set_given( array $given ): void {
		if ( ! $given ) {
			return;
		}
		$type = $this->widget->registered();
		if ( ! $type ) {
			throw Updates::unsupported( $this->element, 'attributes', 'no active plugin has this type of element' );
		}
		foreach ( $given as $key => $value ) {
			$value = self::permitted( $value, (string) $key );
			$this->put( (string) $key, (string) $key, $this->widget->is_atomic() && null !== $value ? $this->as_prop( $type, (string) $key, $value ) : $value );
		}
		if ( ! $this->widget->is_atomic() ) {
			// Outside its editor, Elementor lists the controls of styles only on request.
			$before = Performance::is_use_style_controls();
			Performance::set_use_style_controls( true );
			try {
				$this->check_controls( array_filter( $given, static fn( $value ): bool => null !== $value ) );
			} finally {
				Performance::set_use_style_controls( $before );
			}
		}
	}

	/** @param mixed $value */
	private function as_prop( Element_Base $type, string $key, $value ): stdClass {
		$props = $type::get_props_schema();
		if ( ! isset( $props[ $key ] ) ) {
			throw Updates::unsupported( $this->element, $key, 'it has no such setting', Suggest::hint( $key, array_keys( $props ) ) );
		}
		$typed = isset( $value->{'$$type'} ) ? $value : self::typed( is_int( $value ) ? 'number' : Json::type( $value ), $value );
		if ( ! $props[ $key ]->validate( Json::to_php( $typed ) ) ) {
			throw Updates::unsupported( $this->element, $key, 'Elementor does not accept this value' );
		}
		return $typed;
	}

	private function check_controls( array $given ): void {
		$instance = Plugin::$instance->elements_manager->create_element_instance( Json::to_php( $this->widget->node ) );
		$controls = $instance->get_controls();
		foreach ( $given as $key => $value ) {
			$key     = (string) $key;
			$base    = $controls[ preg_replace( '/_(mobile|tablet)(_extra)?$|_(laptop|widescreen)$/D', '', $key ) ] ?? null;
			$control = $controls[ $key ] ?? ( empty( $base['is_responsive'] ) && empty( $base['responsive'] ) ? null : $base );
			if ( ! $control ) {
				throw Updates::unsupported( $this->element, $key, 'it has no such setting', Suggest::hint( $key, array_keys( $controls ) ) );
			}
			$kind    = Plugin::$instance->controls_manager->get_control( $control['type'] );
			$default = $kind && method_exists( $kind, 'get_default_value' ) ? $kind->get_default_value() : '';
			$choices = in_array( $control['type'], array( 'select', 'choose' ), true ) ? array_keys( $control['options'] ?? array() ) : array();
			if ( is_array( $default ) !== Json::is_container( $value ) && empty( $control['multiple'] ) ) {
				$wanted = is_array( $default ) ? 'a value like ' . Json::readable( $default ) : 'text';
				throw Updates::unsupported( $this->element, $key, "it takes $wanted" );
			}
			if ( $choices && is_scalar( $value ) && '' !== $value && ! in_array( (string) $value, array_map( 'strval', $choices ), true ) ) {
				throw Updates::unsupported( $this->element, $key, "\"$value\" is not one of its choices", Suggest::hint( (string) $value, $choices ) );
			}
			if ( ! $instance->is_control_visible( $control, $instance->get_settings(), $controls ) ) {
				$needs = Json::readable( $control['condition'] ?? $control['conditions'] );
				throw Updates::unsupported( $this->element, $key, 'Elementor would ignore it', "It depends on other settings: $needs." );
			}
		}
	}
}
