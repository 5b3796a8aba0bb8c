"""A post that is open in the editor is not written, since that tab's next save would undo the write."""

import pytest

from respira_tui.errors import RespiraError
from respira_tui.site import proposals, schedules
from tests.agents.clients import in_process
from tests.schedules.clock import later
from tests.support.playbooks import attempt, new_post, playbook, restore, run, step

REFUSED = "respira_post_being_edited"
OPEN = 'ann has Post 1 "'
RETITLE = playbook(
    step("update_post", id="{{input.id}}", title="{{input.title}}"),
    inputs={"title": {"type": "string"}, "id": {"type": "integer", "default": 1}},
) | {"id": "retitle"}
TAKE_OVER = RETITLE | {"steps": [step("update_post", id=1, title="{{input.title}}", overwrite_newer=True)]}
ADMIN_CODE = "require_once ABSPATH . 'wp-admin/includes/admin.php';"


def open_tab(wordpress, user="ann", post=1):
    wordpress.php(f"{ADMIN_CODE} wp_set_post_lock( $post );", user=user, post=post)


def close_tab(wordpress, user="ann", post=1):
    """The request that the editor sends as its page unloads."""
    code = """
        require_once ABSPATH . 'wp-admin/includes/ajax-actions.php';
        $_POST = [ 'post_ID' => $post, 'active_post_lock' => get_post_meta( $post, '_edit_lock', true ) ];
        $_REQUEST['_wpnonce'] = wp_create_nonce( "update-post_$post" );
        add_filter( 'wp_die_handler', fn() => fn() => null );
        wp_ajax_wp_remove_post_lock();"""
    wordpress.php(ADMIN_CODE + code, user=user, post=post)


def heartbeat(wordpress):
    code = "return wp_refresh_post_lock( [], [ 'wp-refresh-post-lock' => [ 'post_id' => 1 ] ], 'post' );"
    return wordpress.php(ADMIN_CODE + code, user="ann")["wp-refresh-post-lock"]


def title(wordpress, post=1):
    return wordpress.php("return get_post( $post )->post_title;", post=post)


@pytest.fixture
def ann(wordpress, site):
    site.create(RETITLE)
    wordpress.add_user("ann", "editor")


@pytest.fixture
def opened(wordpress, ann):
    open_tab(wordpress)


@pytest.mark.parametrize(
    "steps",
    [
        [step("update_post", id=1, meta={"price": 5})],
        [step("upsert_post", type="post", slug="hello-world", title="New")],
        [step("find_replace", find="Hello", replace="Bye")],
        [step("insert_element", post_id=1, content="More")],
        [step("run_playbook", playbook="retitle", args={"title": "New"})],
        [
            step("create_term", "tag", taxonomy="post_tag", name="New"),
            step("update_post", id=1, tags=["{{tag.id}}"]),
        ],
    ],
)
def test_each_write_is_refused_or_takes_the_post_over(wordpress, site, opened, steps):
    before = wordpress.dump()
    for outcome in (site.preview(playbook(*steps), {}), attempt(site, *steps)):
        assert (outcome.error.code, OPEN in outcome.error.message) == (REFUSED, True)
        assert "overwrite_newer" in outcome.error.hint
    assert wordpress.dump() == before

    steps = [*steps[:-1], steps[-1] | {"args": steps[-1]["args"] | {"overwrite_newer": True}}]
    assert "takes the post over" in site.preview(playbook(*steps), {}).notes[0]
    assert "new_lock" in heartbeat(wordpress)
    ran = run(site, *steps)
    assert "takes the post over" in ran.notes[0]
    assert heartbeat(wordpress)["lock_error"]["name"] == "admin"
    # No tab is behind the lock that the run took.
    restore(site, ran.session_id)


def test_no_hook_fires_for_a_refused_write(wordpress, site, opened):
    wordpress.mu_plugin(
        "tell", "add_action( 'save_post', fn() => wp_mail( 'a@example.test', 'Saved', '.' ) );"
    )
    assert site.call("respira_update_post", {"id": 1, "title": "New"}).error.code == REFUSED
    assert site.call("respira_delete_post", {"id": 1}).error.code == REFUSED
    assert wordpress.mail() == []


def test_a_write_that_no_plan_names_is_undone(wordpress, site, opened):
    hook = "fn() => wp_update_post( [ 'ID' => 1, 'post_title' => 'In step' ] )"
    wordpress.mu_plugin("mirror", f"add_action( 'save_post_page', {hook} );")
    assert attempt(site, step("update_page", id=2, title="New")).error.code == REFUSED
    assert (title(wordpress), title(wordpress, 2)) == ("Hello world!", "Sample Page")


def test_what_the_tab_would_not_overwrite_goes_ahead(wordpress, site, ann):
    draft = run(site, new_post(capture="made", tags=["Old"], create_missing_terms=True)).result["made"]
    open_tab(wordpress)
    open_tab(wordpress, post=draft["id"])
    for steps in (
        [step("update_post", id=1, title="Hello world!")],
        [step("update_post", id=1, title="Copy", edit_target="duplicate")],
        [step("update_comment", id=1, status="hold")],
        [step("create_share_link", post_id=draft["id"])],
    ):
        assert not site.preview(playbook(*steps), {}).error
        assert site.restore(run(site, *steps).session_id).status in ("restored", "nothing")
    tag = wordpress.php("return get_term_by( 'name', 'Old', 'post_tag' )->term_id;")
    assert not site.call("respira_delete_term", {"taxonomy": "post_tag", "id": tag}).error


