<?php
declare( strict_types=1 );

namespace RespiraTui\Runs;

use RespiraTui\Journal\Entry;
use RespiraTui\Model\ObjectId;
use RespiraTui\Model\PageCaches;
use RespiraTui\Model\PluginCaches;
use RespiraTui\Sessions\Visibility;
use RespiraTui\Support\RequestState;

/**
 * Drops the cached pages that a request's runs have outdated, once. Cache plugins hear of a saved post, but not of an option, a term or meta.
 *
 * A few edited posts and pages go one by one. Anything else can show on any page, so all pages go.
 */
final class StalePages {
	private const MOST_POSTS = 20;
	/** These change a post's address, or the lists that it is in. */
	private const PLACE = array( 'post_name' => true, 'post_parent' => true, 'post_status' => true );

	private Visibility $visibility;
	/** @var array<int, true> */
	private array $posts  = array();
	private bool $is_wide = false;

	public function __construct() {
		$this->visibility = new Visibility();
	}

	/** @param Entry[] $entries */
	public static function note( array $entries ): void {
		$stale = RequestState::of( self::class );
		// Once the answer is "all pages", nothing can change it.
		if ( $stale->is_wide && $stale->visibility->is_public() ) {
			return;
		}
		$entries = array_filter( $entries, static fn( Entry $entry ): bool => $entry->shown && ! ( $entry->is_side_write && $entry->is_option() ) );
		$stale->visibility->note( $entries );
		foreach ( $entries as $entry ) {
			$object = ObjectId::parse( $entry->object );
			if ( 'post' === $object->kind ) {
				$stale->posts[ $object->number() ] = true;
			}
			$is_moved       = $entry->before && $GLOBALS['wpdb']->posts === $entry->table && array_intersect_key( $entry->before, self::PLACE );
			$stale->is_wide = $stale->is_wide || 'post' !== $object->kind || $is_moved || count( $stale->posts ) > self::MOST_POSTS;
		}
	}

	public static function purge(): void {
		// First, or the next visit would fill the page cache from them.
		PluginCaches::drop_outdated();
		$stale = RequestState::of( self::class );
		RequestState::drop( self::class );
		if ( ! $stale->visibility->is_public() ) {
			return;
		}
		$posts = $stale->is_wide ? array() : array_filter( array_map( 'get_post', array_keys( $stale->posts ) ) );
		if ( $stale->is_wide || array_diff( array_column( $posts, 'post_type' ), array( 'post', 'page' ) ) ) {
			PageCaches::purge_site();
			return;
		}
		array_map( array( PageCaches::class, 'purge_post' ), array_column( $posts, 'ID' ) );
	}
}
