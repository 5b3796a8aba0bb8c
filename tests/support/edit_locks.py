"""Fetching an edit screen locks its post, and only a browser releases the lock."""

_CLOSE = """
    $locks = "SELECT post_id, meta_value FROM $wpdb->postmeta WHERE meta_key = '_edit_lock'";
    foreach ( $wpdb->get_results( $locks ) as $row ) {
        update_post_meta( $row->post_id, '_edit_lock', ( time() - 145 ) . strstr( $row->meta_value, ':' ) );
    }"""


def close_editors(wordpress):
    """Dates each lock back, as WordPress does when its tab is closed."""
    wordpress.php(_CLOSE)
