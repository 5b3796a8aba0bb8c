<?php
/**
 * Runs a snippet that a test has left beside the site. The web server has WordPress compiled already, so this
 * is several times quicker than `wp eval`.
 */

$respira_snippet = dirname( __DIR__ ) . '/snippets/' . basename( $_GET['name'] ) . '.php';
is_file( $respira_snippet ) || exit;

require __DIR__ . '/wp-load.php';
require_once ABSPATH . 'wp-admin/includes/admin.php';

set_time_limit( 0 );
wp_set_current_user( null, $_GET['user'] );
ob_start();
try {
	$respira_value   = require $respira_snippet;
	$respira_outcome = array( 'value' => $respira_value ?? ob_get_contents() );
} catch ( Throwable $respira_error ) {
	$respira_outcome = array( 'error' => (string) $respira_error );
}
file_put_contents( "$respira_snippet.json", json_encode( $respira_outcome, JSON_INVALID_UTF8_SUBSTITUTE | JSON_PRESERVE_ZERO_FRACTION ) );
