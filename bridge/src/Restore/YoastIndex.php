<?php
declare( strict_types=1 );

namespace RespiraTui\Restore;

/** Yoast prints from its own copy of each post and term, which it may have built again since the run, from the run's changes. */
final class YoastIndex {
	/** @param string[] $objects Those that were restored. */
	public static function rebuild( array $objects ): void {
		if ( ! function_exists( 'YoastSEO' ) ) {
			return;
		}
		$index   = YoastSEO()->classes->get( 'Yoast\WP\SEO\Repositories\Indexable_Repository' );
		$builder = YoastSEO()->classes->get( 'Yoast\WP\SEO\Builders\Indexable_Builder' );
		foreach ( array( 'post' => 'get_post', 'term' => 'get_term' ) as $kind => $find ) {
			$ids = array_map( 'intval', preg_filter( "/^$kind:/", '', $objects ) );
			foreach ( $ids ? $index->find_by_multiple_ids_and_type( $ids, $kind, false ) : array() as $row ) {
				$find( $row->object_id ) ? $builder->build_for_id_and_type( $row->object_id, $kind, $row ) : $row->delete();
			}
		}
	}
}
