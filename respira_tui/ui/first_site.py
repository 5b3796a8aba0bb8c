"""The site that the program was started on."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from respira_tui.errors import RespiraError

if TYPE_CHECKING:
    from respira_tui.site.api import Site
    from respira_tui.site.connection import Prompter
    from respira_tui.site.saved.sites import SavedSite
    from respira_tui.ui.link import Opener


class FirstSite:
    """It need not be a saved one, so it is remembered for checking it, trying again and switching back."""

    def __init__(self, opener: Opener) -> None:
        self._opener = opener
        self.settings: SavedSite | None = None  # without a name unless it is saved
        self.options: dict[str, str] = {}  # from the command line; the connect form's defaults

    def with_ssh_config(self, site: SavedSite) -> SavedSite:
        """`--ssh-config` holds for every site, where `--user` and `--url` mean the first."""
        return replace(site, ssh_config=self.options.get("ssh_config", site.ssh_config))

    def open(self, prompter: Prompter) -> Site:
        from respira_tui.site.saved.sites import find_site

        site = self._opener(prompter)
        self.settings = settings = site.connection.settings
        with suppress(RespiraError):
            if settings and settings.name and not find_site(settings.name):
                self.settings = replace(settings, name="")
        return site
