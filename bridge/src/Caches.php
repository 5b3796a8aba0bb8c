<?php
declare( strict_types=1 );

namespace RespiraTui;

/** The caches that stand between the database and what people see. */
final class Caches {
	/** Post meta in which page builders keep what they rendered. */
	public const BUILDER_META = array( '_elementor_css', '_elementor_element_cache' );

	private const PAGE_CACHE_FUNCTIONS = array(
		'rocket_clean_domain',
		'w3tc_flush_posts',
		'wp_cache_clear_cache',
		'wpfc_clear_all_cache',
		'sg_cachepress_purge_cache',
		'WpeCommon::purge_varnish_cache',
	);
	private const PAGE_CACHE_ACTIONS   = array(
		'litespeed_purge_all',
		'cache_enabler_clear_site_cache',
		'breeze_clear_all_cache',
		'rt_nginx_helper_purge_all',
		'wphb_clear_page_cache',
		'respira_tui_purge_page_cache',
	);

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

	/** @return string[] The purges that some plugin answered. */
	public static function purge_pages(): array {
		$functions = array_filter( self::PAGE_CACHE_FUNCTIONS, 'is_callable' );
		$actions   = array_filter( self::PAGE_CACHE_ACTIONS, 'has_action' );
		array_map( 'call_user_func', $functions );
		array_map( 'do_action', $actions );
		return array_merge( $functions, $actions );
	}
}
