<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Elementor;

use RespiraTui\CoreTools\Elements\Page;
use RespiraTui\CoreTools\Elements\PageFormat;
use RespiraTui\Model\BaseIntegration;
use RespiraTui\Model\BuilderData;
use RespiraTui\Model\HoldsReferences;
use RespiraTui\Model\MetaKinds;
use RespiraTui\Model\PageBuilder;
use RespiraTui\Model\PluginData;
use WP_Post;

/** Elementor keeps a page as a tree of elements in `_elementor_data`, and what it renders from that in other meta. */
final class Elementor extends BaseIntegration implements HoldsReferences, PageBuilder, PageFormat {
	public function name(): string {
		return 'elementor';
	}

	public function is_active(): bool {
		return defined( 'ELEMENTOR_VERSION' );
	}

	public function describe( PluginData $data ): void {
		$data->builder_data( new BuilderData( 'Elementor', '_elementor_data', array( 'id', '_id', 'elType', 'widgetType' ), array( 'url' ) ) );
		$data->cache_meta( array( '_elementor_css', '_elementor_element_cache' ), '_elementor_.*' );
		$data->meta( MetaKinds::VOLATILE | MetaKinds::NO_USE, '_elementor_page_assets' );
		$data->meta( MetaKinds::INCIDENTAL, '_elementor_(edit_mode|template_type|(pro_)?version|migrations_state_\w*|controls_usage|global_class_usage_\w+)' );
		$data->meta( MetaKinds::MACHINERY, '_elementor_(?!data|page_s)\w+' );
		$data->tables( PluginData::NO_USE, 'e_events' );
		$data->options_without_uses( 'elementor_remote_.*' );
		$data->shortcodes( 'post', 'elementor-template' );
	}

	public function page_of( WP_Post $post ): ?Page {
		return ElementorPage::of( $post );
	}

	/** Atomic elements wrap each value in its type. A query is a link to a post. */
	public function references_in( array $members ): array {
		$type  = $members['$$type'] ?? null;
		$value = $members['value'] ?? null;
		if ( 'query' === $type ) {
			return array( array( 'post', $value['id']['value'] ?? $value['id'] ?? null ) );
		}
		return is_string( $type ) && preg_match( '/attachment-id$/D', $type ) ? array( array( 'media', $value ) ) : array();
	}
}
