"""The frame around every dialog."""

from typing import TypeVar

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import ModalScreen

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

    def compose(self) -> ComposeResult:
        # The header stays undimmed, so the user sees which site the answer applies to.
        yield SiteBar(self.link, self.app.heading)
        with self.frame:
            yield from self.compose_body()

    def answer(self, result: Result | None) -> None:
        """Close with a result. A second answer, from a key that was pressed twice, is dropped."""
        if self.is_active:
            self.dismiss(result)

    def action_close(self) -> None:
        self.answer(None)
