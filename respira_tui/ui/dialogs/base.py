"""The frame around every dialog."""

from typing import TypeVar

from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Button

from respira_tui.ui.actions import bindings
from respira_tui.ui.screen import SiteScreen
from respira_tui.ui.text import line
from respira_tui.ui.widgets.bars import SiteBar

Result = TypeVar("Result")


class Dialog(ModalScreen[Result | None], SiteScreen[Result | None]):
    """Subclasses write `compose_body`, and size `#dialog`. Escape answers None."""

    # A modal screen hides the app's keys.
    BINDINGS = [*bindings("dialog"), *bindings("app", only=("help", "quit"), on="app.")]
    DEFAULT_CSS = """
    Dialog {
        align: center middle;
        background: $background 65%;
        /* 16 colours cannot dim what is behind. */
        &:ansi { background: ansi_default; }
        #dialog {
            width: 64;
            max-width: 96%;
            height: auto;
            max-height: 92%;
            padding: 1 2;
            background: $background;
            border: round $primary;
            border-title-style: bold;
            border-subtitle-color: $text-muted;
        }
        &.-danger #dialog { border: round $error; }
        Buttons { margin-top: 1; }
    }
    """

    def __init__(self, title: str, *, hint: str = "", danger: bool = False) -> None:
        super().__init__(classes="-danger" if danger else None)
        self.frame = Vertical(id="dialog")
        self.frame.border_title = line(title)
        self.frame.border_subtitle = line(hint)
        self._hint = hint
        self._lettered: dict[str, Button] = {}

    def compose(self) -> ComposeResult:
        # The header stays undimmed, so the user sees which site the answer applies to.
        yield SiteBar(self.link, self.app.heading)
        with self.frame:
            yield from self.compose_body()

    def offer_letters(self, letters: dict[str, str]) -> None:
        """Let a letter press each of these buttons, by id, that is on show. The frame names them."""
        shown = [each for each in self.query(Button) if each.display and each.id in letters]
        self._lettered = {
            letters[each.id or ""]: each for each in sorted(shown, key=lambda b: b.id == "cancel")
        }
        hints = []
        for letter, each in self._lettered.items():
            words = str(each.label).lower().replace(",", "").split()
            hints.append(f"{letter} {next((word for word in words if word[0] == letter.lower()), words[0])}")
        self.frame.border_subtitle = line(" · ".join(filter(None, [*hints, self._hint])))

    def on_key(self, event: events.Key) -> None:
        if (lettered := self._lettered.get(event.key)) and not self.app.typeahead.is_stray:
            event.stop()
            lettered.press()

    def answer(self, result: Result | None) -> None:
        """Close with a result. A second answer, from a key that was pressed twice, is dropped."""
        if self.is_active:
            self.dismiss(result)

    def action_close(self) -> None:
        self.answer(None)
