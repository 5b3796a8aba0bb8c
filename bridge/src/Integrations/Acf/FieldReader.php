<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Acf;

use DateTimeImmutable;
use RespiraTui\Support\Json;
use stdClass;

/** Reads fields in the form that they are written in: ids, not posts, and rows by their fields' names. */
final class FieldReader {
	public static function all( FieldOwner $owner ): stdClass {
		return self::record( $owner, $owner->fields() );
	}

	/** @return mixed */
	public static function value( FieldOwner $owner, array $field ) {
		if ( Field::is_group( $field ) ) {
			return self::record( $owner, Field::inside( $field ) );
		}
		$stored = $owner->stored( $field['name'] );
		if ( 'repeater' === $field['type'] ) {
			$rows = array_keys( array_fill( 0, is_numeric( $stored ) ? max( 0, (int) $stored ) : 0, true ) );
			return array_map( static fn( int $row ): stdClass => self::record( $owner, Field::inside( $field, $row ) ), $rows );
		}
		if ( 'flexible_content' === $field['type'] ) {
			return self::layouts( $owner, $field, is_array( $stored ) ? $stored : array() );
		}
		if ( null === $stored && ( ! $owner->key || empty( $field['load_terms'] ) ) ) {
			return self::typed( $field, null );
		}
		acf_flush_value_cache( $owner->key, $field['name'] );
		return self::typed( $field, acf_get_value( $owner->key, $field ) );
	}

	/**
	 * A value of a field that holds no others, from the way that ACF stores it.
	 *
	 * @param mixed $stored
	 * @return mixed
	 */
	public static function typed( array $field, $stored ) {
		if ( Field::is_multiple( $field ) ) {
			$entries = array_map( static fn( $entry ) => self::single( $field, $entry ), (array) $stored );
			return array_values( array_filter( $entries, static fn( $entry ): bool => null !== $entry ) );
		}
		return null === $stored ? null : self::single( $field, $stored );
	}

	/**
	 * @param mixed $stored
	 * @return mixed
	 */
	private static function single( array $field, $stored ) {
		$type = $field['type'];
		$text = is_scalar( $stored ) ? (string) $stored : '';
		if ( Field::kind( $field ) ) {
			return ( 'page_link' === $type && ! is_numeric( $text ) ? $text : (int) $text ) ?: null;
		}
		if ( isset( Field::DATES[ $type ] ) ) {
			$date = DateTimeImmutable::createFromFormat( '!' . Field::DATES[ $type ][1], $text );
			$text = $date ? $date->format( Field::DATES[ $type ][0] ) : $text;
		}
		if ( Field::is_choice( $field ) || isset( Field::DATES[ $type ] ) ) {
			return '' === $text ? null : $text;
		}
		switch ( $type ) {
			case 'number':
			case 'range':
				return is_numeric( $text ) ? $text + 0 : null;
			case 'true_false':
				return (bool) $text;
			case 'link':
				$link = is_array( $stored ) ? $stored : array( 'url' => $text );
				$part = static fn( string $key ): string => (string) ( $link[ $key ] ?? '' );
				return '' === $part( 'url' ) ? null : (object) array( 'url' => $part( 'url' ), 'title' => $part( 'title' ), 'target' => $part( 'target' ) );
			default:
				return is_array( $stored ) ? Json::from_php( $stored ) : $text;
		}
	}

	private static function record( FieldOwner $owner, array $fields ): stdClass {
		return (object) array_map( static fn( array $field ) => self::value( $owner, $field ), $fields );
	}

	/** ACF's own reading leaves out the rows that are switched off, so writing that back would delete them. */
	private static function layouts( FieldOwner $owner, array $field, array $names ): array {
		$settings = $names ? $owner->stored( "_{$field['name']}_layout_meta" ) : null;
		$rows     = array();
		foreach ( array_filter( $names, 'is_string' ) as $row => $name ) {
			$extras = array(
				Field::DISABLED => in_array( $row, $settings['disabled'] ?? array(), true ),
				Field::RENAMED  => $settings['renamed'][ $row ] ?? '',
			);
			$parts  = (array) self::record( $owner, Field::inside( $field, (int) $row, $name ) );
			$rows[] = (object) ( array( Field::LAYOUT => $name ) + $parts + array_filter( $extras ) );
		}
		return $rows;
	}
}
