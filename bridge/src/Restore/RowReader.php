<?php
declare( strict_types=1 );

namespace RespiraTui\Restore;

use RespiraTui\Journal\LongValues;
use RespiraTui\Model\Table;
use RespiraTui\Storage\Db;

/** Rows as a restore compares them, read a few megabytes at a time however long they are. */
final class RowReader {
	private const BATCH_BYTES = 4 * MB_IN_BYTES;

	/**
	 * @param array[] $keys
	 * @return array<string, array> By place, with tokens for long values.
	 */
	public static function read( Table $table, array $keys, bool $for_update = false ): array {
		$rows = array();
		foreach ( $keys ? array_chunk( $keys, self::rows_at_once( $table, $keys ) ) : array() as $some ) {
			$rows += array_map( array( self::class, 'comparable' ), $table->read( $some, $for_update ) );
		}
		return $rows;
	}

	public static function comparable( array $row ): array {
		return LongValues::shorten( HiddenPosts::unmasked( $row ) );
	}

	private static function rows_at_once( Table $table, array $keys ): int {
		$texts = array_keys( array_filter( $table->columns, static fn( array $column ): bool => ! $column['type']->is_number() ) );
		if ( ! $texts || count( $keys ) < 3 ) {
			return count( $keys ) < 3 ? 1 : count( $keys );
		}
		$length  = implode( ' + ', array_map( static fn( string $column ): string => 'COALESCE(LENGTH(' . Db::name( $column ) . '), 0)', $texts ) );
		$longest = 1;
		foreach ( Table::conditions( $keys, $table->literals() ) as $condition ) {
			$longest = max( $longest, (int) Db::value( "SELECT MAX($length) FROM " . Db::name( $table->name ) . " WHERE $condition" ) );
		}
		return max( 1, intdiv( self::BATCH_BYTES, $longest ) );
	}
}
