"""The site that the program was started on."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from respira_tui.site.api import Site
    from respira_tui.site.connection import Prompter
    from respira_tui.site.saved import SavedSite
    from respira_tui.ui.link import Opener


class FirstSite:
    """It need not be a saved one, so it is remembered for checking it, trying again and switching back."""

    def __init__(self, opener: Opener) -> None:
        self._opener = opener
        self.settings: SavedSite | None = None

    def open(self, prompter: Prompter) -> Site:
        site = self._opener(prompter)
        self.settings = site.connection.settings
        return site
