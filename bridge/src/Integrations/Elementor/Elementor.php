<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations\Elementor;

use RespiraTui\CoreTools\Elements\Page;
use RespiraTui\CoreTools\Elements\PageFormat;
use RespiraTui\CoreTools\References\Portable;
use RespiraTui\CoreTools\References\Rules;
use RespiraTui\Model\BaseIntegration;
use RespiraTui\Model\BuilderData;
use RespiraTui\Model\CompletesMeta;
use RespiraTui\Model\HoldsReferences;
use RespiraTui\Model\MetaKinds;
use RespiraTui\Model\ObjectId;
use RespiraTui\Model\OwnsFields;
use RespiraTui\Model\PageBuilder;
use RespiraTui\Model\PluginData;
use WP_Post;

/** Elementor keeps a page as a tree of elements in `_elementor_data`, and what it renders from that in other meta. */
final class Elementor extends BaseIntegration implements CompletesMeta, HoldsReferences, OwnsFields, PageBuilder, PageFormat, Portable {
	public function name(): string {
		return 'elementor';
	}

	public function label(): string {
		return 'Elementor';
	}

	public function is_active(): bool {
		return defined( 'ELEMENTOR_VERSION' );
	}

	public function describe( PluginData $data ): void {
		$data->builder_data( new BuilderData( 'Elementor', '_elementor_data', array( 'id', '_id', 'elType', 'widgetType' ), array( 'url' ) ) );
		$data->cache_meta( array( '_elementor_css', '_elementor_element_cache', '_elementor_page_assets', '_elementor_markdown_cache' ), '_elementor_.*' );
		$data->cache_options( 'elementor_atomic_cache_validity__.*', '_elementor_assets_data', 'elementor-custom-breakpoints-files' );
		// A page view brings these up to date.
		$data->meta( MetaKinds::VOLATILE | MetaKinds::NO_USE, '_elementor_(used_global_class|global_class_using_documents|inline_svg)\w*' );
		$data->meta( MetaKinds::INCIDENTAL, '_elementor_(edit_mode|template_type|(pro_)?version|migrations_state_\w*|controls_usage|global_class_usage_\w+)' );
		$data->meta( MetaKinds::MACHINERY, '_elementor_(?!data|page_s)\w+' );
		$data->tables( PluginData::NO_USE, 'e_events' );
		$data->options_without_uses( 'elementor_remote_.*' );
		$data->shortcodes( 'post', 'elementor-template' );
	}

	public function instead_of( string $kind, string $subtype, ?int $id, string $field, $value ): ?string {
		if ( 'post' !== $kind ) {
			return null;
		}
		if ( 'content' === $field && $id && PageData::hides_content( $id ) ) {
			return 'Visitors see its widgets, and not its content. Use respira_update_element, respira_insert_element or respira_find_replace.';
		}
		$is_damaged = 'meta.' . PageData::KEY === $field && null !== $value && '' !== $value && ! PageData::is_tree( $value );
		return $is_damaged ? 'Give a list of elements, each with its "id" and "elType", or use respira_update_element.' : null;
	}

	public function complete_meta( string $kind, string $subtype, int $id, array $keys, array $args ): void {
		if ( 'post' === $kind && in_array( PageData::KEY, $keys, true ) ) {
			PageData::complete( $id, $args );
		}
	}

	public function rebuild( array $objects ): void {
		PageData::drop_renderings( ObjectId::numbers( 'post', $objects ) );
	}

	public function portability( Rules $rules ): void {
		$rules->owners['_elementor_(data|page_settings)'] = 'Elementor';
		$rules->ids['elementor_active_kit']               = 'post';
		$rules->local[]                                   = '_elementor_((pro_)?version|migrations_state_\w*|controls_usage)';

		$is_known                  = static fn( string $type ): bool => (bool) ( new Widget( NewWidgets::node( $type ) ) )->registered();
		$rules->elements['widget'] = array( '_elementor_data', '~"widgetType":\s*"([\w.-]++)"~', $is_known );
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
