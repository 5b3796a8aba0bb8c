"""Every place in a playbook that the editor can jump to."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from respira_tui.playbook.editing.outline import Node, form_for, outline
from respira_tui.playbook.format.fields import build_fields
from respira_tui.playbook.format.models import Definition, Tool
from respira_tui.playbook.format.pointers import MISSING, Path, get, get_text


class Place(NamedTuple):
    node: Node
    field: Path = ()  # within the node's form; empty for the node itself
    name: str = ""
    description: str = ""
    value: Any = MISSING  # MISSING for a secret too


class _Everything:
    def __contains__(self, path: object) -> bool:
        return True


def places(
    definition: Definition, here: Node, tool_of: Callable[[Any], Tool | None], *, saved: bool
) -> list[Place]:
    """Every node, then the fields of the node `here`, then the other nodes' fields. Folded ones count."""
    nodes = [node for node in outline(definition, lambda _: False) if node.owner == node]

    def fields(node: Node) -> Iterator[Place]:
        schema, values = form_for(definition, node, tool_of, saved=saved)
        for field in build_fields(schema, values, _Everything()):
            if field.holds_value and not (field.in_list and field.label == "+"):
                keys = [str(key + 1) if isinstance(key, int) else key for key in field.path]
                name = (
                    ".".join(keys[keys[0] == "args" and node.kind == "step" :])
                    if field.depth
                    else field.label
                )
                value = MISSING if field.secret else get(values, field.path)
                yield Place(node, field.path, name, get_text(field.schema, "description"), value)

    others = (place for node in nodes if node != here for place in fields(node))
    return [*map(Place, nodes), *fields(here), *others]
