"""A restore never overwrites what someone did afterwards, and ordinary life is no conflict."""

import pytest

from respira_tui.errors import RespiraError
from tests.support.playbooks import new_post, restore, run, step


def edit(post, **fields):
    pairs = ", ".join(f"'post_{name}' => '{value}'" for name, value in fields.items())
    return f"wp_update_post( array( 'ID' => {post}, {pairs} ) );"


def post(wp, post_id):
    return wp.php("return get_post( $id );", id=post_id)


RETITLE = step("update_post", "made", id=1, title="By the run")
CREATE = new_post("By the run", "made", status="publish")
TERM = step("create_term", "made", taxonomy="category", name="By the run")

CONFLICTS = {
    "same field": (RETITLE, edit(1, title="Mine"), "title"),
    "deleted": (RETITLE, "wp_delete_post( 1, true );", ""),
    "edited": (CREATE, edit("$id", content="Mine"), "content"),
    "trashed": (CREATE, "wp_trash_post( $id );", "status"),
    "commented": (CREATE, "wp_insert_comment( array( 'comment_post_ID' => $id ) );", "comments"),
    "given meta": (CREATE, "add_post_meta( $id, 'price', 5 );", "meta price"),
    "tagged": (CREATE, "wp_set_post_tags( $id, 'mine' );", "tags"),
    "made a parent": (CREATE, edit(2, parent="' . $id . '"), "children"),
    "made the front page": (CREATE, "update_option( 'page_on_front', $id );", "use in a setting"),
    "put in a menu": (
        CREATE,
        """wp_update_nav_menu_item( wp_create_nav_menu( 'Main' ), 0,
            array( 'menu-item-type' => 'post_type', 'menu-item-object' => 'post', 'menu-item-object-id' => $id ) );""",
        "use in a menu",
    ),
    "pattern shown": (
        new_post("Pattern", "made", type="wp_block"),
        edit(1, content="<!-- wp:block {\"ref\":' . $id . '} /-->"),
        "use",
    ),
    "term used": (TERM, "wp_set_post_categories( 1, $id, true );", "posts"),
    "term given a child": (TERM, "wp_insert_term( 'Child', 'category', array( 'parent' => $id ) );", "children"),
    "terms replaced": (
        step("update_post", "made", id=1, categories=["A"], create_missing_terms=True),
        "wp_set_post_categories( 1, wp_insert_term( 'B', 'category' )['term_id'] );",
        "categories",
    ),
    "option": (step("update_option", "made", option="blogname", value="Run"), "update_option( 'blogname', 'Mine' );", "value"),
    "meta set again": (step("update_page", "made", id=2, meta={"_wp_page_template": None}), "add_post_meta( 2, '_wp_page_template', 'x' );", "template"),
    "slug taken": (
        step("update_post", "made", id=1, slug="moved"),
        "wp_insert_post( array( 'post_title' => 'Hello world', 'post_status' => 'publish' ) );",
        "slug",
    ),
}  # fmt: skip


@pytest.mark.parametrize("case", CONFLICTS)
def test_conflict_writes_nothing_and_forcing_can_be_undone(wp, site, case):
    action, later, field = CONFLICTS[case]
    outcome = run(site, action, new_post("Bystander"))
    wp.php(later, id=outcome.result["made"].get("id"))
    theirs = wp.dump()

    refused = site.restore(outcome.session_id)
    assert refused.status == "conflict"
    assert field in [conflict.field for conflict in refused.conflicts]
    assert wp.dump() == theirs

    forced = restore(site, outcome.session_id, force=True)
    assert not wp.sql("SELECT ID FROM wp_posts WHERE post_title IN ('By the run', 'Bystander')")
    assert not wp.sql("SELECT meta_id FROM wp_postmeta WHERE post_id NOT IN (SELECT ID FROM wp_posts)")
    assert not wp.sql(
        "SELECT comment_ID FROM wp_comments WHERE comment_post_ID NOT IN (SELECT ID FROM wp_posts)"
    )
    restore(site, forced.session_id)
    derived = ("category_children", "wp_calendar_block_has_published_posts")
    assert without(wp.dump(), derived) == without(theirs, derived)


