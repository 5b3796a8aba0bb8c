<?php
declare( strict_types=1 );

namespace RespiraTui\Restore;

use RespiraTui\Model\Integrations;
use RespiraTui\Support\Serialized;

/** An option that holds fields of terms, by taxonomy and id. Each term's entry is restored or skipped with that term. */
final class TermOption {
	public static function is( string $name ): bool {
		return in_array( $name, Integrations::data()->term_options, true );
	}

	/**
	 * @param array[] $moves The session's writes, as a RowHistory has them.
	 * @return array[] One write, of the entries that the restore covers; or none.
	 */
	public static function covered( string $name, array $moves, Selection $selection ): array {
		$after = end( $moves )['after'];
		if ( false === $after || $selection->is_skipped( "option:$name" ) ) {
			return array();
		}
		$old = Serialized::read_array( $moves[0]['before'] ) ?? array();
		$new = Serialized::read_array( $after ) ?? array();
		foreach ( array_filter( array_replace_recursive( $old, $new ), 'is_array' ) as $taxonomy => $entries ) {
			foreach ( array_keys( $entries ) as $id ) {
				if ( ! $selection->covers_entry( $name, "term:$id" ) ) {
					$old[ $taxonomy ][ $id ] = $new[ $taxonomy ][ $id ] ?? array();
				}
			}
		}
		return array( array( 'before' => serialize( $old ), 'after' => $after ) );
	}
}
