"""The site's schedules, with their next and last runs."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import datetime

from textual.app import ComposeResult
from textual.content import Content

from respira_tui.errors import RespiraError
from respira_tui.jobs.history import zone_of
from respira_tui.jobs.schedules import outlook, removal_warning, settings_of, site_time, trigger_of
from respira_tui.site import schedules
from respira_tui.site.models import Cron
from respira_tui.site.schedules import Schedule, Task
from respira_tui.ui.actions import bindings
from respira_tui.ui.dialogs import Option, confirm, pick
from respira_tui.ui.link import News
from respira_tui.ui.schedules.adding import add_schedule
from respira_tui.ui.screen import BaseScreen
from respira_tui.ui.sessions.screen import SessionScreen
from respira_tui.ui.sessions.wording import value_details
from respira_tui.ui.tasks import latest_task, task
from respira_tui.ui.text import MUTED, block, line
from respira_tui.ui.widgets.details import BLANK, Details, Entry, heading
from respira_tui.ui.widgets.rows import Column, Rows

_STATES = {"active": ("●", "$success"), "paused": ("‖", "$warning"), "done": ("○", MUTED)}


class SchedulesScreen(BaseScreen[None]):
    TITLE = "Schedules"
    BINDINGS = bindings("schedules")
    HELP = """
    What the site runs or restores by itself, with nobody connected. Times are the site's.

    ● active, ‖ paused, ○ done, ✗ its last run or restore went wrong. Each run is a session in History.
    """
    DEFAULT_CSS = """
    SchedulesScreen {
        Details { height: 11; }
        &.-tall Details { height: 1fr; }
    }
    """

    def __init__(self) -> None:
        super().__init__()
        self._cron: Cron | None = None
        self._details = Details(classes="pane")
        self._rows: Rows[Schedule] = Rows(
            Column("  What", _what, share=3),
            Column("When", lambda one: line(trigger_of(one), MUTED), share=2),
            Column("As", lambda one: one.user, width=10, needs=100),
            Column("Next", self._next, width=14),
            Column("Last", self._last, width=14),
            key=lambda one: one.id,
            empty="Loading…",
            classes="pane",
        )
        self._rows.border_title = "Schedules"

    def compose_body(self) -> ComposeResult:
        yield from (self._rows, self._details)

    def on_mount(self) -> None:
        self._load()

    def site_changed(self, news: News) -> None:
        if news == "schedules":
            self._load()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        one = self._rows.current
        match action:
            case "pause":
                return bool(one and one.playbook and one.state == "active")
            case "resume":
                return bool(one and one.state == "paused")
            case "session":
                return bool(one and _session_of(one))
            case "remove":
                return one is not None
        return True

    @latest_task
    async def _load(self, select: str | None = None) -> None:
        try:
            found = await self.link.call(schedules.listed)
        except RespiraError as error:
            self._rows.empty = f"✗ {error.message}"
            self._rows.show([])
            return
        self._cron = found.cron
        self._rows.empty = f"Nothing is scheduled. Press {self.app.key_for('schedules.new')} to add one."
        self._rows.show(found.schedules, select=select)
        self.on_rows_moved()

    def on_rows_moved(self) -> None:
        one = self._rows.current
        self._details.show(self._describe(one) if one else [], one.label if one else "Schedule")
        self.refresh_bindings()

    async def on_rows_chosen(self) -> None:
        await self.run_action("session")

    def action_session(self) -> None:
        if (one := self._rows.current) and (session_id := _session_of(one)):
            self.app.push_screen(SessionScreen(session_id, one.label))

    @task
    async def action_new(self) -> None:
        playbooks = await self.link.call(lambda site: site.playbooks())
        options = [Option(one.id, one.label or one.id, one.id, one.description) for one in playbooks]
        chosen = await pick(self, "Schedule a playbook", options)
        if chosen and (added := await add_schedule(self, chosen)):
            self._load(select=added.id)

    @task
    async def action_pause(self) -> None:
        if one := self._rows.current:
            await self.link.call(lambda site: schedules.pause(site, one.id))
            self._load()

    @task
    async def action_resume(self) -> None:
        if not (one := self._rows.current):
            return
        message = "It was made on another site. If that site still runs it, both will."
        if not one.is_copy or await confirm(self, f"Run {one.label} on this site?", message, "Resume"):
            await self.link.call(lambda site: schedules.resume(site, one.id))
            self._load()

    @task
    async def action_remove(self) -> None:
        if not (one := self._rows.current):
            return
        message = removal_warning(one) or "Its playbook and its sessions stay."
        if await confirm(self, f"Remove the schedule of {one.label}?", message, "Remove", danger=True):
            await self.link.call(lambda site: schedules.remove(site, one.id))
            self._load()

    def _clock(self, when: datetime) -> str:
        local = when.astimezone(zone_of(self.link.site.info))
        return f"{local.day} {local:%b %H:%M}"

    def _next(self, one: Schedule) -> Content:
        if not one.coming:
            return line("" if one.state == "active" else one.state, MUTED)
        return line(("" if one.coming == one.next_at else "↺ ") + self._clock(one.coming))

    def _last(self, one: Schedule) -> Content:
        if not one.history:
            return line("")
        return _mark(one.history[0]) + line(self._clock(one.history[0].ended_at), MUTED)

    def _describe(self, one: Schedule) -> Iterator[Entry]:
        info = self.link.site.info
        if self._cron and self._cron.fault:
            yield block(f"⚠ {self._cron.fault} {self._cron.fix}", "$warning")
        if fault := one.fault:
            yield block(f"✗ {fault.summary}", "$error")
        if one.state != "done":
            yield block(outlook(one, info))
        yield from settings_of(one, info).items()
        if one.args:
            yield from (BLANK, heading("Inputs"), *value_details(one.args))
        if one.history:
            yield from (BLANK, heading("Last runs"))
        for ended in one.history:
            yield _mark(ended) + line(f"{site_time(ended.ended_at, info)}  ", MUTED) + block(ended.summary)


def _what(one: Schedule) -> Content:
    mark, style = ("✗", "$error") if one.fault else _STATES[one.state]
    return line(f"{mark} ", style) + line(one.label)


def _mark(ended: Task) -> Content:
    if ended.status == "succeeded":
        return line("✓ ", "$success")
    return line("✗ ", "$error") if ended.needs_attention else line("– ", MUTED)


def _session_of(one: Schedule) -> str | None:
    return one.session_id or next((ended.session_id for ended in one.history if ended.session_id), None)
