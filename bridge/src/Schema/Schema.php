<?php
declare( strict_types=1 );

namespace RespiraTui\Schema;

use RespiraTui\Support\Json;
use stdClass;

/** Builds and reads JSON Schemas. */
final class Schema {
	public const HTML = array( 'contentMediaType' => 'text/html' );
	/** An argument in which a lone template may bring its own HTML and blocks. */
	public const DOCUMENT = self::HTML + array( 'x-multiline' => true, 'x-document' => true );
	/** An argument that is shown as it is typed, such as a term's name. HTML that a template places there becomes its text. */
	public const PLAIN    = array( 'contentMediaType' => 'text/plain' );
	/** What a visitor wrote. It is HTML in another comment, and text anywhere else. */
	public const COMMENT  = array( 'x-comment' => true );
	public const ADVANCED = array( 'x-advanced' => true );
	/** The keywords that contain literal values. */
	public const VALUE_KEYWORDS = array( 'default', 'examples', 'enum', 'const' );

	/** @param string|string[]|null $type Null for any. */
	public static function of( $type, string $description = '', array $more = array() ): stdClass {
		return (object) ( array_filter( compact( 'type', 'description' ) ) + $more );
	}

	public static function text( string $description = '', array $more = array() ): stdClass {
		return self::of( 'string', $description, $more );
	}

	public static function integer( string $description = '', array $more = array() ): stdClass {
		return self::of( 'integer', $description, $more );
	}

	public static function flag( string $description = '', array $more = array() ): stdClass {
		return self::of( 'boolean', $description, $more );
	}

	public static function list( stdClass $items, string $description = '', array $more = array() ): stdClass {
		return self::of( 'array', $description, compact( 'items' ) + $more );
	}

	/**
	 * An object with these keys and no others.
	 *
	 * @param array<string, stdClass> $properties
	 * @param string[]                $required
	 */
	public static function record( array $properties, array $required = array(), string $description = '' ): stdClass {
		$more = array( 'properties' => (object) $properties ) + array_filter( compact( 'required' ) );
		return self::of( 'object', $description, $more + array( 'additionalProperties' => false ) );
	}

	/** The hint that makes a form search the site for this value. */
	public static function picker( string $kind, array $more = array() ): array {
		return array( 'x-picker' => (object) ( compact( 'kind' ) + $more ) );
	}

	/** @return string[] Empty for any. */
	public static function types( stdClass $schema ): array {
		return (array) ( $schema->type ?? array() );
	}

	/** The schema of one key of an object, or null where the key is not allowed. */
	public static function property( stdClass $schema, string $key ): ?stdClass {
		if ( isset( $schema->properties->$key ) ) {
			return $schema->properties->$key;
		}
		foreach ( $schema->patternProperties ?? array() as $pattern => $rule ) {
			if ( Constraints::matches( (string) $pattern, $key ) ) {
				return $rule;
			}
		}
		$others = $schema->additionalProperties ?? true;
		return $others instanceof stdClass ? $others : ( $others ? new stdClass() : null );
	}

	/** @param string|int $key A number for a list's entry, text for an object's key. */
	public static function child( stdClass $schema, $key ): stdClass {
		return is_int( $key ) ? self::items( $schema ) : ( self::property( $schema, $key ) ?? new stdClass() );
	}

	public static function items( stdClass $schema ): stdClass {
		return $schema->items ?? new stdClass();
	}

	/** @return array<string, array{stdClass, ?string}> The schemas right inside one, by relative pointer, each with its property's name. */
	public static function children( stdClass $schema ): array {
		$children = array();
		self::map_children(
			$schema,
			static function ( stdClass $child, string $place, ?string $name ) use ( &$children ): stdClass {
				$children[ $place ] = array( $child, $name );
				return $child;
			}
		);
		return $children;
	}

	/** @param callable(stdClass, string): stdClass $convert Gets a copy of each schema, inner ones first, and its pointer. */
	public static function map( stdClass $schema, callable $convert, string $pointer = '' ): stdClass {
		$inner = static fn( stdClass $child, string $place ): stdClass => self::map( $child, $convert, $pointer . $place );
		return $convert( self::map_children( $schema, $inner ), $pointer );
	}

	public static function is_plain( stdClass $schema ): bool {
		return 'text/plain' === ( $schema->contentMediaType ?? null );
	}

	public static function is_html( stdClass $schema ): bool {
		return 'text/html' === ( $schema->contentMediaType ?? null );
	}

	private static function map_children( stdClass $schema, callable $convert ): stdClass {
		$copy = clone $schema;
		foreach ( $schema as $keyword => $value ) {
			if ( $value instanceof stdClass && in_array( $keyword, array( 'items', 'not', 'additionalProperties' ), true ) ) {
				$copy->$keyword = $convert( $value, "/$keyword", null );
			} elseif ( in_array( $keyword, array( 'properties', 'patternProperties', 'anyOf', 'oneOf', 'allOf' ), true ) ) {
				$children = (array) $value;
				foreach ( array_filter( $children, 'is_object' ) as $key => $child ) {
					$children[ $key ] = $convert( $child, Json::pointer( "/$keyword", $key ), 'properties' === $keyword ? (string) $key : null );
				}
				$copy->$keyword = is_array( $value ) ? $children : (object) $children;
			}
		}
		return $copy;
	}
}
