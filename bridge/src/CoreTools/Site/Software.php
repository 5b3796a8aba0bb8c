<?php
declare( strict_types=1 );

namespace RespiraTui\CoreTools\Site;

use RespiraTui\CoreTools\Writes;
use RespiraTui\Schema\Schema;
use RespiraTui\Support\Html;
use RespiraTui\Tools\Tool;
use stdClass;
use WP_Theme;

/** Reads plugins, themes and their pending updates. Updates come from WordPress's last check; no new check is made. */
final class Software {
	/** @return Tool[] */
	public static function tools(): array {
		$status  = array( 'status' => Schema::text( 'Only these.', array( 'enum' => array( 'active', 'inactive' ) ) ) );
		$total   = array( 'total' => Schema::integer( 'How many.' ) );
		$update  = array(
			'kind'        => Schema::text( 'core, plugin or theme.' ),
			'name'        => Schema::text( 'What it updates.' ),
			'version'     => Schema::text( 'The version installed.' ),
			'new_version' => Schema::text( 'The version on offer.' ),
		);
		$checked = array( 'checked_at' => Schema::text( 'When WordPress last asked, in the site\'s time; empty if it has not.' ) );
		$specs   = array(
			array(
				'name'        => 'respira_list_plugins',
				'label'       => 'List plugins',
				'description' => 'Gives the installed plugins.',
				'args'        => Schema::record( $status ),
				'result'      => Schema::record( array( 'plugins' => Schema::list( self::plugin_schema() ) ) + $total ),
				'read'        => array( self::class, 'plugins' ),
			),
			array(
				'name'        => 'respira_list_themes',
				'label'       => 'List themes',
				'description' => 'Gives the installed themes.',
				'args'        => Schema::record( $status ),
				'result'      => Schema::record( array( 'themes' => Schema::list( self::theme_schema() ) ) + $total ),
				'capability'  => 'switch_themes',
				'read'        => array( self::class, 'themes' ),
			),
			array(
				'name'        => 'respira_list_updates',
				'label'       => 'List pending updates',
				'description' => 'Gives the updates to WordPress, plugins and themes that the site has heard of.',
				'args'        => Schema::record( array() ),
				'result'      => Schema::record( array( 'updates' => Schema::list( Schema::record( $update ) ) ) + $total + $checked ),
				'read'        => array( self::class, 'updates' ),
			),
		);
		return Tool::several( array( 'group' => 'Site', 'capability' => 'activate_plugins', 'plain' => false ), $specs );
	}

	public static function plugin_schema(): stdClass {
		return Schema::record( self::common_schema() + array( 'file' => Schema::text( 'Its main file, within the plugins folder.' ) ) );
	}

	public static function theme_schema(): stdClass {
		$own = array( 'parent' => Schema::text( 'Its parent\'s slug, or empty.' ), 'is_block_theme' => Schema::flag( 'Whether the site editor builds it.' ) );
		return Schema::record( self::common_schema() + $own );
	}

	public static function plugins( array $args ): array {
		require_once ABSPATH . 'wp-admin/includes/plugin.php';
		$offers  = get_site_transient( 'update_plugins' )->response ?? array();
		$plugins = array();
		foreach ( get_plugins() as $file => $header ) {
			$plugins[] = array(
				'name'        => Html::to_text( $header['Name'] ),
				'slug'        => '.' === dirname( $file ) ? basename( $file, '.php' ) : dirname( $file ),
				'version'     => $header['Version'],
				'author'      => Html::to_text( $header['Author'] ),
				'active'      => is_plugin_active( $file ),
				'new_version' => self::newer( $offers[ $file ] ?? array(), $header['Version'] ),
				'file'        => $file,
			);
		}
		return self::listed( 'plugins', $plugins, $args );
	}

	public static function themes( array $args ): array {
		$themes = wp_get_themes( array( 'allowed' => is_multisite() && ! is_super_admin() ? true : null ) );
		return self::listed( 'themes', array_map( array( self::class, 'theme' ), $themes ), $args );
	}

	public static function theme( WP_Theme $theme ): array {
		$slug    = $theme->get_stylesheet();
		$version = (string) $theme->get( 'Version' );
		return array(
			'name'           => Html::to_text( (string) $theme->get( 'Name' ) ),
			'slug'           => $slug,
			'version'        => $version,
			'author'         => Html::to_text( (string) $theme->get( 'Author' ) ),
			'active'         => get_stylesheet() === $slug || get_template() === $slug,
			'new_version'    => self::newer( get_site_transient( 'update_themes' )->response[ $slug ] ?? array(), $version ),
			'parent'         => $theme->get_template() === $slug ? '' : (string) $theme->get_template(),
			'is_block_theme' => $theme->is_block_theme(),
		);
	}

	public static function updates(): array {
		$version = $GLOBALS['wp_version'];
		$offer   = array( 'new_version' => get_site_transient( 'update_core' )->updates[0]->current ?? '' );
		$kinds   = array(
			'core'   => array( array( 'name' => 'WordPress', 'version' => $version, 'new_version' => self::newer( $offer, $version ) ) ),
			'plugin' => self::plugins( array() )['plugins'],
			'theme'  => self::themes( array() )['themes'],
		);
		$updates = array();
		foreach ( $kinds as $kind => $entries ) {
			foreach ( wp_list_filter( $entries, array( 'new_version' => '' ), 'NOT' ) as $entry ) {
				$updates[] = compact( 'kind' ) + Writes::pick( $entry, array( 'name', 'version', 'new_version' ) );
			}
		}
		$checked = (int) ( get_site_transient( 'update_plugins' )->last_checked ?? 0 );
		return array( 'updates' => $updates, 'total' => count( $updates ), 'checked_at' => $checked ? wp_date( 'Y-m-d\TH:i:s', $checked ) : '' );
	}

	/** @param array|object $offer It is ignored if that version is already installed. */
	private static function newer( $offer, string $installed ): string {
		$version = (string) ( ( (array) $offer )['new_version'] ?? '' );
		return version_compare( $version, $installed, '>' ) ? $version : '';
	}

	private static function listed( string $key, array $entries, array $args ): array {
		$entries = isset( $args['status'] ) ? wp_list_filter( $entries, array( 'active' => 'active' === $args['status'] ) ) : $entries;
		return array( $key => array_values( $entries ), 'total' => count( $entries ) );
	}

	/** @return array<string, stdClass> */
	private static function common_schema(): array {
		return array(
			'name'        => Schema::text( 'Its name.' ),
			'slug'        => Schema::text( 'Its folder.' ),
			'version'     => Schema::text( 'The version installed.' ),
			'author'      => Schema::text( 'Who makes it.' ),
			'active'      => Schema::flag( 'Whether it is in use.' ),
			'new_version' => Schema::text( 'The version on offer, or empty.' ),
		);
	}
}
