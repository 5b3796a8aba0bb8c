<?php
/** Stands in for Elementor: a page shows its widgets, with styles and a list of assets that the first view builds and nothing builds again. */

namespace Elementor;

define( 'ELEMENTOR_VERSION', '4' );

final class Plugin {
	public static object $instance;

	public static function widgets( int $id ): array {
		return json_decode( get_post_meta( $id, '_elementor_data', true ), true ) ?: array();
	}

	public function get(): self {
		return $this;
	}

	public function get_elements_data(): array {
		return array();
	}

	public function get_plain_text( int $id ): string {
		return implode( ' ', array_column( array_column( self::widgets( $id ), 'settings' ), 'title' ) );
	}
}

Plugin::$instance = (object) array_fill_keys( array( 'documents', 'db', 'files_manager' ), new Plugin() );

function style_file( int $id ): string {
	return WP_CONTENT_DIR . "/mu-plugins/local-$id.css";
}

add_action( 'elementor/atomic-widgets/styles/clear', fn( array $path ) => 'local' === $path[0] && array_map( 'unlink', glob( style_file( $path[1] ) ) ) );
add_filter(
	'the_content',
	function ( string $content ): string {
		$id      = get_the_ID();
		$widgets = get_post_meta( $id, '_elementor_edit_mode', true ) ? Plugin::widgets( $id ) : array();
		if ( ! $widgets ) {
			return $content;
		}
		add_post_meta( $id, '_elementor_migrations_state_4', 'done', true );
		if ( ! is_array( get_post_meta( $id, '_elementor_page_assets', true ) ) ) {
			update_post_meta( $id, '_elementor_page_assets', array( $widgets[0]['widgetType'] ) );
		}
		is_file( style_file( $id ) ) || file_put_contents( style_file( $id ), $widgets[0]['settings']['title_color'] );
		return 'Built: ' . implode( get_post_meta( $id, '_elementor_page_assets', true ) ) . ' ' . file_get_contents( style_file( $id ) ) . '.';
	}
);
