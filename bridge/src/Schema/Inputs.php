<?php
declare( strict_types=1 );

namespace RespiraTui\Schema;

use RespiraTui\Support\Json;
use RespiraTui\Support\Limits;
use RespiraTui\Support\Suggest;
use stdClass;

/** A playbook's input schema, and the values that a run is given. */
final class Inputs {
	private const UNSUPPORTED = array( '$ref', 'if', 'contains', 'dependencies', 'dependentRequired', 'dependentSchemas', 'propertyNames', 'prefixItems' );
	private const UNCHECKED   = array( 'default', 'const', 'uniqueItems', 'writeOnly', 'readOnly', 'example' );
	private const FORMATS     = array( 'email', 'uri', 'date', 'date-time', 'uuid', 'hex-color', 'password', 'file' );

	/** The values with their defaults and types, or a refusal that names each problem. */
	public static function accept( stdClass $input_schema, stdClass $given ): stdClass {
		$problems = new Problems();
		$input    = self::check( $input_schema, $given, $problems );
		$problems->refuse( 'respira_invalid_input' );
		return $input;
	}

	public static function check( stdClass $input_schema, stdClass $given, Problems $problems ): stdClass {
		Limits::enforce_on( 'input_bytes', $given, 'The input' );
		return ( new SchemaValidator( $problems, SchemaValidator::INPUT, 'input' ) )->check( $given, self::closed( $input_schema ), '', 'The input' );
	}

	/** A misspelt input is refused, not dropped, unless the schema asks for other keys. */
	public static function closed( stdClass $input_schema ): stdClass {
		$closed = clone $input_schema;
		if ( isset( $closed->properties ) ) {
			$closed->additionalProperties ??= false;
		}
		// WordPress's schemas also say "required": true on the property itself.
		$marked = array_filter( (array) ( $closed->properties ?? array() ), static fn( $rule ): bool => true === ( $rule->required ?? null ) );
		if ( $marked && is_array( $closed->required ?? array() ) ) {
			$closed->required = array_values( array_unique( array_merge( $closed->required ?? array(), array_map( 'strval', array_keys( $marked ) ) ) ) );
		}
		return $closed;
	}

	/**
	 * Reports what the validator could not apply, and returns the schema without it.
	 *
	 * @param mixed $schema
	 */
	public static function usable_schema( $schema, string $pointer, Problems $problems ): stdClass {
		$usable = new stdClass();
		if ( ! $schema instanceof stdClass ) {
			$problems->add( 'invalid_schema', $pointer, 'A schema must be an object, such as {"type": "string"}.' );
			return $usable;
		}
		$keywords  = self::keywords();
		$validator = new SchemaValidator( $problems, SchemaValidator::EXACT, 'keyword' );
		foreach ( $schema as $keyword => $value ) {
			$at     = Json::pointer( $pointer, $keyword );
			$before = count( $problems->found );
			if ( in_array( $keyword, self::UNSUPPORTED, true ) ) {
				$problems->add( 'invalid_schema', $at, "\"$keyword\" is not supported in an input schema.", 'Write the rule out in place.' );
			} elseif ( isset( $keywords[ $keyword ] ) ) {
				$validator->check( $value, $keywords[ $keyword ], $at, "\"$keyword\"" );
			} elseif ( ! in_array( $keyword, self::UNCHECKED, true ) ) {
				self::check_spelling( (string) $keyword, array_merge( array_keys( $keywords ), self::UNCHECKED ), $pointer, $problems );
			}
			if ( 'type' === $keyword && is_string( $value ) ) {
				$validator->check( $value, $keywords['type']->items, $at, '"type"' );
			} elseif ( 'pattern' === $keyword && is_string( $value ) && null === Constraints::matches( $value, '' ) ) {
				$problems->add( 'invalid_schema', $at, 'The pattern is not a valid regular expression.' );
			} elseif ( 'format' === $keyword && is_string( $value ) && ! in_array( $value, self::FORMATS, true ) ) {
				$meant = Suggest::misspelled( $value, self::FORMATS );
				if ( null !== $meant ) {
					$problems->add( 'invalid_schema', $at, "There is no format \"$value\".", "Did you mean \"$meant\"?" );
				}
			}
			if ( count( $problems->found ) === $before ) {
				$usable->$keyword = self::usable_children( (string) $keyword, $value, $at, $problems );
			}
		}
		if ( isset( $usable->default ) ) {
			( new SchemaValidator( $problems, SchemaValidator::INPUT, 'input' ) )->check( $usable->default, $usable, "$pointer/default", 'The default' );
		}
		return $usable;
	}

	/**
	 * A schema may hold keywords of its own, but a misspelled rule would be no rule.
	 *
	 * @param string[] $known
	 */
	private static function check_spelling( string $keyword, array $known, string $parent, Problems $problems ): void {
		$meant = 0 === strpos( $keyword, 'x-' ) ? null : Suggest::misspelled( $keyword, $known );
		if ( null !== $meant ) {
			$pointer = Json::pointer( $parent, $keyword );
			$fixes   = array( Problems::fix( "Rename it to \"$meant\"", 'move', "$parent/$meant", null, $pointer ) );
			$problems->add( 'invalid_schema', $pointer, "A schema has no \"$keyword\".", "Did you mean \"$meant\"?", compact( 'fixes' ) );
		}
	}

	/**
	 * @param mixed $value
	 * @return mixed
	 */
	private static function usable_children( string $keyword, $value, string $pointer, Problems $problems ) {
		if ( in_array( $keyword, array( 'items', 'not', 'additionalProperties' ), true ) && ! is_bool( $value ) ) {
			return self::usable_schema( $value, $pointer, $problems );
		}
		if ( ! in_array( $keyword, array( 'properties', 'patternProperties', 'anyOf', 'oneOf', 'allOf' ), true ) ) {
			return $value;
		}
		$children = array();
		foreach ( $value as $key => $child ) {
			$children[ $key ] = self::usable_schema( $child, Json::pointer( $pointer, $key ), $problems );
		}
		return is_array( $value ) ? $children : (object) $children;
	}

	/** @return array<string, stdClass> */
	private static function keywords(): array {
		$type   = Schema::text( '', array( 'enum' => array( 'string', 'integer', 'number', 'boolean', 'array', 'object', 'null' ) ) );
		$counts = array( 'minLength', 'maxLength', 'minItems', 'maxItems', 'minProperties', 'maxProperties' );
		return array(
			'type'                 => Schema::of( array( 'string', 'array' ), '', array( 'items' => $type ) ),
			'required'             => Schema::of( array( 'array', 'boolean' ), '', array( 'items' => Schema::text() ) ),
			'additionalProperties' => Schema::of( array( 'object', 'boolean' ) ),
		)
		+ array_fill_keys( array( 'properties', 'patternProperties', 'items', 'not' ), Schema::of( 'object' ) )
		+ array_fill_keys( array( 'enum', 'examples', 'anyOf', 'oneOf', 'allOf' ), Schema::of( 'array' ) )
		+ array_fill_keys( array( 'title', 'description', 'pattern', 'format', 'contentMediaType' ), Schema::text() )
		+ array_fill_keys( array( 'minimum', 'maximum', 'multipleOf' ), Schema::of( 'number' ) )
		+ array_fill_keys( array( 'exclusiveMinimum', 'exclusiveMaximum' ), Schema::of( array( 'number', 'boolean' ) ) )
		+ array_fill_keys( $counts, Schema::integer( '', array( 'minimum' => 0 ) ) );
	}
}
