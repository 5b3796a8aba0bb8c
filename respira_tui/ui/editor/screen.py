"""The editor: an outline beside a form. It keeps the two in sync, and passes each action to its job."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal

from respira_tui.errors import RespiraError
from respira_tui.playbook.editing.drafts import Draft
from respira_tui.playbook.editing.edits import copy_of
from respira_tui.playbook.editing.outline import Node, owner_of
from respira_tui.playbook.editing.places import Place
from respira_tui.playbook.format.models import Definition, Playbook
from respira_tui.playbook.format.pointers import Path, get_text
from respira_tui.ui.actions import bindings
from respira_tui.ui.dialogs.deleting import delete_playbook
from respira_tui.ui.editor import import_export
from respira_tui.ui.editor.checker import Checker
from respira_tui.ui.editor.compatibility import check_compatibility
from respira_tui.ui.editor.document import Document
from respira_tui.ui.editor.drafts import DraftKeeper
from respira_tui.ui.editor.fixes import Fixer
from respira_tui.ui.editor.jumping import jump_dialog
from respira_tui.ui.editor.node_form import NodeForm
from respira_tui.ui.editor.outline_pane import OutlinePane
from respira_tui.ui.editor.pane_labels import PaneLabels
from respira_tui.ui.editor.run_actions import RunActions
from respira_tui.ui.editor.saving import Saver
from respira_tui.ui.link import News
from respira_tui.ui.screen import BaseScreen, Command
from respira_tui.ui.tasks import latest_task, task

# The site is asked once typing pauses.
CHECK_PAUSE_SECONDS = 0.25


class EditorScreen(BaseScreen[Playbook | None]):
    """Edits `playbook`, or a new one. `definition` or `draft` gives unsaved contents to start from.

    It closes with the playbook as last saved, or None if the site does not have it.
    """

    BINDINGS = bindings("editor")
    AUTO_FOCUS = ""
    DEFAULT_CSS = """
    EditorScreen OutlinePane { width: 36%; min-width: 22; max-width: 48; height: 1fr; }
    """

    def __init__(
        self,
        playbook: Playbook | None = None,
        definition: Definition | None = None,
        *,
        draft: Draft | None = None,
    ) -> None:
        super().__init__()
        self.document = document = Document(
            playbook, draft.definition if draft else definition, self._changed
        )
        self.outline = OutlinePane(document, self)
        self.form = NodeForm(document, self, lambda *args, **options: self.link.site.search(*args, **options))
        self.drafts = DraftKeeper(document, self, self.set_timer, draft)
        self._labels = PaneLabels(document, self, self.outline, self.form)
        self._checker = Checker(document, self, self._show_check_results)
        self._fixer = Fixer(document, self, self._checker, self.form.state)
        self._saver = Saver(document, self, self._fixer, self.drafts, self._reread)
        self._runs = RunActions(document, self, self._fixer, self._saver)

    def compose_body(self) -> ComposeResult:
        yield Horizontal(self.outline, self.form)

    def on_mount(self) -> None:
        self.outline.rebuild()
        self.form.show(self.outline.node)
        self._label_panes()
        self.set_focus(self.outline if self.document.saved or self.drafts.recovering else self.form)
        self._start()

    def on_unmount(self) -> None:
        self.drafts.close()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if event.widget is self.outline:
            self.outline.rebuild()
            self._reread()

    def site_changed(self, news: News) -> None:
        if news == "state":
            self.check_soon()

    def commands(self) -> Iterable[Command]:
        yield Command("Export", "Write the playbook to a JSON file", self._export)
        yield Command("Import", "Replace what is in the editor with a JSON file", self._import)
        yield Command("Duplicate playbook", "Open a copy under another id", self._duplicate)
        yield Command(
            "Check for plain Respira", "List what goes beyond Respira's own format", self._check_compatibility
        )
        if self.document.saved:
            yield Command("Delete playbook", "Remove it from the site", self._delete)

    async def may_leave(self) -> bool:
        return await self._saver.may_leave()

    def leave(self) -> None:
        self.drafts.close()  # before the list reads them
        self.dismiss(self.document.saved)

    # What the jobs and the panes ask for: EditorHost, OutlineHost and FormHost

    @property
    def edited_node(self) -> Node:
        return self.form.node

    @property
    def place(self) -> Path:
        return self.form.place

    def say(self, message: str) -> None:
        self.app.clear_notifications()
        self.notify(message, timeout=3)

    def show_selection(self) -> None:
        node = self.outline.node
        if node.owner.kind != self.form.node.kind:
            self.refresh_bindings()
        if node.owner != self.form.node:
            self.form.show(node.owner)
        self.form.state.index = 0
        self.form.go_to(
            node.path[len(node.owner.path) :] or (self.form.field.path if self.form.field else ())
        )
        self._label_panes()

    def edit_selection(self, *, at_first_missing: bool = False) -> None:
        if self.form.fields:
            self.set_focus(self.form)
        if at_first_missing:
            self.form.go_to_first_missing()

    def edit_at(self, place: Path) -> None:
        self._go_to(place)
        self.edit_selection()

    def focus_outline(self) -> None:
        self.set_focus(self.outline)

    async def add_step(self) -> None:
        await self.outline.action_add_step()

    # Keeping the panes in sync with the document

    def _go_to(self, place: Path) -> None:
        node = owner_of(self.document.definition, place)
        if node.kind == "steps" and place[1:] and (steps := self.document.definition.get("steps")):
            node = Node("step", ("steps", len(steps) - 1)) if isinstance(steps, list) else node
        self.outline.rebuild(node)
        self.form.show(node)
        self.form.go_to(place[len(node.path) :])
        if not self.form.fields:
            self.set_focus(self.outline)
        self._label_panes()
        self.refresh_bindings()

    def _changed(self, place: Path | None) -> None:
        self.drafts.note_change()
        if place is not None:
            self._go_to(place)
        self.check_soon(CHECK_PAUSE_SECONDS if place is None else 0)

    def _reread(self) -> None:
        self.form.reread()
        self._label_panes()

    def _label_panes(self) -> None:
        self.title = get_text(self.document.definition, "label") or "New playbook"
        self._labels.update(
            "the site is out of reach" if self.link.state == "offline" else self._checker.error
        )

    # Asking the site

    @task
    async def _start(self) -> None:
        with suppress(RespiraError):
            await self._load_schemas()
        self.check_soon()
        await self.drafts.offer_recovery()
        with suppress(RespiraError):
            if await self._checker.load_latest_run():
                self.check_soon()

    @latest_task
    async def check_soon(self, pause: float = 0) -> None:
        await asyncio.sleep(pause)
        self._show_check_results()
        if self.form.completing:
            return  # a half-typed template is not an error yet
        if self.link.state == "offline":
            return
        # The form's border says why a check failed; a toast at each key would bury the form.
        with suppress(RespiraError):
            secrets = self.document.secrets
            await self._checker.check()
            if self.document.secrets != secrets:
                self.drafts.note_change()
            await self._load_schemas()
            await self._checker.preview()

    async def _load_schemas(self) -> None:
        if await self._checker.load_catalogue() | await self._checker.load_callees(self.document.definition):
            self.outline.repaint()
            self.form.reread()
            self.drafts.note_change()

    def _show_check_results(self) -> None:
        self.outline.rebuild()
        self.form.show_check_results()
        self._label_panes()

    # Actions

    @task
    async def action_next_problem(self) -> None:
        await self._fixer.next_problem(in_form=self.form.has_focus)

    @task
    async def action_fix(self) -> None:
        await self._fixer.accept_fix()

    async def action_jump(self) -> None:
        def go(place: Place | None) -> None:
            if place and place.field:
                self.edit_at(place.node.path + place.field)
                self.form.offer_values()
            elif place:
                self.form.action_collapse()
                self.outline.rebuild(place.node)
                self.show_selection()
                self.focus_outline()

        await self.app.push_screen(jump_dialog(self.document, self.form.node), go)

    def action_loop(self) -> None:
        self._edit_setting("for_each")

    def action_condition(self) -> None:
        self._edit_setting("when")

    def action_capture(self) -> None:
        self._edit_setting("capture")

    def _edit_setting(self, name: str) -> None:
        if self.form.node.step is None:
            self.say("Select a step first.")
        else:
            self.edit_at((*self.form.node.path, name))
            self.form.offer_values()

    def action_undo(self) -> None:
        with self.form.cursor_at_change():
            label = self.document.undo()
        self.say(f"Undid {label}." if label else "Nothing to undo.")

    def action_redo(self) -> None:
        with self.form.cursor_at_change():
            label = self.document.redo()
        self.say(f"Redid {label}." if label else "Nothing to redo.")

    @task
    async def action_save(self) -> None:
        await self._saver.save()

    @task
    async def action_versions(self) -> None:
        await self._saver.browse_versions()

    def action_preview(self) -> None:
        self._open_run(preview=True)

    def action_run(self) -> None:
        self._open_run(preview=False)

    def action_repeat(self) -> None:
        self._open_run(preview=bool(self._runs.last_was_preview), again=True)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "repeat" and self._runs.last_was_preview is None:
            return None
        return super().check_action(action, parameters)

    @task
    async def _open_run(self, *, preview: bool, again: bool = False) -> None:
        if await self._runs.run(preview=preview, again=again):
            self.refresh_bindings()
            self.check_soon()

    @task
    async def action_samples(self) -> None:
        if await self._runs.ask_samples():
            self.check_soon()

    @task
    async def action_json(self) -> None:
        if await import_export.show_json(self.document, self):
            self.action_external()

    @task
    async def action_external(self) -> None:
        self.drafts.flush()
        await import_export.edit_externally(self.document, self)

    @task
    async def _import(self) -> None:
        await import_export.import_file(self.document, self)

    @task
    async def _export(self) -> None:
        await import_export.export_file(self.document, self)

    @task
    async def _check_compatibility(self) -> None:
        await check_compatibility(self.document, self)

    @task
    async def _duplicate(self) -> None:
        with self.app.typeahead.holding():
            taken = [playbook.id for playbook in await self.link.call(lambda site: site.playbooks())]
        self.app.push_screen(EditorScreen(definition=copy_of(self.document.definition, taken)))

    @task
    async def _delete(self) -> None:
        if (saved := self.document.saved) and await delete_playbook(self, saved):
            self.drafts.discard()
            self.link.check_now()
            self.dismiss(None)
