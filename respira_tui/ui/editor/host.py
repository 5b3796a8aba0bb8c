"""What the editor's jobs (saving, drafts, fixes, runs…) may ask of the screen that shows the document."""

from typing import Protocol

from respira_tui.playbook.editing.outline import Node
from respira_tui.playbook.format.pointers import Path
from respira_tui.ui.base_app import BaseApp
from respira_tui.ui.link import SiteLink


class EditorHost(Protocol):
    @property
    def app(self) -> BaseApp: ...

    @property
    def link(self) -> SiteLink: ...

    @property
    def edited_node(self) -> Node:
        """The node that the form shows."""

    @property
    def place(self) -> Path:
        """Where the form's cursor is in the definition."""

    def edit_at(self, place: Path) -> None:
        """Select the node that holds `place`, and put the cursor in its field."""

    def say(self, message: str) -> None:
        """Show a short message in place of any earlier ones."""
