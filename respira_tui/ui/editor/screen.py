"""The editor: an outline beside a form, kept in step with each other and with the site."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property, partial

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.widget import Widget

from respira_tui.errors import RespiraError
from respira_tui.formats import count
from respira_tui.playbook.editing.drafts import Draft
from respira_tui.playbook.editing.outline import Node, owner_of
from respira_tui.playbook.format.models import Definition, Playbook
from respira_tui.playbook.format.pointers import Path, get_text
from respira_tui.site.seen import remember
from respira_tui.ui.actions import bindings
from respira_tui.ui.editor import exchange, mending, plainness, storing, trying
from respira_tui.ui.editor.advisor import Advisor
from respira_tui.ui.editor.document import Document
from respira_tui.ui.editor.drafting import DraftKeeper
from respira_tui.ui.editor.node_form import NodeForm
from respira_tui.ui.editor.outline_pane import OutlinePane
from respira_tui.ui.link import News
from respira_tui.ui.screen import BaseScreen, Command
from respira_tui.ui.tasks import latest_task, task
from respira_tui.ui.text import MUTED, dotted, line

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
        self.document = Document(playbook, draft.definition if draft else definition, self._changed)
        self.keeper = DraftKeeper(self, draft)
        self.outline = OutlinePane(self.document)
        self.form = NodeForm(self.document, lambda *args, **options: self.link.site.search(*args, **options))
        self._labels: dict[tuple[Widget, str], Content] = {}

    @cached_property
    def advisor(self) -> Advisor:
        return Advisor(self.link, self.document, self._show_findings)

    def compose_body(self) -> ComposeResult:
        yield Horizontal(self.outline, self.form)

    def on_mount(self) -> None:
        self.outline.rebuild()
        self.form.show(self.outline.node)
        self._label_panes()
        self.set_focus(self.outline if self.document.saved or self.keeper.recovering else self.form)
        self._start()

    def on_unmount(self) -> None:
        self.keeper.flush()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if event.widget is self.outline:
            self.outline.rebuild()
            self.form.reread()
            self._label_panes()

    def site_changed(self, news: News) -> None:
        if news == "state":
            self.check_soon()

    def commands(self) -> Iterable[Command]:
        offered = [
            ("Export", "Write the playbook to a JSON file", exchange.export_file),
            ("Import", "Replace what is in the editor with a JSON file", exchange.import_file),
            ("Duplicate playbook", "Open a copy under another id", storing.duplicate),
            ("Check for plain Respira", "List what goes beyond Respira's own format", plainness.check),
        ]
        if self.document.saved:
            offered.append(("Delete playbook", "Remove it from the site", storing.delete))
        return [Command(label, about, partial(run, self)) for label, about, run in offered]

    async def may_leave(self) -> bool:
        return await storing.may_leave(self)

    def leave(self) -> None:
        self.dismiss(self.document.saved)

    def say(self, message: str) -> None:
        self.app.clear_notifications()
        self.notify(message, timeout=3)

    # Selection

    def show_selection(self) -> None:
        node = self.outline.node
        if node.owner.kind != self.form.node.kind:
            self.refresh_bindings()
        if node.owner != self.form.node:
            self.form.show(node.owner)
        self.form.index = 0
        self.form.go_to(
            node.path[len(node.owner.path) :] or (self.form.field.path if self.form.field else ())
        )
        self._label_panes()

    def edit_selection(self) -> None:
        if self.form.fields:
            self.set_focus(self.form)

    def go_to(self, place: Path) -> None:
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

    def show_problem(self, place: Path) -> None:
        self.go_to(place)
        self.edit_selection()

    def _changed(self, place: Path | None) -> None:
        self.keeper.note_change()
        if place is not None:
            self.go_to(place)
        self.check_soon(CHECK_PAUSE_SECONDS if place is None else 0)

    def _label_panes(self) -> None:
        document = self.document
        self.title = get_text(document.definition, "label") or "New playbook"
        state = line(f"saved, version {document.saved.version}" if document.saved else "new", MUTED)
        fault = "the site is out of reach" if self.link.state == "offline" else self.advisor.fault
        if fault:
            verdict = line(f"⚠ not checked: {fault}", "$warning")
        elif document.problems:
            problems = line(f"✗ {count(len(document.problems), 'problem')}", "$error")
            verdict = dotted(problems, line(f"{self.app.key_for('editor.next_problem')} next", MUTED))
        else:
            verdict = line("✓ no problems" if document.saved or document.unsaved else "", "$success")
        labels = {
            (self.outline, "border_title"): line("Playbook"),
            (self.outline, "border_subtitle"): line("● unsaved", "$warning") if document.unsaved else state,
            (self.form, "border_title"): line(self.form.node.kind.capitalize()),
        }
        if document.analysed is not None or fault:
            labels[self.form, "border_subtitle"] = verdict
        for (pane, name), label in labels.items():
            # Setting a label repaints its whole pane.
            if self._labels.get((pane, name)) != label:
                self._labels[pane, name] = label
                setattr(pane, name, label)

    # Asking the site

    @task
    async def _start(self) -> None:
        with suppress(RespiraError):
            await self._load_schemas()
        self.check_soon()
        await self.keeper.offer_recovery()
        with suppress(RespiraError):
            if await self.advisor.recall_latest_run():
                self.check_soon()

    @latest_task
    async def check_soon(self, pause: float = 0) -> None:
        await asyncio.sleep(pause)
        self._show_findings()
        if self.form.completing:
            return  # a template that is half typed is no mistake yet
        if self.link.state == "offline":
            return
        # The form's border says why a check failed; a toast at each key would bury the form.
        with suppress(RespiraError):
            secrets = self.document.secrets
            await self.advisor.check()
            if self.document.secrets != secrets:
                self.keeper.note_change()
            await self._load_schemas()
            await self.advisor.preview()

    async def _load_schemas(self) -> None:
        if await self.advisor.load_catalogue() | await self.advisor.load_callees(self.document.definition):
            self.outline.repaint()
            self.form.reread()
            self.keeper.note_change()

    def _show_findings(self) -> None:
        self.outline.rebuild()
        self.form.annotate()
        self._label_panes()

    # Actions

    def action_next_problem(self) -> None:
        mending.next_problem(self)

    def action_fix(self) -> None:
        mending.accept_fix(self)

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
        await storing.save(self)

    def action_preview(self) -> None:
        trying.try_out(self, preview=True)

    def action_run(self) -> None:
        trying.try_out(self, preview=False)

    def action_samples(self) -> None:
        trying.ask_samples(self)

    def action_json(self) -> None:
        exchange.show_json(self)

    def action_external(self) -> None:
        exchange.edit_outside(self)

    def action_versions(self) -> None:
        storing.browse_versions(self)

    def mark_saved(self, playbook: Playbook) -> None:
        self.document.mark_saved(playbook)
        remember(self.link.site, playbook)
        self.keeper.flush()
        self.form.reread()
        self._label_panes()
        self.link.check_now()
