<?php
/**
 * Sends this process SIGKILL at the moment that the file `kill-at` numbers, once.
 *
 * Moments are counted while the bridge holds the site's lock: before each statement, the bridge's own too,
 * between the journal's record of a write and the write, and around each file.
 */

declare( strict_types=1 );

function count_a_moment( $value ) {
	static $moments = 0;
	$file           = WP_CONTENT_DIR . '/kill-at';
	if ( class_exists( RespiraTui\Storage\SiteLock::class, false ) && RespiraTui\Storage\SiteLock::held() && is_file( $file ) ) {
		file_put_contents( WP_CONTENT_DIR . '/moments', (string) ++$moments );
		if ( (int) file_get_contents( $file ) === $moments ) {
			unlink( $file );
			posix_kill( getmypid(), 9 );
		}
	}
	return $value;
}

add_filter(
	'query',
	static function ( string $sql ): string {
		// Added anew, so that it comes after the journal's filter.
		remove_filter( 'query', 'count_a_moment', PHP_INT_MAX );
		if ( preg_match( '/^(INSERT|UPDATE|DELETE)/', $sql ) && ! strpos( $sql, 'respira' ) ) {
			add_filter( 'query', 'count_a_moment', PHP_INT_MAX );
		}
		return count_a_moment( $sql );
	}
);
add_filter( 'wp_handle_upload', 'count_a_moment' );
add_filter( 'image_make_intermediate_size', 'count_a_moment' );
