"""Previewing and running from the editor. Their inputs and results become the values under the fields."""

from typing import Any

from respira_tui.playbook.editing.inputs import INPUTS
from respira_tui.playbook.editing.merge import same
from respira_tui.playbook.format.pointers import get_list, get_object
from respira_tui.ui.dialogs import choose
from respira_tui.ui.editor.document import Document
from respira_tui.ui.editor.fixes import Fixer
from respira_tui.ui.editor.host import EditorHost
from respira_tui.ui.editor.outcomes import Outcomes
from respira_tui.ui.editor.saving import Saver
from respira_tui.ui.editor.values import remember_run
from respira_tui.ui.forms.dialog import fill_in
from respira_tui.ui.running import open_run


class RunActions:
    """Each action returns True if the sample inputs may have changed."""

    def __init__(self, document: Document, host: EditorHost, fixer: Fixer, saver: Saver) -> None:
        self._document = document
        self._host = host
        self._fixer = fixer
        self._saver = saver
        self.last_was_preview: bool | None = None  # None until something has run

    async def run(self, *, preview: bool, again: bool = False) -> bool:
        document, app = self._document, self._host.app
        if not (document.saved or document.unsaved):
            self._host.say("Add a step first.")
            return False
        if not await self._fixer.require_no_problems("preview" if preview else "run"):
            return False
        if document.unsaved and not preview:
            message = "A run uses the playbook as the site has it."
            if not (again and not app.link.is_production) and not await choose(
                app, "Save before running?", message, {"yes": "Save and go on"}, likely="yes"
            ):
                return False
            if not await self._saver.save():
                return False
        subject = document.saved if document.saved and not document.unsaved else document.definition
        app.clear_notifications()
        outcome = await open_run(app, subject, preview=preview, args=self._samples(), at_once=again)
        if outcome.run:
            remember_run(document, outcome.run)
        document.samples = outcome.args
        if outcome.last:
            self.last_was_preview = outcome.was_preview
            # A colleague may have saved another version, and that one may have run.
            is_ours = same(get_list(outcome.definition, "steps"), get_list(document.definition, "steps"))
            reading = [name for name, tool in document.tools.items() if not tool.writes]
            document.outcomes = Outcomes(document.definition, outcome.last if is_ours else None, reading)
            if document.outcomes.failure:
                self._host.edit_at(document.outcomes.failure)
        return True

    async def ask_samples(self) -> bool:
        schema = {"properties": get_object(self._document.definition, *INPUTS)}
        about = "The values under the fields come from these. They are not saved."
        samples = await fill_in(self._host.app, "Sample inputs", about, schema, self._samples())
        if samples is not None:
            self._document.samples = samples
        return samples is not None

    def _samples(self) -> dict[str, Any]:
        """Without those of inputs that have been renamed or deleted."""
        inputs = get_object(self._document.definition, *INPUTS)
        return {name: value for name, value in self._document.samples.items() if name in inputs}
