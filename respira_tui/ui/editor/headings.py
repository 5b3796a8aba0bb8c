"""What the form pane says above a node's fields."""

from collections.abc import Callable, Iterator

from respira_tui.formats import count, relative
from respira_tui.playbook.editing.inputs import INPUTS, kind_of
from respira_tui.playbook.editing.naming import summary
from respira_tui.playbook.editing.outline import Node, step_title
from respira_tui.playbook.editing.references import uses
from respira_tui.playbook.format.models import Tool
from respira_tui.playbook.format.pointers import get_list, get_object, get_text
from respira_tui.ui.editor.document import Document
from respira_tui.ui.editor.outcomes import StepOutcome
from respira_tui.ui.forms.lines import Line, Piece, brief, fit, spread, width_of
from respira_tui.ui.forms.rows import note
from respira_tui.ui.sessions.wording import STATUSES

MOST_LISTED = 9
_OUTCOME_STYLES = {"succeeded": "success", "previewed": "accent", "failed": "error", "interrupted": "warning"}
_STEP_KEYS = (
    ("move_up", "copy", "duplicate"),
    ("move_down", "paste", "delete"),
)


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
            used = len(uses(definition, name))
            said = f" is used in {count(used, 'place')}" if used else " is not used yet"
            return [fit([(f" {{{{{brief(name)}}}}}", "template"), (said, "muted")], width), ()]
        case "steps":
            lines = say("Steps run in order. Each calls one tool, and can use what earlier steps captured.")
            lines += offer("outline.add_step", "adds a step")
            steps = _steps(document, width)
            return [*lines, *steps, *(_step_keys(key_for) if steps else ())]
        case "step":
            step = get_object(definition, *node.path)
            tool, title = document.tools.get(get_text(step, "tool")), brief(step_title(step, document.tools))
            head = [(f" {int(node.path[1]) + 1} · ", "accent"), (title, "strong")]
            if not tool:
                other = offer("outline.change_tool", "in the outline chooses another tool")
                return [fit(head, width), *(other if document.tools else [])]
            if width_of(head) + len(tool.name) + 11 < width:
                head.append(("  " + brief(tool.name), "faint"))
            return [spread(head, [_access(tool)], width - 1), *say(tool.description, 2)]
    return say("What a run hands back, such as the link to a new post. Give each value a name.")


def outcome_mark(outcome: StepOutcome) -> Piece:
    if outcome.status == "undone":
        return "↺", "muted"
    return STATUSES[outcome.status][0], _OUTCOME_STYLES.get(outcome.status, "muted")


def _access(tool: Tool) -> Piece:
    return (" writes", "warning") if tool.writes else (" reads", "success")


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
    return rows + _overflow(len(inputs))


def _steps(document: Document, width: int) -> list[Line]:
    steps = get_list(document.definition, "steps")
    rows = []
    for number, step in enumerate(steps[:MOST_LISTED], 1):
        tool = document.tools.get(get_text(step, "tool"))
        access = [_access(tool)] if tool else []
        title = [
            (f" {number:>2} ", "muted"),
            (brief(summary(step, tool).within(width)), ""),
        ]
        rows.append(spread(title, access, width - 1))
    return rows + _overflow(len(steps))


def _step_keys(key_for: Callable[[str], str]) -> Iterator[Line]:
    yield from ((), ((" On a step:", "muted"),))
    for row in _STEP_KEYS:
        line: Line = ()
        for name in row:
            line += (
                (f" {key_for(f'outline.{name}')} ", "accent"),
                (name.replace("_", " ").ljust(11), "muted"),
            )
        yield line


def _overflow(total: int) -> list[Line]:
    return [((f"    and {total - MOST_LISTED} more", "muted"),)] if total > MOST_LISTED else []
