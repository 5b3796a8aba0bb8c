<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Themes\Styles;

use RespiraTui\CoreTools\Themes\TemplateTools;
use RespiraTui\CoreTools\Writes;
use RespiraTui\Schema\Schema;
use RespiraTui\Support\Json;
use RespiraTui\Support\Refusal;
use RespiraTui\Tools\Plan;
use RespiraTui\Tools\StepContext;
use RespiraTui\Tools\Tool;
use WP_Theme_JSON_Resolver;

/** The tools for global styles and Additional CSS. */
final class StyleTools {
	/** @return Tool[] */
	public static function tools(): array {
		$saved  = array(
			'id'       => Schema::integer( 'The post that holds them, or 0.' ),
			'settings' => Schema::of( 'object', 'The site\'s changes to the theme\'s settings.' ),
			'styles'   => Schema::of( 'object', 'The site\'s changes to the theme\'s styles.' ),
		);
		$colour = Schema::record( array( 'slug' => Schema::text(), 'name' => Schema::text(), 'color' => Schema::text() ) );
		$shown  = array(
			'palette' => Schema::list( $colour, 'The theme\'s colours and the site\'s own, as they now are.' ),
			'merged'  => Schema::of( 'object', 'With include_theme: all the settings and styles that apply.' ),
		);
		$given  = array(
			'styles'   => Schema::of( 'object', 'As in theme.json, such as {"color": {"background": "#fff8e7"}}. null returns a key to the theme\'s value.' ),
			'settings' => Schema::of( 'object', 'As in theme.json. A list of presets, such as color.palette, is merged by slug.' ),
		);
		$places = array( 'enum' => AdditionalCss::PLACES ) + Schema::ADVANCED;
		$place  = Schema::text( 'Whose Additional CSS. A block theme has both, and site_editor unless set.', $places );
		$css    = array( 'css' => Schema::text( 'All of it.' ), 'place' => Schema::text( 'site_editor or customizer.' ) );
		$rules  = array(
			'css'         => Schema::text( 'The rules.', array( 'x-multiline' => true ) ),
			'section'     => Schema::text( 'A name for these rules. With it, the rest of the CSS stays.', array( 'pattern' => '^[\w -]{1,60}$' ) ),
			'replace_all' => Schema::flag( 'Without a section: replace all of the CSS that is there.' ),
		);
		$marks  = array( 'updated' => Schema::flag( 'Whether anything has changed.' ) );
		$specs  = array(
			array(
				'name'        => 'respira_get_global_styles',
				'label'       => 'Read the global styles',
				'description' => 'Gives the site\'s palette, and its changes to the theme\'s colours, fonts and spacing.',
				'args'        => Schema::record( array( 'include_theme' => Schema::flag( 'Also give everything that the theme sets.' ) ) ),
				'result'      => Schema::record( $saved + $shown ),
				'read'        => array( self::class, 'read' ),
			),
			array(
				'name'        => 'respira_update_global_styles',
				'label'       => 'Update the global styles',
				'description' => 'Changes the given colours, fonts or spacing of the whole site, and no others.',
				'args'        => Schema::record( $given + Writes::overwrite_arg() ),
				'result'      => Schema::record( $saved + $marks ),
				'plan'        => array( self::class, 'plan' ),
			),
			array(
				'name'        => 'respira_get_additional_css',
				'label'       => 'Read the Additional CSS',
				'description' => 'Gives the CSS that the site adds to its theme, block or classic.',
				'args'        => Schema::record( compact( 'place' ) ),
				'result'      => Schema::record( $css ),
				'read'        => array( AdditionalCss::class, 'read' ),
			),
			array(
				'name'           => 'respira_update_additional_css',
				'label'          => 'Update the Additional CSS',
				'description'    => 'Sets one named section of the CSS that the site adds to its theme, or with replace_all, all of it.',
				'args'           => Schema::record( $rules + compact( 'place' ) + Writes::overwrite_arg(), array( 'css' ) ),
				'result'         => Schema::record( $css + Writes::pick( $saved, array( 'id' ) ) + $marks ),
				'writes_options' => true,
				'plan'           => array( AdditionalCss::class, 'plan' ),
			),
		);
		return Tool::several( array( 'plain' => false ) + TemplateTools::SHARED, $specs );
	}

	public static function read( array $args ): array {
		$saved = new SavedStyles();
		$saved->note_read();
		$merged  = Writes::pick( WP_Theme_JSON_Resolver::get_merged_data()->get_raw_data(), array( 'settings', 'styles' ) );
		$palette = array();
		$origins = $merged['settings']['color']['palette'] ?? array();
		foreach ( array_merge( $origins['theme'] ?? array(), $origins['custom'] ?? array() ) as $colour ) {
			$palette[ $colour['slug'] ?? '' ] = array_map( 'strval', Writes::pick( $colour, array( 'slug', 'name', 'color' ) ) );
		}
		$more = array( 'palette' => array_values( $palette ), 'merged' => (object) ( empty( $args['include_theme'] ) ? array() : $merged ) );
		return array( 'id' => $saved->post->ID ?? 0 ) + self::result( $saved->data ) + $more;
	}

	public static function plan( array $args, StepContext $context ): Plan {
		if ( ! wp_is_block_theme() && ! is_file( get_theme_file_path( 'theme.json' ) ) ) {
			$message = wp_get_theme()->get( 'Name' ) . ' is a classic theme, which has no global styles.';
			throw new Refusal( 'respira_no_global_styles', $message, 400, 'Use respira_update_additional_css, or set a theme mod with respira_update_option.' );
		}
		$given = Json::to_php( Writes::pick( $args, array( 'settings', 'styles' ) ) );
		if ( ! $given && ! $context->unknown_args() ) {
			throw new Refusal( 'respira_invalid_args', 'Give "styles", "settings" or both.' );
		}
		$saved             = new SavedStyles();
		$given['settings'] = StyleTree::with_presets_by_origin( $given['settings'] ?? array(), WP_Theme_JSON_Resolver::get_merged_data()->get_settings() );
		$data              = StyleTree::merge( $saved->data, $given );
		StyleCheck::require_valid( $saved->data, $data, WP_Theme_JSON_Resolver::get_merged_data( 'theme' ) );
		if ( isset( $given['styles']['css'] ) ) {
			AdditionalCss::require_kept( (string) ( $saved->data['styles']['css'] ?? '' ), $given['styles']['css'] );
		}
		return $saved->plan( $data, self::result( $data ) );
	}

	private static function result( array $data ): array {
		return array( 'settings' => (object) ( $data['settings'] ?? array() ), 'styles' => (object) ( $data['styles'] ?? array() ) );
	}
}
