"""What is done once for many rows gives the same results as if it were done for each."""

from contextlib import closing, suppress

import pytest

from respira_tui.errors import ConnectError, RespiraError
from respira_tui.site.api import new_id
from tests.support.checked import PNG
from tests.support.playbooks import new_post, playbook, restore, run, run_rows, step

NUMBER = {"n": {"type": "integer"}}
# 150 KB, which every save writes anew.
NOTE_SAVE = """$log = get_option( 'saves', array( 'padding' => str_repeat( 'x', 150000 ) ) );
    $log[ "post $id" ] = true; %s update_option( 'saves', $log, false );"""
LONG_CRON = "wp_schedule_single_event( 2e9, 'padding', array( str_repeat( 'x', 40000 ) ) );"
SCHEDULED = new_post("Later", "post", status="future", date="2040-01-01 10:00")


def scheduled(wp):
    events = "array_merge( ...array_column( _get_cron_array(), 'publish_future_post' ) )"
    return sorted(wp.php(f"return array_merge( ...array_column( {events}, 'args' ) );"))


def run_sheet(site, *steps, rows):
    session, saved = new_id(), site.create(playbook(*steps, inputs=NUMBER))
    return session, run_rows(site, saved, session, ({"n": n} for n in rows))


def logged_bytes(wp):
    return int(wp.sql("SELECT SUM(LENGTH(data)) AS total FROM wp_respira_tui_log")[0]["total"])


@pytest.mark.parametrize("first", ["", "delete_option( 'saves' );"])
def test_a_long_option_is_logged_once_for_a_sheet_with_failed_rows(wp, site, on_save, first):
    on_save(NOTE_SAVE % first)
    run(site, new_post())
    before, earlier = wp.dump(), logged_bytes(wp)
    not_seven = step("assert", that="{{input.n | ne: 7}}", message="No.")
    session, outcomes = run_sheet(site, new_post("Row {{input.n}}"), not_seven, rows=range(25))
    after = wp.dump()

    assert [ran.status for ran in outcomes].count("succeeded") == 24
    assert wp.php("return count( get_option( 'saves' ) );") == 26
    assert logged_bytes(wp) - earlier < 600_000
    undo = restore(site, session).session_id
    assert wp.dump() == before
    restore(site, undo)
    assert wp.dump() == after


def test_a_long_loop_that_fails_takes_its_folded_option_back(wp, site, on_save):
    on_save(NOTE_SAVE % "")
    run(site, new_post())
    before = wp.dump()
    loop = new_post("Item {{item}}") | {"for_each": list(range(25))}
    _, (ran,) = run_sheet(site, loop, step("assert", that=False, message="No."), rows=[0])
    assert ran.status == "failed"
    assert wp.dump() == before


def test_what_someone_wrote_between_two_calls_outlives_their_folding(wp, site, on_save):
    on_save(NOTE_SAVE % "")
    run(site, new_post())
    session = new_id()
    for number in range(4):
        site.call("respira_create_custom_post", {"type": "post", "title": "A"}, session_id=session)
        if number == 1:
            wp.php("update_option( 'saves', get_option( 'saves' ) + array( 'theirs' => 1 ), false );")
    restore(site, session)
    assert [key[:4] for key in wp.php("return array_keys( get_option( 'saves' ) );")] == [
        "padd",
        "post",
        "thei",
    ]


def test_one_scheduled_post_of_a_folded_sheet_can_be_restored_before_more_rows_run(wp, site):
    wp.php(LONG_CRON)
    before, session, saved = wp.dump(), new_id(), site.create(playbook(SCHEDULED))
    ids = []
    for _ in range(2):
        ids += [ran.result["post"]["id"] for ran in run_rows(site, saved, session, [{}] * 4)]
        restore(site, session, only=[f"post:{ids.pop(-2)}"])
        assert scheduled(wp) == ids
    restore(site, session)
    assert wp.dump() == before


def test_a_value_that_was_lost_in_a_kill_is_not_folded(wp, site):
    wp.php(LONG_CRON)
    wp.mu_plugin(
        "kill",
        """add_action( 'update_option_cron', function () {
            static $saves = 0;
            if ( 3 === ++$saves && 'cli' === PHP_SAPI ) {
                remove_all_filters( 'query' );
                wp_schedule_single_event( 2e9, 'theirs' );
                posix_kill( getmypid(), 9 );
            }
        } );""",
    )
    session, saved = new_id(), site.create(playbook(SCHEDULED | {"for_each": [1, 2, 3]}))
    with closing(wp.connect("local")) as doomed, suppress(ConnectError, RespiraError):
        doomed.run(saved.id, {}, run_id=session)
    *known, _ = scheduled(wp)
    run_rows(site, site.create(playbook(SCHEDULED, step("assert", that=False, message="No."))), session, [{}])
    restore(site, session)
    assert len(known) == 2
    assert not set(known) & set(scheduled(wp))


