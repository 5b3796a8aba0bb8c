<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Polylang;

use RespiraTui\Storage\Db;
use RespiraTui\Support\Serialized;

/**
 * Polylang links translations through a hidden term: each has that term, and its description lists them all. A restore that skips some of
 * them takes back only a part of that, so the two are brought into agreement again.
 */
final class TranslationLinks {
	/** @param int[] $ids Posts or terms. Some may no longer exist. */
	public static function repair( string $kind, array $ids ): void {
		global $wpdb;
		$taxonomy = "{$kind}_translations";
		foreach ( array_chunk( $ids, 200 ) as $some ) {
			$listed  = implode( ' OR ', array_map( static fn( int $id ): string => "description LIKE '%;i:$id;%'", $some ) );
			$related = "term_taxonomy_id IN (SELECT term_taxonomy_id FROM $wpdb->term_relationships WHERE object_id IN " . Db::list( $some ) . ')';
			foreach ( Db::rows( "SELECT * FROM $wpdb->term_taxonomy WHERE taxonomy = '$taxonomy' AND ($listed OR $related)" ) as $group ) {
				self::repair_group( $kind, $group );
			}
		}
	}

	private static function repair_group( string $kind, array $group ): void {
		global $wpdb;
		$stored  = Serialized::read_array( $group['description'] ) ?? array();
		$listed  = array_filter( $stored, 'is_int' );
		$related = array_map( 'intval', Db::column( "SELECT object_id FROM $wpdb->term_relationships WHERE term_taxonomy_id = {$group['term_taxonomy_id']}" ) );
		if ( ! array_diff( $listed, $related ) && ! array_diff( $related, $listed ) ) {
			return;
		}
		$members = array();
		foreach ( array_merge( $related, array_values( $listed ) ) as $id ) {
			$is_free  = in_array( $id, $related, true ) || ! wp_get_object_terms( $id, $group['taxonomy'] );
			$members += $is_free ? array( Languages::of( $kind, $id ) => $id ) : array();
		}
		unset( $members[''] );
		foreach ( array_diff( $members, $related ) as $id ) {
			wp_set_object_terms( $id, (int) $group['term_id'], $group['taxonomy'] );
		}
		wp_update_term( (int) $group['term_id'], $group['taxonomy'], array( 'description' => serialize( $members + array_diff_key( $stored, $listed ) ) ) );
	}
}
