<?php
/** Loads the bridge without WordPress. A test that needs more of WordPress than this belongs in pytest, on a real site. */

declare( strict_types=1 );

const BRIDGE      = __DIR__ . '/../../bridge';
const DB_NAME     = 'site';
const MB_IN_BYTES = 1024 * 1024;

spl_autoload_register(
	static function ( string $name ): void {
		if ( 0 === strncmp( $name, 'RespiraTui\\', 11 ) ) {
			require BRIDGE . '/src/' . strtr( substr( $name, 11 ), '\\', '/' ) . '.php';
		}
	}
);

/**
 * The bridge reads its own files through a filter. Nothing else is hooked.
 *
 * @param mixed $value
 * @return mixed
 */
function apply_filters( string $hook, $value ) {
	return 'respira_tui_package' === $hook ? array( 'read' => static fn( string $path ): string => file_get_contents( BRIDGE . "/$path" ) ) : $value;
}

function current_user_can( string $capability ): bool {
	return 'unfiltered_html' === $capability;
}

/** Like WordPress's, it looks only at the ends of the text, so broken data passes. */
function is_serialized( string $text ): bool {
	return (bool) preg_match( '/^(N;|[sbidaOE]:.*[;}])$/sD', $text );
}

function remove_accents( string $text ): string {
	return strtr( $text, array( 'É' => 'E' ) );
}

function shortcode_exists( string $name ): bool {
	return 'gallery' === $name;
}

/** @return string[] */
function wp_allowed_protocols(): array {
	return array( 'http', 'https', 'mailto' );
}
