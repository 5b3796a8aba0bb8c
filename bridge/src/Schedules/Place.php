<?php
declare( strict_types=1 );

namespace RespiraTui\Schedules;

/** Tells a site from a copy of it. Only digests are kept, which a search and replace of the address cannot change. */
final class Place {
	/** @return string[] Where wp-config.php takes the host from the request, a command line has none, and so an empty digest. */
	public static function here(): array {
		$address  = static fn( string $url ): string => preg_replace( '~^\w+://(www\.)?|/+$~', '', strtolower( $url ) );
		$constant = defined( 'WP_HOME' ) && wp_parse_url( WP_HOME, PHP_URL_HOST ) ? $address( WP_HOME ) : '';
		$parts    = array( $address( wp_load_alloptions()['home'] ?? '' ), $constant, DB_NAME . ' ' . $GLOBALS['wpdb']->prefix );
		return array_map( static fn( string $part ): string => '' === $part ? '' : md5( $part ), $parts );
	}

	/** @param string[] $place */
	public static function is_here( array $place ): bool {
		$here = array_filter( self::here() );
		return ! array_diff_assoc( array_intersect_key( array_filter( $place ), $here ), $here );
	}
}
