"""Runs one after another, on a site whose plugin puts off its writes until PHP exits."""

import pytest

from tests.support.playbooks import attempt, new_post, restore, run

PLUGIN = """
    if ( defined( 'WP_CLI' ) ) { file_put_contents( WP_CONTENT_DIR . '/starts', '.', FILE_APPEND ); }
    mt_rand();
    $GLOBALS['saved'] = array();
    add_action( 'save_post', function ( $id, $post ) {
        'Dies' === $post->post_title && posix_kill( getmypid(), 9 );
        $GLOBALS['saved'][] = $id;
    }, 10, 2 );
    add_action( 'shutdown', function () {
        foreach ( $GLOBALS['saved'] as $id ) { add_option( "indexed_$id", mt_rand() ); }
    } );
    $GLOBALS['logger'] = new class {
        function __destruct() {
            $GLOBALS['saved'] && file_put_contents( WP_CONTENT_DIR . '/logged', '.', FILE_APPEND );
        }
    };"""


@pytest.mark.parametrize("kind", ["local", "ssh"])
def test_wordpress_starts_once_and_each_session_has_its_own_late_writes(make_wordpress, kind):
    wordpress = make_wordpress("mariadb")
    wordpress.mu_plugin("index", PLUGIN)
    site, starts = wordpress.connect(kind), wordpress.content / "starts"

    def indexed():
        rows = wordpress.sql("SELECT option_value FROM wp_options WHERE option_name LIKE 'indexed%'")
        return {str(row) for row in rows}

    runs = [run(site, new_post(f"Post {number}")) for number in range(4)]
    assert len(indexed()) == 4
    restore(site, runs[1].session_id)
    assert (len(indexed()), starts.read_text()) == (3, ".")
    assert (wordpress.content / "logged").read_text() == "...."

    assert attempt(site, new_post("Dies")).status == "interrupted"
    run(site, new_post("Lives"))
    assert len(indexed()) == 4
