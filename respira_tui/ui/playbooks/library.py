"""What the first screen knows of one site's playbooks."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from respira_tui.starters import starters

if TYPE_CHECKING:
    from respira_tui.playbook.editing.drafts import Drafts
    from respira_tui.playbook.format.models import Definition, Playbook, PlaybookSummary
    from respira_tui.ui.screen import BaseScreen


class Library:
    def __init__(self, screen: BaseScreen[Any]) -> None:
        self.screen = screen
        self.summaries: list[PlaybookSummary] = []
        self.unsent_inputs: dict[str, dict[str, Any]] = {}  # typed into a run form that was then closed
        self._fetched: dict[str, Playbook] = {}

    async def load(self) -> None:
        listed = await self.screen.link.call(lambda site: site.playbooks())
        self.summaries = sorted(listed, key=lambda playbook: (playbook.label.casefold(), playbook.id))
        # One that was deleted and made again may have its old version number, so versions cannot tell.
        self._fetched = {}

    def known(self, summary: PlaybookSummary) -> Playbook | None:
        return self._fetched.get(summary.id)

    async def fetch(self, playbook_id: str) -> Playbook:
        fetched = self._fetched  # an answer from before the next `load` is not kept past it
        await self.screen.link.load_catalogue()
        fetched[playbook_id] = playbook = await self.screen.link.call(
            lambda site: site.playbook(playbook_id, brief=True)
        )
        return playbook

    def has(self, playbook_id: object) -> bool:
        return any(playbook.id == playbook_id for playbook in self.summaries)

    def starters(self) -> list[Definition]:
        return list(starters().values())

    async def usable_starters(self) -> list[Definition]:
        """Also those for the plugins that the site has."""
        tools = {tool.name for tool in (await self.screen.link.load_catalogue()).tools}
        general = starters()
        return [
            starter
            for name, starter in starters(plugins=True).items()
            if name in general or {step["tool"] for step in starter["steps"]} <= tools
        ]

    def drafts(self) -> Drafts:
        from respira_tui.playbook.editing.drafts import Drafts

        return Drafts(self.screen.link.site.info.url)
