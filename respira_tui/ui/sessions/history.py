"""Every session on the site, whoever made it."""

from __future__ import annotations

from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content

from respira_tui import formats
from respira_tui.errors import ConnectError, RespiraError
from respira_tui.site.api import Site
from respira_tui.site.models import Session
from respira_tui.ui.actions import bindings
from respira_tui.ui.dialogs import prompt
from respira_tui.ui.link import News
from respira_tui.ui.sessions.operations import SessionOperations
from respira_tui.ui.sessions.screen import SessionScreen
from respira_tui.ui.sessions.wording import (
    audit_details,
    change_row,
    changes_summary,
    client_and_transport,
    short_id,
    status_mark,
)
from respira_tui.ui.tasks import latest_task, task
from respira_tui.ui.text import MUTED, block, line
from respira_tui.ui.widgets.details import Clipped, Details, Entry
from respira_tui.ui.widgets.rows import Column, Rows

PAGE = 100
GLIMPSE = 6


class HistoryScreen(SessionOperations[None]):
    TITLE = "History"
    BINDINGS = bindings("history")
    HELP = """
    Every run on this site, newest first: yours, your colleagues' and agents'. New ones appear by themselves.

    ✓ succeeded, ✗ failed, ■ cancelled, ! interrupted, ◐ partly failed, ▸ running, ↺ restored, ★ pinned.
    A session can be restored until it expires, and a pinned one never does.
    """
    DEFAULT_CSS = """
    HistoryScreen {
        Horizontal { height: 9; }
        &.-tall Horizontal { height: 12; }
        Details { width: 6fr; height: 100%; }
        #changes { width: 5fr; }
    }
    """

    def __init__(self, playbook: str | None = None) -> None:
        super().__init__()
        self._playbook = playbook
        self._sessions: list[Session] = []
        self._complete = True
        self._with_empty_calls = False
        self._details = Details(classes="pane")
        self._changes = Details(id="changes", classes="pane")
        self._listed: Session | None = None  # whose changes are on show
        self._rows: Rows[Session] = Rows(
            Column("  What", _what),
            Column("Id", lambda session: line(short_id(session.id), MUTED), width=8, needs=100),
            Column("Who", lambda session: session.user, width=9),
            Column("Via", lambda session: line(client_and_transport(session), MUTED), width=9),
            Column("Changes", partial(changes_summary, short=True), width=14),
            Column("When", lambda session: line(formats.clock(session.started_at), MUTED), width=12),
            key=lambda session: session.id,
            empty="Loading…",
            classes="pane",
        )

    def compose_body(self) -> ComposeResult:
        yield self._rows
        yield Horizontal(self._details, self._changes)

    @property
    def subject(self) -> Session | None:
        return self._rows.current

    def on_mount(self) -> None:
        if why := self.link.why_not("sessions"):
            self.notify(why, timeout=10)
        self.load()

    def site_changed(self, news: News) -> None:
        if news == "sessions":
            self.load()

    def on_rows_moved(self) -> None:
        session = self._rows.current
        self._details.show(audit_details(session) if session else [], session.label if session else "Session")
        self.refresh_bindings()
        if session is None or session != self._listed:
            if not (session and self._listed and session.id == self._listed.id):
                self._changes.show([], "Changes")
            self._listed = None
            self._list_changes()

    @task
    async def _list_changes(self) -> None:
        """One request at a time, so that holding an arrow key does not queue one for every row passed."""
        while (session := self._rows.current) and session != self._listed:
            rows: list[Entry] = []
            try:
                if session.change_count or not session.changes_known:
                    page = await self.link.call(
                        partial(Site.changes, session_id=session.id, limit=GLIMPSE, brief=True)
                    )
                    rows = [Clipped(change_row(change)) for change in page.changes]
                    if page.total > len(rows):
                        rows.append(line(f"… and {page.total - len(rows):,} more", MUTED))
            except RespiraError as error:
                rows = [block(error.message, MUTED)]
            if session == self._rows.current:
                self._listed = session
                self._changes.show(rows or [line("None.", MUTED)], "Changes")

    def on_rows_chosen(self) -> None:
        self.action_open()

    def on_rows_ending(self) -> None:
        self._load_older()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "all":
            return self._playbook is not None
        return self.subject is not None if action == "open" else super().check_action(action, parameters)

    def _page(self, site: Site, before: str | None = None) -> list[Session]:
        return site.sessions(limit=PAGE, before=before, playbook=self._playbook, all=self._with_empty_calls)

    @latest_task
    async def load(self) -> None:
        """Read the newest page again, and the one at the cursor: the cost stays the same however far down."""
        above = self._rows.index - PAGE // 2
        anchor = self._sessions[above].id if above > 0 else None
        try:
            newest, nearby = await self.link.call(
                lambda site: (self._page(site), self._page(site, anchor) if anchor else [])
            )
        except ConnectError:
            return  # the header says so, and reconnecting loads it
        known = [session.id for session in self._sessions]
        if len(newest) == PAGE and newest[-1].id in known:
            fresh = {session.id: session for session in nearby}
            older = self._sessions[known.index(newest[-1].id) + 1 :]
            self._sessions = newest + [fresh.get(session.id, session) for session in older]
        else:
            self._sessions, self._complete = newest, len(newest) < PAGE
        self._show()

    @task
    async def _load_older(self) -> None:
        if self._complete:
            return
        last = self._sessions[-1].id
        page = await self.link.call(lambda site: self._page(site, last))
        if self._sessions and self._sessions[-1].id == last:
            self._sessions, self._complete = self._sessions + page, len(page) < PAGE
        self._show()

    def _show(self) -> None:
        rows = self._rows
        rows.empty = "Nothing has run yet. Every run will be listed here, ready to restore."
        rows.border_title = line(f"Sessions of {self._playbook}" if self._playbook else "Sessions")
        rows.border_subtitle = (
            f"{len(self._sessions):,}{'' if self._complete else '+'}" if self._sessions else ""
        )
        rows.show(self._sessions)

    def action_open(self) -> None:
        if session := self._rows.current:
            self.app.push_screen(SessionScreen(session.id, session.label))

    def action_all(self) -> None:
        self._playbook, self._sessions, self._complete = None, [], True
        self._rows.move_to(0)
        self.load()

    @task
    async def action_report(self) -> None:
        from respira_tui.ui.sessions.reports import export_period

        await export_period(self, self._playbook)

    def action_empty(self) -> None:
        self._with_empty_calls = not self._with_empty_calls
        self._sessions, self._complete = [], True
        self._rows.move_to(0)
        self.notify(
            f"Calls that changed nothing are {'shown' if self._with_empty_calls else 'hidden'}.", timeout=3
        )
        self.load()

    @task
    async def action_find(self) -> None:
        if typed := (await prompt(self, "Find a session", "Its id, or the start of it") or "").strip():
            session = await self.link.call(lambda site: site.session(typed, limit=0))
            self.app.push_screen(SessionScreen(session.id, session.label))


def _what(session: Session) -> Content:
    pin = line("★ ", "$warning") if session.pinned else ""
    return status_mark(session.status) + " " + pin + line(session.label)
