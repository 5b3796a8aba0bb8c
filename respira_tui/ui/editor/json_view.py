"""A playbook's JSON, to read and copy."""

import re

from textual.app import ComposeResult

from respira_tui.playbook.format.files import format_playbook
from respira_tui.playbook.format.models import Definition
from respira_tui.playbook.format.templates import find_templates
from respira_tui.ui.actions import bindings
from respira_tui.ui.dialogs import Dialog
from respira_tui.ui.forms.buffer import row_of, visible, wrap
from respira_tui.ui.forms.line_view import LineView
from respira_tui.ui.forms.lines import Line, marked
from respira_tui.ui.text import line

_KEY = re.compile(r' *("(?:[^"\\]|\\.)*"): ')
_STEP = re.compile(r"^    \{", re.MULTILINE)


class JsonText(LineView):
    BINDINGS = bindings("list")

    def __init__(self, text: str, start: int) -> None:
        super().__init__()
        self._text = text
        self._start: int | None = start

    def draw(self, width: int, height: int, follow: bool) -> list[Line]:
        rows = wrap(self._text, width)
        if self._start is not None:
            self.top, self._start = row_of(rows, self._start), None
        self.scroll_within(len(rows), height, None)
        lines = [
            self._line(visible(self._text[start:end])) for start, end in rows[self.top : self.top + height]
        ]
        return self.with_scrollbar(lines, len(rows), width, height)

    def _line(self, text: str) -> Line:
        marks = [(found.start, found.end, "template") for found in find_templates(text) if not found.broken]
        if key := _KEY.match(text):
            marks.append((*key.span(1), "accent"))
        return marked(text, marks)

    def _scroll(self, by: int) -> None:
        self.top += by
        self.repaint()

    def action_up(self) -> None:
        self._scroll(-1)

    def action_down(self) -> None:
        self._scroll(1)

    def action_page_up(self) -> None:
        self._scroll(-self.size.height)

    def action_page_down(self) -> None:
        self._scroll(self.size.height)

    def action_first(self) -> None:
        self._scroll(-self.top)

    def action_last(self) -> None:
        self._scroll(len(self._text))


class JsonDialog(Dialog[bool]):
    """Answers True when the user wants to edit it."""

    BINDINGS = bindings("json")
    DEFAULT_CSS = (
        "JsonDialog #dialog { width: 110; height: 92%; padding: 0 0 0 1; JsonText { height: 1fr; } }"
    )

    def __init__(self, definition: Definition, step: int | None) -> None:
        super().__init__("JSON")
        self._text = format_playbook(definition)
        starts = [
            found.start() for found in _STEP.finditer(self._text, max(self._text.find('\n  "steps": ['), 0))
        ]
        self._start = starts[step] if step is not None and step < len(starts) else 0

    def compose_body(self) -> ComposeResult:
        yield JsonText(self._text, self._start)

    def on_mount(self) -> None:
        key = self.app.key_for
        self.frame.border_subtitle = line(
            f"↑↓ scroll · {key('json.copy')} copy · {key('json.edit')} $EDITOR · esc close"
        )

    def action_copy(self) -> None:
        self.app.copy(self._text, "the JSON")

    def action_edit(self) -> None:
        self.answer(True)
