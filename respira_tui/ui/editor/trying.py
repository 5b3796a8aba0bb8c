"""Previewing and running from the editor. What they show becomes the real values under the fields."""

from __future__ import annotations

from typing import TYPE_CHECKING

from respira_tui.playbook.editing.inputs import INPUTS
from respira_tui.playbook.format.pointers import get_object
from respira_tui.ui.dialogs import confirm
from respira_tui.ui.editor import storing, values
from respira_tui.ui.forms.dialog import fill_in
from respira_tui.ui.running import open_run
from respira_tui.ui.tasks import task

if TYPE_CHECKING:
    from respira_tui.ui.editor.screen import EditorScreen


@task
async def try_out(screen: EditorScreen, *, preview: bool) -> None:
    document = screen.document
    if not (document.saved or document.unsaved):
        screen.say("Add a step first.")
        return
    if not await storing.is_sound(screen, "preview" if preview else "run"):
        return
    if document.unsaved and not preview:
        message = "A run uses the playbook as the site has it."
        if not await confirm(screen, "Save before running?", message, "Save and go on"):
            return
        if not await storing.save(screen):
            return
    subject = document.saved if document.saved and not document.unsaved else document.definition
    inputs = get_object(document.definition, *INPUTS)
    args = {name: value for name, value in document.samples.items() if name in inputs}
    screen.app.clear_notifications()
    outcome = await open_run(screen, subject, preview=preview, args=args)
    if outcome.run:
        values.remember_run(document, outcome.run)
    document.samples = outcome.args
    screen.check_soon()


@task
async def ask_samples(screen: EditorScreen) -> None:
    document = screen.document
    inputs = get_object(document.definition, *INPUTS)
    about = "The values under the fields come from these. They are not saved."
    given = {name: value for name, value in document.samples.items() if name in inputs}
    samples = await fill_in(screen, "Sample inputs", about, {"properties": inputs}, given)
    if samples is not None:
        document.samples = samples
        screen.check_soon()
