"""What differs between two definitions, in the editor's terms: this step's argument, that input."""

import json
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from respira_tui.playbook.editing.inputs import INPUTS
from respira_tui.playbook.editing.merge import same
from respira_tui.playbook.format.models import Definition
from respira_tui.playbook.format.pointers import MISSING, get_text

_NAMES = {INPUTS: "Input", ("input_schema",): "Inputs", ("returns",): "Returns"}


class Difference(NamedTuple):
    where: str
    before: Any  # MISSING for what was added
    after: Any  # MISSING for what was removed


def differences(before: Definition, after: Definition) -> list[Difference]:
    return list(_compare(before, after, ()))


def in_brief(found: list[Difference]) -> str:
    """One line, for a list of versions."""
    return ", ".join(
        f"{where} {'added' if before is MISSING else 'removed' if after is MISSING else 'changed'}"
        for where, before, after in found[:20]
    )


def _compare(before: Any, after: Any, path: tuple[str, ...]) -> Iterator[Difference]:
    if same(before, after):
        return
    if path == ("steps",) and isinstance(before, list) and isinstance(after, list):
        yield from _compare_steps(before, after)
    elif isinstance(before, dict) and isinstance(after, dict):
        if path == INPUTS and before.keys() == after.keys() and list(before) != list(after):
            yield Difference(_where((*path, "(order)")), ", ".join(before), ", ".join(after))
        for key in after | before:
            yield from _compare(before.get(key, MISSING), after.get(key, MISSING), (*path, key))
    else:
        yield Difference(_where(path), before, after)


def _compare_steps(before: list[Any], after: list[Any]) -> Iterator[Difference]:
    steps = SequenceMatcher(None, list(map(json.dumps, before)), list(map(json.dumps, after)), autojunk=False)
    for kind, start, end, new_start, new_end in steps.get_opcodes():
        old = {} if kind == "equal" else dict(enumerate(before[start:end], start))
        for index in range(new_start, new_end) if kind != "equal" else ():
            tool = get_text(after[index], "tool")
            twin = next((at for at, step in old.items() if get_text(step, "tool") == tool), -1)
            yield from _compare(old.pop(twin, MISSING), after[index], (f"Step {index + 1}",))
        yield from (Difference(f"Step {at + 1}", step, MISSING) for at, step in old.items())


def _where(path: tuple[str, ...]) -> str:
    for start, name in _NAMES.items():
        if path[: len(start)] == start:
            return " › ".join((name, *path[len(start) :]))
    return " › ".join(key for at, key in enumerate(path) if (at, key) != (1, "args"))
