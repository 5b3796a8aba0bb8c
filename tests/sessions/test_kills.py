"""Runs and restores killed at random moments. KILLS sets how many for each kind of site; `make soak` does 200."""

import os
import random
from contextlib import closing, suppress
from pathlib import Path

import pytest

from respira_tui.errors import ConnectError, RespiraError
from respira_tui.site.api import new_id
from tests.support.playbooks import new_post, playbook, restore, step

KILLS = int(os.environ.get("KILLS", 4))
HERE = Path(__file__).parent
WORK = playbook(
    step("create_term", "term", taxonomy="category", name="Killed", parent=1),
    new_post(
        "One", "post", status="publish", content="x" * 3000, categories=["{{term.id}}"], meta={"a": [1]}
    ),
    step("update_post", id=1, title="Changed", slug="changed", tags=["t"], create_missing_terms=True),
    step("update_option", option="blogname", value="Killed"),
    step("update_option", option="brand_new", value={"k": "v"}),
    new_post("Later", status="future", date="2040-01-01 10:00"),
    step("update_page", id=2, content="New", meta={"_wp_page_template": None, "upload": "yes"}),
)
PLUGIN = """add_action( 'added_post_meta', function ( $meta_id, $id, $key ) {
    if ( 'upload' === $key ) {
        require_once ABSPATH . 'wp-admin/includes/admin.php';
        imagepng( imagecreatetruecolor( 320, 320 ), $file = wp_tempnam() );
        media_handle_sideload( array( 'name' => 'photo.png', 'tmp_name' => $file ) );
        $GLOBALS['wpdb']->insert( 'wp_ledger', array( 'note' => 'uploaded', 'amount' => 1.5 ) );
    }
}, 10, 3 );
// Long enough for its entries to be folded.
add_action( 'save_post', fn ( $id ) => update_option( 'saved', str_repeat( "post $id ", 4000 ), false ) );"""
# What a visitor is served, through whatever cache the site has.
SEEN = """return array(
    get_option( 'blogname' ), get_option( 'brand_new' ), get_post( 1 ), get_post( 2 ), get_post_meta( 2 ),
    get_posts( array( 'post_status' => 'any', 'post_type' => 'any', 'orderby' => 'ID' ) ), wp_count_posts(),
    get_terms( array( 'hide_empty' => false ) ), get_the_tags( 1 ), get_term_children( 1, 'category' ), _get_cron_array() );"""


@pytest.fixture(params=["sqlite", "innodb", "myisam", "mysql", "redis"])
def wp(request, make_wordpress):
    wp = make_wordpress(request.param if request.param in ("sqlite", "mysql") else "mariadb")
    wp.sql(
        "CREATE TABLE wp_ledger (id int NOT NULL AUTO_INCREMENT, note text, amount decimal(5,2), PRIMARY KEY (id))"
    )
    wp.mu_plugin("killer", (HERE / "killer.php").read_text())
    wp.mu_plugin("uploader", PLUGIN)
    wp.connect().create(WORK)
    if request.param == "myisam":
        for table in wp.db.tables():
            wp.sql(f"ALTER TABLE {table} ENGINE = MyISAM")
    if request.param == "redis":
        request.getfixturevalue("use_redis")(wp)
        # A flush would hide a cached row that the restore had missed.
        wp.mu_plugin("no-flush", "add_filter( 'respira_tui_flush_object_cache', '__return_false' );")
    return wp


def state(wp):
    files = sorted(path.name for path in (wp.content / "uploads").rglob("*") if path.is_file())
    found = {"seen": wp.php(SEEN), "files": files} | wp.dump()
    # A visit rebuilds this cache under a new number when a killed run had just dropped it.
    for row in found["wp_options"]:
        if row["option_name"] == "category_children":
            row["option_id"] = 0
    found["wp_options"].sort(key=lambda row: row["option_name"])
    return found


def killed(wp, moment, action):
    """Does `action` on a process of its own, and returns how many moments went by."""
    (wp.content / "kill-at").write_text(str(moment))
    with closing(wp.connect("local")) as site, suppress(ConnectError, RespiraError):
        action(site)
    assert (wp.content / "kill-at").exists() == (moment == 0), "the process was to be killed"
    (wp.content / "kill-at").unlink(missing_ok=True)
    return int((wp.content / "moments").read_text())


