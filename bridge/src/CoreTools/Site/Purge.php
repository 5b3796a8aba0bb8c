<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Site;

use RespiraTui\CoreTools\Posts\Posts;
use RespiraTui\Model\MetaKinds;
use RespiraTui\Model\PageCaches;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;

/** Empties the caches of one post, or of the site. */
final class Purge {
	public static function plan( array $args, StepContext $context ): Plan {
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
		$purge = static function () use ( $known, $context ): array {
			$purged = 'site' === $known['scope'] ? self::site() : self::post( $known['post_id'] );
			if ( ! $purged ) {
				$context->note( 'No known page cache is active.' );
			}
			return $known + compact( 'purged' );
		};
		return new Plan( $purge, static fn(): array => array(), static fn(): array => $known );
	}

	/** @return string[] */
	private static function site(): array {
		array_map( 'delete_post_meta_by_key', MetaKinds::cache_keys() );
		return PageCaches::purge_site();
	}

	/** @return string[] */
	private static function post( int $id ): array {
		clean_post_cache( $id );
		MetaKinds::drop_caches( $id );
		return PageCaches::purge_post( $id );
	}
}
