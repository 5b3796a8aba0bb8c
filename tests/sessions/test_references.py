"""A restore leaves nothing pointing at what is gone, and takes nothing away that is in use."""

import base64

import pytest

from tests.support.playbooks import new_post, restore, run, step

FURNITURE = """
    $page = fn( $title, $more = array() ) => wp_insert_post(
        $more + array( 'post_type' => 'page', 'post_title' => $title, 'post_status' => 'publish' ) );
    $top    = $page( 'Top' );
    $image  = wp_insert_attachment( array( 'post_title' => 'Image', 'post_mime_type' => 'image/png' ), 'a.png' );
    $author = wp_insert_user( array( 'user_login' => 'leaver', 'user_pass' => 'x', 'role' => 'editor' ) );
    $child  = $page( 'Child', array( 'post_parent' => $top, 'post_author' => $author ) );
    add_post_meta( $child, '_thumbnail_id', $image );
    update_option( 'page_on_front', $top );
    $trunk  = wp_insert_term( 'Trunk', 'category' )['term_id'];
    $branch = wp_insert_term( 'Branch', 'category', array( 'parent' => $trunk ) )['term_id'];
    return compact( 'top', 'image', 'author', 'child', 'trunk', 'branch' );"""
MOVE_PAGE = step("update_page", id="{{input.child}}", post_parent=0)
MOVE_TERM = step("update_term", taxonomy="category", id="{{input.branch}}", parent=0)

TAKEN_SINCE = {
    "parent deleted": (MOVE_PAGE, "wp_delete_post( $top, true );", "Its earlier parent has been deleted since."),
    "parent moved under it": (
        MOVE_PAGE,
        "wp_update_post( array( 'ID' => $top, 'post_parent' => $child ) );",
        "Its earlier parent has been put under it since.",
    ),
    "term's parent deleted": (MOVE_TERM, "wp_delete_term( $trunk, 'category' );", "Its earlier parent has been deleted since."),
    "term's parent moved under it": (
        MOVE_TERM,
        "wp_update_term( $trunk, 'category', array( 'parent' => $branch ) );",
        "Its earlier parent has been put under it since.",
    ),
    "author deleted": (
        step("update_page", id="{{input.child}}", author=1),
        "require_once ABSPATH . 'wp-admin/includes/user.php'; wp_delete_user( $author );",
        "Its earlier author has been deleted since.",
    ),
    "image deleted": (
        step("update_page", id="{{input.child}}", featured_media=0),
        "wp_delete_attachment( $image, true );",
        "Its earlier featured image has been deleted since.",
    ),
    "front page deleted": (
        step("update_option", option="page_on_front", value=2),
        "wp_delete_post( $top, true );",
        "Its earlier value has been deleted since.",
    ),
    "term's slug taken": (
        step("update_term", taxonomy="category", id="{{input.trunk}}", name="Stem", slug="stem"),
        "wp_insert_term( 'Trunk', 'category' );",
        'Its old slug has been taken since, by Category 4 "Trunk".',
    ),
}  # fmt: skip


@pytest.mark.parametrize("case", TAKEN_SINCE)
def test_an_old_value_that_has_lost_its_meaning_is_a_conflict(wordpress, case):
    action, later, message = TAKEN_SINCE[case]
    ids, site = wordpress.php(FURNITURE), wordpress.connect()
    session_id = run(site, action, inputs={name: {"type": "integer"} for name in ids}, args=ids).session_id
    assert site.restore(session_id, dry_run=True).status == "ready"
    wordpress.php(later, **ids)
    assert [conflict.message for conflict in site.restore(session_id).conflicts] == [message]

    restore(site, session_id, force=True)
    assert "Child" in wordpress.php("return array_column( get_pages(), 'post_title' );")
    branch_parent = wordpress.php("return get_term( $branch )->parent;", **ids)
    assert branch_parent == (0 if action is MOVE_TERM else ids["trunk"])


def test_parents_that_the_run_swapped_go_back(wp, site):
    ids = wp.php(FURNITURE)
    before = wp.dump()
    swap = (
        step("update_page", id=ids["child"], post_parent=0),
        step("update_page", id=ids["top"], post_parent=ids["child"]),
    )
    slugs = (
        step("update_term", taxonomy="category", id=ids["trunk"], slug="stem"),
        step("update_term", taxonomy="category", id=ids["branch"], slug="trunk"),
    )
    restore(site, run(site, *swap, *slugs).session_id)
    assert wp.dump() == before


def test_a_file_that_content_shows_is_in_use(wp, site):
    upload = step(
        "upload_media", "made", file=base64.b64encode(b"Prices").decode(), filename="price_list.txt"
    )
    outcome = run(site, upload, new_post(content='<a href="{{made.url}}">Ours</a>'))
    made = outcome.result["made"]
    for content, status in {
        f'<!-- wp:file --><a href="{made["url"]}">Prices</a><!-- /wp:file -->': "conflict",
        f'[gallery ids="1,{made["id"]}"]': "conflict",
        f'[gallery ids="1{made["id"]}"] {made["url"].replace("list", "list-2")}': "ready",
    }.items():
        wp.php("wp_update_post( array( 'ID' => 2, 'post_content' => $content ) );", content=content)
        assert site.restore(outcome.session_id, dry_run=True).status == status, content


def test_a_conflict_shows_no_title_that_the_owner_may_not_read(wordpress):
    wordpress.add_user("writer", "author")
    admin, writer = wordpress.connect(), wordpress.connect(user="writer")
    made = writer.call("respira_create_custom_post", {"type": "post", "title": "Mine"})
    child = "array( 'post_title' => 'Merger plans', 'post_status' => 'private', 'post_parent' => $id )"
    wordpress.php(f"wp_insert_post( {child} );", id=made.result["id"])
    assert "Merger plans" in admin.restore(made.session_id).conflicts[0].message
    assert "Merger plans" not in writer.restore(made.session_id).conflicts[0].message
