<?php
/** Keeps the agency site's plugins from calling anything, the site itself included, so no job runs behind a test's back. */

declare( strict_types=1 );

add_filter( 'pre_http_request', static fn(): WP_Error => new WP_Error( 'http_request_not_executed', 'This site makes no requests.' ), PHP_INT_MAX );

// Outside production, Yoast would build no indexables.
add_filter( 'Yoast\WP\SEO\should_index_indexables', '__return_true' );
