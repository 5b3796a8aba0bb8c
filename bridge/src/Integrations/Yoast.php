<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations;

use RespiraTui\Model\BaseIntegration;
use RespiraTui\Model\MetaKinds;
use RespiraTui\Model\ObjectId;
use RespiraTui\Model\PluginData;

/** Yoast SEO prints from its own copy of each post and term, called an indexable. */
final class Yoast extends BaseIntegration {
	public function name(): string {
		return 'yoast';
	}

	public function is_active(): bool {
		return defined( 'WPSEO_VERSION' );
	}

	public function describe( PluginData $data ): void {
		$data->tables( PluginData::DERIVED | PluginData::NO_USE, 'yoast_indexable', 'yoast_indexable_hierarchy', 'yoast_seo_links' );
		$data->counters( 'yoast_indexable', 'incoming_link_count' );
		$data->meta( MetaKinds::NO_USE, '\w*yoast_notifications' );
	}

	/** It may have built an indexable again since the run, from the run's changes. */
	public function rebuild( array $objects ): void {
		if ( ! function_exists( 'YoastSEO' ) ) {
			return;
		}
		$index   = \YoastSEO()->classes->get( 'Yoast\WP\SEO\Repositories\Indexable_Repository' );
		$builder = \YoastSEO()->classes->get( 'Yoast\WP\SEO\Builders\Indexable_Builder' );
		foreach ( array( 'post' => 'get_post', 'term' => 'get_term' ) as $kind => $find ) {
			$ids = ObjectId::numbers( $kind, $objects );
			foreach ( $ids ? $index->find_by_multiple_ids_and_type( $ids, $kind, false ) : array() as $row ) {
				$find( $row->object_id ) ? $builder->build_for_id_and_type( $row->object_id, $kind, $row ) : $row->delete();
			}
		}
	}
}
