"""Telling the person that an agent has done something, whichever screen they are on."""

from __future__ import annotations

from typing import TYPE_CHECKING

from respira_tui import formats
from respira_tui.errors import RespiraError
from respira_tui.ui.base_app import BaseApp
from respira_tui.ui.link import News

if TYPE_CHECKING:
    from respira_tui.site.models import Session

_LOOKED_AT = 20


class AgentNotices:
    def __init__(self, app: BaseApp) -> None:
        self._app = app
        self._told: dict[str, int] | None = None  # each session's number of runs; None until the first look

    def hear(self, news: News) -> None:
        if news == "site":
            self._told = None
        if news in ("site", "sessions"):
            self._app.run_worker(self._look, group="agents", exclusive=True)  # type: ignore[arg-type]

    async def _look(self) -> None:
        try:
            sessions = await self._app.link.call(lambda site: site.sessions(limit=_LOOKED_AT))
        except RespiraError:
            return  # the header says so
        ended = [one for one in sessions if _is_agents(one) and one.status != "running"]
        told, self._told = self._told, {one.id: one.run_count for one in ended}
        fresh = [one for one in ended if told is not None and told.get(one.id) != one.run_count]
        if fresh:
            more = f" And {formats.count(len(fresh) - 1, 'more session')}." * (len(fresh) > 1)
            where = f"Press {self._app.key_for('playbooks.history')} in the list to inspect or restore."
            self._app.notify(f"{_words(fresh[0])}{more}\n{where}", title=f"An agent, as {fresh[0].user}")


def _is_agents(session: Session) -> bool:
    return session.client == "mcp" or session.door in ("wire", "ability")


def _words(session: Session) -> str:
    outcome = (
        formats.count(session.change_count, "change") if session.status == "succeeded" else session.status
    )
    return f"{'Restored ' * (session.kind == 'restore')}{session.label}: {outcome}."
