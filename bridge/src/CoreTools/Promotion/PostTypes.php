<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Promotion;

use RespiraTui\CoreTools\Posts\Posts;
use RespiraTui\Model\Integrations;
use RespiraTui\Model\PluginData;

/** Which posts can be promoted, and which of their columns. */
final class PostTypes {
	public const STYLES = 'wp_global_styles';
	/** WordPress makes these when they are first needed, with this content. So one site may have them where the other does not. */
	public const BLANK = array( 'wp_navigation' => '<!-- wp:page-list /-->', self::STYLES => '{}', 'custom_css' => '' );
	/** WordPress makes their terms when they are first used. */
	public const ON_DEMAND_TAXONOMIES = array( 'post_format', 'wp_theme', 'wp_template_part_area' );

	private const OF_THEMES = array( 'wp_template', 'wp_template_part', self::STYLES, 'custom_css' );
	private const TEXTS     = array( 'post_title', 'post_excerpt', 'post_content', 'menu_order' );
	private const OTHERS    = array( 'post_name', 'post_parent', 'post_password', 'post_author', 'post_date_gmt', 'comment_status', 'ping_status' );

	/** Orders and logs belong to the site where they arose. */
	public static function is_portable( string $type ): bool {
		$known = array_merge( Posts::types(), self::OF_THEMES, array( 'attachment', 'nav_menu_item', 'wp_navigation' ) );
		return in_array( $type, $known, true ) && ! PluginData::matches( Integrations::data()->without_uses['post_types'], $type );
	}

	public static function is_of_theme( string $type ): bool {
		return in_array( $type, self::OF_THEMES, true );
	}

	/** @return string[] */
	public static function columns( string $kind, string $type ): array {
		if ( 'term' === $kind ) {
			return array( 'name', 'slug', 'description', 'parent' );
		}
		$particular = array( 'attachment' => array( 'post_parent' ), 'nav_menu_item' => array( 'post_status' ) );
		return array_merge( self::TEXTS, $particular[ $type ] ?? array( 'post_status', ...self::OTHERS ) );
	}
}