def without(dump, options):
    return dump | {"wp_options": [row for row in dump["wp_options"] if row["option_name"] not in options]}


def test_a_conflict_names_the_object_and_the_field(wp, site):
    session_id = run(site, RETITLE).session_id
    wp.php(edit(1, title="Mine"))
    (conflict,) = site.restore(session_id).conflicts
    assert (conflict.object, conflict.label) == ("post:1", 'Post 1 "By the run"')
    assert conflict.message == "Its title has been changed since."


@pytest.mark.parametrize("status", ["publish", "draft"])
def test_the_title_goes_back_and_their_body_stays(wp, site, status):
    post_id = wp.php(
        "return wp_insert_post( array( 'post_title' => 'Old', 'post_status' => $status, 'post_date' => '2020-01-01 00:00:00' ) );",
        status=status,
    )
    session_id = run(site, step("update_post", id=post_id, title="New")).session_id
    wp.php(edit(post_id, content="Mine"))
    later = "post_modified = '2040-01-01 00:00:00'" + (
        ", post_date = '2040-01-01 00:00:00'" if status == "draft" else ""
    )
    wp.sql(f"UPDATE wp_posts SET {later} WHERE ID = {post_id}")
    restore(site, session_id)
    now = post(wp, post_id)
    assert (now["post_title"], now["post_content"], now["post_modified"]) == (
        "Old",
        "Mine",
        "2040-01-01 00:00:00",
    )


def test_ordinary_life_is_no_conflict(wp, site, on_save):
    on_save("update_option( 'plugin_last_saved', $id ); stick_post( $id );")
    scheduled = new_post("Soon", "soon", status="future", date="2040-01-01 10:00")
    outcome = run(site, CREATE, scheduled, step("update_post", id=1, excerpt="x"))
    later = run(site, new_post("Later playbook", "made", status="future", date="2041-01-01 10:00")).result[
        "made"
    ]["id"]
    wp.php(
        """wp_insert_post( array( 'post_title' => 'Same category', 'post_status' => 'publish' ) );
        wp_insert_comment( array( 'comment_post_ID' => 1, 'comment_approved' => 1 ) );
        update_post_meta( $id, '_edit_lock', '1:1' );
        do_all_pings(); wp_clear_scheduled_hook( 'do_pings' );
        wp_schedule_single_event( time() + 99, 'their_event' );""",
        id=outcome.result["made"]["id"],
    )
    done = restore(site, outcome.session_id)

    assert [effect.description for effect in done.effects] == [
        "The option plugin_last_saved, which a plugin wrote during the run, has changed since and stays as it is."
    ]
    assert {row["post_title"] for row in wp.sql("SELECT * FROM wp_posts WHERE post_type = 'post'")} == {
        "Hello world!",
        "Later playbook",
        "Same category",
    }
    assert not wp.sql("SELECT * FROM wp_postmeta WHERE meta_key = '_edit_lock'")
    assert wp.php(
        """return array( get_term( 1 )->count, get_post( 1 )->comment_count, get_option( 'sticky_posts' ),
            (bool) wp_next_scheduled( 'their_event' ), (bool) wp_next_scheduled( 'publish_future_post', array( $later ) ),
            (bool) wp_next_scheduled( 'publish_future_post', array( $soon ) ) );""",
        later=later,
        soon=outcome.result["soon"]["id"],
    ) == [2, "2", [later], True, True, False]


