<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Themes;

use RespiraTui\CoreTools\Paging;
use RespiraTui\CoreTools\Writes;

/** Searches and pages a list that is all in memory, as a theme's files are. */
final class Listing {
	/**
	 * @param string[] $searched The fields that `search` looks in.
	 * @param string[] $filters  The arguments that a field of the same name must equal.
	 */
	public static function page( string $key, array $entries, array $args, array $searched, array $filters = array() ): array {
		$words   = '/' . preg_quote( trim( $args['search'] ?? '' ), '/' ) . '/iu';
		$matches = static fn( array $entry ): bool => (bool) preg_grep( $words, Writes::pick( $entry, $searched ) );
		$found   = array_filter( wp_list_filter( $entries, Writes::pick( $args, $filters ) ), $matches );
		$paging  = new Paging( $args );
		return $paging->result( $key, array_slice( $found, $paging->offset, $paging->size ), count( $found ) );
	}
}
