"""Whatever a plugin's hook writes is taken back exactly, or the session says that it cannot be."""

from pathlib import Path

import pytest

from respira_tui.errors import RespiraError
from tests.support.playbooks import attempt, new_post, playbook, restore, run, step

pytestmark = pytest.mark.every_database

TABLES = [
    """CREATE TABLE wp_ledger (id bigint NOT NULL AUTO_INCREMENT, code varchar(40) NOT NULL, note longtext,
        data longblob, amount decimal(10,2) NOT NULL DEFAULT 0, PRIMARY KEY (id), UNIQUE KEY code (code))""",
    "CREATE TABLE wp_pairs (a int NOT NULL, b varchar(20) NOT NULL, v text, UNIQUE KEY ab (a, b))",
    "CREATE TABLE wp_keyless (v text)",
    """INSERT INTO wp_ledger (code, note, data, amount)
        VALUES ('one', 'first', X'00ff80', 1.5), ('two', NULL, NULL, 2), ('three', 'it''s', '', 3)""",
    "INSERT INTO wp_pairs VALUES (1, 'x', 'old'), (2, 'y', 'old')",
]

STATEMENTS = {
    "insert": "INSERT INTO wp_ledger (code, note) VALUES ('new', 'a WHERE b, (c)')",
    "several rows": "INSERT INTO `wp_ledger` (`code`, amount) VALUES ('a', 1.005), ('b', -2), ('c', 1 + 1);",
    "insert set": "INSERT wp_ledger SET code = 'new', NOTE = CONCAT('a', ',b')",
    "insert select": "INSERT INTO wp_ledger (code) SELECT CONCAT(b, '!') FROM wp_pairs",
    "insert select with keys": "INSERT INTO wp_pairs (a, b, v) SELECT id + 10, code, note FROM wp_ledger",
    "equal literals": "INSERT INTO wp_ledger (code, note, amount) SELECT 'x', 'x', 1 FROM DUAL"
    " WHERE ( SELECT NULL FROM DUAL ) IS NULL",
    "equal names": "INSERT INTO wp_pairs (a, b, v) SELECT l.id + 10, l.code, m.code FROM wp_ledger l"
    " JOIN wp_ledger m ON m.id = l.id + 1 ORDER BY l.id DESC LIMIT 1",
    "key that is taken": "UPDATE wp_pairs SET a = 2, b = 'y' WHERE a = 1",
    "no column list": "INSERT INTO wp_pairs VALUES (3, 'z', NULL)",
    "ignored insert": "INSERT IGNORE INTO wp_ledger (code) VALUES ('one')",
    "half ignored": "INSERT IGNORE INTO wp_ledger (code) VALUES ('one'), ('new')",
    "upsert of an old row": "INSERT INTO wp_ledger (code, note) VALUES ('one', 'x')"
    " ON DUPLICATE KEY UPDATE amount = amount + 1, note = VALUES(note)",
    "upsert of both": "INSERT INTO wp_ledger (code) VALUES ('one'), ('new') ON DUPLICATE KEY UPDATE note = 'x'",
    "replace": "REPLACE INTO wp_ledger (code, note) VALUES ('one', 'replaced')",
    "leading comment": "/* who: plugin */ -- and why\n UPDATE wp_ledger SET note = 'a \\' WHERE 1' WHERE id = 1",
    "update all": "UPDATE wp_ledger SET amount = amount * 2, data = X'fe00'",
    "subquery": "UPDATE wp_ledger SET note = (SELECT v FROM wp_pairs WHERE a = 1) WHERE code = 'two'",
    "limit": "UPDATE wp_ledger SET note = NULL ORDER BY id DESC LIMIT 1",
    "changed key": "UPDATE wp_pairs SET b = 'moved' WHERE a = 1",
    "joined update": "UPDATE wp_ledger l JOIN wp_pairs AS p ON p.a = l.id SET l.note = p.b WHERE p.v = 'old'",
    "delete": "DELETE FROM wp_ledger WHERE code <> 'two'",
    "joined delete": "DELETE a, b FROM wp_ledger a, wp_ledger b WHERE a.code = 'one' AND b.id = a.id + 1",
    "failing": "INSERT INTO wp_ledger (code) VALUES ('one')",
}


@pytest.fixture
def ledger(wp):
    wp.php("foreach ( $statements as $sql ) { $wpdb->query( $sql ); }", statements=TABLES)


