<?php
declare( strict_types=1 );

namespace RespiraTui\Api;

use RespiraTui\Model\Integrations;

/** The installation that a WP-CLI process finds itself in. */
final class Environment {
	/** Options that WordPress acts on once, while it boots. */
	private const BOOT_OPTIONS = array(
		'active_plugins',
		'stylesheet',
		'template',
		'siteurl',
		'WPLANG',
		'permalink_structure',
		'category_base',
		'tag_base',
	);

	/** What `doctor` reports. */
	public static function describe(): array {
		$is_root = function_exists( 'posix_geteuid' ) && 0 === posix_geteuid();
		return array(
			'folder'         => untrailingslashit( ABSPATH ),
			'wp_cli'         => WP_CLI_VERSION,
			'php_binary'     => PHP_BINARY,
			'foreign_root'   => $is_root && 0 !== fileowner( WP_CONTENT_DIR ),
			'unshared_cache' => self::unshared_cache(),
		);
	}

	/** Changes when a new process would load other code than this one did. */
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
		return md5( serialize( $state ) );
	}

	/** APCu's memory belongs to one server process and its children, so the command line never sees the web's. */
	private static function unshared_cache(): string {
		$drop_in = WP_CONTENT_DIR . '/object-cache.php';
		$code    = is_readable( $drop_in ) ? (string) file_get_contents( $drop_in ) : '';
		foreach ( '' === $code ? array() : Integrations::data()->unshared_caches as $marker => $plugin ) {
			if ( false !== strpos( $code, (string) $marker ) ) {
				return $plugin;
			}
		}
		return preg_match( '/\bapcu?_(store|add|fetch)\b/', $code ) ? 'APCu' : '';
	}
}
