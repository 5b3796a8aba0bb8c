"""Which tools `tools/list` holds. A client sends the list with every message, so it has a budget."""

import json
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from respira_tui.mcp.controls import offered_schema
from respira_tui.mcp.names import tool_name
from respira_tui.mcp.tool import AgentTool

# As JSON with spaces, so that the list is under 40 KB however a client writes it.
BUDGET = 38_000
_INDEX_BUDGET = 5_000
# What most conversations need, most needed first. The others follow in the catalogue's order while they fit.
_FIRST = [
    f"respira_{name}"
    for name in (
        *("get_site_context", "list_pages", "read_page", "update_page", "list_posts", "read_post"),
        *("create_custom_post", "get_proposal", "restore_session", "get_session", "list_sessions"),
        *("begin_session", "end_session"),
        *("list_playbooks", "get_playbook", "preview_playbook", "create_playbook", "find_replace"),
        *("get_page_outline", "find_element", "update_element", "update_post", "upload_media", "list_media"),
        "invoke_ability",
    )
]


def describe(tool: AgentTool) -> dict[str, Any]:
    annotations = {
        "readOnlyHint": not tool.writes,
        "destructiveHint": tool.overwrites,
        "idempotentHint": not tool.writes,
        "openWorldHint": tool.is_external,
    }
    words = {"name": tool_name(tool.name), "title": tool.title, "description": tool.description}
    output = {"outputSchema": tool.output} if tool.output else {}
    return words | {"inputSchema": offered_schema(tool), **output, "annotations": annotations}


def within_budget(always: Sequence[AgentTool], others: Sequence[AgentTool]) -> tuple[list[AgentTool], str]:
    """Those of `others` that fit beside `always`, and an index of the rest, for which room is kept."""
    ranks = {name: rank for rank, name in enumerate(_FIRST)}
    room = BUDGET - sum(_size(describe(tool)) for tool in always) - _size(index(others))
    chosen = set()
    for tool in sorted(others, key=lambda tool: ranks.get(tool.name, len(ranks))):
        if (size := _size(describe(tool))) <= room:
            room -= size
            chosen.add(tool.name)
    rest = [tool for tool in others if tool.name not in chosen]
    text = index(rest)
    # With fewer tools, names may have taken the place of counts.
    fits = _size(text) <= _size(index(others)) + room
    return [tool for tool in others if tool.name in chosen], text if fits else index(others)


def index(tools: Sequence[AgentTool]) -> str:
    """Their names by group, or where those are too many, only the groups."""
    in_order = sorted(tools, key=lambda tool: tool.group)
    groups = {
        group: [tool_name(tool.name).removeprefix("respira_") for tool in members]
        for group, members in groupby(in_order, key=lambda tool: tool.group)
    }
    named = " ".join(f"{group}: {', '.join(names)}." for group, names in groups.items())
    counted = ", ".join(f"{group} ({len(names)})" for group, names in groups.items())
    return named if _size(named) <= _INDEX_BUDGET else counted[:_INDEX_BUDGET]


def _size(value: object) -> int:
    return len(json.dumps(value)) + len(", ")