def round_trip(wp, site, *steps):
    """Returns whether the run changed the plugin's tables."""
    before = wp.dump()
    session_id = run(site, *steps).session_id
    after = wp.dump()
    assert not site.session(session_id).partly_restorable
    undo = restore(site, session_id)
    assert wp.dump() == before
    restore(site, undo.session_id)
    assert wp.dump() == after
    restore(site, session_id)
    assert wp.dump() == before
    return any(before.get(table) != after.get(table) for table in ("wp_ledger", "wp_pairs"))


@pytest.mark.usefixtures("ledger")
def test_each_form_of_statement(wp, site, on_save):
    on_save("$wpdb->suppress_errors(); $wpdb->query( base64_decode( get_post( $id )->post_excerpt ) );")
    for name, sql in STATEMENTS.items():
        encoded = wp.php("return base64_encode( $sql );", sql=sql)
        changed = round_trip(wp, site, new_post(name, excerpt=encoded))
        assert changed == (name not in ("ignored insert", "failing", "key that is taken")), name


@pytest.mark.usefixtures("ledger")
@pytest.mark.parametrize(
    "php",
    [
        # $wpdb->insert zeroes insert_id and asks SHOW COLUMNS between one statement and the next.
        """$wpdb->insert( 'wp_ledger', array( 'code' => 'é', 'data' => "\\xff\\0" ) );
           $wpdb->insert( 'wp_pairs', array( 'a' => $wpdb->insert_id, 'b' => '😀' ) );""",
        """$wpdb->query( 'START TRANSACTION' ); $wpdb->query( 'DELETE FROM wp_ledger' ); $wpdb->query( 'ROLLBACK' );
           $wpdb->query( 'BEGIN' ); $wpdb->query( 'DELETE FROM wp_pairs' ); $wpdb->query( 'COMMIT' );""",
        "$wpdb->query( 'START TRANSACTION' ); $wpdb->query( 'DELETE FROM wp_pairs' );",
        """$wpdb->query( 'LOCK TABLES wp_ledger WRITE' ); $wpdb->query( 'DELETE FROM wp_ledger' );
           $wpdb->query( 'UNLOCK TABLES' );""",
        "$wpdb->update( 'wp_ledger', array( 'note' => str_repeat( \"it's \\\\ \", 700000 ) ), array( 'id' => 1 ) );",
        "add_action( 'shutdown', fn() => $wpdb->query( 'DELETE FROM wp_pairs' ) );",
        "register_shutdown_function( fn() => $wpdb->query( 'DELETE FROM wp_pairs' ) );",
    ],
    ids=["wpdb", "transactions", "open transaction", "locks", "5 MB", "shutdown hook", "shutdown function"],
)
def test_awkward_plugins(wp, site, on_save, php):
    on_save(php)
    assert round_trip(wp, site, new_post())


@pytest.mark.usefixtures("ledger")
def test_shutdown_writes_over_the_pipe_belong_to_their_run(wp, on_save):
    on_save("add_action( 'shutdown', fn() => $wpdb->query( 'DELETE FROM wp_pairs' ) );")
    assert round_trip(wp, wp.connect("local"), new_post())


@pytest.mark.usefixtures("ledger")
def test_a_restore_waits_for_what_the_run_put_off(wp, on_save):
    on_save("register_shutdown_function( fn() => $wpdb->query( 'DELETE FROM wp_pairs' ) );")
    site, before = wp.connect("local"), wp.dump()
    assert restore(site, run(site, new_post()).session_id).count == 3
    assert wp.dump() == before


def test_writes_to_another_site_of_a_network(make_wordpress):
    wp = make_wordpress("mariadb", fresh=True)
    wp.wp("core", "multisite-convert")
    wp.wp("site", "create", "--slug=other")
    wp.mu_plugin(
        "mirror",
        """add_action( 'save_post', function () {
            if ( ! ms_is_switched() ) {
                switch_to_blog( 2 );
                update_option( 'blogname', 'Mirrored' );
                wp_insert_post( array( 'post_title' => 'Copy', 'post_status' => 'publish' ) );
                restore_current_blog();
            }
        } );""",
    )
    site = wp.connect("local")
    saved = site.create(playbook(new_post()))
    before = wp.dump()
    session_id = site.run(saved.id, {}).session_id
    assert len(wp.dump()["wp_2_posts"]) == len(before["wp_2_posts"]) + 1
    restore(site, session_id)
    assert wp.dump() == before


def test_a_number_that_only_looks_like_the_stored_text_is_a_change(wp, site, on_save):
    wp.php("add_post_meta( 1, 'code', '007' );")
    on_save("""$wpdb->query( "UPDATE $wpdb->postmeta SET meta_value = 007 WHERE meta_key = 'code'" );""")
    before = wp.dump()
    restore(site, run(site, new_post()).session_id)
    assert wp.dump() == before


