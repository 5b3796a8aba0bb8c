"""Fitting a JSON value into so many bytes. A text is never shortened, since an agent might write it back."""

import json
from typing import Any

from respira_tui.formats import count

Gap = dict[str, Any]  # what was left out at a `pointer`, and for a list the `offset` at which it goes on
_MOST_NAMED_FIELDS = 3
_LEFT_OUT = object()


def as_text(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def size(value: Any) -> int:
    return len(as_text(value).encode(errors="replace"))


def fit(value: Any, room: int, pointer: str = "") -> tuple[Any, list[Gap]]:
    """Of a list it keeps the first entries, and of an object the smallest."""
    gaps: list[Gap] = []
    kept = _fit(value, room, pointer, gaps)
    return (None, [_whole(value, pointer)]) if kept is _LEFT_OUT else (kept, gaps)


def leading(entries: list[Any], room: int) -> int:
    """How many of the first fit."""
    for number, entry in enumerate(entries):
        if (room := room - size(entry) - 1) < 0:
            return number
    return len(entries)


def child(pointer: str, key: str | int) -> str:
    return f"{pointer}/{str(key).replace('~', '~0').replace('/', '~1')}"


def _fit(value: Any, room: int, pointer: str, gaps: list[Gap]) -> Any:
    if size(value) <= room:
        return value
    found: list[Gap] = []
    kept: Any = None
    if isinstance(value, dict):
        kept = _fit_object(value, room - 2, pointer, found)
    elif isinstance(value, list):
        kept = _fit_list(value, room - 2, pointer, found)
    if not kept:
        return _LEFT_OUT
    gaps += found
    return kept


def _fit_list(entries: list[Any], room: int, pointer: str, gaps: list[Gap]) -> list[Any]:
    kept = entries[: leading(entries, room)]
    if entries and not kept and (first := _fit(entries[0], room, child(pointer, 0), gaps)) is not _LEFT_OUT:
        kept = [first]
    if len(kept) < len(entries):
        rest = f"{len(entries) - len(kept):,} of {len(entries):,} entries"
        gaps.insert(0, {"pointer": pointer, "left_out": rest, "offset": len(kept)})
    return kept


def _fit_object(fields: dict[str, Any], room: int, pointer: str, gaps: list[Gap]) -> dict[str, Any]:
    sizes = {key: size(key) + size(value) + 2 for key, value in fields.items()}
    kept, large = {}, []
    for key in sorted(fields, key=sizes.__getitem__):
        if sizes[key] <= room:
            kept[key], room = fields[key], room - sizes[key]
        elif isinstance(fields[key], dict | list):
            large.append(key)
    for position, key in enumerate(large):
        share = room // (len(large) - position) - size(key) - 2
        if (part := _fit(fields[key], share, child(pointer, key), gaps)) is not _LEFT_OUT:
            kept[key], room = part, room - size(key) - size(part) - 2
    missing = [key for key in fields if key not in kept]
    if len(missing) > _MOST_NAMED_FIELDS:
        gaps.insert(0, {"pointer": pointer, "left_out": f"{len(missing):,} of {len(fields):,} fields"})
    else:
        gaps[:0] = [_whole(fields[key], child(pointer, key)) for key in missing]
    return {key: kept[key] for key in fields if key in kept}


def _whole(value: Any, pointer: str) -> Gap:
    amount = count(len(value), "character") if isinstance(value, str) else count(size(value), "byte")
    return {"pointer": pointer, "left_out": f"all {amount}"}
