"""Runs one after another, on a site whose plugin puts off its writes until PHP exits."""

import time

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
INDEXER = """
    function note( $word ) { file_put_contents( WP_CONTENT_DIR . '/noted', "$word ", FILE_APPEND ); }
    spl_autoload_register( fn ( $class ) => 'Indexer' === $class && require WP_CONTENT_DIR . '/Indexer.php' );
    add_action( 'save_post', function ( $post_id ) {
        new Indexer();
        $GLOBALS['wpdb']->insert( 'wp_index', compact( 'post_id' ) );
    } );
    add_filter( 'query', function ( $sql ) {
        0 === strpos( $sql, 'SHOW COLUMNS FROM `wp_index`' ) && note( 'described' );
        return $sql;
    } );"""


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


def test_a_child_inherits_what_the_last_one_found_out_but_not_for_long(make_wordpress):
    wordpress = make_wordpress("mariadb")
    wordpress.sql("CREATE TABLE wp_index (id int NOT NULL AUTO_INCREMENT PRIMARY KEY, post_id int)")
    (wordpress.content / "Indexer.php").write_text("<?php note( 'loaded' ); class Indexer {}")
    wordpress.mu_plugin("index", PLUGIN + INDEXER)
    site, noted = wordpress.connect("local"), wordpress.content / "noted"

    def work():
        noted.write_text("")
        run(site, new_post())
        return noted.read_text().split()

    # The parent may load the class at any time from the first reply on.
    assert "described" in work()
    assert "described" not in work()
    assert work() == []
    wordpress.sql("ALTER TABLE wp_index ADD hits int NOT NULL DEFAULT 0")
    time.sleep(5)
    session_id = run(site, new_post()).session_id
    wordpress.sql("UPDATE wp_index SET hits = 1")
    assert site.restore(session_id).status == "conflict"
