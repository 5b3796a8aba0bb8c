"""A post that someone has open in the editor is named by a preview, a run and a restore, on every front."""

import pytest

from tests.agents.clients import in_process
from tests.support.playbooks import playbook, run, step

NOTE = 'ann has Post 1 "'
RETITLE = playbook(step("update_post", id=1, title="{{input.title}}"), inputs={"title": {"type": "string"}})
RETITLE["id"] = "retitle"


def lock(wordpress, user, age=0):
    wordpress.php("update_post_meta( 1, '_edit_lock', time() - $age . \":$who\" );", who=user, age=age)


@pytest.fixture
def opened(wordpress, site):
    site.create(RETITLE)
    lock(wordpress, wordpress.add_user("ann", "editor"))


@pytest.mark.parametrize(
    "steps",
    [
        [step("update_post", id=1, meta={"price": 5})],
        [step("upsert_post", type="post", slug="hello-world", title="New")],
        [step("find_replace", find="Hello", replace="Bye")],
        [step("run_playbook", playbook="retitle", args={"title": "New"})],
        [
            step("create_term", "tag", taxonomy="post_tag", name="New"),
            step("update_post", id=1, tags=["{{tag.id}}"]),
        ],
    ],
)
def test_each_write_to_the_post_names_who_has_it(site, opened, steps):
    for outcome in (site.preview(playbook(*steps), {}), run(site, *steps)):
        (note,) = outcome.steps[-1].notes
        assert note.startswith(NOTE)
        assert outcome.notes == [note]


def test_ones_own_tab_counts_and_an_old_lock_or_an_untouched_post_does_not(wordpress, site):
    lock(wordpress, 1)
    assert run(site, step("update_post", id=1, title="A")).notes[0].startswith("You (admin) have Post 1")
    assert not run(site, step("update_post", id=1, title="B", edit_target="duplicate")).notes
    lock(wordpress, 1, age=600)
    assert not run(site, step("update_post", id=1, title="C")).notes


def test_the_command_line_shows_it(wordpress, opened, cli, sheet):
    each = ("run", "retitle", "--each", sheet("title\nOne\n"))
    assert NOTE in cli("run", "retitle", "--arg", "title=New", on=wordpress).stdout
    assert f"! line 2: {NOTE}" in cli(*each, "--preview", on=wordpress).stdout
    ran = cli(*each, "--json", on=wordpress).json
    assert [(note["row"], NOTE in note["message"]) for note in ran["notes"]] == [(2, True)]
    assert NOTE in cli("restore", ran["session_id"], "--dry-run", "--json", on=wordpress).json["notes"][0]
    assert NOTE in cli("restore", ran["session_id"], on=wordpress).stdout


async def test_an_agent_is_told(site, opened):
    async with in_process(site) as agent:
        previewed = await agent.call("respira_preview_playbook", id="retitle", args={"title": "New"})
        ran = await agent.call("playbook_retitle", title="New")
        restored = await agent.call("respira_restore_session", session_id=ran["session_id"])
    assert all(NOTE in outcome["notes"][0] for outcome in (previewed, ran, restored))


async def test_the_ui_shows_it_in_a_preview_a_run_and_the_restore_dialog(site, opened, open_ui):
    async with open_ui(site) as ui:
        await ui.press("p")
        await ui.see("^t preview")
        await ui.type("New\n")
        await ui.see("a run would change", f"⚠ {NOTE}")
        await ui.press("ctrl+r")
        await ui.see("✓ Succeeded", "⚠ 1 note", NOTE)
        await ui.press("r")
        await ui.see("This takes back", f"⚠ {NOTE}")


async def test_the_ui_shows_it_for_a_sheet(site, opened, open_ui, sheet, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sheet("title\nOne\n")
    async with open_ui(site) as ui:
        await ui.press("b")
        await ui.see("Run for each row")
        await ui.type("rows.csv\n")
        await ui.see("1 row checked")
        await ui.press("p")
        await ui.see("◇ Preview ·", f"⚠ {NOTE}")
