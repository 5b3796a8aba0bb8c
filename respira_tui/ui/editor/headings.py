"""What the form pane says above a node's fields."""

from collections.abc import Callable

from respira_tui.playbook.inputs import INPUTS, kind_of
from respira_tui.playbook.outline import Node, step_title
from respira_tui.playbook.pointers import get_list, get_object, get_text
from respira_tui.playbook.references import uses
from respira_tui.ui.editor.document import Document
from respira_tui.ui.formats import count, relative
from respira_tui.ui.forms.lines import Line, brief, fit, spread
from respira_tui.ui.forms.rows import note

MOST_LISTED = 12


def pane_title(document: Document, node: Node) -> str:
    if node.step is not None:
        step = get_object(document.definition, *node.path)
        return f"Step {node.step + 1} · {step_title(step, document.tools)}"
    return node.kind.capitalize()


def heading_for(document: Document, node: Node, width: int, key_for: Callable[[str], str]) -> list[Line]:
    def say(text: str, most: int = 4) -> list[Line]:
        return [*note(" ", text, "muted", width, most), ()]

    def offer(action: str, text: str) -> list[Line]:
        return [((f" {key_for(action)} ", "strong accent"), (text, "")), ()]

    definition, saved = document.definition, document.saved
    match node.kind:
        case "details" if saved:
            when = f" {relative(saved.updated_at)}" if saved.updated_at else ""
            return say(f"{saved.id} · version {saved.version}, saved by {saved.updated_by}{when}")
        case "details":
            return say(
                "A playbook is a job of several steps that runs on the site, and can be taken back as one."
            )
        case "inputs":
            lines = say("Inputs are what each run asks for. Steps use them as {{input.name}}.")
            return lines + offer("outline.add_input", "adds an input") + _inputs(document, width)
        case "input":
            name = f"input.{node.path[-1]}"
            used = count(len(uses(definition, name)), "time")
            return [fit([(f" {{{{{brief(name)}}}}}", "template"), (f" is used {used}", "muted")], width), ()]
        case "steps":
            lines = say("Steps run in order. Each calls one tool, and can use what earlier steps captured.")
            return lines + offer("outline.add_step", "adds a step") + _steps(document, width)
        case "step" if tool := document.tools.get(get_text(definition, *node.path, "tool")):
            does = ("writes", "warning") if tool.writes else ("reads", "success")
            return [spread([(" " + brief(tool.name), "faint")], [does], width - 1), *say(tool.description, 2)]
        case "step":
            return (
                offer("outline.change_tool", "in the outline chooses another tool") if document.tools else []
            )
    return say("What a run hands back, such as the link to a new post. Give each value a name.")


def _inputs(document: Document, width: int) -> list[Line]:
    inputs = list(get_object(document.definition, *INPUTS).items())
    rows = [
        spread(
            [(f" {{{{input.{brief(name)}}}}}", "template")],
            [(kind_of(get_object(schema)), "muted")],
            width - 1,
        )
        for name, schema in inputs[:MOST_LISTED]
    ]
    return rows + _rest(len(inputs))


def _steps(document: Document, width: int) -> list[Line]:
    steps = get_list(document.definition, "steps")
    rows = []
    for number, step in enumerate(steps[:MOST_LISTED], 1):
        tool = document.tools.get(get_text(step, "tool"))
        does = [("writes", "warning") if tool.writes else ("reads", "success")] if tool else []
        title = [(f" {number:>2} ", "muted"), (brief(step_title(step, document.tools)), "")]
        rows.append(spread(title, does, width - 1))
    return rows + _rest(len(steps))


def _rest(total: int) -> list[Line]:
    return [((f"    and {total - MOST_LISTED} more", "muted"),)] if total > MOST_LISTED else []
