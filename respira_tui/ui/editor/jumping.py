"""The picker that goes to any step or field."""

from functools import cache

from respira_tui.playbook.editing.naming import summary
from respira_tui.playbook.editing.outline import Node
from respira_tui.playbook.editing.places import Place, places
from respira_tui.playbook.format.pointers import get, get_text
from respira_tui.ui.dialogs import Option
from respira_tui.ui.dialogs.picker import PickDialog
from respira_tui.ui.editor.document import Document

_LONGEST_VALUE = 200


def jump_dialog(document: Document, here: Node) -> PickDialog[Place]:
    definition = document.definition

    @cache
    def title(node: Node) -> str:
        if node.step is None:
            return f"input.{node.path[-1]}" if node.kind == "input" else node.kind.capitalize()
        step = get(definition, node.path)
        return f"{node.step + 1} {summary(step, document.tools.get(get_text(step, 'tool'))).within(34)}"

    def option(place: Place) -> Option[Place]:
        if not place.field and place.node.step is not None:
            number, _, name = title(place.node).partition(" ")
            capture = get_text(definition, *place.node.path, "capture")
            return Option(place, name, note=f"step {number}", detail=capture and f"Captures {capture}.")
        if not place.field:
            return Option(place, title(place.node))
        has_value = isinstance(place.value, str | int | float)
        detail = str(place.value)[:_LONGEST_VALUE] if has_value else place.description
        return Option(place, place.name, note=title(place.node), detail=detail)

    found = places(definition, here, document.tool_of, saved=bool(document.saved))
    return PickDialog("Jump to a step or a field", [option(place) for place in found])
