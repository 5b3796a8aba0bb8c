<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Promotion;

use RespiraTui\CoreTools\References\FieldRows;
use RespiraTui\CoreTools\References\SessionRows;
use RespiraTui\Storage\Db;

/** The repeating fields of options pages, where each cell is an option of its own. */
final class OptionRows {
	/** @return string[] The lists that an option is a cell of. */
	public static function around( string $name ): array {
		$keys = array();
		preg_match_all( '/_\d+(?=_)/', $name, $found, PREG_OFFSET_CAPTURE );
		foreach ( array_column( $found[0], 1 ) as $offset ) {
			$sibling          = '_' . substr( $name, 0, $offset );
			$keys[ $sibling ] = array_filter( array( get_option( $sibling ) ), 'is_string' );
		}
		return array_keys( FieldRows::around( $name, $keys ) );
	}

	/** @param ?SessionRows $session For the rows as it found them. Null for the site as it is. */
	public static function digests( string $list, ?SessionRows $session = null ): array {
		global $wpdb;
		$rows  = Db::rows( "SELECT option_name, option_value FROM $wpdb->options WHERE option_name LIKE " . Db::quote( $wpdb->esc_like( "{$list}_" ) . '%' ) );
		$cells = array_column( $rows, 'option_value', 'option_name' );
		foreach ( preg_grep( '/^option:' . preg_quote( $list, '/' ) . '_/', array_keys( $session->objects ?? array() ) ) as $object ) {
			foreach ( $session->in( $object, 'options' ) as $row ) {
				$name           = $row->identity()['option_name'];
				$cells[ $name ] = $row->created() ? null : $row->before()['option_value'] ?? $cells[ $name ] ?? null;
			}
		}
		return FieldRows::digests( $list, array_map( static fn( string $value ): array => array( $value ), array_filter( $cells, 'is_string' ) ) );
	}
}
