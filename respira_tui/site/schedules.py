"""Schedules: playbooks that the site runs by itself, and sessions that it restores at a set time."""

from datetime import datetime
from typing import Any, Literal

from respira_tui.playbook.format.models import Model
from respira_tui.site.api import Site, route
from respira_tui.site.models import Cron
from respira_tui.site.replies import parse


class Task(Model):
    """A schedule's run or restore that has ended."""

    id: str
    kind: Literal["run", "restore"]
    status: Literal["succeeded", "failed", "interrupted", "skipped", "conflict"]
    needs_attention: bool = False
    due_at: datetime
    ended_at: datetime
    session_id: str | None = None
    message: str = ""

    @property
    def summary(self) -> str:
        ending = {"conflict": "is incomplete", "succeeded": "succeeded", "failed": "failed"}
        return f"The {self.kind} {ending.get(self.status, f'was {self.status}')}. {self.message}".strip()


class Schedule(Model):
    id: str
    label: str
    playbook: str | None = None
    session_id: str | None = None  # in place of a playbook, the session that it restores
    args: dict[str, Any] = {}  # secrets are masked
    cron: str | None = None
    at: datetime | None = None
    on: str | None = None
    lasts: str | None = None  # how long after each run it is restored
    user: str
    notify: str | None = None
    failures_only: bool = False
    state: Literal["active", "paused", "done"]
    is_copy: bool = False  # it was made on another site, of which this one is a copy
    next_at: datetime | None = None
    restore_at: datetime | None = None
    is_up: bool = False  # whether a run that has happened is still to be restored
    queued: int = 0
    is_postponed: bool = False  # whether a run or restore waits for an open editor
    history: list[Task] = []  # newest first
    created_by: str = ""
    created_at: datetime

    @property
    def coming(self) -> datetime | None:
        """Its next run or restore."""
        return min(filter(None, (self.next_at, None if self.is_copy else self.restore_at)), default=None)

    @property
    def fault(self) -> Task | None:
        """Its last run, or its last restore, if that went wrong."""
        last = {task.kind: task for task in reversed(self.history) if task.needs_attention or task.session_id}
        return next((task for task in self.history if task in last.values() and task.needs_attention), None)


class Schedules(Model):
    schedules: list[Schedule]
    cron: Cron | None = None


class Event(Model):
    name: str
    label: str
    fields: list[str]  # the inputs that it can give a run


def listed(site: Site) -> Schedules:
    """An administrator sees all of them, and others those that run as them."""
    return parse(Schedules, site.request("GET", "/schedules"))


def events(site: Site) -> list[Event]:
    return parse(list[Event], site.request("GET", "/events"))


def add(site: Site, *, dry_run: bool = False, **settings: Any) -> Schedule:
    """The settings are those of `POST /schedules` in docs/protocol.md."""
    return parse(Schedule, site.request("POST", "/schedules", dry_run=dry_run, **settings))


def pause(site: Site, name: str) -> Schedule:
    """`name` is a schedule's id, the start of it, or its playbook's id."""
    return parse(Schedule, site.request("POST", route("schedules", name, "pause")))


def resume(site: Site, name: str) -> Schedule:
    return parse(Schedule, site.request("POST", route("schedules", name, "resume")))


def remove(site: Site, name: str) -> Schedule:
    """The schedule as it was."""
    return parse(Schedule, site.request("DELETE", route("schedules", name)))
