"""Nothing typed is lost."""

import json
import signal
import sys
from datetime import timedelta

import pytest

from respira_tui.playbook.editing.drafts import Drafts
from respira_tui.playbook.format.files import format_playbook, read_playbook
from respira_tui.playbook.format.pointers import put
from respira_tui.site.seen import fingerprint, last_seen
from respira_tui.ui.editor import EditorScreen, import_export
from tests.editor.scenes import LAUNCH, calm, command, edit_field, picture, select, value
from tests.support.waiting import wait_until
from tests.ui.steady import NOW

TITLE = ("steps", 1, "args", "title")


async def retitle(ui, ending):
    await edit_field(ui, 1, "args", "title")
    await ui.type(ending)


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGHUP], ids=["kill", "hangup"])
async def test_a_draft_is_recovered_after_the_program_dies(wordpress, site, cli, open_ui, ending):
    site.create(LAUNCH)
    drafts = Drafts(site.info.url)
    with cli.on_terminal(on=wordpress) as terminal:
        terminal.wait_for("Launch")
        terminal.type("e")
        terminal.wait_for("no problems")
        terminal.type("\r day")
        terminal.wait_for("unsaved")
        wait_until(lambda: [draft.label for draft in drafts.all()] == ["Launch day"])
        async with open_ui(lambda _: wordpress.connect()) as second:
            await second.see("Launch day  Open in another window")
            await second.click("Launch day")
            for key in ("d", "enter"):
                second.app.clear_notifications()
                await second.press(key)
                await second.until(lambda: second.app._notifications)
                await second.see("That draft is open in another window")
            await second.press("tab", "e")
            await second.see("This playbook is open in another window", "no problems")
        terminal.process.send_signal(ending)
        terminal.exit_code()
    assert site.playbook("launch").label == "Launch"
    async with open_ui(lambda _: wordpress.connect()) as ui:
        await ui.see("Launch day", "Recover")
        await ui.press("enter")
        await ui.see("Recovered your draft", "● unsaved")
        await ui.press("ctrl+s")
        await ui.see("Saved launch as version 2")
    assert site.playbook("launch").definition == LAUNCH | {"label": "Launch day"}
    assert drafts.all() == []


async def test_leaving_asks_and_a_kept_draft_is_offered_and_holds_no_secret(editing, site):
    secret = {"type": "string", "writeOnly": True, "default": "hunter2"}
    definition = put(LAUNCH, ("input_schema", "properties", "token"), secret)
    async with editing(definition) as ui:
        drafts = Drafts(ui.app.link.info.url)
        await retitle(ui, "!")
        await ui.press("escape", "escape")
        await ui.see("Leave without saving?")
        await picture(ui, "leave")
        await ui.press("n")
        await ui.gone("Leave without")
        assert ui.app.screen is ui.editor
        await ui.press("escape")
        await ui.see("Leave without saving?")
        await ui.press("enter")
        await ui.see("Playbooks")
        assert ["hunter2" in path.read_text() for path in drafts.folder.iterdir()] == [False]

        drafts.save(drafts.all()[0].model_copy(update={"saved_at": NOW - timedelta(hours=2)}))
        ui.editor = EditorScreen(ui.app.link.site.playbook("launch"))
        ui.app.call_later(ui.app.push_screen, ui.editor)
        await ui.see("There is a draft of this playbook", "2 hours ago")
        await picture(ui, "draft")
        await ui.press("enter")
        await ui.see("Recovered your draft")
        assert value(ui) == put(definition, TITLE, "{{input.product}} is here!")
        await ui.press("escape")
        await ui.see("Leave without saving?")
        await ui.press("D")
        await ui.see("Playbooks")
        await ui.until(lambda: not ui.editor.is_attached, "the editor and its timers to end")
        assert drafts.all() == []
    assert site.playbook("launch").version == 1


