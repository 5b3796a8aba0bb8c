<?php
declare( strict_types=1 );

namespace RespiraTui\Integrations;

use RespiraTui\Model\PluginData;

/** The plugins with which people define post types, taxonomies and languages. They keep those in the database, and register them at boot. */
final class TypeBuilders extends DataOnly {
	/** By a constant that the plugin defines, so that a site without it is spared the query. */
	private const SOURCES = array(
		'ACF_VERSION'      => array( 'post_types' => array( 'acf-post-type', 'acf-taxonomy', 'acf-ui-options-page', 'acf-field-group', 'acf-field' ) ),
		'POLYLANG_VERSION' => array( 'taxonomies' => array( 'language' ), 'options' => array( 'polylang' ) ),
		'CPTUI_VERSION'    => array( 'options' => array( 'cptui_post_types', 'cptui_taxonomies' ) ),
		'PODS_VERSION'     => array( 'post_types' => array( '_pods_pod' ) ),
		'TYPES_VERSION'    => array( 'options' => array( 'wpcf-custom-types', 'wpcf-custom-taxonomies' ) ),
	);

	public function name(): string {
		return 'type-builders';
	}

	public function describe( PluginData $data ): void {
		foreach ( array_filter( self::SOURCES, 'defined', ARRAY_FILTER_USE_KEY ) as $sources ) {
			foreach ( $sources as $kind => $names ) {
				$data->read_at_boot( $kind, ...$names );
			}
			$data->without_sheets( 'It holds a plugin\'s settings. Edit those in wp-admin.', ...( $sources['post_types'] ?? array() ) );
		}
	}
}
