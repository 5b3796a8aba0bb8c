"""The table of tools, kept in step with the site."""

import threading
from collections.abc import Iterable
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from respira_tui.errors import RespiraError
from respira_tui.mcp import finding_tools, listing, playbook_tools, proposal_tools, run_tools, session_tools
from respira_tui.mcp.names import tool_name
from respira_tui.mcp.replies import Replies
from respira_tui.mcp.rights import Rights
from respira_tui.mcp.tool import AgentTool
from respira_tui.playbook.format.models import Playbook, PlaybookSummary
from respira_tui.site.api import Site

ToolCache = dict[str, tuple[tuple[object, ...], AgentTool]]  # by a playbook's id


class Toolbox:
    """Its methods block."""

    def __init__(self, site: Site, rights: Rights) -> None:
        self.rights = rights
        self.replies = Replies(has_tool=not rights.only_playbooks)
        self.listed: list[dict[str, Any]] = []  # as `tools/list` gives them
        self.playbooks: dict[str, AgentTool] = {}  # by id
        self._tools: dict[str, AgentTool] = {}  # listed or not, by each of their names
        self._site = site
        self._stamp: str | None = None
        self._cache: ToolCache = {}
        self._lock = threading.Lock()

    def find(self, name: str) -> AgentTool | None:
        """The index of unlisted tools leaves out `respira_`."""
        return self._tools.get(name) or self._tools.get(f"respira_{name}")

    def not_found(self, name: str) -> RespiraError:
        hint = "".join(f"Did you mean {near}?" for near in get_close_matches(name[:200], self._tools, 1))
        return RespiraError("respira_tool_not_found", f"This server has no tool {name[:200]}.", hint=hint)

    def refresh(self) -> bool:
        """Whether a client that has listed the tools should list them again."""
        with self._lock:
            stamp = self._site.pulse().definitions
            if stamp == self._stamp:
                return False
            before = self.listed
            self._build()
            is_first, self._stamp = self._stamp is None, stamp
            return not is_first and self.listed != before

    def _build(self) -> None:
        rights, general = self.rights, self._general_tools()
        self.playbooks = self._playbook_tools()
        playbooks = list(self.playbooks.values())
        offered, meta = _offered(general), []
        if not rights.only_playbooks:
            searched = offered + _offered(playbooks)
            may_write = rights.mode != "read-only"
            meta = [*finding_tools.tools(searched, "", may_write=may_write), self.replies.tool()]
            if not rights.all_tools:
                offered, index = listing.within_budget(meta, offered)
                meta = [*finding_tools.tools(searched, index, may_write=may_write), self.replies.tool()]
        every = [*playbooks, *general, *meta]
        self._tools = {name: tool for tool in every for name in (tool.name, tool_name(tool.name))}
        listed = [*meta, *offered, *_offered(playbooks)]
        if not self._site.can("preview"):
            listed = [replace(tool, controls=()) for tool in listed]
        self.listed = [listing.describe(tool) for tool in listed]

    def _general_tools(self) -> list[AgentTool]:
        site, rights = self._site, self.rights
        about_proposals = proposal_tools.tools() if site.can("proposals") else []
        if rights.only_playbooks:
            return about_proposals[:1] if rights.mode == "propose" else []
        tools: dict[str, AgentTool] = {}
        for tool in (
            *playbook_tools.tools(site.catalogue, rights, can_manage=site.info.user.can_manage),
            *session_tools.tools(rights),
            *about_proposals,
            *(run_tools.content_tool(tool, rights) for tool in site.catalogue.callable_tools),
        ):
            tools.setdefault(tool.name, tool)
        return list(tools.values())

    def _playbook_tools(self) -> dict[str, AgentTool]:
        by_name = {tool.name: tool for tool in self._site.catalogue.callable_tools}
        known, changed = self._changes()
        for playbook in changed:
            name = f"playbook_{playbook.id}"
            # A plugin may add a tool of any name. No id holds an underscore, so this takes no playbook's.
            while name in by_name:
                name += "_"
            tool = run_tools.playbook_tool(playbook, name, by_name, self.rights)
            known[playbook.id] = _revision(playbook), tool
        self._cache = known
        return {playbook_id: tool for playbook_id, (_, tool) in sorted(known.items())}

    def _changes(self) -> tuple[ToolCache, Iterable[Playbook]]:
        """The cached tools that are still current, and the playbooks whose tool must be built."""
        if not self._cache:
            return {}, self._site.full_playbooks()
        revisions = {summary.id: _revision(summary) for summary in self._site.playbooks()}
        known = {key: kept for key, kept in self._cache.items() if kept[0] == revisions.get(key)}
        changed = [key for key in revisions if key not in known]
        return known, self._site.full_playbooks(changed) if changed else ()


def _offered(tools: Iterable[AgentTool]) -> list[AgentTool]:
    """The rest still answer by name, to say why not."""
    return [tool for tool in tools if tool.is_allowed and not tool.closed]


def _revision(summary: PlaybookSummary) -> tuple[object, ...]:
    """It changes when the playbook is saved, and not when it runs."""
    return summary.version, summary.label, summary.description, summary.step_count
