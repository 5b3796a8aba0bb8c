<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Themes\Styles;

use RespiraTui\CoreTools\Changes;
use RespiraTui\CoreTools\Themes\DesignPost;
use RespiraTui\Model\ObjectId;
use RespiraTui\Runs\Guard\Reads;
use RespiraTui\Support\Json;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Plan;
use WP_Post;
use WP_Theme_JSON;
use WP_Theme_JSON_Resolver;

/** The site's own changes to the theme's theme.json, as the Site Editor saves them. */
final class SavedStyles {
	private const MARK = 'isGlobalStylesUserThemeJSON';

	public ?WP_Post $post;
	/** Its `settings` and `styles`. */
	public array $data;

	private array $stored;

	public function __construct() {
		// A WP-CLI process serves many requests, and WordPress remembers the styles for the length of a process.
		WP_Theme_JSON_Resolver::clean_cached_data();
		$id           = WP_Theme_JSON_Resolver::get_user_data_from_wp_global_styles( wp_get_theme() )['ID'] ?? 0;
		$this->post   = $id ? DesignPost::fresh( (int) $id ) : null;
		$stored       = (array) json_decode( $this->post->post_content ?? '', true );
		$this->stored = empty( $stored[ self::MARK ] ) ? array( 'version' => WP_Theme_JSON::LATEST_SCHEMA, self::MARK => true ) : $stored;
		$this->data   = array( 'settings' => (array) ( $this->stored['settings'] ?? array() ), 'styles' => (array) ( $this->stored['styles'] ?? array() ) );
	}

	public function note_read(): void {
		if ( $this->post ) {
			Reads::post( $this->post, array( 'post_content' ) );
		}
	}

	/**
	 * @param array $data   New `settings` and `styles`.
	 * @param array $result It gains `id` and `updated`.
	 */
	public function plan( array $data, array $result ): Plan {
		$old    = StyleTree::leaves( $this->data );
		$new    = StyleTree::leaves( $data );
		$fields = Plan::pairs( $old, $new + array_fill_keys( array_keys( $old ), null ) );
		$change = $this->post ? Changes::updated( ObjectId::of( 'post', $this->post->ID ), $fields ) : Changes::created( 'post', 'Global styles', $fields );
		$result = $result + array( 'updated' => (bool) $change->fields );
		if ( ! $change->fields ) {
			return Plan::nothing( $result + array( 'id' => $this->post->ID ?? 0 ) );
		}
		$content = Json::encode( array_filter( array_replace( $this->stored, $data ) ), JSON_HEX_TAG | JSON_HEX_AMP );
		$saved   = StyleTree::leaves( (array) json_decode( DesignPost::as_saved( $content ), true ) );
		foreach ( array_keys( array_diff_key( $new, $saved ) ) as $path ) {
			throw Refusal::forbidden( "save these styles, since WordPress would remove $path (keeping it needs unfiltered_html)" );
		}
		return Plan::of_one( $change, fn(): array => $result + array( 'id' => $this->write( $content ) ), array(), $result );
	}

	private function write( string $content ): int {
		$columns = array(
			'post_type'    => 'wp_global_styles',
			'post_title'   => 'Custom Styles',
			'post_name'    => 'wp-global-styles-' . urlencode( get_stylesheet() ),
			'post_content' => $content,
		);
		return $this->post ? DesignPost::update( $this->post, $content ) : DesignPost::insert( $columns, array( 'wp_theme' => get_stylesheet() ) );
	}
}
