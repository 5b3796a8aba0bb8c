<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Acf;

use RespiraTui\CoreTools\Posts\Posts;
use RespiraTui\CoreTools\Terms\Terms;
use RespiraTui\Schema\Schema;
use RespiraTui\Support\Html;
use RespiraTui\Support\Json;
use RespiraTui\Support\RequestState;
use stdClass;

/** Fields as JSON Schemas, from which forms, checks and completion come. Null is the value of a field that has none. */
final class FieldSchema {
	private const TEXTS = array(
		'text'             => Schema::PLAIN,
		'textarea'         => Schema::PLAIN + array( 'x-multiline' => true ),
		'wysiwyg'          => Schema::DOCUMENT,
		'email'            => array(),
		'url'              => array(),
		'oembed'           => array(),
		'color_picker'     => array(),
		'password'         => array( 'writeOnly' => true ),
		'date_picker'      => array( 'description' => 'As 2030-12-31.' ),
		'date_time_picker' => array( 'description' => 'As 2030-12-31 14:30.' ),
		'time_picker'      => array( 'description' => 'As 14:30.' ),
	);
	/** All that a result's schema needs. */
	private const RESULT_KEYWORDS = array( 'type', 'properties', 'items', 'contentMediaType', 'writeOnly', 'anyOf', 'x-chosen-by' );

	/** @var array<string, stdClass> */
	private array $built = array();

	/** The fields of every post type, taxonomy or options page among these kinds. Forms show those of the one that the step names. */
	public static function of_site( string ...$kinds ): stdClass {
		return RequestState::of( self::class )->built[ implode( ' ', $kinds ) ] ??= self::gather( $kinds );
	}

	public static function of_result( string ...$kinds ): stdClass {
		$plain = static fn( stdClass $schema ): stdClass => (object) array_intersect_key( (array) $schema, array_flip( self::RESULT_KEYWORDS ) );
		return RequestState::of( self::class )->built[ 'result ' . implode( ' ', $kinds ) ]
			??= (object) ( (array) Schema::map( self::of_site( ...$kinds ), $plain ) + array( 'description' => 'Its custom fields, by name.' ) );
	}

	/** @return string[] */
	public static function subtypes( string $kind ): array {
		if ( 'options' === $kind ) {
			return array_map( 'strval', array_keys( FieldGroups::options_pages() ) );
		}
		return 'post' === $kind ? Posts::types() : Terms::taxonomies();
	}

	public static function of( array $field ): stdClass {
		$schema = (array) self::bare( $field );
		$label  = Field::label( $field );
		$help   = array( $label === $field['_name'] ? '' : "$label.", Html::to_text( (string) $field['instructions'] ), $schema['description'] ?? '' );
		if ( isset( $schema['type'] ) ) {
			$schema['type'] = array( ...(array) $schema['type'], 'null' );
		}
		if ( isset( $schema['enum'] ) ) {
			$schema['enum'][] = null;
		}
		return (object) ( array_filter( array( 'description' => implode( ' ', array_filter( $help ) ) ) ) + $schema );
	}

	/** @param string[] $kinds */
	private static function gather( array $kinds ): stdClass {
		$forms  = array();
		$places = array();
		foreach ( $kinds as $kind ) {
			foreach ( self::subtypes( $kind ) as $subtype ) {
				foreach ( FieldGroups::possible( $kind, $subtype ) as $group ) {
					foreach ( FieldGroups::fields( $group ) as $name => $field ) {
						$forms[ $name ][ $field['key'] ] ??= self::of( $field );
						$places[ $name ][ $subtype ]       = $subtype;
					}
				}
			}
		}
		$by         = array_map( static fn( string $kind ): string => FieldGroups::SUBTYPES[ $kind ][0], $kinds );
		$properties = array();
		foreach ( $forms as $name => $schemas ) {
			$only_for            = (object) array( 'arguments' => $by, 'values' => array_values( $places[ $name ] ) );
			$shared              = array_reduce( $schemas, array( self::class, 'either' ), reset( $schemas ) );
			$properties[ $name ] = (object) ( (array) $shared + array( 'x-only-for' => $only_for ) );
		}
		return Schema::record( $properties, array(), 'Custom fields by name. A list replaces all rows, and null clears a field.' );
	}

