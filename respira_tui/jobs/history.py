"""Listing a site's sessions, and the calendar that the site keeps."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, tzinfo
from itertools import islice
from zoneinfo import ZoneInfo

from respira_tui.site.api import Site
from respira_tui.site.models import Session, SiteInfo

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
