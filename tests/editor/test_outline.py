"""Arranging steps."""

import asyncio

from textual import events

from respira_tui.playbook.editing.references import captures
from tests.editor.scenes import LAUNCH, calm, edit_field, picture, select, value
from tests.ui.scenes import create, playbook


async def test_a_destructive_tool_says_why_it_is_refused(editing, site):
    reason = next(tool.reason for tool in site.catalogue.refused if tool.name == "respira_restore_snapshot")
    async with editing(LAUNCH) as ui:
        await select(ui, "steps")
        await picture(ui, "steps")
        await ui.press("a")
        await ui.type("restore_snapshot\n")
        await ui.see("✗ Restore snapshot", reason[:40])
        await picture(ui, "tool-picker")
        await ui.press("escape")
        assert value(ui) == LAUNCH


async def test_moving_and_deleting_say_what_they_break_and_undo(editing):
    async with editing(LAUNCH) as ui:
        await select(ui, "steps", 0)
        await ui.press("J")
        await ui.see("This breaks 1 reference", "Step 1, content: {{welcome.title}}", "✗ 1 problem")
        await ui.press("K", "J", "u")
        assert value(ui) == LAUNCH
        await select(ui, "steps", 1)
        await ui.press("d")
        await ui.see("Delete step 2?", "Step 2, id: {{post.id}}", "Returns, link: {{post.link}}")
        await picture(ui, "delete-step")
        await ui.press("right", "enter")
        await ui.see("✗ 2 problems")
        await ui.press("u")
        assert value(ui) == LAUNCH
        await ui.see("saved, version 1")
        await ui.press("U")
        assert captures(value(ui)) == ["welcome", ""]


async def test_steps_are_duplicated_and_copied_to_another_playbook(editing):
    async with editing(LAUNCH) as ui:
        await select(ui, "steps", 1)
        await ui.press("c")
        assert captures(value(ui)) == ["welcome", "post", "product_post", ""]
        await ui.press("x")
        assert value(ui) == LAUNCH
        await ui.press("escape")
        await ui.see("Playbooks")
        await ui.press("n")
        await ui.see("such as Announce")
        ui.editor = ui.app.screen
        await ui.press("escape", "p")
        assert value(ui, "steps", 0, "args") == LAUNCH["steps"][1]["args"]
        assert value(ui, "input_schema") == LAUNCH["input_schema"]
        ui.app.post_message(events.Paste("some words"))
        await ui.see("No step is copied")


async def test_keys_that_arrive_in_one_burst_reach_the_right_pane(editing):
    async with editing(LAUNCH) as ui:
        await ui.burst("j", "j", "enter", *"dax")
        await ui.see("{{input.dax}}")
        assert len(value(ui, "steps")) == 3


async def test_the_outline_keeps_up_with_an_argument_emptied_just_before(editing):
    async with editing(LAUNCH) as ui:
        await select(ui, "steps", 2, "args", "excerpt")
        await ui.press("enter", "ctrl+u", "escape", "c")
        assert [list(step["args"]) for step in value(ui, "steps")[2:]] == [["id"], ["id"]]


async def test_a_step_gets_another_tool_and_keeps_its_arguments(editing):
    async with editing(LAUNCH) as ui:
        await select(ui, "steps", 0)
        await ui.press("t")
        await ui.type("read_page\n")
        await ui.see("1 · Read a page")
        assert value(ui, "steps", 0) == LAUNCH["steps"][0] | {"tool": "respira_read_page"}


async def test_the_mouse_selects_folds_and_edits(editing):
    async with editing(LAUNCH) as ui:
        outline = ui.editor.outline
        await ui.pilot.click(outline, offset=(2, 5))
        await ui.see("1 · Read", "▸1")
        await ui.pilot.double_click(outline, offset=(10, 8))
        await ui.type("!")
        assert value(ui, "steps", 1, "args", "title") == "{{input.product}} is here!"


async def test_a_long_playbook_folds_scrolls_and_completes_from_its_first_step(editing):
    async with editing(playbook("long", "Long", *(create(f"[b]{n}", f"p{n}") for n in range(200)))) as ui:
        await ui.press("G", "k", "l")
        await ui.see("200 · Create", "title [b]199")
        await ui.press("j", "j", "enter")
        await ui.type("{{p0.tit\n")
        assert value(ui, "steps", 199, "args", "title") == "[b]199{{p0.title}}"


async def test_help_explains_the_focused_pane_and_an_idle_editor_paints_nothing(editing, monkeypatch):
    async with editing(LAUNCH) as ui:
        await ui.press("?")
        await ui.see("↻ marks", "Move this step")
        await ui.press("escape")
        await edit_field(ui, 1, "args", "title")
        await ui.press("f1")
        await ui.see("Type {{ in any field")
        await picture(ui, "help")
        await ui.press("escape")
        await calm(ui)
        painted = []
        monkeypatch.setattr(ui.app, "_display", lambda _, update: update and painted.append(update))
        # A slow machine only delays the silence. An editor that paints while it is idle never reaches it.
        for _ in range(30):
            painted.clear()
            await ui.pilot.pause(1.2)
            if not painted:
                break
        assert painted == []


async def test_moving_the_last_input_down_is_no_edit(editing):
    async with editing(LAUNCH) as ui:
        await select(ui, "input_schema", "properties", "product")
        await ui.press("J", "u")
        await ui.see("Nothing to undo.")


async def test_an_answer_that_arrives_as_the_editor_closes_does_no_harm(editing):
    async with editing(LAUNCH) as ui:

        async def keep_answering():
            while True:
                await asyncio.sleep(0)
                ui.editor.outline.rebuild()

        answers = ui.editor.run_worker(keep_answering())
        await ui.press("escape")
        await ui.until(lambda: answers.is_finished)
        assert answers.error is None or answers.is_cancelled
        await ui.see("Last run")