async def test_looking_at_everything_changes_nothing_and_an_edit_keeps_unknown_keys(editing, site):
    odd = LAUNCH | {"x-team": {"empty": {}, "none": [], "n": 1.5, "null": None}}
    odd = put(
        put(odd, ("steps", 1, "x-note"), "a\r\nb"), ("steps", 1, "args", "meta"), {"zip": "007", "n": "12"}
    )
    async with editing(odd) as ui:
        for path in ((), ("input_schema", "properties", "product"), ("steps", 1), ("returns",)):
            await select(ui, *path)
            await ui.press("enter")
            await ui.press(*["tab"] * len(ui.editor.form.fields))
        await ui.press("ctrl+s")
        await ui.see("Nothing has changed")
        await retitle(ui, "!")
        await ui.press("ctrl+s")
        await ui.see("version 2")
    assert json.dumps(site.playbook("launch").definition) == json.dumps(
        put(odd, TITLE, "{{input.product}} is here!")
    )


async def test_a_save_that_meets_another_change_shows_both_and_can_keep_both(editing, site):
    async with editing(LAUNCH) as ui:
        await retitle(ui, " at last")
        site.update("launch", {"description": "Launch a product, in one go."})
        await ui.press("ctrl+s")
        await ui.see("Their changes", "a product", "Your changes", "Step 2 › title", "last+}")
        await picture(ui, "conflict")
        await ui.press("b")
        await ui.see("version 3")
    expected = put(LAUNCH, TITLE, "{{input.product}} is here at last") | {
        "description": "Launch a product, in one go."
    }
    assert site.playbook("launch").definition == expected


async def test_when_both_changed_one_field_the_user_chooses(editing, site):
    async with editing(LAUNCH) as ui:
        await retitle(ui, "!")
        site.replace(put(LAUNCH, TITLE, "Theirs"), expected_version=1)
        await ui.press("ctrl+s")
        await ui.see("Their changes")
        assert "Save both" not in ui.text
        await ui.press("right", "enter")
        await ui.see("This is their version")
        assert value(ui, *TITLE) == "Theirs"
        await ui.press("ctrl+z")
        site.update("launch", {"label": "Again"})
        await ui.press("ctrl+s")
        await ui.see("Their changes")
        await ui.press("left", "enter")
        await ui.see("Saved launch as version 4")
    assert site.playbook("launch").definition == put(LAUNCH, TITLE, "{{input.product}} is here!")


async def test_a_new_playbook_never_replaces_one_of_the_same_id_unasked(editing, site):
    site.create(LAUNCH)
    async with editing(LAUNCH | {"label": "Other"}, saved=False) as ui:
        await ui.press("ctrl+s")
        await ui.see("The site already has launch")
        await ui.press("enter")
        await ui.gone("already has")
    assert site.playbook("launch").label == "Launch"


async def test_a_playbook_that_was_deleted_meanwhile_is_created_again(editing, site):
    async with editing(LAUNCH) as ui:
        await retitle(ui, "!")
        site.delete("launch")
        await ui.press("ctrl+s")
        await ui.see("no longer on the site")
        await picture(ui, "deleted-meanwhile")
        await ui.press("right", "enter")
        await ui.see("Saved launch")
    assert site.playbook("launch").definition == put(LAUNCH, TITLE, "{{input.product}} is here!")
    assert last_seen(ui.app.link.site)["launch"] == fingerprint(site.playbook("launch").definition)


async def test_an_earlier_version_shows_its_diff_and_comes_back(editing, site):
    async with editing(LAUNCH) as ui:
        await retitle(ui, " today")
        await ui.press("ctrl+s")
        await ui.see("version 2")
        await ui.press("f3")
        await ui.see("No difference")
        await ui.press("down")
        await ui.see("Step 2 › title", "today")
        await picture(ui, "versions")
        await ui.press("enter")
        await ui.see("Version 1 is in the editor")
        assert value(ui) == LAUNCH
    assert site.playbook("launch").version == 2


