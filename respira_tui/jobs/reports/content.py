"""What a report says, whatever its format."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from html import unescape
from typing import Any

from respira_tui import formats
from respira_tui.html_text import visible_text
from respira_tui.jobs.history import SessionFilter, start_of, with_changes, zone_of
from respira_tui.site.api import Site
from respira_tui.site.models import Change, FieldChange, Preview, Session
from respira_tui.word_diff import fold, word_diff

_LONGEST_VALUE = 300
_MARKUP = re.compile(r"<!--|</\w+>|<\w+[^<>]*/>|<(img|br|hr)\b")
_FOR_REDIRECTS = ("earlier slug", "earlier date")
_VERBS = {"created": "Added", "updated": "Changed", "deleted": "Removed"}


@dataclass
class Line:
    """A changed object, or one of its fields."""

    action: str
    subject: str
    field: str = ""
    before: str = ""
    after: str = ""


@dataclass
class Job:
    title: str
    when: datetime
    who: str
    session_id: str = ""
    remark: str = ""
    change_count: int = 0
    lines: list[Line] = field(default_factory=list)
    results: list[tuple[str, str]] = field(default_factory=list)


@dataclass
class Report:
    site_name: str
    url: str
    title: str
    jobs: list[Job]
    remark: str = ""

    @property
    def summary(self) -> str:
        changes = sum(job.change_count for job in self.jobs)
        return f"{formats.count(len(self.jobs), 'job')}, {formats.count(changes, 'change')}."


def period_report(site: Site, chosen: SessionFilter) -> Report:
    """Oldest first. Work that was taken back is left out, as the site no longer shows it."""
    site.require("sessions")
    sessions, since, before = chosen.newest(site), chosen.since, chosen.before
    assert since
    kept = [one for one in reversed(sessions) if one.kind != "restore" and one.restorable_count]
    jobs = [job for found in with_changes(site, kept) if (job := _job(site, *found)).change_count]
    info, now = site.info, formats.now()
    last = before - timedelta(days=1) if before else now.astimezone(zone_of(info))
    report = Report(info.name, info.url, f"Work done, {day(since)} to {day(last)}", jobs)
    if info.retention_days and start_of(since, info) < now - timedelta(days=info.retention_days):
        report.remark = f"Records are kept for {info.retention_days} days, so earlier work may be missing."
    return report


def session_report(site: Site, session_id: str) -> Report:
    session = site.session(session_id, limit=1)
    job = _job(site, session, site.all_changes(session.id))
    if session.status != "succeeded":
        job.remark = "Some of it failed." if session.status == "mixed" else "It did not finish."
    elif session.restored_by and session.restorable_count < session.change_count:
        job.remark = f"{'Part of it' if job.change_count else 'It'} has since been taken back."
    if session.run_count == 1 and session.kind == "run" and session.runs:
        # The recorded result, which has no secrets.
        job.results = list(_results(session.runs[0].result or {}))
    return Report(site.info.name, site.info.url, session.label, [job])


def preview_report(site: Site, label: str, preview: Preview) -> Report:
    info = site.info
    job = Job(label, formats.now().astimezone(zone_of(info)), info.user.login)
    job.remark = "This is a preview. Nothing has been changed yet."
    _add_changes(job, preview.changes)
    return Report(info.name, info.url, f"Planned: {label}", [job])


def day(when: date) -> str:
    return f"{when.day} {when:%B %Y}"


def _job(site: Site, session: Session, changes: Iterable[Change]) -> Job:
    job = Job(session.label, session.started_at.astimezone(zone_of(site.info)), session.user, session.id)
    _add_changes(job, (change for change in changes if not change.restored))
    return job


def _add_changes(job: Job, changes: Iterable[Change]) -> None:
    for change in (one for one in changes if not one.internal):
        job.change_count += 1
        verb, subject = _VERBS[change.action], change.label
        fields = change.fields if change.action == "updated" else []
        lines = [
            Line(verb, subject, one.name, *_values(one)) for one in fields if one.name not in _FOR_REDIRECTS
        ]
        job.lines += lines or [Line(verb, subject)]


def _values(changed: FieldChange) -> tuple[str, str]:
    """As a visitor reads them. Of a long text, only the parts that differ."""
    if changed.hidden:
        return "", "(not shown)"
    if changed.names:
        return changed.names
    before, after = (
        visible_text(text) if _MARKUP.search(text) else unescape(text)
        for text in (changed.before or "", changed.after or "")
    )
    if before == after and changed.before != changed.after:
        return "", "(layout, links or pictures)"
    if max(len(before), len(after)) > _LONGEST_VALUE // 2:
        pieces = [
            (kind, "…" if kind == "folded" else text) for kind, text in fold(word_diff(before, after), 30)
        ]
        before, after = (
            "".join(text for kind, text in pieces if kind != other) for other in ("added", "removed")
        )
    return _cut(before), _cut(after)


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…"


def _results(value: Any, name: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key, entry in value.items():
            yield from _results(entry, f"{name}: {formats.in_words(key)}".removeprefix(": "))
    else:
        yield name, _result_text(value)


def _result_text(value: Any) -> str:
    if isinstance(value, list):
        return "\n".join(map(_result_text, value)) or "None"
    if isinstance(value, dict):
        return ", ".join(f"{formats.in_words(key)}: {_result_text(entry)}" for key, entry in value.items())
    if isinstance(value, bool):
        return "Yes" if value else "No"
    # Only whole entities, since an address may hold "&copy=1".
    text = value if isinstance(value, str) else "" if value is None else json.dumps(value)
    return re.sub(r"&#?\w+;", lambda entity: unescape(entity[0]), text)
