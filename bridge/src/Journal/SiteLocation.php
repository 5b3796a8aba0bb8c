<?php
declare( strict_types=1 );

namespace RespiraTui\Journal;

use RespiraTui\Storage\SiteLock;
use RespiraTui\Storage\TableNames;

/** Where a site lives. A session keeps this only to notice that it has been moved or copied, never to find what to write. */
final class SiteLocation {
	private const ADDRESS_OPTIONS = array( 'home', 'siteurl', 'upload_url_path' );

	/** @return array{addresses: array<string, string>, folders: array<string, string>, uploads_inode: int, database: string, prefix: string, network_prefix: string} */
	public static function here(): array {
		$has_switched = get_current_blog_id() !== SiteLock::blog() && switch_to_blog( SiteLock::blog() );
		try {
			return self::describe();
		} finally {
			if ( $has_switched ) {
				restore_current_blog();
			}
		}
	}

	private static function describe(): array {
		$uploads = wp_get_upload_dir();
		// As stored: constants and language plugins change the address with each request, and leave the site's text as it is.
		$addresses = array_intersect_key( wp_load_alloptions(), array_flip( self::ADDRESS_OPTIONS ) ) + array( 'uploads' => $uploads['baseurl'] );
		return array(
			'addresses'      => array_map( 'untrailingslashit', $addresses ),
			'folders'        => array( 'site' => untrailingslashit( ABSPATH ), 'uploads' => $uploads['basedir'] ),
			'uploads_inode'  => is_dir( $uploads['basedir'] ) ? (int) fileinode( $uploads['basedir'] ) : 0,
			'database'       => md5( defined( 'FQDB' ) ? FQDB : DB_HOST . ' ' . DB_NAME ),
			'prefix'         => TableNames::site_prefix(),
			'network_prefix' => $GLOBALS['wpdb']->base_prefix,
		);
	}
}
