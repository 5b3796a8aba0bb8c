"""One-row controls. They neither blink nor animate, so an idle screen writes nothing to the terminal."""

from typing import Any

from textual import events
from textual.binding import Binding
from textual.containers import HorizontalGroup
from textual.content import Content
from textual.widgets import Button, Input
from textual.widgets.button import ButtonVariant
from textual.widgets.input import Selection

from respira_tui.ui.graphemes import is_text, symbol_at
from respira_tui.ui.text import line


class TextBox(Input):
    def __init__(self, value: str = "", **options: Any) -> None:
        super().__init__(value, compact=True, **options)
        self.cursor_blink = False

    def on_key(self, event: events.Key) -> None:
        if event.character and not event.is_printable and is_text(event.character):
            self.replace(event.character, *self.selection)

    def validate_selection(self, selection: Selection) -> Selection:
        """A cursor that would land inside a symbol goes on to its far side."""
        selection = super().validate_selection(selection)
        start, end = symbol_at(self.value, selection.end)
        if start == selection.end:
            return selection
        cursor = end if selection.end > self.selection.end else start
        return Selection(cursor if selection.is_empty else selection.start, cursor)

    def delete(self, start: int, end: int) -> None:
        start, end = sorted((start, end))
        if start < end:
            super().delete(symbol_at(self.value, start)[0], symbol_at(self.value, end - 1)[1])


def button(label: str, id: str, variant: ButtonVariant = "default") -> Button:
    made = Button(_face(label), variant, id=id, compact=True)
    made.active_effect_duration = 0
    return made


def _face(label: str) -> Content:
    # Spaces, since padding would stay out of the focused button's reverse video.
    return line(f"\N{NO-BREAK SPACE}{label}\N{NO-BREAK SPACE}")


class Buttons(HorizontalGroup):
    """A row of buttons, which the arrow keys move along."""

    BINDINGS = [Binding("left", "move(-1)", show=False), Binding("right", "move(1)", show=False)]
    DEFAULT_CSS = "Buttons { align-horizontal: right; & > Button { margin-left: 2; } }"

    def offer(self, **labels: str | None) -> None:
        """Show the buttons with these ids, under these labels, and hide the others."""
        for child in self.query(Button):
            label = labels.get(child.id or "")
            child.display = bool(label)
            if label and child.label != _face(label):
                child.label = _face(label)
                child.refresh(layout=True)

    def action_move(self, by: int) -> None:
        usable = [child for child in self.children if child.display and child.focusable]
        if self.screen.focused in usable:
            usable[(usable.index(self.screen.focused) + by) % len(usable)].focus()
