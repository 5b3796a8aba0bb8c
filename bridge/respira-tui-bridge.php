<?php
/**
 * Plugin Name:       Respira TUI Bridge
 * Description:       Stores playbooks, runs them, and undoes each run as one snapshot session.
 * Version:           0.4.0
 * Requires at least: 6.1
 * Requires PHP:      7.4
 * License:           MIT
 * License URI:       https://opensource.org/license/mit
 * Update URI:        false
 */

declare( strict_types=1 );

// If the client has already loaded its own copy into this process, that copy is used.
if ( ! defined( 'ABSPATH' ) || class_exists( RespiraTui\Plugin::class, false ) ) {
	return;
}

spl_autoload_register(
	static function ( string $name ): void {
		if ( 0 !== strncmp( $name, 'RespiraTui\\', 11 ) ) {
			return;
		}
		// Requiring a file that a deploy left out would be a fatal error, which nothing can catch.
		$file = __DIR__ . '/src/' . strtr( substr( $name, 11 ), '\\', '/' ) . '.php';
		if ( is_file( $file ) ) {
			require $file;
		}
	}
);

RespiraTui\Plugin::start( static fn( string $path ): string => (string) file_get_contents( __DIR__ . '/' . $path ), true );
