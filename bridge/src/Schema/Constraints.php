<?php
declare( strict_types=1 );

namespace RespiraTui\Schema;

use RespiraTui\Support\Dates;
use RespiraTui\Support\Json;
use stdClass;

/** The JSON Schema keywords that restrict a value of the right type. Messages never repeat the value: it may be a secret. */
final class Constraints {
	/** @param mixed $value */
	public static function violation( $value, stdClass $schema, bool $secret = false ): ?string {
		$allowed = property_exists( $schema, 'const' ) ? array( $schema->const ) : ( $schema->enum ?? null );
		if ( null !== $allowed && ! array_filter( $allowed, static fn( $choice ): bool => Json::same( $choice, $value ) ) ) {
			return $secret ? 'is not one of its allowed values' : 'must be one of ' . implode( ', ', array_map( array( Json::class, 'readable' ), $allowed ) );
		}
		if ( is_string( $value ) ) {
			return self::text_violation( $value, $schema );
		}
		if ( is_array( $value ) ) {
			$repeats = ! empty( $schema->uniqueItems ) && count( array_unique( array_map( array( Json::class, 'encode' ), $value ) ) ) < count( $value );
			return $repeats ? 'must not repeat an entry' : self::size_violation( count( $value ), $schema, 'Items', 'entries' );
		}
		if ( $value instanceof stdClass ) {
			return self::size_violation( count( (array) $value ), $schema, 'Properties', 'keys' );
		}
		return is_int( $value ) || is_float( $value ) ? self::number_violation( (float) $value, $schema ) : null;
	}

	/** Null where the pattern itself is broken. */
	public static function matches( string $pattern, string $text ): ?bool {
		$outcome = @preg_match( "\x01$pattern\x01uD", $text ); // phpcs:ignore Generic.PHP.NoSilencedErrors -- PCRE reports a bad pattern only as a warning.
		return false === $outcome ? null : (bool) $outcome;
	}

	private static function text_violation( string $text, stdClass $schema ): ?string {
		if ( isset( $schema->pattern ) && ! self::matches( $schema->pattern, $text ) ) {
			return "must match $schema->pattern";
		}
		$is_sized  = isset( $schema->minLength ) || isset( $schema->maxLength );
		$violation = $is_sized ? self::size_violation( mb_strlen( $text ), $schema, 'Length', 'characters' ) : null;
		return $violation ?? ( isset( $schema->format ) ? self::format_violation( $text, $schema->format ) : null );
	}

	private static function format_violation( string $text, string $format ): ?string {
		switch ( $format ) {
			case 'email':
				return is_email( $text ) ? null : 'must be an email address';
			case 'uri':
				return preg_match( '/^[a-z][a-z0-9+.-]*:\S+$/iD', $text ) ? null : 'must be a full address, such as https://example.com/';
			case 'date':
				return 10 === strlen( $text ) && Dates::parse( $text ) ? null : 'must be a date written as 2030-12-31';
			case 'date-time':
				return Dates::parse( $text ) ? null : 'must be a date and time written as 2030-12-31 14:30';
			case 'file':
				return FileValue::is_valid( $text ) ? null : FileValue::REQUIREMENT;
			case 'uuid':
				return wp_is_uuid( strtolower( $text ) ) ? null : 'must be a UUID';
			case 'hex-color':
				return rest_parse_hex_color( $text ) ? null : 'must be a colour such as #1a2b3c';
			default:
				return null;
		}
	}

	private static function size_violation( int $size, stdClass $schema, string $keyword, string $units ): ?string {
		$min = $schema->{"min$keyword"} ?? 0;
		$max = $schema->{"max$keyword"} ?? PHP_INT_MAX;
		if ( $size < $min ) {
			return 1 === $min ? 'must not be empty' : "must have at least $min $units";
		}
		return $size > $max ? "must have at most $max $units" : null;
	}

	private static function number_violation( float $number, stdClass $schema ): ?string {
		// Draft 4, which WordPress uses, makes the exclusive bounds flags on the plain ones.
		$above = true === ( $schema->exclusiveMinimum ?? null ) ? ( $schema->minimum ?? null ) : ( $schema->exclusiveMinimum ?? null );
		$below = true === ( $schema->exclusiveMaximum ?? null ) ? ( $schema->maximum ?? null ) : ( $schema->exclusiveMaximum ?? null );
		$step  = $schema->multipleOf ?? 0;
		switch ( true ) {
			case is_numeric( $above ) && $number <= $above:
				return "must be more than $above";
			case is_numeric( $below ) && $number >= $below:
				return "must be less than $below";
			case $number < ( $schema->minimum ?? -INF ):
				return "must be at least $schema->minimum";
			case $number > ( $schema->maximum ?? INF ):
				return "must be at most $schema->maximum";
			default:
				return $step && abs( $number / $step - round( $number / $step ) ) > 1e-9 ? "must be a multiple of $step" : null;
		}
	}
}
