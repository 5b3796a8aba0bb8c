"""The UI's one way to the site: calls run in threads, and a heartbeat notices changes and outages."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from concurrent.futures import wait
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeVar

from textual.app import App
from textual.signal import Signal

from respira_tui.background import in_background
from respira_tui.errors import ConnectError, RespiraError
from respira_tui.jobs.heartbeat import Heartbeat
from respira_tui.playbook.format.pointers import get_list, get_text

if TYPE_CHECKING:
    from respira_tui.playbook.format.models import Catalogue, Definition
    from respira_tui.site.api import Site
    from respira_tui.site.connection import Prompter
    from respira_tui.site.features import Feature
    from respira_tui.site.models import Pulse, SiteInfo
    from respira_tui.site.proposals import Proposal

    class UserPrompter(Prompter, Protocol):
        def take_refusal(self) -> bool:
            """Whether the user has declined a question since the last call."""


T = TypeVar("T")
Opener = Callable[["Prompter"], "Site"]
# `site`: the user switched sites.
News = Literal["site", "state", "playbooks", "sessions", "proposals", "schedules"]

LONGEST_RETRY_SECONDS = 30.0


async def in_thread(work: Callable[[], T], *, dispose: Callable[[T], None] | None = None) -> T:
    """Like `asyncio.to_thread`, but a call that hangs on the network does not hold up quitting.

    `dispose` cleans up a result that arrives after the wait was cancelled.
    """
    future = in_background(work)
    try:
        return await asyncio.wrap_future(future)
    except asyncio.CancelledError:
        if dispose:
            future.add_done_callback(lambda done: done.exception() or dispose(done.result()))
        raise


class SiteLink:
    def __init__(self, app: App[Any]) -> None:
        self.state: Literal["none", "connecting", "online", "offline"] = "connecting"
        self.info: SiteInfo | None = None
        self.catalogue: Catalogue | None = None
        self.proposals: list[Proposal] = []  # those that wait for review
        self.error: RespiraError | None = None  # why it is offline
        self.retries = True  # whether it reconnects by itself
        self.pending = 0  # calls that have not been answered
        self.news: Signal[News] = Signal(app, "site")
        self._app = app
        self._site: Site | None = None
        self._prompter: UserPrompter | None = None
        self._pulse: Pulse | None = None
        self._heartbeat: Heartbeat | None = None
        self._opening: asyncio.Task[Any] | None = None

    @property
    def site(self) -> Site:
        """Its methods block: outside a thread, use `call`."""
        if self._site is None:
            raise ConnectError("respira_no_site", "No site is connected.")
        return self._site

    @property
    def can_manage(self) -> bool:
        return self.info is not None and self.info.user.can_manage

    @property
    def is_production(self) -> bool:
        return self.info is not None and self.info.environment == "production"

    def why_not(self, feature: Feature) -> str:
        """`Site.why_not`, or "" while no site is connected."""
        return self._site.why_not(feature) if self._site else ""

    async def call(self, work: Callable[[Site], T]) -> T:
        """Give `work` the site, in a thread. Await it in a `@task`, which shows what it raises."""
        site = self.site
        self.pending += 1
        try:
            return await in_thread(lambda: work(site))
        except ConnectError:
            self.check_now()
            raise
        finally:
            self.pending -= 1

    async def load_catalogue(self) -> Catalogue:
        """Loaded on demand, so that it does not delay the list of playbooks."""
        site = self.site
        catalogue = self.catalogue or await self.call(lambda site: site.catalogue)
        if site is self._site:
            self.catalogue = catalogue
        return catalogue

    def step_title(self, step: Any) -> str:
        """The same on every screen: the step's own label, or else its tool's."""
        name = get_text(step, "tool")
        labels = (
            (tool.label for tool in self.catalogue.tools if tool.name == name) if self.catalogue else iter(())
        )
        words = name.removeprefix("respira_").replace("_", " ").capitalize()
        return get_text(step, "label") or next(labels, words)

    def why_barred(self, definition: Definition) -> str:
        """A warning if the acting user may not use a step's tool, or "". The site still decides."""
        tools = self.catalogue.tools if self.catalogue else []
        closed = {tool.name: tool for tool in tools if not tool.allowed}
        for number, step in enumerate(get_list(definition, "steps"), 1):
            if self.info and (tool := closed.get(get_text(step, "tool"))):
                lacks = f"Step {number} needs {tool.capability}, which {self.info.user.login} lacks."
                return f"{lacks} A run that reaches it fails, and undoes itself."
        return ""

    def check_now(self) -> None:
        """Look for changes, or try to reconnect, without waiting for the next poll."""
        if self._heartbeat:
            self._heartbeat.wake()

    async def open(self, opener: Opener, prompter: UserPrompter) -> None:
        """Move to another site. If that fails, the present one stays."""
        # A slow site that answers after the user has chosen another must not take its place.
        if self._opening:
            self._opening.cancel()
        self._opening = asyncio.current_task()
        try:
            site, pulse = await in_thread(
                lambda: _connect(opener, prompter), dispose=lambda late: late[0].close()
            )
        except RespiraError:
            if self._site is None:
                self._set_state("none")
            raise
        finally:
            if self._opening is asyncio.current_task():
                self._opening = None
        previous, self._site = self._site, site
        self._prompter, self._pulse, self.info = prompter, pulse, site.info
        self.catalogue, self.proposals = None, []
        self._heartbeat = Heartbeat(site.connection.kind, longest_pause=LONGEST_RETRY_SECONDS)
        self._set_state("online")
        self.news.publish("site")
        self._app.run_worker(self._poll(site, self._heartbeat), group="heartbeat", exclusive=True)
        if pulse.schedules:
            self.news.publish("schedules")
        if pulse.proposals:
            self._look_for_proposals()
        if previous:
            in_background(previous.close)

    def close(self) -> None:
        if self._site:
            # A dead network must not hold up quitting.
            wait([in_background(self._site.close)], 2)

    async def _poll(self, site: Site, heartbeat: Heartbeat) -> None:
        while True:
            await heartbeat.wait()
            try:
                pulse = await in_thread(site.pulse)
            except RespiraError as error:
                # Someone who closed the password dialog does not want it back every few seconds.
                declined = self._prompter is not None and self._prompter.take_refusal()
                heartbeat.failed(error, retry=not declined)
                self.retries = not heartbeat.is_stopped
                self._set_state("offline", error)
            else:
                heartbeat.succeeded()
                self._report(pulse)

    def _report(self, pulse: Pulse) -> None:
        seen, self._pulse = self._pulse, pulse
        if self.state != "online":
            seen = None
            self._set_state("online")
        if seen is None or seen.playbooks != pulse.playbooks:
            self.news.publish("playbooks")
        if seen is None or seen.sessions != pulse.sessions:
            self.news.publish("sessions")
        if pulse.schedules != (seen.schedules if seen else ""):
            self.news.publish("schedules")
        if pulse.proposals != (seen.proposals if seen else "") or (seen is None and self.proposals):
            self._look_for_proposals()

    def _look_for_proposals(self) -> None:
        from respira_tui.site.proposals import listed

        async def read() -> None:
            # The header shows an outage, and reconnecting looks again.
            with suppress(RespiraError):
                site, found = await self.call(lambda site: (site, listed(site)))
                if site is self._site:
                    self.proposals = found
                    self.news.publish("proposals")

        self._app.run_worker(read, group="proposals", exclusive=True)  # type: ignore[arg-type]

    def _set_state(
        self, state: Literal["none", "online", "offline"], error: RespiraError | None = None
    ) -> None:
        still_offline = state == self.state == "offline" and self.retries
        self.state, self.error = state, error
        if not still_offline:
            self.news.publish("state")


def _connect(opener: Opener, prompter: Prompter) -> tuple[Site, Pulse]:
    site = opener(prompter)
    try:
        _ = site.info
        return site, site.pulse()
    except BaseException:
        site.close()
        raise