def test_meta_that_a_plugin_rewrites_on_every_save_is_no_conflict(wp, site):
    wp.mu_plugin(
        "seo", "add_action( 'save_post_post', fn( $id ) => update_post_meta( $id, 'score', microtime() ) );"
    )
    session_id = run(site, RETITLE).session_id
    wp.php(edit(1, content="Mine"))
    theirs = wp.php("return get_post_meta( 1, 'score' );")
    (effect,) = restore(site, session_id).effects
    assert "meta score of post 1" in effect.description
    assert post(wp, 1)["post_title"] == "Hello world!"
    assert wp.php("return get_post_meta( 1, 'score' );") == theirs


def test_a_post_that_cron_published_is_still_the_runs(wp, site):
    outcome = run(site, new_post("Soon", "soon", status="future", date="2040-01-01 10:00"))
    wp.php("wp_publish_post( $id );", id=outcome.result["soon"]["id"])
    restore(site, outcome.session_id)
    assert not post(wp, outcome.result["soon"]["id"])


def test_settings_merge_key_by_key(wp, site):
    wp.php("update_option( 'shop', array( 'currency' => 'EUR', 'tax' => array( 'rate' => 1, 'on' => 0 ) ) );")
    value = {"currency": "USD", "tax": {"rate": 2, "on": 0}}
    session_id = run(site, step("update_option", option="shop", value=value)).session_id
    wp.php("update_option( 'shop', array( 'currency' => 'USD', 'tax' => array( 'rate' => 2, 'on' => 1 ) ) );")
    restore(site, session_id)
    assert wp.php("return get_option( 'shop' );") == {"currency": "EUR", "tax": {"rate": 1, "on": 1}}


def test_skipping_keeps_what_the_kept_object_needs(wp, site):
    kept = new_post("Kept", "kept", status="future", date="2040-01-01 10:00", categories=["{{made.id}}"])
    outcome = run(site, TERM, kept, new_post("Goes", status="future", date="2040-01-02 10:00"))
    kept_id, term_id = outcome.result["kept"]["id"], outcome.result["made"]["id"]
    wp.php(edit(kept_id, content="Mine"))

    done = restore(site, outcome.session_id, skip_conflicts=True)
    assert {conflict.object for conflict in done.conflicts} == {f"post:{kept_id}", f"term:{term_id}"}
    assert [change.restored for change in site.all_changes(outcome.session_id)] == [False, False, True]
    assert site.session(outcome.session_id).restorable_count == 2
    events = "array_merge( ...array_map( 'array_values', array_column( _get_cron_array(), 'publish_future_post' ) ) )"
    assert wp.php(f"return array_column( {events}, 'args' );") == [[kept_id]]
    assert wp.php("return wp_get_post_categories( $id );", id=kept_id) == [term_id]


def test_one_object_alone_then_the_rest(wp, site):
    before = wp.dump()
    session_id = run(site, RETITLE, new_post(status="future", date="2040-01-01 10:00")).session_id
    with pytest.raises(RespiraError, match='did not change "post:2"'):
        site.restore(session_id, only=["post:2"])

    assert restore(site, session_id, only=["post:1"]).count == 1
    assert post(wp, 1)["post_title"] == "Hello world!"
    assert wp.sql("SELECT ID FROM wp_posts WHERE post_title = 'New'")
    assert site.restore(session_id, only=["post:1"]).status == "nothing"

    assert restore(site, session_id).count == 1
    assert wp.dump() == before
    assert site.restore(session_id).status == "nothing"


def test_two_runs_on_one_field_restore_newest_first(wp, site):
    before = wp.dump()
    first, second = (run(site, step("update_post", id=1, title=title)).session_id for title in "AB")
    assert site.restore(first).status == "conflict"
    restore(site, second)
    restore(site, first)
    assert wp.dump() == before


def test_an_edit_between_two_runs_of_one_session_is_a_conflict(wp, site):
    site.call("respira_update_post", {"id": 1, "title": "A"}, session_id="one-session")
    wp.php(edit(1, title="Mine"))
    site.call("respira_update_post", {"id": 1, "title": "B"}, session_id="one-session")
    assert [conflict.field for conflict in site.restore("one-session").conflicts] == ["title"]


