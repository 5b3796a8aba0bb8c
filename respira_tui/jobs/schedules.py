"""Scheduling on one site or many, and the words that every front uses for a schedule."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from respira_tui.errors import RespiraError
from respira_tui.jobs.fleet import Member, Write
from respira_tui.jobs.group_jobs import GroupJob
from respira_tui.jobs.groups import own_values
from respira_tui.jobs.history import zone_of
from respira_tui.jobs.resume import find_session
from respira_tui.playbook.format.typed_secrets import input_schema
from respira_tui.site import schedules
from respira_tui.site.api import Args, Site
from respira_tui.site.models import Session, SiteInfo
from respira_tui.site.schedules import Schedule
from respira_tui.site.uploads import with_files


def site_time(when: datetime, info: SiteInfo) -> str:
    local = when.astimezone(zone_of(info))
    return f"{local:%a} {local.day} {local:%b %Y, %H:%M %Z}"


def trigger_of(schedule: Schedule) -> str:
    if schedule.session_id:
        return "restore"
    return schedule.cron or (f"on {schedule.on}" if schedule.on else "once")


def outlook(schedule: Schedule, info: SiteInfo) -> str:
    """What it will do next, as sentences."""
    parts = []
    if schedule.state == "paused":
        parts.append("Paused, since this site is a copy or has moved." if schedule.is_copy else "Paused.")
    elif schedule.next_at:
        parts.append(f"Runs on {site_time(schedule.next_at, info)}.")
    elif schedule.on:
        parts.append(f"Waits for {schedule.on}.")
    if schedule.restore_at and not schedule.is_copy:
        parts.append(f"Restores on {site_time(schedule.restore_at, info)}.")
    return " ".join(parts) or "Done."


def settings_of(schedule: Schedule, info: SiteInfo) -> dict[str, str]:
    facts = {
        "Playbook": schedule.playbook,
        "Session": schedule.session_id,
        "When": schedule.playbook and trigger_of(schedule),
        "Lasts": schedule.lasts,
        "Waiting for": schedule.is_postponed and "a post to be closed in the editor",
        "Queued": schedule.queued and f"{schedule.queued:,}",
        "Runs as": schedule.user,
        "Mail": schedule.notify and schedule.notify + (", for failures" if schedule.failures_only else ""),
        "Added": f"by {schedule.created_by}, {site_time(schedule.created_at, info)}",
    }
    return {name: value for name, value in facts.items() if value}


def removal_warning(schedule: Schedule) -> str:
    """Empty unless a run that has happened is still to be restored."""
    return "What it has changed stays, and will not be restored." if schedule.is_up else ""


def add_for_playbook(site: Site, playbook_id: str, args: Args, *, dry_run: bool, **settings: Any) -> Schedule:
    # Nothing is sent: the site refuses a file, which it could not keep.
    args = with_files(site, input_schema(site.playbook(playbook_id, brief=True)), args, preview=True)
    return schedules.add(site, playbook=playbook_id, args=args, dry_run=dry_run, **settings)


@contextmanager
def restoring_later(site: Site, session_id: str, playbook_id: str, until: str) -> Iterator[Schedule]:
    """Around a run. The restore is booked first, so that it happens even if this process dies."""
    label = site.playbook(playbook_id, brief=True).label
    booked = schedules.add(site, session=session_id, label=label, until=until)
    try:
        yield booked
    finally:
        with suppress(RespiraError):
            session = find_session(site, session_id)
            if session is None or not _needs_its_time(site, session, booked):
                schedules.remove(site, booked.id)
                booked.restore_at = None


def _needs_its_time(site: Site, session: Session, booked: Schedule) -> bool:
    """A run that found its changes made already prolongs the run that made them."""
    if session.restorable_count or session.status != "succeeded":
        return bool(session.restorable_count) or session.status == "running"
    return any(other.is_up and other.id != booked.id for other in schedules.listed(site).schedules)


@dataclass
class UntilJob:
    """A group's run, restored later on each site."""

    run: GroupJob
    session_id: str
    playbook_id: str
    until: str
    writes = True

    def __call__(self, site: Site, member: Member) -> Write | None:
        schedules.add(site, session=self.session_id, label="", until=self.until, dry_run=True)
        write = self.run(site, member)

        def write_until() -> None:
            assert write
            with restoring_later(site, self.session_id, self.playbook_id, self.until):
                write()

        return write and write_until


@dataclass
class AddJob:
    playbook_id: str
    args: Args
    settings: dict[str, Any]
    writes: bool

    def __call__(self, site: Site, member: Member) -> Write | None:
        usual = own_values(member.saved, input_schema(site.playbook(self.playbook_id, brief=True)))

        def add(dry_run: bool) -> Schedule:
            return add_for_playbook(
                site, self.playbook_id, usual | self.args, dry_run=dry_run, **self.settings
            )

        def end(schedule: Schedule) -> None:
            member.end("succeeded", outlook(schedule, site.info), schedule.model_dump(mode="json"))

        planned = add(True)
        if self.writes:
            return lambda: end(add(False))
        end(planned)
        return None


@dataclass
class ChangeJob:
    """Pauses, resumes or removes the schedule of a playbook."""

    change: Callable[[Site, str], Schedule]
    playbook_id: str
    writes = True

    def __call__(self, site: Site, member: Member) -> Write | None:
        if not any(self.playbook_id in (one.playbook, one.id) for one in schedules.listed(site).schedules):
            member.end("unchanged", "has no such schedule")
            return None

        def write() -> None:
            done = self.change(site, self.playbook_id)
            said = (
                f"Removed. {removal_warning(done)}"
                if self.change is schedules.remove
                else outlook(done, site.info)
            )
            member.end("succeeded", said.strip(), done.model_dump(mode="json"))

        return write
