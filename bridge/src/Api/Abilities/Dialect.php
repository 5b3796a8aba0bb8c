<?php
declare( strict_types=1 );

namespace RespiraTui\Api\Abilities;

/** JSON Schema as WordPress's validator needs it: a type on every node, and no empty `properties`. */
final class Dialect {
	private const ANY_TYPE = array( 'string', 'number', 'boolean', 'array', 'object', 'null' );

	public static function input( array $schema ): array {
		$schema = self::map_children( $schema, array( self::class, 'input' ) );
		// An input with a default is never missing, though WordPress would say so.
		if ( is_array( $schema['required'] ?? null ) ) {
			$lacks_default      = static fn( string $name ): bool => ! isset( $schema['properties'][ $name ]['default'] );
			$schema['required'] = array_values( array_filter( $schema['required'], $lacks_default ) );
		}
		// WordPress takes these for flags on `minimum` and `maximum`.
		foreach ( array( 'minimum', 'maximum' ) as $bound ) {
			$exclusive = 'exclusive' . ucfirst( $bound );
			if ( is_numeric( $schema[ $exclusive ] ?? null ) ) {
				$schema = array( $bound => $schema[ $exclusive ], $exclusive => true ) + $schema;
			}
		}
		return $schema + array( 'type' => self::ANY_TYPE );
	}

	/** WordPress checks output after the writes, so this describes and demands nothing. */
	public static function output( array $schema ): array {
		$schema = array_intersect_key( $schema, array_flip( array( 'type', 'description', 'properties', 'items' ) ) );
		$schema = self::map_children( $schema, array( self::class, 'output' ) );
		$types  = (array) ( $schema['type'] ?? self::ANY_TYPE );
		return array( 'type' => array_values( array_unique( array_merge( $types, array( 'null' ) ) ) ) ) + $schema;
	}

	private static function map_children( array $schema, callable $convert ): array {
		foreach ( array( 'items', 'additionalProperties' ) as $keyword ) {
			if ( is_array( $schema[ $keyword ] ?? null ) ) {
				$schema[ $keyword ] = $convert( $schema[ $keyword ] );
			}
		}
		foreach ( array( 'properties', 'patternProperties', 'anyOf', 'oneOf' ) as $keyword ) {
			if ( empty( $schema[ $keyword ] ) ) {
				unset( $schema[ $keyword ] );
			} else {
				$schema[ $keyword ] = array_map( $convert, $schema[ $keyword ] );
			}
		}
		return $schema;
	}
}
