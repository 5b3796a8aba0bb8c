<?php
declare( strict_types=1 );

namespace RespiraTui\Model;

/** The object cache, and what page builders keep of their rendering. */
final class Caches {
	/** Post meta in which page builders keep what they rendered. */
	public const BUILDER_META = array( '_elementor_css', '_elementor_element_cache' );

	/** Forgets what this process has cached. False where the object cache drop-in cannot. */
	public static function forget_runtime(): bool {
		global $wpdb;
		if ( $wpdb->queries ) {
			$wpdb->queries = array();
		}
		return wp_cache_supports( 'flush_runtime' ) && wp_cache_flush_runtime();
	}

	public static function forget_rendering( int $post_id ): void {
		foreach ( self::BUILDER_META as $key ) {
			delete_metadata( 'post', $post_id, $key );
		}
	}
}