@pytest.mark.parametrize(
    ("column", "value"), [("post_title", "Mine"), ("post_title", "By"), ("menu_order", "7")]
)
def test_a_save_during_a_slow_step_is_not_taken_for_the_runs(wp, site, column, value):
    """The person's save goes past $wpdb, between the run's UPDATE and its next query."""
    wp.mu_plugin(
        "person",
        """add_filter( 'query', function ( $sql ) {
            global $wpdb;
            if ( 0 === strpos( (string) $wpdb->last_query, 'UPDATE `wp_posts`' ) ) {
                ( fn() => $this->dbh )->call( $wpdb )->query( "UPDATE wp_posts SET THEIRS WHERE ID = 1" );
            }
            return $sql;
        } );""".replace("THEIRS", f"{column} = '{value}'"),
    )
    session_id = run(site, step("update_post", id=1, title="By the run", menu_order=3)).session_id
    assert str(post(wp, 1)[column]) == value
    assert site.restore(session_id).status == "conflict"


def test_a_dry_run_tells_and_writes_nothing(wp, site):
    session_id = run(site, RETITLE, CREATE | {"capture": "other"}).session_id
    after = wp.dump()
    outcome = site.restore(session_id, dry_run=True)
    assert (outcome.status, outcome.count) == ("ready", 2)
    assert wp.dump() == after
    assert len(site.sessions()) == 1


def test_a_session_of_many_pages(wp, site):
    before = wp.dump()
    loop = new_post("Post {{item}}", categories=["{{made.id}}"]) | {"for_each": list(range(260))}
    session_id = run(site, TERM, loop, returns={}).session_id
    after = wp.dump()
    undo = restore(site, session_id)
    assert (undo.count, wp.dump()) == (261, before)
    restore(site, undo.session_id)
    assert wp.dump() == after


def test_a_tag_that_a_later_call_took_off_a_new_post_is_still_someones_work(wp, site):
    made = site.call("respira_create_custom_post", {"type": "post", "title": "New"}, session_id="one-session")
    wp.php("wp_set_post_tags( $id, 'Mine' );", id=made.result["id"])
    site.call("respira_update_post", {"id": made.result["id"], "tags": []}, session_id="one-session")
    assert [conflict.field for conflict in site.restore("one-session").conflicts] == ["tags"]
    restore(site, "one-session", force=True)
    assert wp.sql("SELECT object_id FROM wp_term_relationships") == [{"object_id": "1"}]


def test_going_back_to_a_value_from_the_middle_of_the_run_is_an_edit(wp, site):
    outcome = run(site, new_post("Made", "made"), step("update_post", id="{{made.id}}", status="pending"))
    wp.php(edit("$id", status="draft"), id=outcome.result["made"]["id"])
    assert [conflict.field for conflict in site.restore(outcome.session_id).conflicts] == ["status"]


def test_the_block_editor_and_robots_are_no_conflict(wp, site):
    wp.add_user("colleague", "editor")
    outcome = run(site, CREATE, step("update_post", id=1, title="Retitled"))
    wp.php(
        """$save = function ( $route, $body ) {
            $request = new WP_REST_Request( 'POST', "/wp/v2/posts/$route" );
            $request->set_body_params( $body );
            if ( rest_do_request( $request )->is_error() ) { throw new Exception( "$route failed" ); }
        };
        $save( '1/autosaves', array( 'content' => 'Typing' ) );
        $save( 1, array( 'title' => 'Retitled', 'content' => 'Mine', 'meta' => array( 'footnotes' => '' ) ) );
        wp_trash_post( 1 ); wp_untrash_post( 1 );
        $save( $made, array( 'title' => 'By the run', 'meta' => array( 'footnotes' => '' ) ) );
        update_post_meta( $made, 'post_views_count', 3 );
        wp_insert_comment( array( 'comment_post_ID' => $made, 'comment_approved' => 'spam' ) );
        wp_insert_comment( array( 'comment_post_ID' => $made, 'comment_type' => 'pingback', 'comment_author_url' => home_url( '/?p=1' ) ) );""",
        made=outcome.result["made"]["id"],
        user="colleague",
    )
    assert site.restore(outcome.session_id, dry_run=True).conflicts == []
    restore(site, outcome.session_id)
    assert (post(wp, 1)["post_title"], post(wp, 1)["post_content"]) == ("Hello world!", "Mine")
    assert wp.sql("SELECT comment_post_ID FROM wp_comments") == [{"comment_post_ID": "1"}]


