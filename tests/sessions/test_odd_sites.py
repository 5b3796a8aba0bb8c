"""A restore works whatever plugins have registered, however long the text, and a run tells the truth when the log is full."""

import pytest

from respira_tui.errors import RespiraError
from respira_tui.site.api import new_id
from tests.support.playbooks import attempt, new_post, playbook, restore, run, run_rows, step

FAIL = step("assert", that=False, message="No.")
LANGUAGES = """add_action( 'init', function () {
    register_taxonomy( 'language', 'post', array( 'label' => false, 'public' => false ) );
    register_taxonomy( 'term_language', 'term', array( 'label' => false, 'public' => false ) );
} );
add_action( 'save_post_post', fn( $id ) => wp_set_object_terms( $id, 'en', 'language' ) );
add_action( 'created_category', fn( $id ) => wp_set_object_terms( $id, 'en', 'term_language' ) );"""


def test_a_taxonomy_without_labels(wp, site):
    wp.mu_plugin("languages", LANGUAGES)
    before = wp.dump()
    assert attempt(site, new_post(status="publish"), FAIL).status == "failed"
    assert wp.dump() == before

    session_id = run(site, new_post(status="publish")).session_id
    changes = list(site.all_changes(session_id))
    assert "language" in [field.name for field in changes[0].fields]
    assert changes[1].label == 'Language 3 "en"'
    restore(site, session_id)
    assert wp.dump() == before


def test_tools_work_on_types_without_labels(wordpress):
    wordpress.mu_plugin(
        "bare",
        """add_action( 'init', function () {
            register_post_type( 'note', array( 'label' => false, 'public' => true ) );
            register_taxonomy( 'mood', 'note', array( 'label' => false, 'public' => true ) );
        } );""",
    )
    site = wordpress.connect()
    args = {"type": "note", "title": "A", "taxonomies": {"mood": ["Calm"]}, "create_missing_terms": True}
    labels = {change.label for change in site.preview_call("respira_create_custom_post", args).changes}
    assert labels == {'New note "A"', 'New mood "Calm"'}
    assert site.call("respira_create_term", {"taxonomy": "mood", "name": "Glad"}).status == "succeeded"


@pytest.mark.parametrize("force", [False, True])
def test_a_terms_relationship_is_not_the_posts_with_that_id(wp, site, force):
    wp.mu_plugin("languages", LANGUAGES)
    wp.php(
        "foreach ( range( 1, 9 ) as $n ) { wp_insert_term( \"Theirs $n\", 'category' ); } wp_insert_term( 'en', 'language' );"
    )
    before = wp.dump()
    outcome = run(site, new_post("Made", "made"))
    assert wp.php("return wp_get_object_terms( $id, 'term_language' );", id=outcome.result["made"]["id"])
    assert restore(site, outcome.session_id, force=force).conflicts == []
    assert wp.dump() == before


def test_a_terms_relationship_goes_and_returns_with_its_term(wp, site):
    wp.mu_plugin("languages", LANGUAGES)
    wp.php("foreach ( range( 1, 9 ) as $n ) { wp_insert_term( \"Theirs $n\", 'category' ); }")
    before = wp.dump()
    outcome = run(site, step("create_term", "made", taxonomy="category", name="Made"))
    made = outcome.result["made"]["id"]
    assert [change.object for change in site.all_changes(outcome.session_id)] == [f"term:{made}"]
    undo = restore(site, outcome.session_id).session_id
    assert wp.dump() == before
    restore(site, undo)
    assert wp.php("return wp_get_object_terms( $id, 'term_language' )[0]->name;", id=made) == "en"


def test_a_relationship_of_an_inactive_plugin_is_a_conflict_that_force_leaves(wp, site):
    plugin = wp.mu_plugin("languages", LANGUAGES)
    wp.php("foreach ( range( 1, 9 ) as $n ) { wp_insert_term( \"Theirs $n\", 'category' ); }")
    plugin.unlink()
    before = wp.dump()
    session_id = run(site, new_post()).session_id
    assert site.restore(session_id).status == "conflict"
    restore(site, session_id, force=True)
    assert wp.dump() == before


def test_a_plugin_that_throws_in_a_label_or_a_cache_hook_stops_no_undo(wp, site):
    before = wp.dump()
    outcome = run(site, step("create_term", taxonomy="post_tag", name="Made"), new_post(status="publish"))
    wp.php("wp_insert_term( 'Child', 'post_tag', array( 'parent' => 2 ) );")
    wp.mu_plugin(
        "throws",
        """$throw = function ( $value ) {
            return RespiraTui\\Storage\\SiteLock::held() ? throw new LogicException( 'out of order' ) : $value;
        };
        foreach ( array( 'clean_post_cache', 'get_term', 'respira_tui_purge_page_cache' ) as $hook ) {
            add_filter( $hook, $throw );
        }""",
    )
    done = restore(site, outcome.session_id, force=True)
    assert done.conflicts[0].message == "It has gained children since (Term 3)."
    assert "out of order" in done.effects[0].description
    assert (wp.dump()["wp_posts"], wp.sql("SELECT name FROM wp_terms WHERE term_id > 1")) == (
        before["wp_posts"],
        [{"name": "Child"}],
    )


