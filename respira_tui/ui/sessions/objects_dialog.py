"""The dialog that lists the objects which a write would change, each with its diff, before it is agreed."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Protocol, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.widgets import Button, Static

from respira_tui.errors import RespiraError
from respira_tui.ui.dialogs import Dialog
from respira_tui.ui.text import MUTED, block, line
from respira_tui.ui.widgets.controls import Buttons, button
from respira_tui.ui.widgets.details import Details, Entry, wrapped
from respira_tui.ui.widgets.rows import Column, Rows

MOST_LISTED = 200
_MOST_NOTES = 2
_LETTERS = {"keep": "a", "cancel": "n", "skip": "s", "force": "O"}

Result = TypeVar("Result")


class Listed(Protocol):
    @property
    def mark(self) -> Content: ...

    @property
    def label(self) -> str: ...

    @property
    def details(self) -> list[Entry]: ...


class ObjectsDialog(Dialog[Result]):
    """Cancel has the focus whenever the dialog shows something new, so a reflex Enter writes nothing."""

    AUTO_FOCUS = "#cancel"
    BINDINGS = [
        Binding("up,k", "rows('up')", show=False),
        Binding("down,j", "rows('down')", show=False),
        Binding("pageup", "details('page_up')", show=False),
        Binding("pagedown", "details('page_down')", show=False),
    ]
    DEFAULT_CSS = """
    ObjectsDialog {
        #dialog { width: 92; height: 11; padding: 0 1; }
        #headline, #footnotes { padding: 0 1; }
        Rows { margin-top: 1; max-height: 25vh; }
        Details { height: 1fr; border-top: solid $border-blurred; }
        Buttons { padding: 0 1; }
        &.-tall #dialog { padding: 1 1; }
    }
    """

    def __init__(self, title: str, waiting: str, *answers: Button, mark_width: int = 12) -> None:
        super().__init__(title, hint="↑↓ objects · tab, enter")
        self._writing = False
        self._headline = Static(line(waiting, MUTED), id="headline")
        self._footnotes = Static(id="footnotes")
        self._details = Details()
        self._rows: Rows[Listed] = Rows(
            Column("", lambda listed: listed.mark, width=mark_width),
            Column("", lambda listed: listed.label),
            classes="-driven",
        )
        self._rows.can_focus = self._details.can_focus = False
        self.buttons = Buttons(button("Cancel", "cancel"), *answers)

    def choose(self, answer: str) -> None:
        """A button other than Cancel was pressed. `answer` is its id."""
        raise NotImplementedError

    def offer(self, **labels: str | None) -> None:
        self.buttons.offer(**labels)
        self.offer_letters({name: _LETTERS.get(name, "y") for name in labels})

    def compose_body(self) -> ComposeResult:
        yield from (self._headline, self._rows, self._details, self._footnotes, self.buttons)

    def on_mount(self) -> None:
        self._footnotes.display = False
        self.offer(cancel="Cancel")

    def on_rows_moved(self) -> None:
        self._details.scroll_home(animate=False)
        self._details.show(self._rows.current.details if self._rows.current else [])

    async def action_rows(self, action: str) -> None:
        await self._rows.run_action(action)

    async def action_details(self, action: str) -> None:
        await self._details.run_action(action)

    def action_close(self) -> None:
        if not self._writing:
            self.answer(None)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id == "cancel":
            self.action_close()
        else:
            self.choose(event.button.id or "")

    def wait(self, words: str) -> None:
        self._headline.update(line(words, MUTED))
        self.offer(cancel="Cancel")
        self.set_focus(self.query_one("#cancel"))

    def show(
        self,
        headline: Content,
        objects: Sequence[Listed],
        *,
        total: int,
        notes: Sequence[str],
        footnotes: Sequence[Content] = (),
    ) -> None:
        if total > len(objects) > 0:
            headline += block(f"\nThe first {len(objects):,} are listed.", MUTED)
        for note in notes[:_MOST_NOTES]:
            headline += block(f"\n⚠ {note}", "$warning")
        if len(notes) > _MOST_NOTES:
            headline += block(f"\n… and {len(notes) - _MOST_NOTES:,} more like these.", MUTED)
        self._headline.update(headline)
        self._rows.styles.height = max(len(objects), 1)
        self._rows.show(objects, top=True)
        self._footnotes.update(Content("\n").join(footnotes))
        self._footnotes.display = bool(footnotes)
        # Tall enough for any of the first objects, so that the buttons stay put while one looks through them.
        longest = max((len(wrapped(listed.details, 70)) for listed in objects[:10]), default=0)
        words = len(wrapped([headline], 70)) + len(footnotes)
        self.frame.styles.height = 8 + words + min(len(objects) or 1, 8) + min(longest, 16)
        self.set_focus(self.query_one("#cancel"))

    @contextmanager
    def writing(self, words: str) -> Iterator[None]:
        """Meanwhile the dialog cannot be closed."""
        self._writing = True
        self.offer()
        self._headline.update(line(words, "bold"))
        try:
            yield
        finally:
            self._writing = False

    def fail(self, error: RespiraError) -> None:
        self._headline.update(block(f"✗ {error.message}", "$error") + block(f"\n{error.hint}".rstrip()))
        self.offer(cancel="Close")
        self.frame.styles.height = max(self.frame.outer_size.height, 14)
        self.set_focus(self.query_one("#cancel"))
