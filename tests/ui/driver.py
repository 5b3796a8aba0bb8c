"""Drives the UI as a person does: press keys, and read the screen.

    async def test_something(site, open_ui):
        async with open_ui(site) as ui:
            await ui.press("n")
            await ui.type("Hello")
            await ui.see("Hello")
            await ui.snapshot("greeting")

Outside tests/ui, get the fixture with `from tests.ui.driver import open_ui` in a conftest.py.
"""

import asyncio
import re
import time
from contextlib import asynccontextmanager

import pytest
from pytest_textual_snapshot import SVGImageExtension
from textual import events
from textual.keys import _character_to_key

from respira_tui import formats
from respira_tui.jobs import heartbeat
from respira_tui.site import api
from respira_tui.ui.app import RespiraApp
from tests.ui.steady import NOW, SteadyConnection

SIZES = ((80, 24), (120, 40))
PATIENCE_SECONDS = 40


class Driver:
    def __init__(self, pilot, snapshot=None):
        self.pilot = pilot
        self.app = pilot.app
        self._snapshot = snapshot

    @property
    def text(self):
        """The screen, with what shows from behind a dialog."""
        app = self.app
        with app._context():
            update = app.screen._compositor.render_update(full=True, screen_stack=app._background_screens)
            return "\n".join("".join(strip.text for strip in row) for row in update.strips)

    async def press(self, *keys):
        """Each key is handled before the next is sent. Pilot's own `press` waits for an idle CPU, slowly."""
        for key in keys:
            await self.burst(key)

    async def burst(self, *keys):
        """All at once, as a laggy line delivers them."""
        for key in keys:
            self._send(key)
        await self._drain()

    def _send(self, key):
        name = _character_to_key(key) if len(key) == 1 else key
        event = events.Key(name, key if len(key) == 1 else " " if key == "space" else None)
        event.set_sender(self.app)
        self.app._driver.send_message(event)

    async def type(self, text):
        await self.press(*("enter" if character == "\n" else character for character in text))

    async def paste(self, text):
        self.app._driver.send_message(events.Paste(text))
        await self._drain()

    async def click(self, text):
        """Click where this text first stands on the screen."""
        y, row = next((y, row) for y, row in enumerate(self.text.split("\n")) if text in row)
        await self.pilot.click(offset=(row.index(text), y))

    async def until(self, condition, what="the condition"):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            await self._drain()
            if condition():
                return
            if self.app._exception:
                raise self.app._exception
            assert time.monotonic() < deadline, f"Gave up waiting for {what}:\n{self.text}"
            await asyncio.sleep(0.04)

    async def see(self, *texts):
        """Wait until all of these strings or patterns are on the screen."""
        await self.until(lambda: all(_found(texts, self.text)), repr(texts))

    async def gone(self, *texts):
        await self.until(lambda: not any(_found(texts, self.text)), f"{texts!r} to go")

    async def settle(self, *, calls=True):
        """Wait until the screen has stopped changing and, with `calls`, no call to the site is open."""

        def is_answered():
            return not (calls and self.app.link.pending)

        before = None
        while True:
            await self.until(is_answered, "the site to answer")
            await asyncio.sleep(0.04)
            await self._drain()
            now = self.text
            if now == before and is_answered():
                return
            before = now

    async def resize(self, width, height):
        await self.pilot.resize_terminal(width, height)
        await self.until(lambda: tuple(self.app.screen.outer_size) == (width, height), "the new size")

    async def picture(self, size, *, settle=True):
        """An SVG of the screen. Toasts leave by the clock, so none is in it."""
        self.app.clear_notifications()
        if tuple(self.app.size) != size:
            await self.resize(*size)
        for screen in self.app.screen_stack:
            await screen.query("ToastHolder").remove()
        await self.settle(calls=settle)
        with self.app._context():
            picture = self.app.export_screenshot(simplify=True)
        # Opening a picture should fetch nothing.
        return re.sub(r"\s*@font-face \{.*?\}", "", picture, flags=re.DOTALL)

    async def snapshot(self, name, *, settle=True):
        """Compare the screen with its stored pictures, at both sizes. Use `settle=False` during a call."""
        start = tuple(self.app.size)
        for size in sorted(SIZES, key=lambda size: size != start):
            picture = await self.picture(size, settle=settle)
            stored = self._snapshot(name=f"{name}-{size[0]}x{size[1]}", extension_class=SVGImageExtension)
            same = stored == picture
            assert same, (
                f"{name} at {size} differs from its snapshot (--snapshot-update accepts it):\n{self.text}"
            )
        await self.resize(*start)

    async def _drain(self):
        keys = getattr(self.app, "typeahead", None)
        for _ in range(2 if keys else 3):
            await asyncio.sleep(0)
            while keys and keys.is_busy and not (keys.is_held and self.app.link.pending):
                await asyncio.sleep(0)
            if self.app.is_running and self.app.screen_stack:
                await self.pilot._wait_for_screen()
        if self.app.is_running and self.app.screen_stack:
            self.app.check_idle()
            with self.app._context():
                self.app.screen._on_timer_update()


def _found(texts, screen):
    return (text.search(screen) if isinstance(text, re.Pattern) else text in screen for text in texts)


@pytest.fixture
def open_ui(snapshot, monkeypatch):
    """`open_ui(site)`, or `open_ui(opener)` with a function as `launch` takes it, which is not waited for."""
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("COLORTERM", "truecolor")
    monkeypatch.setenv("TZ", "UTC")
    time.tzset()
    monkeypatch.setattr(formats, "now", lambda: NOW)
    monkeypatch.setattr(heartbeat, "BEAT_SECONDS", dict.fromkeys(heartbeat.BEAT_SECONDS, 0.5))

    def steady(site):
        connection = SteadyConnection(site.connection)
        monkeypatch.setattr(api, "new_id", connection.new_id)
        return api.Site(connection, client="ui")

    @asynccontextmanager
    async def open_ui(site, size=SIZES[0]):
        app = RespiraApp(site if callable(site) else lambda _: steady(site))
        async with app.run_test(size=size, notifications=True) as pilot:
            driver = Driver(pilot, snapshot)
            if not callable(site):
                await driver.until(lambda: app.link.state == "online", "the connection")
                await driver.settle()
            yield driver

    return open_ui