def test_many_lookups_by_meta_see_old_rows_new_rows_and_changed_ones(wp, site):
    wp.php("add_post_meta( 1, 'sku', 'Été-50' ); add_post_meta( 2, 'sku', 'old' );")

    def upsert(sku, kind="post"):
        return step("upsert_post", type=kind, title="T", meta={"sku": sku}, match_meta_key="sku")

    steps = [
        *(upsert(f"sku-{n}") for n in range(5)),
        upsert("Été-50"),
        upsert("sku-4"),
        step("update_page", id=2, meta={"sku": "new"}),
        upsert("new", "page"),
        upsert("old", "page"),
        step("list_posts", meta_key="sku", meta_value="ÉTÉ-50" if wp.database == "mariadb" else "Été-50"),
    ]
    results = [done.result for done in run(site, *steps).steps]
    assert [results[n]["id"] for n in (5, 6, 8)] == [1, results[4]["id"], 2]
    assert results[9]["created"]
    assert [post["id"] for post in results[10]["posts"]] == [1]


def test_many_lookups_by_file_name_find_each_file(site):
    run(site, step("upload_media", file=PNG, filename="Photo-{{item}}.png") | {"for_each": list(range(6))})
    looking = step("list_media", "found", filename="photo-{{item}}-150x150.png") | {
        "for_each": list(range(7))
    }
    found = run(site, looking).result["found"]
    assert [[file["filename"] for file in page["media"]] for page in found] == [
        *([f"Photo-{n}.png"] for n in range(6)),
        [],
    ]


def test_one_use_among_many_new_images_is_a_conflict(wp, site):
    session, outcomes = run_sheet(
        site, step("upload_media", "made", file=PNG, filename="{{input.n}}-photo.png"), rows=range(60)
    )
    made = outcomes[41].result["made"]
    for content in (f'<img class="wp-image-{made["id"]}">', made["url"], f'[gallery ids="{made["id"]}"]'):
        wp.php("wp_update_post( array( 'ID' => 2, 'post_content' => $content ) );", content=content)
        conflicts = site.restore(session, dry_run=True).conflicts
        assert [conflict.object for conflict in conflicts] == [f"post:{made['id']}"]


@pytest.mark.parametrize("new_sku", ["new", None])
def test_many_lookups_by_meta_see_what_a_failed_row_has_given_back(wp, site, new_sku):
    wp.php("add_post_meta( 2, 'sku', 'old' ); add_post_meta( 1, 'sku', 'later' );")
    _, (failed, ran) = run_sheet(
        site,
        step("update_page", id=2, meta={"sku": new_sku}) | {"when": "{{input.n | eq: 0}}"},
        step("list_posts", meta_key="sku", meta_value="{{item}}") | {"for_each": list("abcde")},
        step("assert", that="{{input.n | ne: 0}}", message="No."),
        step("upsert_post", "page", type="page", title="T", meta={"sku": "old"}, match_meta_key="sku"),
        rows=range(2),
    )
    assert failed.status == "failed"
    assert ran.result["page"]["id"] == 2


@pytest.mark.parametrize(
    ("stored", "asked"),
    [("Straße", "STRASSE"), ("Strasse", "straße"), ("ＡＢ１", "ab1"), ("m2", "m²"), ("ﬁx", "fix")],
)
def test_many_lookups_by_meta_match_as_the_first_does(wp, site, stored, asked):
    wp.php("add_post_meta( 1, 'place', $stored );", stored=stored)
    looking = step("list_posts", "found", meta_key="place", meta_value=asked) | {"for_each": list(range(5))}
    found = [len(page["posts"]) for page in run(site, looking).result["found"]]
    assert found == [found[0]] * 5


@pytest.mark.parametrize("post", ["'ID' => 2", "'post_title' => 'Theirs'"])
def test_an_image_that_is_used_during_a_long_restore_stays(wp, site, post):
    session, (ran,) = run_sheet(
        site,
        step("upload_media", "made", file=PNG, filename="my_photo.png"),
        new_post("Row {{item}}") | {"for_each": list(range(260))},
        rows=[0],
    )
    made = ran.result["made"]
    wp.mu_plugin(
        "editor",
        f"""add_action( 'clean_post_cache', function () {{
            remove_all_actions( 'clean_post_cache' );
            $post = array( {post}, 'post_content' => '{made["url"]}' );
            isset( $post['ID'] ) ? wp_update_post( $post ) : wp_insert_post( $post );
        }} );""",
    )
    with pytest.raises(RespiraError, match="during the restore"):
        site.restore(session)
    assert [found.object for found in site.restore(session).conflicts] == [f"post:{made['id']}"]
