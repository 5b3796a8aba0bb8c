"""The proposals that wait for a person, each with its diff."""

from __future__ import annotations

from functools import partial

from textual.app import ComposeResult

from respira_tui import formats
from respira_tui.errors import RespiraError
from respira_tui.site import proposals
from respira_tui.site.proposals import Proposal, ProposalDetail
from respira_tui.ui.actions import bindings
from respira_tui.ui.dialogs import confirm, prompt
from respira_tui.ui.link import News, in_thread
from respira_tui.ui.review.wording import proposal_details, proposal_row
from respira_tui.ui.screen import BaseScreen
from respira_tui.ui.sessions.screen import SessionScreen
from respira_tui.ui.sessions.wording import short_id
from respira_tui.ui.tasks import latest_task, task
from respira_tui.ui.text import MUTED, block, line
from respira_tui.ui.widgets.details import Details
from respira_tui.ui.widgets.rows import Column, Rows

CHANGES_AT_ONCE = 50


class ReviewScreen(BaseScreen[None]):
    TITLE = "Review"
    BINDINGS = bindings("review")
    HELP = """
    What agents and colleagues have proposed, oldest first. Nothing here has been written yet.

    Approving runs exactly the diff that you see, as a session that you can restore. If the site has changed
    since, nothing is written, and the new diff is shown. In a diff, [-this-] goes and {+this+} comes.

    ◇ waiting, ✓ approved, ✗ approved but failed, ■ rejected, – expired.
    """
    DEFAULT_CSS = """
    ReviewScreen {
        Rows { height: 7; }
        &.-tall Rows { height: 10; }
        Details { height: 1fr; }
    }
    """

    def __init__(self) -> None:
        super().__init__()
        self._with_decided = False
        self._listed: Proposal | None = None  # the row that the diff was read for
        self._shown: ProposalDetail | None = None
        self._changes_shown = CHANGES_AT_ONCE
        self._details = Details(classes="pane")
        self._rows: Rows[Proposal] = Rows(
            Column("  What", proposal_row, share=3),
            Column("By", lambda proposal: proposal.author),
            Column("Id", lambda proposal: line(short_id(proposal.id), MUTED), width=8, needs=100),
            Column("When", lambda proposal: line(formats.clock(proposal.created_at), MUTED), width=12),
            key=lambda proposal: proposal.id,
            empty="Loading…",
            classes="pane",
        )

    def compose_body(self) -> ComposeResult:
        yield from (self._rows, self._details)

    def on_mount(self) -> None:
        self._load()

    def site_changed(self, news: News) -> None:
        if news == "proposals":
            self._load()

    @property
    def _subject(self) -> ProposalDetail | None:
        """Only a proposal whose diff is on the screen can be decided."""
        row = self._rows.current
        return self._shown if row and self._shown and row.id == self._shown.id else None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        subject, user = self._subject, self.link.info and self.link.info.user
        is_waiting = subject is not None and subject.status == "waiting"
        match action:
            case "approve":
                return bool(is_waiting and user and not user.under_review)
            case "reject":
                return is_waiting
            case "next":
                return len(self._rows.items) > 1
            case "more":
                return subject is not None and len(subject.changes) > self._changes_shown
            case "session":
                return bool(subject and subject.session_id)
        return True

    @latest_task
    async def _load(self) -> None:
        try:
            found = await self.link.call(partial(proposals.listed, all=self._with_decided))
            self._rows.empty = "No proposals yet." if self._with_decided else "Nothing waits for review."
        except RespiraError as error:
            found, self._rows.empty = [], f"✗ {error.message}"
        self._rows.border_title = "All proposals" if self._with_decided else "Waiting"
        self._rows.border_subtitle = f"{len(found):,}" if found else ""
        self._rows.show(found)

    def on_rows_moved(self) -> None:
        if self._subject is None:
            self._listed = self._shown = None
            self._details.show([], "Diff")
        self.refresh_bindings()
        self._read()

    @task
    async def _read(self) -> None:
        """One request at a time, so that holding a key does not queue one for every row passed."""
        while (row := self._rows.current) and row != self._listed:
            try:
                detail = await self.link.call(partial(proposals.get, proposal_id=row.id))
                await self._show(detail, CHANGES_AT_ONCE)
            except RespiraError as error:
                self._shown = None
                self._details.show([block(f"✗ {error.message}", "$error")], "Diff")
            self._listed = row

    async def _show(self, detail: ProposalDetail, changes: int) -> None:
        entries = proposal_details(detail, changes, self.app.key_for("review.more"))
        # Comparing long pages takes a while.
        laid_out = await in_thread(lambda: list(entries))
        if self._rows.current and self._rows.current.id == detail.id:
            self._shown, self._changes_shown = detail, changes
            revision = f" · revision {detail.revision}" if detail.revision > 1 else ""
            self._details.show(laid_out, f"{detail.label} · {short_id(detail.id)}{revision}")
            self.refresh_bindings()

    def action_next(self) -> None:
        self._rows.move_to((self._rows.index + 1) % len(self._rows.items))

    def action_scroll(self) -> None:
        self._details.scroll_page_down(animate=False)

    def action_scroll_back(self) -> None:
        self._details.scroll_page_up(animate=False)

    @task
    async def action_more(self) -> None:
        if subject := self._subject:
            await self._show(subject, self._changes_shown * 4)

    def action_all(self) -> None:
        self._with_decided = not self._with_decided
        self._load()

    def action_session(self) -> None:
        if (subject := self._subject) and subject.session_id:
            self.app.push_screen(SessionScreen(subject.session_id, subject.label))

    @task
    async def action_approve(self) -> None:
        if not (subject := self._subject):
            return
        unread = len(subject.changes) - self._changes_shown
        message = f"{subject.summary}, proposed by {subject.author}."
        message += f"\n{formats.count(unread, 'change')} not shown yet." if unread > 0 else ""
        verb = "Approve on production" if self.link.is_production else "Approve"
        if not await confirm(self, f"Approve {subject.label}?", message, verb):
            return
        try:
            run = await self.link.call(lambda site: proposals.approve(site, subject.id, subject.revision))
        except RespiraError as error:
            if fresh := proposals.new_diff(error):
                await self._show(fresh, CHANGES_AT_ONCE)
            raise
        finally:
            self._changed()
        if run.error:
            self.notify(f"{run.error.message}\n{run.error.hint}".strip(), severity="error", timeout=12)
        else:
            self.notify(f"Approved. It is the session {short_id(run.id)} in History.", title=subject.label)

    @task
    async def action_reject(self) -> None:
        if not (subject := self._subject):
            return
        reason = await prompt(self, f"Reject {subject.label}", f"Why? {subject.author} can read this.")
        if reason is not None:
            await self.link.call(lambda site: proposals.reject(site, subject.id, reason))
            self.notify("Rejected.", title=subject.label)
            self._changed()

    def _changed(self) -> None:
        self._load()
        self.link.check_now()
