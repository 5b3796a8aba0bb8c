"""A replace writes many rows with one statement. It must be as safe as writing them one by one."""

from contextlib import closing, suppress

import pytest

from respira_tui.errors import RespiraError
from respira_tui.site.api import new_id
from tests.support.playbooks import restore

# "Acme Ltd" holds "Acme", so a row that was changed twice shows.
ARGS = {"find": "Acme", "replace": "Acme Ltd", "max_objects": 1000}
POSTS = """
    for ( $id = 101; $id <= 100 + $count; $id++ ) {
        $text = array( 'post_title' => "Acme $id", 'post_content' => "<p>It's Acme, 100% \\\\ é $id" . str_repeat( ' x', $id % 2 * $padding ) . '</p>' );
        $rest = array_fill_keys( array( 'post_excerpt', 'to_ping', 'pinged', 'post_content_filtered' ), '' );
        $wpdb->insert( $wpdb->posts, array( 'ID' => $id, 'post_author' => 1 ) + $text + $rest );
    }
    update_post_meta( 101, 'maker', array( 'name' => 'By Acme' ) );
    update_option( 'blogname', 'The Acme site' );
    wp_update_term( 1, 'category', array( 'description' => 'From Acme' ) );"""
# A colleague is another web request. Each saves ahead of the first statement that its pattern fits, once the content is being written.
COLLEAGUES = """
if ( isset( $_GET['saves'] ) ) {
    add_action( 'wp_loaded', function () {
        $text = array( 'post_content' => $_GET['text'] ?? get_post( $_GET['saves'] )->post_content . '<p>Mine</p>' );
        exit( (string) $GLOBALS['wpdb']->update( 'wp_posts', $text, array( 'ID' => $_GET['saves'] ) ) );
    } );
} else {
    add_filter( 'query', function ( $sql ) {
        static $waiting = array( WAITING ), $has_begun = false;
        $has_begun = $has_begun || 0 === strpos( $sql, 'UPDATE `wp_posts` SET `post_content` = CASE' );
        if ( $has_begun && $waiting && preg_match( "/^{$waiting[0][0]}/", $sql ) ) {
            file_get_contents( home_url( '/?' . array_shift( $waiting )[1] ) );
        }
        return $sql;
    } );
}"""
# $writes counts the replace's statements that have run: titles, contents, meta, a term and an option.
KILLER = """add_filter( 'query', function ( $sql ) {
    static $writes = 0, $follows_write = false;
    $is_write = (bool) preg_match( '/^UPDATE \\S+ SET `\\w+` = CASE/', $sql );
    if ( defined( 'WP_CLI' ) && BEFORE ) {
        posix_kill( getmypid(), 9 );
    }
    $writes       += (int) $is_write;
    $follows_write = $is_write;
    return $sql;
} );"""
BEFORE_WRITE, AFTER_WRITE = "UPDATE `wp_posts` SET `post_content` = CASE", "(SELECT|INSERT)"


@pytest.fixture(params=["sqlite", "innodb", "myisam", "mysql"])
def wp(request, make_wordpress):
    wp = make_wordpress(request.param if request.param in ("sqlite", "mysql") else "mariadb")
    wp.php(POSTS, count=4, padding=1000)
    # Makes the bridge's tables.
    wp.connect().call("respira_update_option", {"option": "motto", "value": "Old"})
    for table in wp.db.tables() if request.param == "myisam" else ():
        wp.sql(f"ALTER TABLE {table} ENGINE = MyISAM")
    yield wp
    assert "respira-tui-bridge/src" not in wp.debug_log()


def contents(wp):
    return {int(row["ID"]): row["post_content"] for row in wp.dump()["wp_posts"] if int(row["ID"]) > 100}


def replaced(texts):
    return {post: text.replace("Acme", "Acme Ltd") for post, text in texts.items()}


def colleagues(wp, *saves):
    waiting = ", ".join(f"array( '{moment}', '{query}' )" for moment, query in saves)
    wp.mu_plugin("colleagues", COLLEAGUES.replace("WAITING", waiting))


def killed(wp, before):
    """The session of a replace whose process dies ahead of the statement for which the PHP `before` holds."""
    wp.mu_plugin("killer", KILLER.replace("BEFORE", before))
    session_id = new_id()
    with closing(wp.connect("local")) as doomed, suppress(RespiraError):
        doomed.call("respira_find_replace", ARGS, run_id=session_id)
    return session_id


def test_many_posts_take_few_statements_and_restore_exactly(any_wordpress):
    wp = any_wordpress
    wp.php(POSTS, count=450, padding=10)
    before, texts, site = wp.dump(), contents(wp), wp.connect()
    wp.mu_plugin(
        "counter",
        "add_filter( 'query', function ( $sql ) {"
        " file_put_contents( WP_CONTENT_DIR . '/verbs', strtok( $sql, ' ' ) . ' ', FILE_APPEND ); return $sql; } );",
    )

    outcome = site.call("respira_find_replace", ARGS)

    verbs = (wp.content / "verbs").read_text().split()
    assert verbs.count("UPDATE") + verbs.count("INSERT") < 50
    assert len(verbs) < 450
    assert contents(wp) == replaced(texts)
    restore(site, outcome.session_id)
    assert wp.dump() == before


