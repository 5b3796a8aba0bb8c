<?php
declare( strict_types=1 );

namespace RespiraTui\Sessions;

use RespiraTui\Journal\LongValues;
use RespiraTui\Model\Integrations;
use RespiraTui\Support\Serialized;

/** A change to an option that holds fields of terms, by taxonomy and id, as changes to those fields. */
final class TermEntries {
	/**
	 * @param string|null|false $old
	 * @param string|null|false $new
	 * @return FieldChange[] None for any other option.
	 */
	public static function fields( string $option, $old, $new, bool $hidden ): array {
		if ( ! in_array( $option, Integrations::data()->term_options, true ) || false === $new ) {
			return array();
		}
		$before = self::entries( $old );
		$after  = self::entries( $new );
		$fields = array();
		foreach ( array_keys( $before + $after ) as $id ) {
			foreach ( array_keys( ( $before[ $id ] ?? array() ) + ( $after[ $id ] ?? array() ) ) as $key ) {
				$sides = array( $before[ $id ][ $key ] ?? null, $after[ $id ][ $key ] ?? null );
				if ( $sides[0] !== $sides[1] ) {
					$name     = Labels::object( "term:$id" ) . ': ' . ( Integrations::data()->labels[ $key ] ?? $key );
					$fields[] = new FieldChange( $name, $sides[0], $sides[1], $hidden );
				}
			}
		}
		return $fields;
	}

	/** @return array<int, array<string, string>> By the term's id. */
	private static function entries( ?string $stored ): array {
		$taxonomies = array_filter( Serialized::read_array( null === $stored ? null : LongValues::value( $stored ) ) ?? array(), 'is_array' );
		$as_texts   = static fn( array $entry ): array => array_map( static fn( $value ): string => (string) maybe_serialize( $value ), $entry );
		return array_map( $as_texts, array_filter( array_replace( array(), ...array_values( $taxonomies ) ), 'is_array' ) );
	}
}
