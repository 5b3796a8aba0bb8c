"""Replies that fit an agent's context. What is cut is kept for a while, and can be read in parts."""

import threading
from collections.abc import Iterable
from itertools import islice
from typing import Any

from respira_tui.errors import RespiraError
from respira_tui.mcp import schemas
from respira_tui.mcp.cutting import Gap, child, fit, leading, size
from respira_tui.mcp.tool import AgentTool, Call, Outcome
from respira_tui.playbook.format.models import Schema
from respira_tui.site.api import new_id

READ_REPLY = "respira_read_reply"
URI = "respira://replies/"
# Under 2 KB and 40 KB, with room for the message around them.
WRITE_BYTES, MOST_BYTES = 1_800, 38_000
_NOTICE_BYTES = 450
_KEPT_BYTES = 64 * 2**20
_LEADING = ("error", "status", "session_id", "proposal_id")


class Replies:
    def __init__(self, *, has_tool: bool) -> None:
        """Where playbooks are the only tools, the rest of a reply is a resource."""
        self._has_tool = has_tool
        self._kept: dict[str, tuple[Outcome, int]] = {}
        self._lock = threading.Lock()

    def fitted(self, outcome: Outcome, most: int) -> Outcome:
        if (whole := size(outcome)) <= most:
            return outcome
        reply_id = self._keep(outcome, whole)
        head = {key: outcome[key] for key in _LEADING if key in outcome}
        head, gaps = fit(head, most // 2)
        rest = {key: value for key, value in outcome.items() if key not in _LEADING}
        body, more = fit(rest, most - size(head) - _NOTICE_BYTES) if rest else ({}, [])
        return _with_notice(head | (body or {}), self._notice(reply_id), gaps + more, most)

    def whole(self, reply_id: str) -> Outcome:
        if kept := self._kept.get(reply_id):
            return kept[0]
        hint = "Read it from the site again. Do not repeat a write: its session holds what it did."
        raise RespiraError("respira_reply_not_found", f"The reply {reply_id} is no longer kept.", hint=hint)

    def tool(self) -> AgentTool:
        args: dict[str, Schema] = {
            "reply_id": {"type": "string"},
            "pointer": {"type": "string", "description": "Such as /result/content."},
            "offset": {"type": "integer", "minimum": 0, "description": "Skip so many characters or entries."},
            "whole": {"type": "boolean", "description": "All of it at once, however long."},
        }
        description = "Gives what the `cut` of an earlier reply names, in parts."
        schema = schemas.record(args, "reply_id")
        return AgentTool(READ_REPLY, "Read the rest of a reply", description, schema, self._read)

    def _keep(self, outcome: Outcome, weight: int) -> str:
        reply_id = new_id()[:8]
        with self._lock:
            self._kept[reply_id] = outcome, weight
            total = sum(weight for _, weight in self._kept.values())
            while total > _KEPT_BYTES and len(self._kept) > 1:
                total -= self._kept.pop(next(iter(self._kept)))[1]
        return reply_id

    def _notice(self, reply_id: str) -> Outcome:
        how = f"Call {READ_REPLY} with this reply_id and a part's pointer and offset."
        return {"reply_id": reply_id, "how": how if self._has_tool else f"Read the resource {URI}{reply_id}."}

    def _read(self, call: Call) -> Outcome:
        reply_id, pointer = call.args["reply_id"], call.args.get("pointer", "")
        value, offset = _at(self.whole(reply_id), pointer), int(call.args.get("offset", 0))
        if not isinstance(value, str | list | dict):
            return {"value": value}
        room = size(value) * 2 + 2 if call.args.get("whole") else MOST_BYTES - _NOTICE_BYTES - 100
        part, gaps = _part(value, offset, room, pointer)
        end = offset + len(part)
        page = {"value": part, "total": len(value), "next_offset": end if end < len(value) else None}
        return _with_notice(page, self._notice(reply_id), gaps, MOST_BYTES) if gaps else page


def _with_notice(outcome: Outcome, notice: Outcome, gaps: list[Gap], most: int) -> Outcome:
    room = most - size(outcome | {"cut": notice | {"parts": [], "more_parts": len(gaps)}})
    parts = gaps[: leading(gaps, room)]
    more = {"more_parts": len(gaps) - len(parts)} if len(parts) < len(gaps) else {}
    return outcome | {"cut": notice | {"parts": parts} | more}


def _part(
    value: str | list[Any] | dict[str, Any], offset: int, room: int, pointer: str
) -> tuple[Any, list[Gap]]:
    """From `offset` on, as much as fits. It is at least one entry, cut if need be."""
    if isinstance(value, str):
        text = value[offset : offset + room]
        while (weight := size(text)) > room:
            text = text[: len(text) * room // weight - 1]
        return text, []
    entries: Iterable[tuple[Any, Any]] = value.items() if isinstance(value, dict) else enumerate(value)
    pairs = list(islice(entries, offset, None))
    gaps: list[Gap] = []
    if (number := leading(pairs, room)) or not pairs:
        pairs = pairs[:number]
    else:
        key, entry = pairs[0]
        entry, gaps = fit(entry, room - size(key), child(pointer, key))
        pairs = [(key, entry)]
    return dict(pairs) if isinstance(value, dict) else [entry for _, entry in pairs], gaps


def _at(value: Any, pointer: str) -> Any:
    try:
        for step in pointer.strip("/").split("/") if pointer.strip("/") else ():
            value = value[
                int(step) if isinstance(value, list) else step.replace("~1", "/").replace("~0", "~")
            ]
    except (LookupError, ValueError, TypeError):
        message = f"That reply has nothing at {pointer}."
        raise RespiraError("respira_invalid_args", message, data={"pointer": "/pointer"}) from None
    return value
