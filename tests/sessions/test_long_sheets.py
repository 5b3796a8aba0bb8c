"""What is done once for many rows gives the same results as if it were done for each."""

import pytest

from respira_tui.site.api import new_id
from tests.support.checked import PNG
from tests.support.playbooks import new_post, playbook, restore, run, run_rows, step

NUMBER = {"n": {"type": "integer"}}
# 150 KB, which every save writes anew.
NOTE_SAVE = """$log = get_option( 'saves', array( 'padding' => str_repeat( 'x', 150000 ) ) );
    $log[ "post $id" ] = true; %s update_option( 'saves', $log, false );"""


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
