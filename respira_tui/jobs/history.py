"""Listing a site's sessions, and the calendar that the site keeps."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, tzinfo
from itertools import islice
from zoneinfo import ZoneInfo

from respira_tui.site.api import Site
from respira_tui.site.models import Change, Changes, Session, SiteInfo
from respira_tui.site.replies import parse

PAGE = 100


def zone_of(info: SiteInfo) -> tzinfo | None:
    """WordPress gives a zone's name, or an offset such as +05:30."""
    if info.timezone.startswith(("+", "-")):
        return datetime.strptime(info.timezone, "%z").tzinfo
    return ZoneInfo(info.timezone)


def start_of(day: date, info: SiteInfo) -> datetime:
    return datetime.combine(day, time(), zone_of(info))


@dataclass(frozen=True)
class SessionFilter:
    playbook: str | None = None
    since: date | None = None
    before: date | None = None
    with_empty_calls: bool = False

    def newest(self, site: Site, limit: int | None = None) -> list[Session]:
        return list(islice(self._walk(site, PAGE if self.before else min(limit or PAGE, PAGE)), limit))

    def _walk(self, site: Site, page_size: int) -> Iterator[Session]:
        last = None
        while True:
            page = site.sessions(
                limit=page_size, before=last, playbook=self.playbook, all=self.with_empty_calls
            )
            for session in page:
                if self.since and session.started_at < start_of(self.since, site.info):
                    return
                if not self.before or session.started_at < start_of(self.before, site.info):
                    yield session
            if len(page) < page_size:
                return
            last = page[-1].id


def with_changes(site: Site, sessions: Sequence[Session]) -> Iterator[tuple[Session, Iterable[Change]]]:
    """Many sessions share a request. Only one with more than a page of changes needs its own."""
    while sessions:
        reply = site.request("GET", "/changes", sessions=[one.id for one in sessions[:PAGE]])
        pages = parse(list[Changes], reply)
        for session, page in zip(sessions, pages, strict=False):
            yield session, page.changes if len(page.changes) >= page.total else site.all_changes(session.id)
        sessions = sessions[len(pages) :]
