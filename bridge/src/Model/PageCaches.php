<?php
declare( strict_types=1 );

namespace RespiraTui\Model;

/** The page caches of known plugins and hosts. A purge returns the functions and hooks that were there to answer. */
final class PageCaches {
	private const SITE_FUNCTIONS = array(
		'rocket_clean_domain',
		'w3tc_flush_posts',
		'wp_cache_clear_cache',
		'wpfc_clear_all_cache',
		'sg_cachepress_purge_cache',
		'WpeCommon::purge_varnish_cache',
	);
	private const SITE_ACTIONS   = array(
		'litespeed_purge_all',
		'cache_enabler_clear_site_cache',
		'breeze_clear_all_cache',
		'rt_nginx_helper_purge_all',
		'wphb_clear_page_cache',
		'respira_tui_purge_page_cache',
	);
	private const POST_FUNCTIONS = array( 'rocket_clean_post', 'w3tc_flush_post', 'wp_cache_post_change', 'wpfc_clear_post_cache_by_id' );
	private const POST_ACTIONS   = array( 'litespeed_purge_post', 'cache_enabler_clear_page_cache_by_post', 'respira_tui_purge_post_cache' );

	/** @return string[] */
	public static function purge_site(): array {
		return self::purge( self::SITE_FUNCTIONS, self::SITE_ACTIONS );
	}

	/** @return string[] */
	public static function purge_post( int $id ): array {
		return self::purge( self::POST_FUNCTIONS, self::POST_ACTIONS, $id );
	}

	/** @return string[] */
	private static function purge( array $functions, array $actions, int ...$arguments ): array {
		$functions = array_filter( $functions, 'is_callable' );
		$actions   = array_filter( $actions, 'has_action' );
		foreach ( $functions as $function ) {
			$function( ...$arguments );
		}
		foreach ( $actions as $action ) {
			do_action( $action, ...$arguments );
		}
		return array_merge( $functions, $actions );
	}
}
