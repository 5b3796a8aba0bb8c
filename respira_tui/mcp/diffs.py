"""Changes as an agent reads them: of a long text, only the places that differ."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from respira_tui.mcp.tool import Call
from respira_tui.site.models import Change, FieldChange
from respira_tui.word_diff import fold, word_diff

FULL = {"full": {"type": "boolean", "description": "Long texts whole, not as hunks."}}
_SHORT = 400


def changes(call: Call, found: Sequence[Change], *, full: bool = False) -> list[dict[str, Any]]:
    return [
        change.model_dump(mode="json", exclude={"fields"})
        | {"fields": [field(call, one, full=full) for one in change.fields]}
        for change in found
    ]


def field(call: Call, change: FieldChange, *, full: bool = False) -> dict[str, Any]:
    before, after = change.before, change.after
    if full or call.rights.full_replies or not (before and after) or len(before) + len(after) <= _SHORT:
        return change.model_dump(mode="json")
    return {"name": change.name, "hunks": _hunks(before, after)}


def _hunks(before: str, after: str) -> list[dict[str, str]]:
    hunks = []
    for is_folded, run in groupby(fold(word_diff(before, after)), key=lambda piece: piece[0] == "folded"):
        pieces = list(run)
        if not is_folded:
            old = "".join(text for kind, text in pieces if kind != "added")
            hunks.append(
                {"before": old, "after": "".join(text for kind, text in pieces if kind != "removed")}
            )
    return hunks
