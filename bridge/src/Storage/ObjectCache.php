<?php
declare( strict_types=1 );

namespace RespiraTui\Storage;

/** WordPress's object cache. */
final class ObjectCache {
	/** Forgets what this process has cached. False where the object cache drop-in cannot. */
	public static function forget_runtime(): bool {
		global $wpdb;
		if ( $wpdb->queries ) {
			$wpdb->queries = array();
		}
		return wp_cache_supports( 'flush_runtime' ) && wp_cache_flush_runtime();
	}
}
