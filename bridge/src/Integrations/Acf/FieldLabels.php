<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Acf;

use RespiraTui\Support\RequestState;

/** People's words for the names that values are stored under: "field FAQ 1 > Question" for faq_0_question. */
final class FieldLabels {
	public const PREFIX = 'field ';

	/** @var array[] */
	private array $fields = array();
	/** @var array<string, string> Empty for a name that is no field's. */
	private array $known = array();

	public function __construct() {
		foreach ( array( 'post', 'term' ) as $kind ) {
			foreach ( FieldSchema::subtypes( $kind ) as $subtype ) {
				foreach ( FieldGroups::possible( $kind, $subtype ) as $group ) {
					$this->fields += FieldGroups::fields( $group );
				}
			}
		}
	}

	public static function of( string $name ): ?string {
		$labels = RequestState::of( self::class );
		$label  = $labels->known[ $name ] ??= self::find( $labels->fields, $name );
		return '' === $label ? null : self::PREFIX . $label;
	}

	/** Empty where the name is no part of these fields. */
	public static function find( array $fields, string $name ): string {
		foreach ( $fields as $field ) {
			if ( $field['name'] === $name ) {
				return Field::label( $field ) . ( array( 'repeater' => ' (rows)', 'flexible_content' => ' (layouts)' )[ $field['type'] ] ?? '' );
			}
		}
		foreach ( $fields as $field ) {
			$place = Field::label( $field );
			$inner = Field::is_group( $field ) ? self::find( Field::inside( $field ), $name ) : '';
			if ( Field::has_rows( $field ) && preg_match( '/^' . preg_quote( $field['name'], '/' ) . '_(\d+)_/', $name, $row ) ) {
				$place .= ' ' . ( $row[1] + 1 );
				foreach ( array_map( 'strval', array_keys( Field::layouts( $field ) ) ) ?: array( null ) as $layout ) {
					$inner = $inner ?: self::find( Field::inside( $field, (int) $row[1], $layout ), $name );
				}
			}
			if ( '' !== $inner ) {
				return "$place > $inner";
			}
		}
		return '';
	}
}
