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
		$fields = array();
		foreach ( self::changes( $option, $old, $new ) as list( $id, $key, $before, $after ) ) {
			$fields[] = new FieldChange( Labels::object( "term:$id" ) . ': ' . ( Integrations::data()->labels[ $key ] ?? $key ), $before, $after, $hidden );
		}
		return $fields;
	}

	/**
	 * @param string|null|false $old
	 * @param string|null|false $new
	 * @return array<array{int, string, ?string, ?string}> Each one's term and key, and its old and new value.
	 */
	public static function changes( string $option, $old, $new ): array {
		if ( ! in_array( $option, Integrations::data()->term_options, true ) || false === $new ) {
			return array();
		}
		$before  = self::entries( $old );
		$after   = self::entries( $new );
		$changes = array();
		foreach ( array_keys( $before + $after ) as $id ) {
			foreach ( array_keys( ( $before[ $id ] ?? array() ) + ( $after[ $id ] ?? array() ) ) as $key ) {
				$sides = array( $before[ $id ][ $key ] ?? null, $after[ $id ][ $key ] ?? null );
				if ( $sides[0] !== $sides[1] ) {
					$changes[] = array( $id, (string) $key, ...$sides );
				}
			}
		}
		return $changes;
	}

	/** @return array<int, array<string, string>> By the term's id. */
	private static function entries( ?string $stored ): array {
		$taxonomies = array_filter( Serialized::read_array( null === $stored ? null : LongValues::value( $stored ) ) ?? array(), 'is_array' );
		$as_texts   = static fn( array $entry ): array => array_map( static fn( $value ): string => (string) maybe_serialize( $value ), $entry );
		return array_map( $as_texts, array_filter( array_replace( array(), ...array_values( $taxonomies ) ), 'is_array' ) );
	}
}
