<?php
declare( strict_types=1 );

namespace RespiraTui\Tools\Site;

use RespiraTui\Caches;
use RespiraTui\Refusal;
use RespiraTui\Runs\Execution;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\Posts\Posts;

/** Empties the caches of one post, or of the site. */
final class Purge {
	private const POST_FUNCTIONS = array( 'rocket_clean_post', 'w3tc_flush_post', 'wp_cache_post_change', 'wpfc_clear_post_cache_by_id' );
	private const POST_ACTIONS   = array( 'litespeed_purge_post', 'cache_enabler_clear_page_cache_by_post', 'respira_tui_purge_post_cache' );

	public static function plan( array $args, Execution $execution ): Plan {
		$id    = $args['post_id'] ?? null;
		$scope = $args['scope'] ?? ( null === $id ? 'site' : 'post' );
		if ( 'site' === $scope ) {
			Refusal::unless_allowed( 'purge the whole site\'s caches', 'manage_options' );
		} elseif ( null === $id ) {
			throw new Refusal( 'respira_invalid_args', 'The scope "post" needs a "post_id".' );
		}
		if ( null !== $id ) {
			Posts::get_any( $id );
		}
		$known = array( 'scope' => $scope, 'post_id' => $id ?? 0 );
		$purge = static function () use ( $known, $execution ): array {
			$purged = 'site' === $known['scope'] ? self::site() : self::post( $known['post_id'] );
			if ( ! $purged ) {
				$execution->note( 'No page cache that the bridge knows is active.' );
			}
			return $known + compact( 'purged' );
		};
		return new Plan( $purge, static fn(): array => array(), static fn(): array => $known );
	}

	/** @return string[] */
	private static function site(): array {
		array_map( 'delete_post_meta_by_key', Caches::BUILDER_META );
		return Caches::purge_pages();
	}

	/** @return string[] */
	private static function post( int $id ): array {
		clean_post_cache( $id );
		Caches::forget_rendering( $id );
		$functions = array_filter( self::POST_FUNCTIONS, 'function_exists' );
		$actions   = array_filter( self::POST_ACTIONS, 'has_action' );
		foreach ( $functions as $function ) {
			$function( $id );
		}
		foreach ( $actions as $action ) {
			do_action( $action, $id );
		}
		return array_merge( $functions, $actions );
	}
}
