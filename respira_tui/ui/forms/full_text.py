"""One field's text on the whole screen. It is the form's own text, so completion and undo still work."""

from rich.cells import cell_len

from respira_tui.playbook.format.fields import Field
from respira_tui.playbook.format.templates import templates_near
from respira_tui.ui.forms.buffer import move_by_rows, position_at, row_of, visible, wrap
from respira_tui.ui.forms.finding import Finder
from respira_tui.ui.forms.highlighting import Mark, markup_marks
from respira_tui.ui.forms.line_view import LineView
from respira_tui.ui.forms.lines import Line, brief, fit, marked, spread, width_of
from respira_tui.ui.forms.menu import Menu
from respira_tui.ui.forms.notes import indented
from respira_tui.ui.forms.state import FormState
from respira_tui.ui.graphemes import symbol_at

_FOOT_ROWS = 2


class FullText:
    def __init__(self, view: LineView, state: FormState, field: Field, keys: str) -> None:
        self._view = view
        self._state = state
        self._field = field
        self._keys = keys
        self._finder: Finder | None = None
        self._last_query = ""

    @property
    def is_current(self) -> bool:
        return self._state.field is not None and self._state.field.id == self._field.id

    def find(self, *, by_line: bool) -> None:
        if self._finder and not (by_line or self._finder.by_line):
            self._finder.step(1)
        else:
            self._state.menu = None
            self._finder = Finder(
                self._state.buffer, by_line=by_line, query="" if by_line else self._last_query
            )

    def press(self, key: str, character: str | None) -> bool:
        """False leaves the key to the form, as in a small field."""
        state, page = self._state, self._view.size.height - _FOOT_ROWS - 1
        if finder := self._finder:
            if key == "escape" or (key == "enter" and finder.by_line):
                self.close_finder()
                return True
            return finder.press(key, character) or key in ("tab", "ctrl+v")
        if state.menu:
            return False
        motion = key.removeprefix("shift+")
        if by := {"up": -1, "down": 1, "pageup": -page, "pagedown": page}.get(motion):
            move_by_rows(state.buffer, by, self._room(self._view.size.width), select=motion != key)
            self._view.top += by if "page" in key else 0
        elif key == "enter":
            state.buffer.type("\n")
            state.commit()
        return bool(by) or key == "enter"

    def paste(self, text: str) -> bool:
        if self._finder:
            self._finder.type(text.strip("\r\n"))
        return self._finder is not None

    def click(self, x: int, y: int) -> None:
        self.close_finder()
        self._state.menu, buffer, width = None, self._state.buffer, self._view.size.width
        row = wrap(buffer.text, self._room(width))[: max(y, 0) + 1][-1]
        buffer.move(position_at(buffer.text, row, x - self._gutter))

    def close_finder(self) -> None:
        if self._finder and not self._finder.by_line:
            self._last_query = self._finder.query.text
        self._finder = None

    def draw(self, width: int, height: int, note: Line, *, follow: bool) -> list[Line]:
        if self._finder and self._finder.text is not self._state.buffer:
            self.close_finder()  # undo has replaced the text
        view, buffer, height = self._view, self._state.buffer, max(height - _FOOT_ROWS - bool(note), 1)
        rows = wrap(buffer.text, self._room(width))
        at = row_of(rows, buffer.cursor)
        if follow and not view.top - 1 <= at <= view.top + height:
            view.top = at - height // 2
        view.scroll_within(len(rows), height, (at, at + 1) if follow else None)
        lines = self._text_lines(rows[view.top : view.top + height], at - view.top)
        lines += [()] * (height - len(lines))
        x, y = self._gutter + cell_len(visible(buffer.text[rows[at][0] : buffer.cursor])), at - view.top
        if self._state.menu and 0 <= y < height:
            _overlay(lines, self._state.menu, x, y, width - 1)
        if self._finder:
            query = self._finder.query
            x, y = (
                cell_len(f" {self._finder.label}: {visible(query.text[: query.cursor])}"),
                height + 1 + bool(note),
            )
        view.place_cursor(x, y)
        foot = [(("╌" * width, "rule"),), *indented([note] if note else []), self._status(width)]
        return view.with_scrollbar(lines, len(rows), width, height) + foot

    @property
    def _gutter(self) -> int:
        return max(len(str(self._state.buffer.text.count("\n") + 1)), 3) + 2

    def _room(self, width: int) -> int:
        return max(width - self._gutter - 1, 4)

    def _text_lines(self, rows: tuple[tuple[int, int], ...], cursor_row: int) -> list[Line]:
        buffer, digits = self._state.buffer, self._gutter - 2
        text, marks = buffer.text, self._marks(rows[0][0], rows[-1][1])
        number = text.count("\n", 0, rows[0][0]) + 1
        lines = []
        for y, (start, end) in enumerate(rows):
            starts_line = start == 0 or text[start - 1] == "\n"
            number += starts_line and y > 0
            here = [(a - start, b - start, style) for a, b, style in marks if b > start and a < end]
            row = visible(text[start:end])
            if y == cursor_row and not self._finder:
                row += " " if buffer.cursor == end else ""
                here.append((buffer.cursor - start, symbol_at(text, buffer.cursor)[1] - start, "cursor"))
            gutter = f" {number if starts_line else '':>{digits}} "
            lines.append(((gutter, "strong accent" if y == cursor_row else "faint"), *marked(row, here)))
        return lines

    def _marks(self, start: int, end: int) -> list[Mark]:
        state, buffer = self._state, self._state.buffer
        marks = list(markup_marks(self._field, buffer.text, start, end))
        if state.takes_templates(self._field):
            marks += [
                (found.start, found.end, "template") for found in templates_near(buffer.text, start, end)
            ]
        marks += [(*each.span, "invalid") for each in state.problems.get(self._field.path, ()) if each.span]
        for first, last in self._finder.matches if self._finder else ():
            if last > start and first < end:
                marks.append((first, last, "cursor" if first == buffer.cursor else "selection"))
        return [*marks, (*buffer.selection, "selection")]

    def _status(self, width: int) -> Line:
        if finder := self._finder:
            query = finder.query
            marks = [(*query.selection, "selection"), (query.cursor, query.cursor + 1, "cursor")]
            left = [(f" {finder.label}: ", "strong accent"), *marked(visible(query.text) + " ", marks)]
            left.append((f" {finder.outcome}", "muted" if finder.matches else "warning"))
            keys = "enter goes there" if finder.by_line else "enter next · ↑ previous · esc to the text"
        else:
            place = f"  {self._state.buffer.place}"
            left, keys = [(f" {brief(self._field.label)}", "strong accent"), (place, "muted")], self._keys
        return spread(left, [(f"{keys} ", "faint")] if width_of(left) + len(keys) < width else [], width)


def _overlay(lines: list[Line], menu: Menu, x: int, y: int, width: int) -> None:
    """Beneath the cursor, or above it where there is more room."""
    below = len(lines) - y - 1
    box = menu.draw(width, max(below, y))
    top = y + 1 if len(box) <= below else max(y - len(box), 0)
    x = max(0, min(x - 2, width - width_of(box[0])))
    for at, row in enumerate(box[: len(lines) - top], top):
        lines[at] = (*fit(lines[at], x, ellipsis=""), *row)
