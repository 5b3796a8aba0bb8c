"""Joining two people's edits of one version."""

import json
from typing import Any

from respira_tui.playbook.format.models import Definition
from respira_tui.playbook.format.pointers import MISSING, get_text


class _OverlapError(Exception):
    pass


def same(one: Any, other: Any) -> bool:
    """Stricter than `==`, which takes 1 for true and ignores the order of keys."""
    return one is other or (one == other and json.dumps(one) == json.dumps(other))


def merge(base: Definition, mine: Definition, theirs: Definition) -> Definition | None:
    """None where both changed the same thing."""
    try:
        merged: Definition = _merge(base, mine, theirs)
    except _OverlapError:
        return None
    return merged


def _merge(base: Any, mine: Any, theirs: Any) -> Any:
    if same(base, theirs) or same(mine, theirs):
        return mine
    if same(base, mine):
        return theirs
    sides = (base, mine, theirs)
    if all(isinstance(side, dict) for side in sides):
        merged = {key: _merge(*(side.get(key, MISSING) for side in sides)) for key in mine | theirs}
        return {key: value for key, value in merged.items() if value is not MISSING}
    # Steps are matched by position, which is sound only while each has a name and nobody moved one.
    if all(isinstance(side, list) for side in sides):
        names = [[(get_text(step, "tool"), get_text(step, "capture")) for step in side] for side in sides]
        if names[0] == names[1] == names[2] and len(set(names[0])) == len(base):
            return [_merge(*versions) for versions in zip(*sides, strict=True)]
    raise _OverlapError