	/** Two groups can use one name for different fields. The schema keeps what they share, and the step checks against the right one. */
	private static function either( stdClass $left, stdClass $right ): stdClass {
		if ( $left === $right ) {
			return $left;
		}
		$shared = array_filter( (array) $left, static fn( $value, string $key ): bool => Json::same( $value, $right->$key ?? null ), ARRAY_FILTER_USE_BOTH );
		if ( isset( $left->properties, $right->properties ) && ! isset( $left->anyOf ) && ! isset( $right->anyOf ) ) {
			$both = (array) $left->properties + (array) $right->properties;
			foreach ( array_intersect_key( (array) $right->properties, (array) $left->properties ) as $name => $schema ) {
				$both[ $name ] = self::either( $both[ $name ], $schema );
			}
			$shared['properties'] = (object) $both;
		} else {
			unset( $shared['additionalProperties'] );
		}
		if ( isset( $left->items, $right->items ) ) {
			$shared['items'] = self::either( $left->items, $right->items );
		}
		if ( isset( $left->enum, $right->enum ) ) {
			$shared['enum'] = array_values( array_unique( array_merge( $left->enum, $right->enum ) ) );
		}
		// Text that may land in HTML must be escaped.
		return (object) ( $shared + ( Schema::is_html( $left ) || Schema::is_html( $right ) ? Schema::HTML : array() ) );
	}

	private static function bare( array $field ): stdClass {
		if ( Field::is_multiple( $field ) ) {
			$entry = Field::is_choice( $field ) ? self::choice( $field ) : self::id( $field );
			return Schema::list( $entry, $entry->description ?? '' );
		}
		if ( Field::is_choice( $field ) ) {
			return self::choice( $field );
		}
		if ( Field::kind( $field ) ) {
			return self::id( $field );
		}
		switch ( $field['type'] ) {
			case 'number':
			case 'range':
				return Schema::of( 'number' );
			case 'true_false':
				return Schema::flag();
			case 'link':
				$target = Schema::text( '_blank opens a new tab.', array( 'examples' => array( '_blank' ) ) );
				return Schema::record( array( 'url' => Schema::text(), 'title' => Schema::text( '', Schema::PLAIN ), 'target' => $target ) );
			case 'group':
			case 'clone':
				return self::record( Field::inside( $field ) );
			case 'repeater':
				return Schema::list( self::record( Field::inside( $field ) ) );
			case 'flexible_content':
				return Schema::list( self::layouts( $field ) );
			default:
				return isset( self::TEXTS[ $field['type'] ] ) ? Schema::text( '', self::TEXTS[ $field['type'] ] ) : new stdClass();
		}
	}

	private static function record( array $fields, array $more = array() ): stdClass {
		return Schema::record( $more + array_map( array( self::class, 'of' ), $fields ) );
	}

	private static function layouts( array $field ): stdClass {
		$names  = array_map( 'strval', array_keys( Field::layouts( $field ) ) );
		$choice = array( Field::LAYOUT => Schema::text( 'Its layout.', array( 'title' => 'layout', 'enum' => $names ) ) );
		$extras = array(
			Field::DISABLED => Schema::flag( 'Hide this row from visitors.', array( 'title' => 'hidden' ) + Schema::ADVANCED ),
			Field::RENAMED  => Schema::text( 'What wp-admin calls this row.', array( 'title' => 'label' ) + Schema::ADVANCED ),
		);
		$forms  = array();
		foreach ( $names as $name ) {
			$forms[] = self::record( Field::inside( $field, 0, $name ), array( Field::LAYOUT => Schema::text( '', array( 'const' => $name ) ) ) + $extras );
		}
		$schema = array( 'properties' => (object) $choice, 'required' => array( Field::LAYOUT ) );
		return Schema::of( 'object', '', $schema + ( $forms ? array( 'anyOf' => $forms, 'x-chosen-by' => Field::LAYOUT ) : array() ) );
	}

	private static function choice( array $field ): stdClass {
		$choices = array();
		// A select's choices can be in groups.
		array_walk_recursive(
			$field['choices'],
			static function ( $label, $value ) use ( &$choices ): void {
				$choices[ $value ] = Html::to_text( (string) $label );
			}
		);
		$values  = array_map( 'strval', array_keys( $choices ) );
		$is_open = ! empty( $field['allow_custom'] ) || ! empty( $field['other_choice'] ) || ! empty( $field['create_options'] ) || ! $values;
		$named   = array_filter( $choices, static fn( string $label, $value ): bool => (bool) strcasecmp( $label, (string) $value ), ARRAY_FILTER_USE_BOTH );
		$legend  = implode( ', ', array_map( static fn( $value, string $label ): string => "$value: $label", array_keys( $named ), $named ) );
		return Schema::text( $named && count( $named ) <= 12 ? "$legend." : '', array( $is_open ? 'examples' : 'enum' => $values ) );
	}

	private static function id( array $field ): stdClass {
		$kind     = Field::kind( $field );
		$subtypes = array_values( array_filter( (array) ( 'term' === $kind ? $field['taxonomy'] : $field['post_type'] ?? array() ) ) );
		$picker   = Schema::picker( $kind, 1 === count( $subtypes ) ? array( 'subtype' => $subtypes[0] ) : array() );
		// A term can be given by name, and a page link can be an archive's address.
		return Schema::of( in_array( $field['type'], array( 'taxonomy', 'page_link' ), true ) ? array( 'integer', 'string' ) : 'integer', '', $picker );
	}
}