def test_no_statement_grows_with_the_number_of_long_posts(make_wordpress):
    wp = make_wordpress("mariadb")
    wp.php(POSTS, count=12, padding=100_000)
    texts = contents(wp)
    wp.mu_plugin(
        "old-server", "add_filter( 'query', fn ( $sql ) => strlen( $sql ) < 1e6 ? $sql : 'TOO LONG' );"
    )

    assert wp.connect().call("respira_find_replace", ARGS).status == "succeeded"
    assert contents(wp) == replaced(texts)


@pytest.mark.parametrize("before", ["$is_write && 1 === $writes", "2 === $writes && $follows_write", "$is_write && 3 === $writes", "5 === $writes && $follows_write"])  # fmt: skip
def test_a_kill_on_either_side_of_a_write_restores_exactly(wp, before):
    site, dump = wp.connect(), wp.dump()

    session_id = killed(wp, before)

    assert wp.dump() != dump
    assert site.session(session_id).status == "interrupted"
    restore(site, session_id)
    assert wp.dump() == dump


def test_after_a_kill_between_a_write_and_its_record_a_colleagues_edit_is_kept(wp):
    site, texts = wp.connect(), contents(wp)
    session_id = killed(wp, "2 === $writes && $follows_write")
    assert contents(wp) == replaced(texts)
    wp.sql("UPDATE wp_posts SET post_content = 'Mine' WHERE ID = 102")

    assert [conflict.object for conflict in site.restore(session_id).conflicts] == ["post:102"]
    site.restore(session_id, skip_conflicts=True)
    assert contents(wp) == texts | {102: "Mine"}


def test_a_save_right_before_the_write_is_changed_too_and_is_what_a_restore_gives_back(wp):
    site, texts = wp.connect(), contents(wp)
    colleagues(wp, (BEFORE_WRITE, "saves=102"), (BEFORE_WRITE, "saves=102"))
    texts[102] += "<p>Mine</p>" * 2

    outcome = site.call("respira_find_replace", ARGS)

    assert contents(wp) == replaced(texts)
    restore(site, outcome.session_id)
    assert contents(wp) == texts


def test_a_save_that_removes_the_text_is_no_part_of_the_session(wp):
    site, texts = wp.connect(), contents(wp) | {103: "Mine"}
    colleagues(wp, (BEFORE_WRITE, "saves=103&text=Mine"))

    outcome = site.call("respira_find_replace", ARGS)

    assert contents(wp) == replaced(texts)
    restore(site, outcome.session_id)
    assert contents(wp) == texts


def test_a_save_right_after_the_write_is_kept_and_is_a_conflict(wp):
    site, texts = wp.connect(), replaced(contents(wp))
    colleagues(wp, (AFTER_WRITE, "saves=102"))

    outcome = site.call("respira_find_replace", ARGS)

    assert contents(wp) == texts | {102: texts[102] + "<p>Mine</p>"}
    assert [conflict.object for conflict in site.restore(outcome.session_id).conflicts] == ["post:102"]


def test_saves_on_both_sides_of_the_write_fail_the_run_and_are_both_kept(wp):
    site, texts = wp.connect(), contents(wp)
    colleagues(wp, (BEFORE_WRITE, "saves=101&text=Before"), (AFTER_WRITE, "saves=102&text=After"))

    outcome = site.call("respira_find_replace", ARGS)

    assert outcome.error.code == "respira_stale_write"
    assert contents(wp) == texts | {101: "Before", 102: "After"}


def test_a_colleague_who_never_stops_fails_the_run(wp):
    site, texts = wp.connect(), contents(wp)
    colleagues(wp, *[(BEFORE_WRITE, "saves=102")] * 5)

    outcome = site.call("respira_find_replace", ARGS)

    assert "keeps changing the content of Post 102" in outcome.error.message
    assert contents(wp) == texts | {102: texts[102] + "<p>Mine</p>" * 5}


@pytest.mark.parametrize(
    ("change", "replacement"),
    [
        ("MODIFY post_content longtext CHARACTER SET latin1 NOT NULL", "日本"),
        ("MODIFY post_title varchar(12) NOT NULL", "A much longer name"),
        ("MODIFY ID bigint NOT NULL, DROP PRIMARY KEY", "Apex"),
    ],
)
def test_what_the_table_cannot_hold_or_undo_is_refused(make_wordpress, change, replacement):
    wp = make_wordpress("mariadb", fresh=True)
    wp.php(POSTS, count=3, padding=0)
    wp.sql(f"ALTER TABLE wp_posts {change}")
    before = wp.dump()

    outcome = wp.connect().call("respira_find_replace", ARGS | {"replace": replacement})

    assert outcome.error.code == "respira_write_failed"
    assert wp.dump() == before


def test_another_character_set_and_a_stamped_column_restore_exactly(make_wordpress):
    wp = make_wordpress("mariadb", fresh=True)
    wp.php(POSTS, count=3, padding=0)
    wp.sql(
        "ALTER TABLE wp_posts MODIFY post_content longtext CHARACTER SET latin1 NOT NULL,"
        " ADD touched datetime DEFAULT '2020-01-01' ON UPDATE CURRENT_TIMESTAMP"
    )
    before, texts, site = wp.dump(), contents(wp), wp.connect()

    outcome = site.call("respira_find_replace", ARGS)

    assert contents(wp) == replaced(texts)
    restore(site, outcome.session_id)
    assert wp.dump() == before