@pytest.mark.usefixtures("ledger")
def test_the_callers_insert_id_survives(wp, site, on_save):
    on_save("""$wpdb->insert( 'wp_ledger', array( 'code' => 'new' ) );
        $wpdb->query( 'DELETE FROM wp_pairs' );
        $wpdb->insert( 'wp_pairs', array( 'a' => $wpdb->insert_id, 'b' => 'id' ) );""")
    run(site, new_post())
    assert wp.sql("SELECT code FROM wp_ledger JOIN wp_pairs ON a = id") == [{"code": "new"}]


def test_users_comments_events_and_deletions(wp, site, on_save):
    wp.add_user("writer", "author")
    on_save("""if ( 'New' !== get_post( $id )->post_title ) { return; }
        require_once ABSPATH . 'wp-admin/includes/user.php';
        wp_insert_user( array( 'user_login' => 'robot', 'user_pass' => 'x', 'user_email' => 'r@example.test' ) );
        wp_set_password( 'other', get_user_by( 'login', 'writer' )->ID );
        wp_insert_comment( array( 'comment_post_ID' => 2, 'comment_content' => 'Hi', 'comment_approved' => 1 ) );
        wp_schedule_event( time() + 999, 'daily', 'plugin_sync' );
        stick_post( $id );
        delete_option( 'blogdescription' ); add_option( 'blogdescription', 'again' );
        wp_delete_post( 1, true );""")
    round_trip(wp, site, new_post(status="publish"))


def test_files_come_and_go_with_their_attachment(wp, site, on_save):
    upload = """require_once ABSPATH . 'wp-admin/includes/admin.php';
        $image = imagecreatetruecolor( 900, 700 ); $file = wp_tempnam(); imagepng( $image, $file );
        $made = media_handle_sideload( array( 'name' => 'photo.png', 'tmp_name' => $file ) );"""
    old = wp.php(f"{upload} return $made;")
    on_save(f"{upload} wp_delete_attachment( {old}, true );")

    def files():
        return {
            path.name: path.read_bytes() for path in (wp.content / "uploads").rglob("*") if path.is_file()
        }

    before, rows = files(), wp.dump()
    session_id = run(site, new_post()).session_id
    after = files()
    assert len(before) > 2
    assert not before.keys() & after.keys()
    undo = restore(site, session_id)
    assert (files(), wp.dump()) == (before, rows)
    restore(site, undo.session_id)
    assert files() == after


@pytest.mark.usefixtures("ledger")
def test_what_cannot_be_taken_back_is_listed(wp, site, on_save):
    on_save("""wp_mail( 'client@example.test', 'News', 'Body' );
        wp_remote_post( home_url( '/hook/very-secret-path' ), array( 'blocking' => false ) );
        $wpdb->query( "INSERT INTO wp_keyless VALUES ('private')" );
        $wpdb->query( 'TRUNCATE TABLE wp_pairs' );""")
    outcome = run(site, new_post())
    assert [effect.description for effect in outcome.effects] == [
        'Mail was sent to client@example.test: "News".',
        "An HTTP POST request went to 127.0.0.1.",
        "A statement (INSERT on wp_keyless) escaped the snapshot: the table has no unique key.",
        "A statement (TRUNCATE on wp_pairs) escaped the snapshot: it is not a change of rows.",
    ]
    assert site.session(outcome.session_id).partly_restorable
    assert restore(site, outcome.session_id).effects == outcome.effects


def test_audit_logs_stay(wp, site, on_save):
    wp.sql("CREATE TABLE wp_simple_history (id int NOT NULL AUTO_INCREMENT, PRIMARY KEY (id))")
    on_save("$wpdb->query( 'INSERT INTO wp_simple_history (id) VALUES (NULL)' );")
    restore(site, run(site, new_post()).session_id)
    assert len(wp.sql("SELECT * FROM wp_simple_history")) == 1


