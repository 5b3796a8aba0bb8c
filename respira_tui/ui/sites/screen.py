"""The sites that one can switch to."""

from contextlib import suppress
from typing import Any

from textual.app import ComposeResult
from textual.content import Content
from textual.screen import Screen

from respira_tui.errors import RespiraError
from respira_tui.site.saved import sites as saved
from respira_tui.site.saved.aliases import aliases, from_alias
from respira_tui.site.saved.sites import SavedSite
from respira_tui.ui.actions import bindings
from respira_tui.ui.dialogs import confirm
from respira_tui.ui.link import in_thread
from respira_tui.ui.sites.connect import ConnectScreen
from respira_tui.ui.sites.connecting import ConnectingScreen
from respira_tui.ui.tasks import show_error, task
from respira_tui.ui.text import MUTED, line
from respira_tui.ui.widgets.bars import CONNECTION_NAMES
from respira_tui.ui.widgets.rows import Column, Rows


def screen_after(error: RespiraError, *, may_check: bool) -> Screen[Any]:
    """The screen to open when the first connection fails, or no site is named."""
    if error.code != "respira_no_site":
        return SitesScreen(error, may_check=may_check)
    with suppress(RespiraError):
        if not saved.list_sites() and not _alias_sites():
            return ConnectScreen()
    return SitesScreen()


class SitesScreen(ConnectingScreen):
    TITLE = "Sites"
    BINDINGS = bindings("sites")
    HELP = """
    Your saved sites, WP-CLI's @aliases, and the site that you started on. ● is connected now.

    The default site opens when you name none and are not inside a WordPress folder.
    """
    DEFAULT_CSS = """
    SitesScreen {
        Rows { height: auto; min-height: 5; max-height: 40%; }
        ChecksPane { height: 1fr; }
    }
    """

    def __init__(self, failure: RespiraError | None = None, *, may_check: bool = False) -> None:
        super().__init__()
        self._failure = failure
        self._may_check = may_check
        self._default: SavedSite | None = None
        self._aliases: list[SavedSite] = []
        self._rows: Rows[SavedSite] = Rows(
            Column("  Name", self._name_cell, share=2),
            Column("Via", lambda site: CONNECTION_NAMES[site.kind], width=5),
            Column("Address", lambda site: line(site.target, MUTED), share=4),
            Column("", self._remark_cell, width=7),
            key=_identity,
            empty="No saved sites.",
            classes="pane",
        )
        self._rows.border_title = "Sites"

    def compose_body(self) -> ComposeResult:
        yield self._rows
        yield self.checks

    def on_mount(self) -> None:
        first = self.app.first.settings
        self._load(self._connected() or first)
        if self._failure:
            self.checks.explain(self._failure)
            if first and self._may_check:
                self.checks.run_checks(first)
        else:
            words = f"Press {self.app.key_for('sites.check')} to test each link from here to a site."
            self.checks.say("Checks", line(words, MUTED))

    def on_screen_resume(self) -> None:
        self._load()

    def _connected(self) -> SavedSite | None:
        return self.link.site.connection.settings if self.link.info else None

    def _name_cell(self, site: SavedSite) -> Content:
        connected = self._connected()
        mark = line("● " if connected and _identity(connected) == _identity(site) else "  ", "$success")
        return mark + (line(site.name) or line("(not saved)", MUTED))

    def _remark_cell(self, site: SavedSite) -> Content:
        if site in self._aliases:
            return line("WP-CLI", MUTED)
        return line("default" if site == self._default else "", "$accent")

    def _load(self, select: SavedSite | None = None) -> None:
        try:
            sites, self._default = saved.list_sites(), saved.default_site()
        except RespiraError as error:
            show_error(self, error)
            sites = []
        self._aliases = [site for site in _alias_sites() if _identity(site) not in map(_identity, sites)]
        sites += self._aliases
        first = self.app.first.settings
        if first and not first.name and _identity(first) not in map(_identity, sites):
            sites.insert(0, first)
        self._rows.show(sites, select=select and _identity(select))

    def on_rows_moved(self) -> None:
        self.refresh_bindings()

    def on_rows_chosen(self) -> None:
        self.action_connect()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        site = self._rows.current
        if action in ("edit", "default", "remove") and site in self._aliases:
            return False  # WP-CLI's own files hold these
        if action in ("connect", "check", "edit"):
            return site is not None
        if action in ("default", "remove"):
            return bool(site and site.name and (action == "remove" or site != self._default))
        return super().check_action(action, parameters)

    @task
    async def action_connect(self) -> None:
        if (site := self._rows.current) and await self.connect(site):
            self.show_playbooks()

    def action_check(self) -> None:
        if site := self._rows.current:
            self.checks.run_checks(site)

    def action_new(self) -> None:
        self.app.push_screen(ConnectScreen())

    def action_edit(self) -> None:
        self.app.push_screen(ConnectScreen(self._rows.current))

    @task
    async def action_default(self) -> None:
        if site := self._rows.current:
            saved.set_default(site.name)
            self._load()

    @task
    async def action_remove(self) -> None:
        message = "Its address and password are removed from this computer. Nothing changes on the site."
        site = self._rows.current
        if site and await confirm(self, f"Forget {site.name}?", message, "Forget", danger=True):
            await in_thread(lambda: saved.remove_site(site.name))
            self._load()


def _alias_sites() -> list[SavedSite]:
    """Without groups and faulty entries: `--site @name` says what is wrong with one."""
    sites = []
    with suppress(RespiraError):
        for name in aliases():
            with suppress(RespiraError):
                sites.append(from_alias(name))
    return sites


def _identity(site: SavedSite) -> tuple[str, str, str]:
    return site.target, site.url, site.user