def fill_log_at(wp, rows):
    """From that many rows on, the table refuses more, as a full one does."""
    wp.db.query("DROP TRIGGER IF EXISTS full_log")
    wp.db.query(
        f"""CREATE TRIGGER full_log BEFORE INSERT ON wp_respira_tui_log FOR EACH ROW
        IF (SELECT COUNT(*) FROM wp_respira_tui_log) >= {rows} THEN SIGNAL SQLSTATE 'HY000' SET MESSAGE_TEXT = 'The table is full'; END IF"""
    )


@pytest.mark.parametrize("engine", ["InnoDB", "MyISAM"])
def test_a_full_log_fails_the_run_whole_at_any_moment(make_wordpress, engine):
    wp = make_wordpress("mariadb")
    site = wp.connect()
    saved = site.create(
        playbook(new_post(status="publish"), step("update_option", option="blogname", value="New"))
    )
    wp.db.query(f"ALTER TABLE wp_respira_tui_log ENGINE = {engine}")
    before = wp.dump()
    for room in range(100):
        wp.db.query("DELETE FROM wp_respira_tui_log")
        fill_log_at(wp, room)
        outcome = site.run(saved.id, {}, on_progress=(lambda _: None) if room % 2 else None)
        session = site.session(outcome.session_id)
        assert session.status == outcome.status, room
        if outcome.status == "succeeded":
            break
        assert (outcome.status, "full" in outcome.error.message, session.change_count) == (
            "failed",
            True,
            0,
        ), room
        assert wp.dump() == before, room
    after = wp.dump()
    with pytest.raises(RespiraError, match="full"):
        fill_log_at(wp, 0) or site.restore(outcome.session_id)
    assert wp.dump() == after

    wp.db.query("DROP TRIGGER full_log")
    restore(site, outcome.session_id)
    assert wp.dump() == before


def test_a_full_log_leaves_exactly_the_rows_that_succeeded(make_wordpress):
    wp = make_wordpress("mariadb")
    site = wp.connect()
    saved = site.create(playbook(new_post("Row {{input.n}}"), inputs={"n": {"type": "integer"}}))
    before = wp.dump()
    for room in range(8, 20, 3):
        wp.db.query("DELETE FROM wp_respira_tui_log")
        fill_log_at(wp, room)
        session_id = new_id()
        runs = run_rows(site, saved, session_id, [{"n": n} for n in range(5)])
        succeeded = [{"post_title": f"Row {n}"} for n, ran in enumerate(runs) if ran.status == "succeeded"]
        assert len(succeeded) < 5
        assert (
            wp.sql("SELECT post_title FROM wp_posts WHERE post_title LIKE 'Row%' ORDER BY ID") == succeeded
        ), room
        wp.db.query("DROP TRIGGER full_log")
        site.restore(session_id)
        assert wp.dump() == before, room


SMALL_MEMORY = "add_action( 'init', fn() => ini_set( 'memory_limit', '128M' ) );"
DIGESTS = "SELECT ID, post_title, MD5(post_content) AS text FROM wp_posts ORDER BY ID"
LONG_WRITES = {
    "one long text": "$grow( 1, 'n', 10e6 );",
    "one post saved many times": "foreach ( range( 1, 40 ) as $n ) { $grow( 1, $n % 2 ? 'a' : 'b', 1e6 + $n ); $revise(); }",
    "long posts that are only retitled": "$wpdb->query( \"UPDATE wp_posts SET post_title = 'New' WHERE post_title = 'Long'\" );",
}
HELPERS = """$grow = fn( $id, $letter, $size ) => $wpdb->query( "UPDATE wp_posts SET post_content = REPEAT('$letter', $size) WHERE ID = $id" );
    $revise = fn() => $wpdb->query( "INSERT INTO wp_posts (post_type, post_parent, post_content) SELECT 'revision', 1, post_content FROM wp_posts WHERE ID = 1" );"""


@pytest.mark.parametrize("case", LONG_WRITES)
def test_long_text_restores_in_128_megabytes(make_wordpress, case):
    """A hook does the writing, since WordPress's own filters take a second for each megabyte."""
    wp = make_wordpress("mariadb")
    if "retitled" in case:
        wp.sql(
            "INSERT INTO wp_posts (post_title, post_content) SELECT 'Long', REPEAT('o', 2e6) FROM seq_1_to_40"
        )
    elif "long text" in case:
        wp.php(HELPERS + "$grow( 1, 'o', 10e6 );")
    wp.mu_plugin(
        "writes",
        f"add_action( 'update_option_blogname', function () {{ global $wpdb; {HELPERS} {LONG_WRITES[case]} }} );",
    )
    before, site = wp.sql(DIGESTS), wp.connect("local")
    session_id = run(site, step("update_option", option="blogname", value="New")).session_id
    after = wp.sql(DIGESTS)
    assert after != before

    wp.mu_plugin("small-memory", SMALL_MEMORY)
    undo = restore(site, session_id).session_id
    assert wp.sql(DIGESTS) == before
    restore(site, undo)
    assert wp.sql(DIGESTS) == after
