<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations;

use RespiraTui\Model\BaseIntegration;
use RespiraTui\Model\PageCache;
use RespiraTui\Model\PageCaches;
use RespiraTui\Model\PluginData;

/** The page caches of the common plugins and hosts. Each function or hook is called only if it exists. */
final class CachePlugins extends BaseIntegration implements PageCache {
	private const SITE_FUNCTIONS = array(
		'rocket_clean_domain',
		'w3tc_flush_posts',
		'wpfc_clear_all_cache',
		'sg_cachepress_purge_cache',
		'WpeCommon::purge_varnish_cache',
	);
	private const SITE_ACTIONS   = array(
		'cache_enabler_clear_site_cache',
		'breeze_clear_all_cache',
		'rt_nginx_helper_purge_all',
		'wphb_clear_page_cache',
	);
	/** Without a site's id it empties the whole network. */
	private const SUPER_CACHE = 'wp_cache_clear_cache';
	/** It takes a tag, and * is every page. litespeed_purge_all would also empty the object cache, OPcache and generated CSS. */
	private const LITESPEED      = 'litespeed_purge';
	private const POST_FUNCTIONS = array(
		'rocket_clean_post',
		'w3tc_flush_post',
		'wpfc_clear_post_cache_by_id',
		'wp_cache_post_change',
		'wpsc_delete_post_archives',
	);
	private const POST_ACTIONS   = array( 'litespeed_purge_post', 'cache_enabler_clear_page_cache_by_post' );
	private const SQLITE_APCU    = 'WP_SQLITE_OBJECT_CACHE_APCU';

	public function name(): string {
		return 'page-caches';
	}

	public function is_active(): bool {
		return array_filter( array( ...self::SITE_FUNCTIONS, self::SUPER_CACHE ), 'is_callable' )
			|| array_filter( array( ...self::SITE_ACTIONS, self::LITESPEED ), 'has_action' );
	}

	public function describe( PluginData $data ): void {
		$data->tables( PluginData::NO_USE, 'litespeed_*', 'wpr_*' );
		$data->unshared_cache( 'W3TC', 'W3 Total Cache' );
		// SQLite Object Cache has code for APCu, and uses it only if told to.
		$data->unshared_cache( self::SQLITE_APCU, defined( self::SQLITE_APCU ) && constant( self::SQLITE_APCU ) ? 'APCu' : '' );
	}

	public function purge_site(): array {
		return array_merge(
			self::purge( self::SITE_FUNCTIONS, self::SITE_ACTIONS ),
			self::purge( array( self::SUPER_CACHE ), array(), is_multisite() ? get_current_blog_id() : 0 ),
			self::purge( array(), array( self::LITESPEED ), '*' )
		);
	}

	public function purge_post( int $id ): array {
		if ( function_exists( 'wpsc_delete_url_cache' ) ) {
			// WP Super Cache skips the post that it purged last, however long the process has lived since.
			array_map( 'wpsc_delete_url_cache', array_filter( array( get_permalink( $id ), home_url( '/' ) ) ) );
		}
		return self::purge( self::POST_FUNCTIONS, self::POST_ACTIONS, $id );
	}

	/**
	 * @param int|string ...$arguments
	 * @return string[]
	 */
	private static function purge( array $functions, array $actions, ...$arguments ): array {
		$functions = array_filter( $functions, 'is_callable' );
		foreach ( $functions as $function ) {
			$function( ...$arguments );
		}
		return array_merge( $functions, PageCaches::fire( $actions, ...$arguments ) );
	}
}
