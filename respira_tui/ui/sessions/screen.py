"""One session: its audit trail, its changes, and Restore."""

from __future__ import annotations

import asyncio
import json
from functools import partial
from typing import TypeVar

from textual import on
from textual.app import ComposeResult
from textual.containers import HorizontalGroup
from textual.content import Content
from textual.widgets import Button, Static

from respira_tui import formats
from respira_tui.errors import RespiraError
from respira_tui.site.models import Change, SessionDetail
from respira_tui.ui.actions import bindings
from respira_tui.ui.link import News
from respira_tui.ui.sessions import reading
from respira_tui.ui.sessions.links import follow_link, links_in
from respira_tui.ui.sessions.operations import SessionOperations, restore
from respira_tui.ui.sessions.steps import Audit, RunRow, run_rows
from respira_tui.ui.sessions.view import SessionView
from respira_tui.ui.sessions.wording import audit_line, changes_summary, status_words
from respira_tui.ui.tasks import latest_task, task
from respira_tui.ui.text import MUTED, dotted, line
from respira_tui.ui.widgets.controls import Buttons, button
from respira_tui.ui.widgets.rows import Rows

Result = TypeVar("Result")

STOPPING = "Stopping before the next step…"


class SessionScreen(SessionOperations[Result]):
    BINDINGS = bindings("session")
    AUTO_FOCUS = "#steps"
    HELP = "A session is everything that a run changed. Restore takes it back as one."
    DEFAULT_CSS = """
    SessionScreen {
        #summary { padding: 0 1; margin-top: 1; }
        #status { width: 1fr; }
        #status, #audit { height: 1; text-wrap: nowrap; text-overflow: ellipsis; }
        #audit { padding: 0 1; }
        #summary Buttons { width: auto; }
        &.-narrow #change-details, &.-narrow .-on-changes #step-details { display: none; }
        &.-narrow .-on-changes #change-details { display: block; }
        &.-tall #audit { margin-bottom: 1; }
    }
    """

    def __init__(self, session_id: str | None, title: str = "Session") -> None:
        super().__init__()
        self.title = title
        self.session_id = session_id
        self.session: SessionDetail | None = None
        self.view = SessionView()
        self._changes: list[Change] = []
        self._change_total = 0
        self._unfolded = False
        self._status = Static(line("Loading…", MUTED), id="status")
        self._audit = Static(id="audit")
        names = ("cancel", "inputs", "again", "go", "undo_restore", "restore")
        self._buttons = Buttons(
            *(button(n, n, "primary" if n in ("go", "restore") else "default") for n in names)
        )

    def compose_body(self) -> ComposeResult:
        yield HorizontalGroup(self._status, self._buttons, id="summary")
        yield self._audit
        yield self.view

    @property
    def subject(self) -> SessionDetail | None:
        return self.session

    def on_mount(self) -> None:
        if self.link.why_not("changes"):
            self.view.when_empty = "The plugin does not list them."
        self.offer_buttons()
        self.load()

    def site_changed(self, news: News) -> None:
        if news == "sessions":
            self.load()

    def show_status(self, status: Content, audit: Content) -> None:
        self._status.update(status, layout=False)
        self._audit.update(audit, layout=False)
        self.offer_buttons()

    def offer_buttons(self) -> None:
        labels = {name: label for name, label in self.button_labels().items() if self.check_action(name, ())}
        if isinstance(self.focused, Button) and self.focused.id not in labels:
            self.view.steps.focus()
        self._buttons.offer(**labels)
        self.refresh_bindings()

    def button_labels(self) -> dict[str, str]:
        return {"cancel": "Cancel run", "undo_restore": "Undo restore", "restore": "Restore"}

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "restore_one":
            change = self.view.selected_change
            return bool(change and not change.restored and self.check_action("restore", ()))
        if action == "unfold":
            change = self.view.selected_change
            return bool(self.session and (self._unfolded or (change and change.derived)))
        if action in ("open_link", "copy_link"):
            return True if not self.view.at_changes and links_in(self.view.selected_result()) else None
        if action == "cancel":
            return self.session is not None and self.session.status == "running"
        return super().check_action(action, parameters)

    # Reading

    def wants_loading(self) -> bool:
        return True

    @latest_task
    async def load(self) -> None:
        """Read as much of the session as is on show, again, and follow it while it runs."""
        while (session_id := self.session_id) is not None and self.wants_loading():
            known = self.session
            try:
                found = await self.link.call(
                    partial(
                        reading.reread,
                        session_id=session_id,
                        known=known,
                        changes=len(self._changes),
                        full=self._unfolded,
                    )
                )
            except RespiraError as error:
                self.show_unreadable(error)
                return
            if found and session_id == self.session_id:
                self.session, page = found
                self._changes, self._change_total = page.changes, page.total
                self.show_session(self.session)
                if known is None and not self.view.steps.items:
                    self.view.changes.focus()
            if self.session is None or self.session.status != "running":
                return
            await asyncio.sleep(1)

    def show_unreadable(self, error: RespiraError) -> None:
        self._audit.update(line(f"✗ {error.message}", "$error"), layout=False)
        if self.session is None and not self.view.steps.items:
            self._status.update(line("The session cannot be read", "bold"), layout=False)

    def forget_session(self) -> None:
        self.session_id, self.session, self._changes, self._change_total = None, None, [], 0

    def show_session(self, session: SessionDetail) -> None:
        self.title = session.label
        ms = sum(run.ms for run in session.runs) if len(session.runs) == session.run_count else 0
        lasting = sum(effect.count for effect in session.effects)
        notes = len({note for run in session.runs for note in run.notes})
        status = dotted(
            status_words(session.status) + line(f" in {formats.duration(ms)}" if ms else ""),
            changes_summary(session),
            line(f"⚠ {lasting:,} cannot be undone", "$warning") if lasting else None,
            line(f"⚠ {formats.count(notes, 'note')}", "$warning") if notes else None,
        )
        self.show_status(status, audit_line(session))
        self.view.steps.empty = "A restore has no steps." if session.kind == "restore" else "No steps."
        self.view.steps.show(self.session_rows(session))
        self.view.show_changes(self._changes, session.effects, total=self._change_total)
        if session.status in ("failed", "cancelled") and not self.link.why_not("changes"):
            self.view.changes.empty = "None left: the run undid itself."

    def session_rows(self, session: SessionDetail) -> list[RunRow]:
        rows: list[RunRow] = []
        for number, run in enumerate(session.runs if session.kind != "restore" else [], 1):
            rows += run_rows(run, self.link, name=f"Run {number}" if session.run_count > 1 else "")
        if rows:
            rows.append(Audit(session))
        return rows

    @on(Rows.Ending, "#steps")
    def _near_last_run(self) -> None:
        self._more_runs()

    @on(Rows.Ending, "#changes")
    def _near_last_change(self) -> None:
        self._more_changes()

    @task
    async def _more_runs(self) -> None:
        if (session := self.session) and (offset := len(session.runs)) < session.run_count and offset:
            page = await self.link.call(
                lambda s: s.session(session.id, offset=offset, limit=reading.RUNS_PER_PAGE)
            )
            if page.runs and session is self.session:
                session.runs = [*session.runs, *page.runs]
                self.show_session(session)

    @task
    async def _more_changes(self) -> None:
        if (session := self.session) and (offset := len(self._changes)) < self._change_total:
            shown, full = self._changes, self._unfolded
            page = await self.link.call(
                lambda s: s.changes(session.id, offset=offset, limit=reading.CHANGES_PER_PAGE, full=full)
            )
            if page.changes and shown is self._changes:
                self._changes += page.changes
                self.show_session(session)

    # Acting

    async def on_button_pressed(self, event: Button.Pressed) -> None:
        await self.run_action(event.button.id or "")

    @task
    async def action_restore_one(self) -> None:
        change = self.view.selected_change
        if self.session and change and await restore(self, self.session, only=change):
            self.load()

    @task
    async def action_unfold(self) -> None:
        if session := self.session:
            full, count = not self._unfolded, len(self._changes)
            page = await self.link.call(lambda s: reading.first_changes(s, session.id, count, full=full))
            if session is self.session:
                self._unfolded, self._changes, self._change_total = full, page.changes, page.total
                self.show_session(session)

    @task
    async def action_cancel(self) -> None:
        """Another process runs this session, which may hold earlier runs. So it is never restored here."""
        if session_id := self.session_id:
            self.notify(STOPPING, timeout=3)
            await self.link.call(lambda site: site.cancel(session_id))

    @on(Rows.Moved, "#steps")
    def _offer_links(self) -> None:
        self.refresh_bindings()

    @task
    async def action_open_link(self) -> None:
        await follow_link(self.app, self.view.selected_result(), copy=False)

    @task
    async def action_copy_link(self) -> None:
        await follow_link(self.app, self.view.selected_result(), copy=True)

    def action_copy(self) -> None:
        if (data := self.view.selected_data()) is not None:
            self.app.copy(json.dumps(data, indent=2, ensure_ascii=False, default=str), "it as JSON")
