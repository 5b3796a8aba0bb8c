"""The text around a node's fields: its heading, problems with their fixes, and what templates come to."""

from collections.abc import Callable
from itertools import islice

from respira_tui.playbook.editing.scope import lists_in
from respira_tui.playbook.format.fields import Field
from respira_tui.playbook.format.pointers import Path, get, to_pointer
from respira_tui.ui.editor.headings import heading_for, outcome_mark
from respira_tui.ui.editor.node_editor import NodeEditor
from respira_tui.ui.editor.values import around_template, resolved
from respira_tui.ui.forms.lines import Line, brief, fit
from respira_tui.ui.forms.notes import indented, problem_lines
from respira_tui.ui.forms.rows import note


class NodeNotes:
    def __init__(self, editor: NodeEditor, key_for: Callable[[str], str]) -> None:
        self._editor = editor
        self._form = editor.form
        self._key_for = key_for

    def above_fields(self, width: int) -> list[Line]:
        heading = heading_for(self._editor.document, self._editor.node, width, self._key_for)
        return heading + indented(self._problems((), width - 1) + self._outcome(None, width - 1))

    def below_field(self, field: Field, width: int) -> list[Line]:
        if failure := self._outcome(field.path, width):
            return failure
        if not field.holds_value:
            return []
        if field is self._form.field and field.path == ("for_each",) and "for_each" not in self._form.values:
            return self._lists_in_scope(width)
        return self._problems(field.path, width) or self._resolved_value(field, width)

    def _outcome(self, path: Path | None, width: int) -> list[Line]:
        """The latest run's: under the field at fault if that is in view, or else above the fields."""
        document, node = self._editor.document, self._editor.node
        if not (outcome := document.outcomes.of(get(document.definition, node.path))):
            return []
        in_view = any(field.path == outcome.field for field in self._form.fields)
        if path != (outcome.field if in_view else None):
            return []
        mark, style = outcome_mark(outcome)
        words = f"{outcome.words} {outcome.error.hint if outcome.error else ''}".strip()
        return [*note(f"{mark} ", words, style, width, 4 if outcome.error else 2), *([] if in_view else [()])]

    def _lists_in_scope(self, width: int) -> list[Line]:
        document = self._editor.document
        lists = islice(lists_in(document.scopes.at(document.definition, self._editor.place)), 6)
        names = ", ".join(each.path for each in lists)
        return note("", f"space lists {names}", "template", width, 2) if names else []

    def _problems(self, path: Path, width: int) -> list[Line]:
        if not (problems := self._form.problems.get(path)):
            return []
        is_missing = problems[0].code.endswith("missing_argument") and len(problems) == 1
        if is_missing and problems[0].pointer == to_pointer(self._editor.node.path + path):
            # Every new step starts out like this, and should not look full of errors.
            lines: list[Line] = [(("✗ required", "warning"),)]
        else:
            lines = problem_lines(self._form, path, width)
        if fixes := [fix for problem in problems for fix in problem.fixes]:
            offer = brief(fixes[0].label) if len(fixes) == 1 else f"Choose from {len(fixes)} fixes"
            lines.append(fit([(f"  {self._key_for('editor.fix')} ", "strong accent"), (offer, "")], width))
        return lines

    def _resolved_value(self, field: Field, width: int) -> list[Line]:
        form, current = self._form, field is self._form.field
        value = get(form.values, field.path)
        if field.secret or not (isinstance(value, str) and "{{" in value and form.takes_templates(field)):
            return []
        shown = resolved(self._editor.document, self._editor.node.path + field.path)
        if shown and field.kind == "lines":
            shown = around_template(value, form.buffer.cursor if current else 0, shown)
        return [] if shown is None else note("→ ", shown, "success", width, 2 if current else 1)
