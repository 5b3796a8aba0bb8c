<?php
declare( strict_types=1 );

namespace RespiraTui\Model;

/** Empties the page caches that integrations know, and tells any other through a hook. A purge returns the names of what was called. */
final class PageCaches {
	/** @return string[] */
	public static function purge_site(): array {
		$called = array_map( static fn( PageCache $cache ): array => $cache->purge_site(), Integrations::offering( PageCache::class ) );
		return array_merge( array_merge( ...$called ), self::fire( array( 'respira_tui_purge_page_cache' ) ) );
	}

	/** @return string[] */
	public static function purge_post( int $id ): array {
		$called = array_map( static fn( PageCache $cache ): array => $cache->purge_post( $id ), Integrations::offering( PageCache::class ) );
		return array_merge( array_merge( ...$called ), self::fire( array( 'respira_tui_purge_post_cache' ), $id ) );
	}

	/**
	 * @param string[]   $actions
	 * @param int|string ...$arguments
	 * @return string[] Those that something listens to.
	 */
	public static function fire( array $actions, ...$arguments ): array {
		$actions = array_values( array_filter( $actions, 'has_action' ) );
		foreach ( $actions as $action ) {
			do_action( $action, ...$arguments );
		}
		return $actions;
	}
}
