<?php
declare( strict_types=1 );

namespace RespiraTui\Api;

use RespiraTui\Model\Integrations;
use RespiraTui\Model\Table;
use RespiraTui\Runs\UnsharedCache;
use RespiraTui\Schedules\ScheduleStore;
use RespiraTui\Schedules\WakeUp;
use RespiraTui\Storage\Db;
use RespiraTui\Support\Refusal;

/** The installation that a WP-CLI process finds itself in. */
final class Environment {
	/** Options that WordPress and the bridge act on once, while it boots. */
	private const BOOT_OPTIONS = array(
		'active_plugins',
		'stylesheet',
		'template',
		'siteurl',
		'WPLANG',
		'permalink_structure',
		'category_base',
		'tag_base',
		ScheduleStore::HOOKS_OPTION,
		WakeUp::OPTION,
	);

	/** What `doctor` reports. */
	public static function describe(): array {
		$is_root = function_exists( 'posix_geteuid' ) && 0 === posix_geteuid();
		return array(
			'folder'         => untrailingslashit( ABSPATH ),
			'wp_cli'         => WP_CLI_VERSION,
			'php_binary'     => PHP_BINARY,
			'foreign_root'   => $is_root && 0 !== fileowner( WP_CONTENT_DIR ),
			'unshared_cache' => UnsharedCache::name(),
		);
	}

	/** Changes when a new process would load other code than this one did, or register other post types or languages. */
	public static function fingerprint(): string {
		clearstatcache();
		$files = array_merge(
			array( ABSPATH . WPINC . '/version.php', get_stylesheet_directory() . '/functions.php', get_template_directory() . '/functions.php' ),
			wp_get_mu_plugins(),
			wp_get_active_and_valid_plugins(),
			is_multisite() ? wp_get_active_network_plugins() : array()
		);
		$state = array_intersect_key( wp_load_alloptions(), array_flip( self::BOOT_OPTIONS ) );
		foreach ( array_filter( $files, 'is_file' ) as $file ) {
			$state[ $file ] = array( filemtime( $file ), filesize( $file ), fileinode( $file ) );
		}
		ksort( $state );
		return md5( serialize( array( $state, self::read_by_plugins() ) ) );
	}

	private static function read_by_plugins(): array {
		global $wpdb;
		try {
			$names = Integrations::data()->read_at_boot;
		} catch ( Refusal $faulty_integration ) {
			return array(); // The request that needs it reports it.
		}
		$queries = array(
			'options'    => "SELECT option_name, option_value FROM $wpdb->options WHERE option_name IN %s ORDER BY 1",
			'post_types' => "SELECT ID, post_status, post_modified_gmt, LENGTH(post_content) AS size FROM $wpdb->posts WHERE post_type IN %s ORDER BY 1",
			'taxonomies' => "SELECT t.term_id, slug, description FROM $wpdb->terms t JOIN $wpdb->term_taxonomy x ON x.term_id = t.term_id"
				. ' WHERE taxonomy IN %s ORDER BY 1',
		);
		$rows    = array();
		foreach ( array_filter( array_intersect_key( $names, $queries ) ) as $kind => $some ) {
			$rows[] = Db::rows( sprintf( $queries[ $kind ], Db::list( $some ) ) );
		}
		foreach ( $names['tables'] as $name ) {
			$table  = Table::find( $wpdb->prefix . $name );
			$rows[] = $table ? $table->where( '1 = 1' ) : array();
		}
		return $rows;
	}
}