def test_a_killed_run_restores_exactly(wp):
    site, before = wp.connect(), state(wp)
    moments = killed(wp, 0, lambda doomed: doomed.run(WORK["id"], {}, run_id="complete"))
    restore(site, "complete")
    statuses = set()
    for moment in random.Random(moments).choices(range(1, moments - 15), k=KILLS):
        run_id = new_id()
        killed(wp, moment, lambda doomed, run_id=run_id: doomed.run(WORK["id"], {}, run_id=run_id))
        wp.php(SEEN)
        if site.sessions(limit=1)[0].id != run_id:
            assert state(wp) == before, f"killed at {moment}, before its session began"
            continue
        session = site.session(run_id)
        statuses.add(session.status)
        assert not session.partly_restorable, moment
        assert site.restore(run_id).status in ("restored", "nothing"), moment
        assert state(wp) == before, moment
    assert "interrupted" in statuses


def test_a_killed_restore_can_be_run_again(wp):
    site, before = wp.connect(), state(wp)
    first = site.run(WORK["id"], {}).session_id
    moments = killed(wp, 0, lambda doomed: doomed.restore(first))
    for moment in random.Random(moments).choices(range(1, moments - 5), k=KILLS // 2):
        session_id = site.run(WORK["id"], {}).session_id
        wp.php(SEEN)
        after = wp.dump()
        killed(wp, moment, lambda doomed, session_id=session_id: doomed.restore(session_id))
        assert site.restore(session_id).status in ("restored", "nothing"), moment
        assert state(wp) == before, moment
        restore(site, site.session(session_id).restored_by)
        assert wp.dump() == after, moment
        restore(site, session_id)


def test_a_restore_that_is_killed_as_it_ends_is_finished_by_the_next(wordpress):
    wp = wordpress
    wp.mu_plugin("killer", (HERE / "killer.php").read_text())
    purged = wp.content / "purged"
    wp.mu_plugin("cache", f"add_action( 'respira_tui_purge_page_cache', fn () => touch( '{purged}' ) );")
    site = wp.connect()

    def retitle():
        session_id = site.call("respira_update_post", {"id": 1, "title": "Changed"}).session_id
        purged.unlink(missing_ok=True)
        return session_id

    for _ in range(2):
        first = retitle()
        moments = killed(wp, 0, lambda doomed, first=first: doomed.restore(first))
    for moment in range(moments - 16, moments + 1):
        session_id = retitle()
        killed(wp, moment, lambda doomed, session_id=session_id: doomed.restore(session_id))
        site.restore(session_id)
        assert (bool(site.session(session_id).restored_by), purged.exists()) == (True, True), moment


@pytest.mark.parametrize("then", ["", "wp_update_term( $id, 'post_tag', [ 'description' => 'Theirs' ] );"])
def test_a_killed_runs_tag_stays_once_someone_uses_it(wordpress, then):
    # The next statement would let the journal record the tag, so it dies ahead of that.
    dies = """add_filter( 'query', function ( $sql ) {
        return strpos( $sql, 'AND tt.term_taxonomy_id !=' ) ? posix_kill( getmypid(), 9 ) : $sql;
    }, PHP_INT_MIN );"""
    killer = wordpress.mu_plugin("dies", dies)
    with closing(wordpress.connect("local")) as doomed, suppress(ConnectError, RespiraError):
        # Not `call`, which would go on to ask for the outcome, and so recover the run at once.
        args = {"taxonomy": "post_tag", "name": "Fresh"}
        doomed.request("POST", "/runs", id="new-tag-1", tool="respira_create_term", args=args)
    killer.unlink()
    wordpress.php(
        f"$id = get_term_by( 'name', 'Fresh', 'post_tag' )->term_id; wp_set_post_tags( 1, [ $id ] ); {then}"
    )

    assert wordpress.connect().restore("new-tag-1").status == "conflict"
    assert wordpress.php("return wp_get_post_tags( 1, [ 'fields' => 'names' ] );") == ["Fresh"]
    wordpress.connect().restore("new-tag-1", force=True)
    assert wordpress.sql("SELECT * FROM wp_term_taxonomy WHERE taxonomy = 'post_tag'") == []
