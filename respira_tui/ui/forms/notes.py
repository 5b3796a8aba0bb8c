"""The text that a form shows around its fields."""

from typing import Protocol

from respira_tui.playbook.format.fields import Field, schema_at
from respira_tui.playbook.format.pointers import Path, get_text
from respira_tui.ui.forms.lines import Line
from respira_tui.ui.forms.rows import note
from respira_tui.ui.forms.state import FormState


class Notes(Protocol):
    def above_fields(self, width: int) -> list[Line]: ...

    def below_field(self, field: Field, width: int) -> list[Line]: ...


class ProblemNotes:
    """Shows problems and nothing else."""

    def __init__(self, state: FormState) -> None:
        self._state = state

    def above_fields(self, width: int) -> list[Line]:
        heading: list[Line] = [] if self._state.fields else [((" Nothing to fill in.", "muted"),)]
        return heading + indented(problem_lines(self._state, (), width - 1))

    def below_field(self, field: Field, width: int) -> list[Line]:
        return problem_lines(self._state, field.path, width) if field.holds_value else []


def problem_lines(state: FormState, path: Path, width: int) -> list[Line]:
    lines = []
    for problem in state.problems.get(path, ()):
        schema = schema_at(state.schema, path)
        # Leave out a hint that repeats the field's help, or a fix that is on offer.
        repeats = problem.hint == schema.get("description") or (state.templates and problem.fixes)
        hint = "" if repeats else problem.hint
        message, title = problem.message, get_text(schema, "title")
        if title and path and not state.templates and message.startswith(f"{path[-1]} "):
            message = title + message.removeprefix(str(path[-1]))
        lines += note("✗ ", f"{message} {hint}".strip(), "error", width, 4)
    return lines


def indented(lines: list[Line]) -> list[Line]:
    return [((" ", ""), *line) for line in lines]
