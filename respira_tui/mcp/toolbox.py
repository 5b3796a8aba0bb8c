"""The table of tools, kept in step with the site."""

import threading
from collections.abc import Iterable

from respira_tui.mcp import playbook_tools, run_tools, session_tools
from respira_tui.mcp.rights import Rights
from respira_tui.mcp.tool import AgentTool
from respira_tui.playbook.format.models import Playbook, PlaybookSummary
from respira_tui.site.api import Site

ToolCache = dict[str, tuple[tuple[object, ...], AgentTool]]  # by a playbook's id


class Toolbox:
    """Its methods block."""

    def __init__(self, site: Site, rights: Rights) -> None:
        self.tools: dict[str, AgentTool] = {}
        self._site = site
        self._rights = rights
        self._stamp: str | None = None
        self._playbooks: ToolCache = {}
        self._lock = threading.Lock()

    def listed(self) -> list[AgentTool]:
        """The rest can still be called, so that the site says why not."""
        can_manage = self._site.info.user.can_manage
        return [tool for tool in self.tools.values() if can_manage or not tool.for_managers]

    def refresh(self) -> bool:
        """Whether a client that has listed the tools should list them again."""
        with self._lock:
            stamp = self._site.pulse().definitions
            if stamp == self._stamp:
                return False
            before, self.tools = self.tools, self._build()
            is_first, self._stamp = self._stamp is None, stamp
            return not is_first and self.tools != before

    def _build(self) -> dict[str, AgentTool]:
        catalogue = self._site.catalogue
        tools: dict[str, AgentTool] = {}
        if not self._rights.only_playbooks:
            own = playbook_tools.tools(catalogue) + session_tools.tools(may_force=self._rights.force)
            for tool in [*own, *map(run_tools.content_tool, catalogue.callable_tools)]:
                tools.setdefault(tool.name, tool)
        by_name = {tool.name: tool for tool in catalogue.callable_tools}
        known, changed = self._changes()
        for playbook in changed:
            name = f"playbook_{playbook.id}"
            # A plugin may add a tool of any name. No id holds an underscore, so this takes no playbook's.
            while name in by_name:
                name += "_"
            known[playbook.id] = _revision(playbook), run_tools.playbook_tool(playbook, name, by_name)
        self._playbooks = known
        return tools | {tool.name: tool for _, (_, tool) in sorted(known.items())}

    def _changes(self) -> tuple[ToolCache, Iterable[Playbook]]:
        """The cached tools that are still current, and the playbooks whose tool must be built."""
        if not self._playbooks:
            return {}, self._site.full_playbooks()
        revisions = {summary.id: _revision(summary) for summary in self._site.playbooks()}
        known = {key: kept for key, kept in self._playbooks.items() if kept[0] == revisions.get(key)}
        changed = [key for key in revisions if key not in known]
        return known, self._site.full_playbooks(changed) if changed else ()


def _revision(summary: PlaybookSummary) -> tuple[object, ...]:
    """It changes when the playbook is saved, and not when it runs."""
    return summary.version, summary.label, summary.description, summary.step_count