def test_ones_own_tab_counts_until_it_is_closed(wordpress, site):
    open_tab(wordpress, "admin")
    assert "You (admin) have Post 1" in attempt(site, step("update_post", id=1, title="A")).error.message
    assert "Reload that tab" in run(site, step("update_post", id=1, title="A", overwrite_newer=True)).notes[0]
    close_tab(wordpress, "admin")
    assert not run(site, step("update_post", id=1, title="B")).notes


def test_a_restore_leaves_it_unless_forced(wordpress, site, ann):
    ran = run(site, step("update_post", id=1, title="Run"), step("update_page", id=2, title="Run"))
    open_tab(wordpress)
    (conflict,) = site.restore(ran.session_id).conflicts
    assert (conflict.object, conflict.message[:30]) == ("post:1", "ann has it open in the editor,")
    restore(site, ran.session_id, skip_conflicts=True)
    assert (title(wordpress), title(wordpress, 2)) == ("Run", "Sample Page")
    assert "new_lock" in heartbeat(wordpress)
    assert "takes the post over" in restore(site, ran.session_id, force=True).notes[0]
    assert (title(wordpress), "lock_error" in heartbeat(wordpress)) == ("Hello world!", True)


def test_only_its_row_of_a_sheet_fails(wordpress, site, opened, cli, sheet):
    other = run(site, new_post(capture="made")).result["made"]["id"]
    ran = cli("run", "retitle", "--each", sheet(f"id,title\n1,One\n{other},Two\n"), on=wordpress)
    assert OPEN in ran.stdout + ran.stderr
    assert (title(wordpress), title(wordpress, other)) == ("Hello world!", "Two")


def test_a_proposal_keeps_waiting(wordpress, site, opened):
    proposal = proposals.propose(site, tool="respira_update_post", args={"id": 1, "title": "New"})
    with pytest.raises(RespiraError, match=OPEN):
        proposals.approve(site, proposal.id, 1)
    close_tab(wordpress)
    proposals.approve(site, proposal.id, 1)
    assert title(wordpress) == "New"


def test_a_schedule_waits_to_run_and_to_restore(wordpress, site, opened):
    def after(seconds):
        later(wordpress, seconds)
        (schedule,) = schedules.listed(site).schedules
        return title(wordpress), schedule.is_postponed, [task.status for task in schedule.history]

    schedules.add(site, playbook="retitle", args={"title": "Sale"}, at="+1 minute", until="+1 hour")
    assert after(90) == after(90) == ("Hello world!", True, [])
    close_tab(wordpress)
    assert after(90) == ("Sale", False, ["succeeded"])
    open_tab(wordpress)
    assert after(3600) == ("Sale", True, ["succeeded"])
    close_tab(wordpress)
    assert after(90) == ("Hello world!", False, ["succeeded", "succeeded"])
    assert wordpress.mail() == []


def test_a_schedule_gives_up_after_a_day(wordpress, site, opened):
    schedules.add(site, playbook="retitle", args={"title": "Sale"}, at="+1 minute")
    for seconds in (90, 86400, 90):
        later(wordpress, seconds)
    (task,) = schedules.listed(site).schedules[0].history
    assert (task.status, OPEN in task.message) == ("failed", True)


async def test_an_agent_and_the_ui_show_the_note_of_a_takeover(wordpress, site, opened, open_ui):
    site.replace(TAKE_OVER, expected_version=None)
    async with in_process(site) as agent:
        previewed = await agent.call("respira_preview_playbook", id="retitle", args={"title": "New"})
    assert OPEN in previewed["notes"][0]
    async with open_ui(site) as ui:
        await ui.press("p")
        await ui.see("^t preview")
        await ui.type("New")
        await ui.press("ctrl+t")
        await ui.see("a run would change", f"⚠ {OPEN}")
        await ui.press("ctrl+r")
        await ui.see("✓ Succeeded", "⚠ 1 note", OPEN)


async def test_the_ui_and_the_command_line_show_it_for_a_sheet(
    wordpress, site, opened, open_ui, cli, sheet, tmp_path, monkeypatch
):
    site.replace(TAKE_OVER, expected_version=None)
    monkeypatch.chdir(tmp_path)
    each = ("run", "retitle", "--each", sheet("title\nOne\n"))
    assert f"! line 2: {OPEN}" in cli(*each, "--preview", on=wordpress).stdout
    async with open_ui(site) as ui:
        await ui.press("b")
        await ui.see("Run for each row")
        await ui.type("rows.csv\n")
        await ui.see("1 row checked")
        await ui.press("p")
        await ui.see("◇ Preview ·", f"⚠ {OPEN}")
    ran = cli(*each, "--json", on=wordpress).json
    assert [(note["row"], OPEN in note["message"]) for note in ran["notes"]] == [(2, True)]
