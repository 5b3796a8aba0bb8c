"""A playbook as a tree, and the form that belongs to each of its nodes."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, Literal, NamedTuple

from respira_tui.playbook.editing.inputs import INPUTS, input_form
from respira_tui.playbook.format.models import Definition, Schema, Tool
from respira_tui.playbook.format.pointers import Path, get_list, get_object, get_text
from respira_tui.playbook.format.schema import playbook_schema

Kind = Literal["details", "inputs", "input", "steps", "step", "output", "argument", "returns", "returned"]

_STEP_SETTINGS = ("for_each", "when")


class Node(NamedTuple):
    kind: Kind
    path: Path

    @property
    def owner(self) -> "Node":
        """The node whose form shows this one."""
        if self.kind in ("output", "argument"):
            return Node("step", self.path[:2])
        return RETURNS if self.kind == "returned" else self

    @property
    def step(self) -> int | None:
        return int(self.path[1]) if self.kind in ("step", "output", "argument") else None


DETAILS = Node("details", ())
ALL_INPUTS = Node("inputs", ("input_schema",))
STEPS = Node("steps", ("steps",))
RETURNS = Node("returns", ("returns",))


def outline(
    definition: Definition,
    is_open: Callable[[int], bool],
    has_run: Callable[[Any], object] = lambda step: False,
) -> Iterator[Node]:
    yield DETAILS
    yield ALL_INPUTS
    yield from (Node("input", (*INPUTS, name)) for name in get_object(definition, *INPUTS))
    yield STEPS
    for index, step in enumerate(get_list(definition, "steps")):
        yield Node("step", ("steps", index))
        if has_run(step):
            yield Node("output", ("steps", index, "capture"))
        if is_open(index):
            yield from (
                Node("argument", ("steps", index, k)) for k in _STEP_SETTINGS if k in get_object(step)
            )
            yield from (Node("argument", ("steps", index, "args", key)) for key in get_object(step, "args"))
    yield RETURNS
    yield from (Node("returned", ("returns", key)) for key in get_object(definition, "returns"))


def owner_of(definition: Definition, path: Path) -> Node:
    """The node whose form holds `path`."""
    if path[:2] == INPUTS and path[2:] and path[2] in get_object(definition, *INPUTS):
        return Node("input", path[:3])
    if path[:1] == ("steps",) and path[1:] and path[1] in range(len(get_list(definition, "steps"))):
        return Node("step", path[:2])
    return next((node for node in (ALL_INPUTS, STEPS, RETURNS) if node.path == path[:1]), DETAILS)


def step_title(step: Any, tools: Mapping[str, Tool]) -> str:
    tool = tools.get(get_text(step, "tool"))
    return tool.label if tool else get_text(step, "tool") or "No tool"


def form_for(
    definition: Definition, node: Node, tool_of: Callable[[Any], Tool | None], *, saved: bool
) -> tuple[Schema, dict[str, Any]]:
    """A form's schema and values. `x-literal` marks the fields in which braces are only braces."""
    values = get_object(definition, *node.path)
    match node.kind:
        case "details":
            return _details_schema(saved), values
        case "input":
            schema, values = input_form(definition, str(node.path[-1]))
            return schema | {"x-literal": True}, values
        case "step":
            return _step_schema(tool_of(values)), values
        case "returns":
            return {"additionalProperties": True}, values
    return {}, {}


def _details_schema(saved: bool) -> Schema:
    shape = playbook_schema()["properties"]
    fields = {
        "label": shape["label"] | {"title": "name", "x-placeholder": "such as Announce an event"},
        "id": shape["id"] | {"x-hidden": saved, "x-select": True, "x-placeholder": "follows the name"},
        "description": shape["description"],
    }
    hidden = {key: {"x-hidden": True} for key in shape if key not in fields}
    return {"properties": fields | hidden, "required": ["label", "id"], "x-literal": True}


def _step_schema(tool: Tool | None) -> Schema:
    shape = playbook_schema()["properties"]["steps"]["items"]["properties"]
    args = {"additionalProperties": False} | tool.args if tool else {}
    literal = {"x-literal": True}
    return {
        "required": ["args"],
        "properties": {
            "args": args | {"x-inline": True},
            "capture": shape["capture"] | literal | {"x-section": "this step", "x-select": True},
            "for_each": shape["for_each"]
            | {"x-wants": ["array"], "x-placeholder": "{{ a list to repeat over"},
            "when": shape["when"] | {"x-wants": ["boolean"], "x-placeholder": "{{ a condition"},
            "label": shape["label"] | literal,
            "tool": {"x-hidden": True},
        },
    }
