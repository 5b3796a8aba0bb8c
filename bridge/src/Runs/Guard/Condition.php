<?php
declare( strict_types=1 );

namespace RespiraTui\Runs\Guard;

use RespiraTui\Journal\Sql\Statement;
use RespiraTui\Journal\Sql\Tokens;
use RespiraTui\Storage\Db;

/** Reads and writes the WHERE of a guarded statement. */
final class Condition {
	/**
	 * That a column holds one of these values, byte for byte. `=` ignores case, accents and trailing spaces, and a digest keeps the statement short.
	 *
	 * @param string[] $values
	 */
	public static function holds( string $column, array $values ): string {
		$text = 'COALESCE(' . Db::name( $column ) . ", '')";
		if ( Db::is_sqlite() ) {
			return "MD5($text) IN " . Db::list( array_map( 'md5', $values ) );
		}
		// The cast gives the bytes that this connection reads, whatever the column's character set.
		return "SHA2(CAST($text AS CHAR), 256) IN " . Db::list( array_map( static fn( string $value ): string => hash( 'sha256', $value ), $values ) );
	}

	/** @return array<string, string> What an UPDATE's WHERE compares, in the form that wpdb::update sends; empty for any other. */
	public static function equalities( Statement $statement ): array {
		$pairs = array();
		foreach ( array_chunk( array_slice( Tokens::split( $statement->source ), 1 ), 4 ) as $tokens ) {
			$words = array_column( $tokens, Tokens::SPELLING );
			if ( 4 !== count( $words ) || ( $pairs ? 'AND' : 'WHERE' ) !== $words[0] || '=' !== $words[2] ) {
				return array();
			}
			$pairs[ Tokens::value( $statement->source, $tokens[1] ) ] = Tokens::value( $statement->source, $tokens[3] );
		}
		return $pairs;
	}
}
