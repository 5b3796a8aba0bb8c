"""A form's state, and its picture."""

from typing import Any

from rich.cells import cell_len
from textual.geometry import Size

from respira_tui.playbook.format.fields import Field, schema_at
from respira_tui.playbook.format.models import Problem, Schema
from respira_tui.playbook.format.pointers import Path, get, get_text
from respira_tui.ui.forms.buffer import Buffer, row_of, visible, wrap
from respira_tui.ui.forms.line_view import LineView
from respira_tui.ui.forms.lines import Line, fit, width_of
from respira_tui.ui.forms.menu import Menu
from respira_tui.ui.forms.rows import RESTING_ROWS, Row, label_width, note

HELP_ROWS = 2
# With less than this beside its label, a text of several lines is edited beneath the label.
ROOM_TO_WRITE = 50


class FormView(LineView):
    templates = False

    def __init__(self, *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self.schema: Schema = {}
        self.values: dict[str, Any] = {}
        self.fields: list[Field] = []
        self.index = 0
        self.buffer = Buffer()
        self.menu: Menu | None = None
        # By the path of the field that shows them; () for the form as a whole.
        self.problems: dict[Path, list[Problem]] = {}
        self._first_row = 0
        self._body_height = 0
        # For the mouse: each line's field and wrapped row, and where the list's first option is.
        self._line_owners: list[tuple[int, int | None]] = []
        self._menu_line = 0

    @property
    def field(self) -> Field | None:
        return self.fields[self.index] if self.fields else None

    def value_box(self, index: int, width: int = 0) -> tuple[int, int]:
        """The column where a field's value starts, and its width."""
        width = width or self.size.width
        left = label_width(self.fields, width)
        writing = index == self.index and self.has_focus and self.fields[index].kind == "lines"
        if writing and width - left < ROOM_TO_WRITE:
            left = 1
        return left, max(width - left - 1, 4)

    def templated(self, field: Field) -> bool:
        return self.templates and not (self.schema.get("x-literal") or field.schema.get("x-literal"))

    def heading(self, width: int) -> list[Line]:
        """Lines above the fields."""
        return [] if self.fields else [((" Nothing to fill in.", "muted"),)]

    def notes(self, field: Field, width: int) -> list[Line]:
        """Lines beneath a field."""
        return self.problem_lines(field.path, width) if field.holds_value else []

    def problem_lines(self, path: Path, width: int) -> list[Line]:
        lines = []
        for problem in self.problems.get(path, ()):
            # The field's help, or a fix on offer, has said it already.
            said = problem.hint == schema_at(self.schema, path).get("description")
            hint = "" if said or (self.templates and problem.fixes) else problem.hint
            message, title = problem.message, get_text(schema_at(self.schema, path), "title")
            if title and path and not self.templates and message.startswith(f"{path[-1]} "):
                message = title + message.removeprefix(str(path[-1]))
            lines += note("✗ ", f"{message} {hint}".strip(), "error", width, 4)
        return lines

    def picked_name(self, field: Field, value: Any) -> str:
        return ""

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._body(width, viewport.height)[0]) + len(self._help(width))

    def draw(self, width: int, height: int, follow: bool) -> list[Line]:
        foot = self._help(width) if height > HELP_ROWS + 1 else []
        height -= len(foot)
        grows = self.styles.height is not None and self.styles.height.is_auto
        body, keep = self._body(width, self.app.size.height if grows else height)
        if grows and len(body) + len(foot) != self._body_height:
            self._body_height = len(body) + len(foot)
            self.refresh(layout=True)
        self.scroll_within(len(body), height, keep if follow else None)
        return self.with_scrollbar(body[self.top : self.top + height], len(body), width, height) + foot

    def _help(self, width: int) -> list[Line]:
        if not self.field or not any(get_text(field.schema, "description") for field in self.fields):
            return []
        about = get_text(self.field.schema, "description") if self.has_focus else ""
        lines = note(" ", about, "muted", width - 1, HELP_ROWS)
        return [(("╌" * width if about else "", "rule"),), *lines, *[()] * (HELP_ROWS - len(lines))]

    def _body(self, width: int, height: int) -> tuple[list[Line], tuple[int, int]]:
        """Every line, and the range of them that should be in view."""
        labels = label_width(self.fields, width)
        lines = [
            *self.heading(width - 1),
            *(((" ", ""), *line) for line in self.problem_lines((), width - 2)),
        ]
        owners: list[tuple[int, int | None]] = [(-1, None)] * len(lines)
        keep, anchor = (0, 0), (0, 0)
        for index, field in enumerate(self.fields):
            row = self._row(index)
            if section := get_text(field.schema, "x-section"):
                lines += [(), ((f" {section} ", "faint"), ("─" * (width - len(section) - 4), "rule"))]
                owners += [(-1, None)] * 2
            left, room = self.value_box(index, width) if row.buffer else (labels, max(width - labels - 1, 4))
            top, first, most = len(lines), 0, RESTING_ROWS
            if left != labels:
                lines.append(row.label(width - 1))
                owners.append((index, None))
            if row.buffer:
                most = max(RESTING_ROWS, height - 8)
                rows = wrap(row.text, room)
                cursor_row = row_of(rows, row.buffer.cursor)
                first = min(max(self._first_row, cursor_row - most + 1), cursor_row, max(len(rows) - most, 0))
                self._first_row = first
                start = rows[cursor_row][0]
                before = row.text[start : max(self.menu.start, start)] if self.menu else ""
                anchor = (left + cell_len(visible(before)) - 2, len(lines) + cursor_row - first + 1)
            box, notes = row.box(room, first, most), self.notes(field, room)
            if row.current:
                keep = (top if index else 0, len(lines) + len(box) + len(notes))
            gutter = ((" " * left, ""),)
            lines += [
                (gutter if y or left != labels else row.label(left)) + line
                for y, line in enumerate(box + notes)
            ]
            owners += [(index, first + y) for y in range(len(box))] + [(index, None)] * len(notes)
        self._line_owners = owners
        if self.menu and self.has_focus:
            x, y = anchor
            box = self.menu.draw(width - 1, height - 1)
            x = max(0, min(x, width - 1 - width_of(box[0])))
            lines += [()] * (y + len(box) - len(lines))
            for offset, line in enumerate(box):
                lines[y + offset] = (
                    *fit(lines[y + offset] if x >= labels - 2 else (), x, ellipsis=""),
                    *line,
                )
            keep, self._menu_line = (y - 1, y + len(box)), y + 1
        return lines, keep

    def _row(self, index: int) -> Row:
        field, current = self.fields[index], index == self.index
        value = get(self.values, field.path)
        below = self.fields[index + 1 : index + 2]
        return Row(
            field,
            value,
            self.templated(field),
            buffer=self.buffer if current and self.has_focus else None,
            current=current,
            opened=bool(below) and below[0].depth > field.depth,
            name=self.picked_name(field, value) if field.kind == "picker" else "",
            faults=[p.span for p in self.problems.get(field.path, ()) if p.span],
        )
