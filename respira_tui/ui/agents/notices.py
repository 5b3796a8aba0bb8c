"""Notifies the user of an agent's sessions, and of new proposals, on any screen."""

from __future__ import annotations

from typing import TYPE_CHECKING

from respira_tui import formats
from respira_tui.errors import RespiraError
from respira_tui.ui.base_app import BaseApp
from respira_tui.ui.link import News

if TYPE_CHECKING:
    from respira_tui.site.models import Session

_RECENT_SESSIONS = 20


class AgentNotices:
    def __init__(self, app: BaseApp) -> None:
        self._app = app
        # Each session's number of runs. None until the first check.
        self._reported: dict[str, int] | None = None
        self._proposals: set[str] = set()

    def site_changed(self, news: News) -> None:
        if news == "site":
            self._reported, self._proposals = None, set()
        if news == "proposals":
            self._announce_proposals()
        if news in ("site", "sessions"):
            self._app.run_worker(self._check, group="agents", exclusive=True)  # type: ignore[arg-type]

    def _announce_proposals(self) -> None:
        link = self._app.link
        fresh = [one for one in link.proposals if one.id not in self._proposals]
        self._proposals = {one.id for one in link.proposals}
        if fresh and link.info and not link.info.user.under_review:
            more = f" And {formats.count(len(fresh) - 1, 'more proposal')}." if len(fresh) > 1 else ""
            where = f"Press {self._app.key_for('playbooks.review')} in the list to review."
            text = f"{fresh[-1].label}: {fresh[-1].summary}.{more}"
            is_reviewing = self._app.heading == "Review"
            self._app.notify(
                text if is_reviewing else f"{text}\n{where}", title=f"{fresh[-1].author} proposes"
            )

    async def _check(self) -> None:
        try:
            sessions = await self._app.link.call(lambda site: site.sessions(limit=_RECENT_SESSIONS))
        except RespiraError:
            return  # the header shows the outage
        ended = [one for one in sessions if _is_from_agent(one) and one.status != "running"]
        reported, self._reported = self._reported, {one.id: one.run_count for one in ended}
        fresh = [one for one in ended if reported is not None and reported.get(one.id) != one.run_count]
        if fresh:
            more = f" And {formats.count(len(fresh) - 1, 'more session')}." if len(fresh) > 1 else ""
            where = f"Press {self._app.key_for('playbooks.history')} in the list to inspect or restore."
            self._app.notify(f"{_summary(fresh[0])}{more}\n{where}", title=f"An agent, as {fresh[0].user}")


def _is_from_agent(session: Session) -> bool:
    return session.client == "mcp" or session.door in ("wire", "ability")


def _summary(session: Session) -> str:
    outcome = (
        formats.count(session.change_count, "change") if session.status == "succeeded" else session.status
    )
    return f"{'Restored ' if session.kind == 'restore' else ''}{session.label}: {outcome}."
