<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\References;

/** A repeating field keeps each cell under a key such as team_0_photo. That tells the row's place, and not whose row it is. */
final class FieldRows {
	/**
	 * @param array<string, string[]> $meta All of one object's.
	 * @return array<string, int> The lists that a key is in, from the outermost, each with the number of its row.
	 */
	public static function around( string $key, array $meta ): array {
		$name  = preg_replace( '/^_/', '', $key );
		$lists = array();
		preg_match_all( '/_(\d+)(?=_)/', $name, $found, PREG_SET_ORDER | PREG_OFFSET_CAPTURE );
		foreach ( $found as list( $place, $row ) ) {
			$list   = substr( $name, 0, $place[1] );
			$lists += null === Rules::get()->defines_field( $meta[ "_$list" ][0] ?? '' ) ? array() : array( $list => (int) $row[0] );
		}
		return $lists;
	}

	/**
	 * @param array<string, string[]> $meta
	 * @return array<int, array<string, string>> For each row, short digests of the cells that hold something.
	 */
	public static function digests( string $list, array $meta ): array {
		$rows = array();
		foreach ( $meta as $key => $values ) {
			if ( $values && preg_match( '/^' . preg_quote( $list, '/' ) . '_(\d+)_(.+)/s', (string) $key, $cell ) ) {
				$rows[ $cell[1] ] = ( $rows[ $cell[1] ] ?? array() ) + ( '' === $values[0] ? array() : array( $cell[2] => substr( md5( $values[0] ), 0, 6 ) ) );
			}
		}
		return $rows;
	}

	/** Whether a row of one list is gone from the other, or that place has another row. A row that was only edited has not moved. */
	public static function has_moved( int $row, array $from, array $to ): bool {
		if ( ! isset( $from[ $row ], $to[ $row ] ) ) {
			return isset( $from[ $row ] );
		}
		$common = static fn( array $one, array $all ): array => array_map( static fn( array $two ): int => count( array_intersect_assoc( $one, $two ) ), $all );
		$here   = $common( $from[ $row ], $to );
		return max( array_merge( $here, $common( $to[ $row ], $from ) ) ) > $here[ $row ];
	}
}