def test_an_event_that_has_run_since_does_not_come_back(wp, site):
    """Saving a scheduled post clears its event and schedules it again."""
    post_id = wp.php(
        "return wp_insert_post( array( 'post_title' => 'Soon', 'post_status' => 'future', 'post_date' => '2040-01-01 10:00:00' ) );"
    )
    session_id = run(site, step("update_post", id=post_id, title="Sooner")).session_id
    wp.php("wp_publish_post( $id );", id=post_id)
    restore(site, session_id)
    assert wp.php("return wp_next_scheduled( 'publish_future_post', array( $id ) );", id=post_id) is False


def test_a_conflict_shows_the_later_work_but_no_secret(wp, site, cli):
    outcome = run(site, new_post("By the run", "made", meta={"api_key": "first"}))
    session = outcome.session_id
    wp.php(
        """wp_update_post( array( 'ID' => $id, 'post_title' => 'Mine' ) );
        update_post_meta( $id, 'api_key', 'hunter2' );
        add_post_meta( $id, 'price', 'Five' );
        wp_insert_comment( array( 'comment_post_ID' => $id, 'comment_content' => 'Well said' ) );""",
        id=outcome.result["made"]["id"],
    )
    later = {conflict.field: conflict.later for conflict in site.restore(session).conflicts}
    assert (later["title"].before, later["title"].after) == ("By the run", "Mine")
    assert (later["meta price"].after, later["comments"].after) == ("Five", "Well said")
    assert (later["meta api_key"].hidden, later["meta api_key"].after) == (True, None)
    printed = cli("restore", session, on=wp)
    assert "By the run → Mine" in printed.stdout
    assert "hunter2" not in printed.stdout


def test_counters_in_a_plugins_row_are_no_conflict(wp, site, on_save):
    wp.sql(
        "CREATE TABLE wp_redirection_items (object_id int NOT NULL, last_count int, PRIMARY KEY (object_id))"
    )
    on_save("$wpdb->replace( 'wp_redirection_items', array( 'object_id' => $id, 'last_count' => 0 ) );")
    session_id = run(site, CREATE).session_id
    wp.sql("UPDATE wp_redirection_items SET last_count = 1")
    restore(site, session_id)
    assert wp.sql("SELECT * FROM wp_redirection_items") == []


def test_skipping_says_what_else_stays_and_why(wp, site):
    outcome = run(
        site,
        step("update_post", id=1, title="By the run", excerpt="Too", meta={"seats": "4"}),
        new_post("Parent", "parent", type="page"),
        new_post("Child", "child", type="page", post_parent="{{parent.id}}"),
    )
    parent, child = (outcome.result[name]["id"] for name in ("parent", "child"))
    wp.php(edit(1, title="Mine") + edit(child, content="Mine"))

    done = site.restore(outcome.session_id, skip_conflicts=True)

    (note,) = done.notes
    assert note.endswith("is skipped whole, so it also keeps the session's excerpt, meta seats.")
    assert post(wp, 1)["post_excerpt"] == "Too"
    reasons = [conflict.message for conflict in done.conflicts if conflict.object == f"post:{parent}"]
    assert reasons == [f'Page {child} "Child" stays, and needs it.']
