"""What screens and widgets may use of the application. It imports no screen."""

import os
from abc import abstractmethod

from textual import events
from textual.app import App
from textual.notifications import SeverityLevel
from textual.screen import ModalScreen

from respira_tui.text import printable
from respira_tui.ui.actions import find_action
from respira_tui.ui.first_site import FirstSite
from respira_tui.ui.keymap import key_label
from respira_tui.ui.link import Opener, SiteLink
from respira_tui.ui.typeahead import TypeAhead

_SEVERITY_MARKS = {"information": "", "warning": "⚠ ", "error": "✗ "}


class BaseApp(App[None], inherit_bindings=False):
    def __init__(self, open_site: Opener, user_keys: dict[str, str]) -> None:
        # With the terminal's own colours, NO_COLOR removes them; otherwise Textual would turn them to greys.
        super().__init__(ansi_color=True if "NO_COLOR" in os.environ else None)
        self.link = SiteLink(self)
        self.typeahead = TypeAhead(self, super().on_event)
        self.first = FirstSite(open_site)
        self.user_keys = user_keys

    @abstractmethod
    async def make_playbook_from_session(self, session_id: str) -> None:
        """Session screens cannot import the editor: it opens the run screen, which opens them."""

    def on_mount(self) -> None:
        self.set_keymap(self.user_keys)

    async def on_event(self, event: events.Event) -> None:
        if not self.typeahead.takes(event):
            await super().on_event(event)

    def post_display_hook(self) -> None:
        self.typeahead.note_painted()

    def on_unmount(self) -> None:
        self.link.close()

    def notify(
        self,
        message: str,
        *,
        title: str = "",
        severity: SeverityLevel = "information",
        timeout: float | None = None,
        markup: bool = False,
    ) -> None:
        """Always as plain text, since messages quote the site."""
        text = _SEVERITY_MARKS[severity] + printable(message[:1000])
        super().notify(text, title=printable(title), severity=severity, timeout=timeout, markup=False)

    def copy(self, text: str, what: str) -> None:
        """Copy over OSC 52, which reaches the operator's own clipboard through SSH."""
        self.copy_to_clipboard(text)
        self.notify(f"Copied {what}.", timeout=2)

    @property
    def heading(self) -> str:
        """The title of the full screen that is visible, perhaps under a dialog."""
        return next(s.title or "" for s in reversed(self.screen_stack) if not isinstance(s, ModalScreen))

    def key_for(self, action_id: str) -> str:
        """An action's key as the user has it, for hints in running text."""
        action = find_action(action_id)
        return key_label((self.user_keys.get(action_id) or (action.keys if action else "")).split(",")[0])
