"""The application: its first screen, its first connection, and the keys that work everywhere."""

from __future__ import annotations

from typing import Any

from textual.driver import Driver
from textual.screen import ModalScreen, Screen

from respira_tui.errors import RespiraError
from respira_tui.paths import shipped
from respira_tui.ui.actions import bindings
from respira_tui.ui.agents.notices import AgentNotices
from respira_tui.ui.base_app import BaseApp
from respira_tui.ui.keymap import read_keymap
from respira_tui.ui.link import News, Opener
from respira_tui.ui.playbooks.screen import PlaybooksScreen
from respira_tui.ui.schedules.notices import ScheduleNotices
from respira_tui.ui.screen import BaseScreen
from respira_tui.ui.tasks import task
from respira_tui.ui.themes import (
    COLOURLESS_THEME,
    DEFAULT_THEME,
    chosen_theme,
    read_theme,
    remember_theme,
    theme_files,
)


class RespiraApp(BaseApp, inherit_bindings=False):
    """Dialogs and most screens are imported where they are opened: the first frame needs none of them."""

    TITLE = "respira-tui"
    CSS_PATH = "app.tcss"
    BINDINGS = bindings("app")
    ENABLE_COMMAND_PALETTE = False
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (100, "-wide")]
    VERTICAL_BREAKPOINTS = [(0, "-short"), (32, "-tall")]

    def __init__(self, open_site: Opener, notice: str = "") -> None:
        user_keys, self._setup_errors = read_keymap()
        super().__init__(open_site, user_keys)
        self._notice = notice
        self.animation_level = "none"  # over SSH, every frame is bytes
        self._few_colours = self.console.color_system in ("standard", "windows")
        self._use_theme(COLOURLESS_THEME if self.no_color else chosen_theme(self._few_colours))

    def get_driver_class(self) -> type[Driver]:
        usual = super().get_driver_class()
        if usual.__name__ != "LinuxDriver":
            return usual
        from respira_tui.ui.terminal import TerminalDriver

        return TerminalDriver

    def get_default_screen(self) -> Screen[Any]:
        return PlaybooksScreen()

    def on_mount(self) -> None:
        self.link.news.subscribe(self, self._report_outage)
        self.link.news.subscribe(self, AgentNotices(self).site_changed)
        self.link.news.subscribe(self, ScheduleNotices(self).site_changed)
        for fault in self._setup_errors:
            self.notify(fault, severity="warning", timeout=15)
        if self._notice:
            self.notify(self._notice, timeout=20)

    def on_ready(self) -> None:
        self._connect_first()

    @task
    async def _connect_first(self) -> None:
        from respira_tui.ui.dialogs.prompter import DialogPrompter

        prompter = DialogPrompter(self)
        try:
            await self.link.open(self.first.open, prompter)
        except RespiraError as error:
            from respira_tui.ui.sites.screen import screen_after

            self.push_screen(screen_after(error, may_check=not prompter.has_asked))

    def _report_outage(self, news: News) -> None:
        if news == "state" and (error := self.link.error):
            retry = f"{error.hint} Press {self.key_for('playbooks.reload')} in the list to try again.".strip()
            self.notify(
                f"{error.message}\n{'Reconnecting…' if self.link.retries else retry}", severity="warning"
            )

    async def make_playbook_from_session(self, session_id: str) -> None:
        from respira_tui.ui.making.screen import make_from_session

        await make_from_session(self, session_id)

    async def may_leave(self) -> bool:
        for screen in reversed(self.screen_stack):
            if isinstance(screen, BaseScreen) and not await screen.may_leave():
                return False
        return True

    @task
    async def action_quit(self) -> None:  # type: ignore[override]
        if await self.may_leave():
            self.exit()

    def action_help(self) -> None:
        from respira_tui.ui.dialogs.help import HelpDialog

        if not isinstance(self.screen, HelpDialog):
            self.push_screen(HelpDialog(self.screen))

    @task
    async def action_palette(self) -> None:
        from respira_tui.ui.palette import open_palette

        if not isinstance(self.screen, ModalScreen):
            await open_palette(self.screen)

    @task
    async def action_theme(self) -> None:
        from respira_tui.ui.dialogs import Option, pick

        options = []
        for name, path in theme_files().items():
            try:
                options.append(Option(name, name, note=read_theme(path)[1]))
            except ValueError as error:
                options.append(Option(name, name, refusal=str(error)))
        before = self.theme
        chosen = await pick(self, "Theme", options, current=before, on_move=self._use_theme)
        self._use_theme(chosen or before)
        if chosen:
            remember_theme(chosen, self._few_colours)

    def _use_theme(self, name: str) -> None:
        files = theme_files()
        try:
            theme, _ = read_theme(files.get(name) or files[DEFAULT_THEME])
        except ValueError as error:
            self._setup_errors.append(str(error))
            theme, _ = read_theme(shipped("themes") / f"{DEFAULT_THEME}.toml")
        self.register_theme(theme)
        self.theme = theme.name
