<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Acf;

use RespiraTui\Support\RequestState;

/** Which field of an options page an option is part of: options_hours for _options_hours_0_day. */
final class OptionFields {
	/** @var array<string, array[]> By the start of their options' names. */
	private array $fields = array();

	/** A group's rules may hide it from the user who restores, so every group counts. */
	public function __construct() {
		$fields = array();
		foreach ( FieldGroups::for_options_pages() as $group ) {
			$fields = array_merge( $fields, array_values( FieldGroups::fields( $group ) ) );
		}
		foreach ( FieldGroups::options_pages() as $page ) {
			$this->fields[ acf_get_valid_post_id( $page['post_id'] ) . '_' ] = $fields;
		}
	}

	/** Such as "Hours 1 > Day". */
	public static function label( string $option ): ?string {
		foreach ( RequestState::of( self::class )->fields as $prefix => $fields ) {
			$label = 0 === strpos( $option, $prefix ) ? FieldLabels::find( $fields, substr( $option, strlen( $prefix ) ) ) : '';
			if ( '' !== $label ) {
				return $label;
			}
		}
		return null;
	}

	public static function behind( string $option ): ?string {
		foreach ( RequestState::of( self::class )->fields as $prefix => $fields ) {
			if ( ! preg_match( '/^_?' . preg_quote( $prefix, '/' ) . '(?|_(.+)_layout_meta|(.+))$/D', $option, $name ) ) {
				continue;
			}
			foreach ( $fields as $field ) {
				if ( '' !== FieldLabels::find( array( $field ), $name[1] ) ) {
					return $prefix . $field['name'];
				}
			}
		}
		return null;
	}
}
