"""What the focused pane is for, and the keys that work in it."""

from inspect import cleandoc
from typing import Any

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Static

from respira_tui.ui.dialogs.base import Dialog
from respira_tui.ui.keymap import key_label, offers
from respira_tui.ui.text import MUTED, block, line


class HelpDialog(Dialog[None]):
    BINDINGS = [Binding("question_mark,f1,q", "close", show=False)]
    DEFAULT_CSS = """
    HelpDialog {
        #dialog { width: 78; padding: 0 0 0 2; }
        VerticalScroll { height: auto; max-height: 80vh; padding-right: 1; }
        Static { margin-top: 1; }
    }
    """

    def __init__(self, screen: Screen[Any]) -> None:
        super().__init__("Help", hint="↑↓ scroll · esc close")
        nodes = (screen.focused or screen).ancestors_with_self
        self._about = next((cleandoc(node.HELP) for node in nodes if node.HELP), "")
        # Navigation keys are the best known, so they come last.
        self._offers = sorted(offers(screen), key=lambda offer: (offer.binding.id or "").startswith("list."))

    def compose_body(self) -> ComposeResult:
        keys = [" ".join(map(key_label, offer.keys)) for offer in self._offers]
        width = max(map(len, keys), default=0) + 2
        rows = [
            line(key.ljust(width), "bold $primary" if offer.enabled else MUTED)
            + line(offer.binding.tooltip or offer.binding.description, "" if offer.enabled else MUTED)
            for key, offer in zip(keys, self._offers, strict=True)
        ]
        with VerticalScroll():
            if self._about:
                yield Static(
                    block("\n\n".join(part.replace("\n", " ") for part in self._about.split("\n\n")))
                )
            yield Static(Content("\n").join(rows))
            yield Static(block("^ means Ctrl. Tab moves between panes.\n", MUTED))