async def test_json_is_shown_copied_exported_and_imported(editing, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with editing(LAUNCH) as ui:
        await select(ui, "steps", 1)
        await ui.press("o")
        await ui.see('"title": "{{input.product}} is here"')
        await picture(ui, "json")
        await ui.press("y", "escape")
        assert ui.app.clipboard == format_playbook(LAUNCH)
        await command(ui, "export")
        await ui.see("launch.json")
        await ui.press("enter")
        await ui.see("Wrote")
        assert read_playbook("launch.json") == LAUNCH
        (tmp_path / "other.json").write_text(json.dumps(LAUNCH | {"id": "other", "label": "Other"}))
        await command(ui, "import")
        await ui.see("Import a playbook file")
        await ui.type("other.json\n")
        await ui.see("The id stays launch")
        assert value(ui) == LAUNCH | {"label": "Other"}


async def test_broken_json_from_the_users_own_editor_can_be_discarded(editing, monkeypatch):
    monkeypatch.setattr(import_export, "run_editor", lambda app, path: path.write_text('{"id": launch}'))
    async with editing(LAUNCH) as ui:
        await ui.press("e")
        await ui.see("That is not valid JSON", "launch.json, line 1")
        await picture(ui, "invalid-json")
        await ui.click("Discard those changes")
        await ui.gone("not valid JSON")
        assert ui.editor.document.definition == LAUNCH


def test_the_users_own_editor_gets_its_broken_text_back(wordpress, site, cli, tmp_path):
    site.create(LAUNCH)
    script = tmp_path / "my editor.py"
    script.write_text(
        "import pathlib, sys\n"
        "path = pathlib.Path(sys.argv[1])\n"
        "text = path.read_text()\n"
        "broken = text.replace('Launch\",', 'Outside\",,')\n"
        "path.write_text(text.replace(',,', ',') if ',,' in text else broken)\n"
    )
    with cli.on_terminal(on=wordpress, env={"VISUAL": f"{sys.executable} '{script}'"}) as terminal:
        for seen, keys in (
            ("Launch", "e"),
            ("no problems", "e"),
            ("launch.json, line 3", "\r"),
            ("unsaved", "s"),
        ):
            terminal.wait_for(seen)
            terminal.type(keys)
        terminal.wait_for("Saved launch")
    assert site.playbook("launch").label == "Outside"


async def test_while_the_site_is_away_typing_goes_on_and_is_kept(editing, wordpress):
    async with editing(LAUNCH) as ui:
        plugin = wordpress.path / "wp-content" / "mu-plugins" / "away.php"
        wordpress.mu_plugin("away", "status_header( 500 ); exit;")
        await retitle(ui, "!")
        await ui.see("not checked")
        drafts = Drafts(ui.app.link.info.url)
        expected = put(LAUNCH, TITLE, "{{input.product}} is here!")
        await ui.until(lambda: [draft.definition for draft in drafts.all()] == [expected])
        plugin.unlink()
        await ui.see("✓ no problems")


async def test_a_run_asks_to_save_first_and_a_preview_does_not(editing, site):
    async with editing(LAUNCH) as ui:
        await retitle(ui, " now")
        await ui.press("ctrl+t")
        await ui.see("^t preview")
        await ui.type("Tea\n")
        await ui.see("Tea is here now")
        await ui.press("escape")
        await ui.see("● unsaved")
        await ui.press("ctrl+r")
        await ui.see("Save before running?")
        await picture(ui, "save-first")
        assert site.playbook("launch").version == 1
        await ui.press("enter")
        await ui.see("^r run")
        assert site.playbook("launch").version == 2


async def test_duplicate_and_delete(editing, site):
    async with editing(LAUNCH) as ui:
        await command(ui, "duplicate playbook")
        await ui.see("launch-copy")
        await ui.press("ctrl+s")
        await ui.see("Saved launch-copy")
        await command(ui, "delete playbook")
        await ui.see("Delete launch-copy?")
        await picture(ui, "delete")
        await ui.press("y")
        await ui.until(lambda: ui.app.screen is ui.editor, "the first editor")
        await calm(ui)
    assert [playbook.id for playbook in site.playbooks()] == ["launch"]
