"""Turns a form's state into lines of text."""

from collections.abc import Callable
from typing import NamedTuple

from rich.cells import cell_len

from respira_tui.playbook.format.fields import Field
from respira_tui.playbook.format.pointers import get, get_text
from respira_tui.ui.forms.buffer import row_of, visible, wrap
from respira_tui.ui.forms.lines import Line, fit, width_of
from respira_tui.ui.forms.menu import Menu
from respira_tui.ui.forms.notes import Notes
from respira_tui.ui.forms.rows import RESTING_ROWS, Row, label_width, note
from respira_tui.ui.forms.state import FormState

HELP_ROWS = 2
# With fewer cells than this beside its label, a text of several lines is edited beneath the label.
ROOM_TO_WRITE = 50


class Layout(NamedTuple):
    lines: list[Line]
    keep: tuple[int, int]  # the range of lines that should be in view
    # For the mouse: each line's field (or -1) and wrapped row, and the line of the menu's first option.
    owners: list[tuple[int, int | None]]
    menu_line: int
    cursor: tuple[int, int] = (0, 0)  # its column and line


def value_box(state: FormState, index: int, width: int, *, focused: bool) -> tuple[int, int]:
    """The column where a field's value starts, and its width."""
    left = label_width(state.fields, width)
    writing = focused and index == state.index and state.fields[index].kind == "lines"
    if writing and width - left < ROOM_TO_WRITE:
        left = 1
    return left, max(width - left - 1, 4)


def help_lines(state: FormState, width: int, *, focused: bool) -> list[Line]:
    """The current field's description, at the foot of the form."""
    if not state.field or not any(get_text(field.schema, "description") for field in state.fields):
        return []
    about = get_text(state.field.schema, "description") if focused else ""
    lines = note(" ", about, "muted", width - 1, HELP_ROWS)
    return [(("╌" * width if about else "", "rule"),), *lines, *[()] * (HELP_ROWS - len(lines))]


def lay_out(
    state: FormState,
    notes: Notes,
    name_of: Callable[[Field], str],
    width: int,
    height: int,
    *,
    focused: bool,
    expand_key: str,
) -> Layout:
    """Every line of the form, in view or not. `name_of` names the object whose id a picker holds."""
    labels = label_width(state.fields, width)
    lines = notes.above_fields(width - 1)
    owners: list[tuple[int, int | None]] = [(-1, None)] * len(lines)
    keep, anchor, cursor, menu_line = (0, 0), (0, 0), (0, 0), 0
    for index, field in enumerate(state.fields):
        row = _row(state, index, name_of, focused=focused)
        row.expand_key = expand_key
        if section := get_text(field.schema, "x-section"):
            lines += [(), ((f" {section} ", "faint"), ("─" * (width - len(section) - 4), "rule"))]
            owners += [(-1, None)] * 2
        left, room = labels, max(width - labels - 1, 4)
        top, first, most = len(lines), 0, RESTING_ROWS
        if row.buffer:
            left, room = value_box(state, index, width, focused=focused)
            if left != labels:
                lines.append(row.label(width - 1))
                owners.append((index, None))
            most = max(RESTING_ROWS, height - 8)
            rows = wrap(row.text, room)
            cursor_row = row_of(rows, row.buffer.cursor)
            first = min(max(state.first_row, cursor_row - most + 1), cursor_row, max(len(rows) - most, 0))
            state.first_row = first
            start = rows[cursor_row][0]
            before = row.text[start : max(state.menu.start, start)] if state.menu else ""
            anchor = (left + cell_len(visible(before)) - 2, len(lines) + cursor_row - first + 1)
            typed = row.text[start : row.buffer.cursor]
            cursor = (left + (len(typed) if field.secret else cell_len(visible(typed))), anchor[1] - 1)
        box, below = row.box(room, first, most), notes.below_field(field, room)
        if row.current:
            keep = (top if index else 0, len(lines) + len(box) + len(below))
        gutter = ((" " * left, ""),)
        lines += [
            (gutter if y or left != labels else row.label(left)) + line for y, line in enumerate(box + below)
        ]
        owners += [(index, first + y) for y in range(len(box))] + [(index, None)] * len(below)
    if state.menu and focused:
        keep = _overlay_menu(lines, state.menu, anchor, labels, width, height)
        menu_line = anchor[1] + 1
    return Layout(lines, keep, owners, menu_line, cursor)


def _overlay_menu(
    lines: list[Line], menu: Menu, anchor: tuple[int, int], labels: int, width: int, height: int
) -> tuple[int, int]:
    """Draw the menu over `lines`. Returns the range of lines to keep in view."""
    x, y = anchor
    box = menu.draw(width - 1, height - 1)
    x = max(0, min(x, width - 1 - width_of(box[0])))
    lines += [()] * (y + len(box) - len(lines))
    for at, line in enumerate(box, y):
        lines[at] = (*fit(lines[at] if x >= labels - 2 else (), x, ellipsis=""), *line)
    return y - 1, y + len(box)


def _row(state: FormState, index: int, name_of: Callable[[Field], str], *, focused: bool) -> Row:
    field, current = state.fields[index], index == state.index
    below = state.fields[index + 1 : index + 2]
    return Row(
        field,
        get(state.values, field.path),
        state.takes_templates(field),
        buffer=state.buffer if current and focused else None,
        current=current,
        opened=bool(below) and below[0].depth > field.depth,
        name=name_of(field) if field.kind == "picker" else "",
        error_spans=[p.span for p in state.problems.get(field.path, ()) if p.span],
    )
