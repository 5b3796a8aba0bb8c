"""What every full screen has: the header, the footer, the site and a way back."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.messages import Prune
from textual.screen import Screen

from respira_tui.ui.actions import bindings
from respira_tui.ui.base_app import BaseApp
from respira_tui.ui.link import News, SiteLink
from respira_tui.ui.tasks import task
from respira_tui.ui.widgets.bars import KeyBar, SiteBar

Result = TypeVar("Result")


class Command(NamedTuple):
    """A palette entry that has no key."""

    label: str
    help: str
    run: Callable[[], object]


class SiteScreen(Screen[Result]):
    """What full screens and dialogs share."""

    # A form shows a long text on the whole screen, and handles Esc itself.
    ALLOW_IN_MAXIMIZED_VIEW = "SiteBar, KeyBar"
    ESCAPE_TO_MINIMIZE = False
    app: BaseApp

    @property
    def link(self) -> SiteLink:
        return self.app.link

    def compose_body(self) -> ComposeResult:
        yield from ()

    async def on_prune(self, event: Prune) -> None:
        # Textual cancels tasks only once the widgets are gone, and an answer in between would find none.
        self.workers.cancel_node(self)


class BaseScreen(SiteScreen[Result]):
    """Subclasses write `compose_body`, and set `TITLE` for the header and `HELP` for the help dialog.

    A widget's own `HELP` is shown while it has the focus. The screen has the class `-narrow` under 100
    columns and `-wide` from there on, and `-short` under 32 rows and `-tall` from there on.
    """

    BINDINGS = bindings("screen")
    # Only administrators may use these. For others, `check_action` gives None and the key says why.
    ADMIN_ACTIONS: Collection[str] = ()

    def compose(self) -> ComposeResult:
        yield SiteBar(self.link)
        yield from self.compose_body()
        yield KeyBar()

    def on_mount(self) -> None:
        self.link.news.subscribe(self, self.site_changed)

    def why_refused(self, action: str) -> str:
        """Why the acting user's role may not use the action, or ""."""
        if action not in self.ADMIN_ACTIONS or not (info := self.link.info) or info.user.can_manage:
            return ""
        return f"This needs an administrator of the site, and you are signed in as {info.user.login}."

    def on_key(self, event: events.Key) -> None:
        active = (
            self.active_bindings.get(event.key) if self.ADMIN_ACTIONS and not self.link.can_manage else None
        )
        if active and (why := self.why_refused(active.binding.action)):
            self.app.clear_notifications()
            self.notify(why, title=active.binding.description, severity="warning")

    def site_changed(self, news: News) -> None:
        """The connection's state, the playbooks or the sessions changed, whoever changed them."""

    def commands(self) -> Iterable[Command]:
        """What the palette offers here beside the actions that have keys."""
        return ()

    async def may_leave(self) -> bool:
        """Asked before going back, quitting or switching sites. It may open a dialog."""
        return True

    def leave(self) -> None:
        """Close the screen. Override it to hand back a result."""
        self.dismiss()

    @task
    async def action_back(self) -> None:
        if await self.may_leave():
            self.leave()
