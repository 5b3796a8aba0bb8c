"""Keys that arrive faster than the UI acts on them, as they do over a laggy line.

Textual hands each key to whatever has the focus when it arrives, before earlier keys have moved the focus or
opened a dialog. Here each key waits its turn, so a burst does what the same keys do when typed slowly.
"""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import Any

from textual import events
from textual.app import App
from textual.screen import Screen
from textual.widgets import Button

_ORDERED = (events.Key, events.Paste, events.MouseDown, events.MouseUp)
_WAYS_OUT = ("escape", "ctrl+c", "ctrl+q")
# A worker that starts, or wakes with a dialog's answer, takes a few turns of the loop to post anything.
_QUIET_TURNS = 6
# A key that leaves, if sooner than this, is part of the burst. A later one means that the user gave up.
PATIENCE_SECONDS = 1.0
_LONGEST_SETTLING_SECONDS = 5.0
# Letters that follow each other sooner than this are one run of typing.
TYPING_PAUSE_SECONDS = 1.0


class TypeAhead:
    def __init__(self, app: App[Any], deliver: Callable[[events.Event], Awaitable[None]]) -> None:
        # Whether the current key was pressed before this screen showed. It may type and move, not confirm.
        self.is_early = False
        # Whether it goes on with words for a field, or repeats the key before. Then it answers no dialog.
        self.is_stray = False
        self._last_letter = ""
        self._was_typing = False
        self._app = app
        self._deliver = deliver
        self._waiting: deque[events.Event] = deque()
        self._early_count = 0
        self._untouched = False  # the screen is a new one, and no key has reached it
        self._holds: dict[Screen[Any], asyncio.Task[Any] | None] = {}
        self._last_delivery = 0.0
        self._painted: tuple[Screen[Any] | None, int] = None, 0  # and how many keys waited by then
        self._feeding: asyncio.Task[None] | None = None

    @property
    def is_busy(self) -> bool:
        return self._feeding is not None and not self._feeding.done()

    def note_painted(self) -> None:
        """What arrives from now on may be an answer to the screen."""
        if self._app.screen_stack and self._painted[0] is not self._app.screen:
            self._painted = self._app.screen, len(self._waiting)

    def takes(self, event: events.Event) -> bool:
        if not isinstance(event, _ORDERED) or event.is_forwarded:
            return False
        tired = self.is_held and time.monotonic() - self._last_delivery >= PATIENCE_SECONDS
        if tired and getattr(event, "key", "") in _WAYS_OUT:
            if opening := self._holds.pop(self._app.screen):
                opening.cancel()
            self.discard()
        self._waiting.append(event)
        if self._feeding is None or self._feeding.done():
            self._feeding = asyncio.create_task(self._feed())
        return True

    @contextmanager
    def holding(self) -> Iterator[None]:
        """Keep keys from the present screen, for the one that this block opens. A failure drops them."""
        screen = self._app.screen
        self._holds[screen] = asyncio.current_task()
        try:
            yield
        except Exception:
            self.discard()
            raise
        finally:
            if self._holds.get(screen) is asyncio.current_task():
                del self._holds[screen]

    def discard(self) -> None:
        self._waiting.clear()
        self._early_count = 0

    @property
    def is_held(self) -> bool:
        return any(screen in self._holds for screen in self._app.screen_stack[-1:])

    async def _feed(self) -> None:
        await self._settle(1)
        while self._waiting and self._app.is_running and self._app.screen_stack:
            event, before = self._waiting.popleft(), self._app.screen_stack
            self.is_early = self._early_count > 0
            self._early_count -= self.is_early
            if self.is_early and self._confirms(event):
                continue
            self._note_typing(event)
            self._untouched, self._last_delivery = False, time.monotonic()
            self._app.call_later(self._deliver, event)
            await self._settle(_QUIET_TURNS)
            if (stack := self._app.screen_stack) and stack[-1] is not before[-1]:
                painted, waited = self._painted
                self._early_count = (
                    len(self._waiting) if painted is not stack[-1] else min(waited, len(self._waiting))
                )
                self._untouched = stack[-1] not in before
        self.is_early = False

    def _note_typing(self, event: events.Event) -> None:
        letter = event.character or "" if isinstance(event, events.Key) and event.is_printable else ""
        follows = bool(letter) and time.monotonic() - self._last_delivery < TYPING_PAUSE_SECONDS
        self.is_stray = self.is_early or (follows and (self._was_typing or letter == self._last_letter))
        in_field = bool(letter and self._app.focused and self._app.focused.check_consume_key(letter, letter))
        self._last_letter, self._was_typing = letter, in_field or (follows and self._was_typing)

    def _confirms(self, event: events.Event) -> bool:
        """A click, an Enter on a button, or the Enter that is pressed again because nothing showed yet."""
        if isinstance(event, events.Key):
            return event.key == "enter" and (self._untouched or isinstance(self._app.focused, Button))
        return isinstance(event, events.MouseEvent)

    async def _settle(self, turns: int) -> None:
        app, quiet, since = self._app, 0, time.monotonic()
        while app.is_running and time.monotonic() - since < _LONGEST_SETTLING_SECONDS:
            if self.is_held:
                await asyncio.sleep(0.005)
                quiet, turns, since = 0, _QUIET_TURNS, time.monotonic()
            quiet = 0 if self._has_work() else quiet + 1
            if quiet >= turns and not self.is_held:
                return
            await asyncio.sleep(0)

    def _has_work(self) -> bool:
        nodes: list[Any] = [self._app, *self._app.screen_stack]
        while nodes:
            node = nodes.pop()
            if node.message_queue_size and node.is_running:
                return True
            if node is not self._app:
                nodes += node.children
        return not all(screen.is_mounted for screen in self._app.screen_stack)