def test_restore_fires_no_hook_and_drops_caches(wp, site):
    wp.php("update_post_meta( 1, '_elementor_data', '[1]' );")
    wp.mu_plugin("transient", "add_action( 'save_post', fn() => set_transient( 'latest', 'stale' ) );")
    first = run(site, step("update_post", id=1, status="draft", meta={"_elementor_data": "[2]"}))
    wp.php("update_post_meta( 1, '_elementor_css', 'rendered from the new data' );")
    wp.mu_plugin(
        "listener",
        """foreach ( array( 'save_post', 'edit_post', 'transition_post_status', 'respira_tui_purge_page_cache' ) as $hook ) {
            add_action( $hook, fn() => file_put_contents( WP_CONTENT_DIR . '/heard', "$hook ", FILE_APPEND ) );
        }
        add_action( 'clean_post_cache', fn() => wp_mail( 'a@example.test', 'Changed', '' ) );""",
    )
    restore(site, first.session_id)
    assert (wp.content / "heard").read_text() == "respira_tui_purge_page_cache "
    assert wp.mail() == []
    state = "array( get_post_status( 1 ), get_transient( 'latest' ), get_post_meta( 1, '_elementor_css' ), get_term( 1 )->count )"
    assert wp.php(f"return {state};") == ["publish", False, [], 1]


def test_a_write_that_cannot_be_journaled_does_not_happen(wp, site, on_save):
    on_save("""add_filter( 'query', fn( $sql ) => strpos( $sql, "'intent'" ) ? 'INSERT INTO missing VALUES (1)' : $sql );
        try { update_option( 'blogname', 'Unrecorded' ); } catch ( Exception $swallowed ) {}
        remove_all_filters( 'query', 10 );""")
    before = wp.dump()
    assert attempt(site, new_post()).error.code == "respira_journal_failed"
    assert wp.dump() == before


def test_a_restore_that_does_not_read_back_says_so(wp, site):
    session_id = run(site, step("update_post", id=1, title="Changed")).session_id
    meddler = wp.mu_plugin(
        "meddler", "add_filter( 'query', fn( $sql ) => str_replace( 'Hello world!', 'Changed', $sql ) );"
    )
    with pytest.raises(Exception, match="did not read back"):
        site.restore(session_id)
    meddler.unlink()
    restore(site, session_id)
    assert wp.php("return get_post( 1 )->post_title;") == "Hello world!"


def test_a_hooks_rollback_loses_no_record_of_what_it_could_not_take_back(make_wordpress):
    wp = make_wordpress("mariadb")
    wp.php("foreach ( $statements as $sql ) { $wpdb->query( $sql ); }", statements=TABLES)
    wp.sql("ALTER TABLE wp_pairs ENGINE = MyISAM")
    wp.mu_plugin(
        "rolls-back",
        """add_action( 'save_post_post', function () {
            global $wpdb;
            $wpdb->query( 'START TRANSACTION' );
            $wpdb->query( "UPDATE wp_pairs SET v = 'new' WHERE a = 1" );
            $wpdb->query( 'SAVEPOINT half' );
            $wpdb->query( 'DELETE FROM wp_pairs WHERE a = 2' );
            $wpdb->query( 'ROLLBACK TO SAVEPOINT half' );
            $wpdb->query( 'DELETE FROM wp_ledger' );
            wp_mail( 'client@example.test', 'News', 'Body' );
            $wpdb->query( 'ROLLBACK' );
        } );""",
    )
    site = wp.connect()
    assert round_trip(wp, site, new_post())
    session = site.session(site.sessions()[-1].id)
    assert (session.change_count, [effect.kind for effect in session.effects]) == (3, ["mail"])


@pytest.mark.parametrize("was_cached", [True, False])
def test_a_transient_that_saving_drops_is_dropped_by_the_restore_too(wordpress, was_cached):
    wordpress.mu_plugin("latest", "add_action( 'save_post', fn() => delete_transient( 'latest' ) );")
    visit = "set_transient( 'latest', get_post( 1 )->post_title );"
    if was_cached:
        wordpress.php(visit)
    site = wordpress.connect()
    session_id = run(site, step("update_post", id=1, title="Changed")).session_id
    wordpress.php(visit)
    undo = restore(site, session_id)
    assert wordpress.php("return get_transient( 'latest' );") is False
    wordpress.php(visit)
    restore(site, undo.session_id)
    assert wordpress.php("return get_transient( 'latest' );") is False


def test_a_file_that_cannot_be_put_back_names_the_cause(wordpress):
    site = wordpress.connect()
    upload = step("upload_media", file="UHJpY2Vz", filename="prices.txt")
    undo = restore(site, run(site, upload).session_id)
    folder = Path(wordpress.php("return wp_upload_dir()['path'];"))
    folder.rmdir()
    folder.write_text("in the way")
    with pytest.raises(RespiraError) as refused:
        site.restore(undo.session_id)
    folder.unlink()
    assert refused.match(r"could not write .*prices\.txt")
    restore(site, undo.session_id)
    assert (folder / "prices.txt").read_text() == "Prices"
