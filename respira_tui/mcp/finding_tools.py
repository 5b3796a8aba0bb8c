"""The tools with which an agent finds and calls those that are not listed."""

import re
from collections.abc import Sequence
from functools import partial

from respira_tui.mcp import listing, schemas
from respira_tui.mcp.names import tool_name
from respira_tui.mcp.tool import AgentTool, Call, Outcome
from respira_tui.playbook.format.pointers import get_object

SEARCH, CALL, CALL_READING = "respira_search_tools", "respira_call_tool", "respira_call_read_tool"
_DESCRIBED, _NAMED = 4, 30


def tools(searched: Sequence[AgentTool], index: str, *, may_write: bool) -> list[AgentTool]:
    """`index` names the tools that are not listed."""
    query = {"query": {"type": "string", "description": "A few words, or a tool's name."}}
    call = schemas.record({"name": {"type": "string"}, "args": {"type": "object"}}, "name")
    search = "Finds any of the site's tools, listed or not, and gives its schema."
    found = [
        AgentTool(
            SEARCH,
            "Find a tool",
            f"{search} Not listed: {index}" if index else search,
            schemas.record(query, "query"),
            partial(_search, searched),
        ),
        AgentTool(
            CALL_READING, "Call a tool that reads", f"Calls a tool that {SEARCH} says only reads.", call, None
        ),
    ]
    writing = AgentTool(
        CALL,
        "Call any tool",
        f"Calls any tool that {SEARCH} finds.",
        call,
        None,
        writes=True,
        overwrites=True,
        is_external=True,
    )
    return [*found, writing] if may_write else found


def _search(searched: Sequence[AgentTool], call: Call) -> Outcome:
    query = call.args["query"].strip().lower()
    exact = [one for one in searched if {query, f"respira_{query}"} & {one.name, tool_name(one.name)}]
    words = [re.sub(r"(?<=\w{3})(ies|y|s)$", "", word) for word in re.findall(r"[^\W_]{2,}", query)]
    scores = {one.name: _score(one, words) for one in searched}
    found = exact or sorted((one for one in searched if scores[one.name]), key=lambda one: -scores[one.name])
    if not found:
        return {"tools": [], "note": f"No tool matches. There are: {listing.index(searched)}"}
    more = {tool_name(one.name): one.title for one in found[_DESCRIBED : _DESCRIBED + _NAMED]}
    return {"tools": [_describe(one) for one in found[:_DESCRIBED]]} | ({"more": more} if more else {})


def _score(tool: AgentTool, words: list[str]) -> float:
    """Each word counts once, by the best place that it stands in. Of two equal tools the plainer wins."""
    places = {
        f"{tool.name.removeprefix('respira_')} {tool.title}".lower(): 4,
        tool.group.lower(): 3,
        tool.description.partition(" Its result has:")[0].lower(): 2,
        " ".join(get_object(tool.args, "properties")).lower(): 1,
    }
    starts = [re.compile(rf"(?<![a-z]){re.escape(word)}") for word in words]
    total = sum(
        max((worth for text, worth in places.items() if start.search(text)), default=0) for start in starts
    )
    return total and total + 1 / len(tool.name)


def _describe(tool: AgentTool) -> Outcome:
    listed = listing.describe(tool)
    shown = {key: listed[key] for key in ("name", "description", "inputSchema")}
    return shown | {"call_with": CALL if tool.writes else CALL_READING}
