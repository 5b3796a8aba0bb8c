"""Changes to a definition's steps. Each returns a new definition and leaves the old one as it was."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from itertools import count
from typing import Any

from respira_tui.playbook.editing.naming import capture_for
from respira_tui.playbook.editing.references import RESERVED, captures, references, rename_capture, uses
from respira_tui.playbook.format.models import Definition, Fix, Tool
from respira_tui.playbook.format.pointers import (
    MISSING,
    get,
    get_list,
    get_object,
    get_text,
    insert,
    put,
    to_path,
)
from respira_tui.playbook.format.templates import NAME

LONGEST_ID = 48
_PAGING = {"all", "page", "per_page"}


def new_playbook() -> Definition:
    return {"id": "", "label": "", "input_schema": {"type": "object", "properties": {}}, "steps": []}


def suggest_id(label: str) -> str:
    plain = unicodedata.normalize("NFKD", label.casefold()).encode("ascii", "ignore").decode()
    return "-".join(re.findall("[a-z0-9]+", plain.replace("'", "")))[:LONGEST_ID].rstrip("-")


def copy_of(definition: Definition, taken_ids: Collection[str]) -> Definition:
    stem = get_text(definition, "id")[: LONGEST_ID - 10].rstrip("-") or "playbook"
    endings = ("copy" if number == 1 else f"copy-{number}" for number in count(1))
    ending = next(ending for ending in endings if f"{stem}-{ending}" not in taken_ids)
    label = f"{get_text(definition, 'label') or stem} ({ending.replace('-', ' ')})"
    return definition | {"id": f"{stem}-{ending}", "label": label}


def free_name(name: str, taken: Collection[str]) -> str:
    stem, number = re.sub(r"_\d+$", "", name), 1
    while name in taken:
        number += 1
        name = f"{stem}_{number}"
    return name


def free_capture(step: Any, name: str, taken: Collection[str]) -> str:
    """A suggested name that is taken gives way to one from the step's content. A chosen one gets a number."""
    if name in taken and name == capture_for(step, ()):
        name = capture_for(step, taken)
    return free_name(name, (*taken, *RESERVED))


def capture_fault(definition: Definition, index: int, name: str) -> str | None:
    """Why references cannot be renamed to `name`."""
    others = [other if at != index else "" for at, other in enumerate(captures(definition))]
    if not re.fullmatch(NAME, name):
        return "Use letters, digits, _ and -, and start with a letter."
    if name in RESERVED:
        return f"Templates already use the name {name}."
    return f"Step {others.index(name) + 1} already captures {name}." if name in others else None


def add_step(definition: Definition, index: int, tool: str) -> Definition:
    """The step gets a capture at once, so that the next one can use its result."""
    name = capture_for({"tool": tool}, ())
    return insert_step(definition, index, {"tool": tool, "capture": name, "args": {}})


def insert_step(definition: Definition, index: int, step: Any) -> Definition:
    if name := get_text(step, "capture"):
        step = put(step, ("capture",), free_capture(step, name, captures(definition)))
    changed: Definition = insert(definition, ("steps", index), dict(step) if isinstance(step, dict) else step)
    return changed


def follow_capture(before: Definition, after: Definition, index: int) -> Definition:
    """A suggested capture follows its step's arguments, until it is typed over or something uses it."""
    others = [name for at, name in enumerate(captures(after)) if at != index]
    old, new = (
        free_name(capture_for(get(each, ("steps", index)), others), (*others, *RESERVED))
        for each in (before, after)
    )
    if old == new or get_text(after, "steps", index, "capture") != old or uses(after, old):
        return after
    changed: Definition = put(after, ("steps", index, "capture"), new)
    return changed


def list_all(definition: Definition, index: int, tools: Mapping[str, Tool]) -> Definition:
    """Have the step that feeds this one's loop list every match, unless it says how many it wants."""
    loop = re.fullmatch(
        rf"\{{\{{\s*({NAME})\.{NAME}\s*\}}\}}", get_text(definition, "steps", index, "for_each")
    )
    for at, step in enumerate(get_list(definition, "steps")[:index]):
        tool = tools.get(get_text(step, "tool"))
        if loop and tool and get_text(step, "capture") == loop[1]:
            given = {tool.aliases.get(name, name) for name in get_object(step, "args")}
            if get_object(tool.args, "properties").keys() >= _PAGING and not given & _PAGING:
                definition = put(definition, ("steps", at, "args", "all"), True)
    return definition


def delete_step(definition: Definition, index: int) -> Definition:
    changed: Definition = put(definition, ("steps", index), MISSING)
    return changed


def move_step(definition: Definition, index: int, target: int) -> Definition:
    step = get_list(definition, "steps")[index]
    changed: Definition = insert(delete_step(definition, index), ("steps", target), step)
    return changed


def copy_step(definition: Definition, index: int) -> Definition:
    """A fragment of a playbook: the step, and the inputs that it needs in another one."""
    step = get_list(definition, "steps")[index]
    paths = [reference.path.split(".") for reference in references({"steps": [step]})]
    used = {path[1] for path in paths if path[0] == "input" and len(path) > 1}
    inputs = {n: s for n, s in get_object(definition, "input_schema", "properties").items() if n in used}
    required = [name for name in inputs if name in get_list(definition, "input_schema", "required")]
    return {"input_schema": {"properties": inputs, "required": required}, "steps": [step]}


def paste_steps(definition: Definition, index: int, fragment: Definition) -> Definition:
    """`fragment` is what `copy_step` gives, a whole playbook or a bare step."""
    for name, schema in get_object(fragment, "input_schema", "properties").items():
        if name not in get_object(definition, "input_schema", "properties"):
            definition = put(definition, ("input_schema", "properties", name), schema)
            if name in get_list(fragment, "input_schema", "required"):
                required = [*get_list(definition, "input_schema", "required"), name]
                definition = put(definition, ("input_schema", "required"), required)
    incoming = {"steps": steps_in(fragment)}
    for at, name in enumerate(captures(incoming)):
        if name in captures(definition) and name:
            taken = captures(definition) + captures(incoming)
            incoming = rename_capture(incoming, at, free_capture(incoming["steps"][at], name, taken))
    for offset, step in enumerate(incoming["steps"]):
        definition = insert_step(definition, index + offset, step)
    return definition


def steps_in(fragment: Definition) -> list[Any]:
    return [fragment] if get_text(fragment, "tool") else get_list(fragment, "steps")


def apply_fix(definition: Definition, fix: Fix) -> Definition:
    value = fix.value
    if fix.op == "move":
        source = to_path(fix.source or "", definition)
        value, definition = get(definition, source), put(definition, source, MISSING)
    path = to_path(fix.path, definition)
    change = insert if fix.op in ("add", "move") else put
    fixed: Definition = change(definition, path, MISSING if fix.op == "remove" else value)
    return fixed
