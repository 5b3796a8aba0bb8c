"""Following a run while it lasts."""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from respira_tui.errors import RespiraError
from respira_tui.site.connection import EventHandler

POLL_SECONDS = 0.25


class ProgressWatcher:
    """Reports each step of a run once. Where the connection brings no events, `poll` fetches the rest."""

    def __init__(self, report: EventHandler, poll: Callable[[int], list[dict[str, Any]]] | None) -> None:
        self._report = report
        self._poll = poll
        self._seen = 0
        self._ended = threading.Event()
        self._delivering = threading.Lock()

    def __enter__(self) -> None:
        if self._poll:
            threading.Thread(target=self._keep_polling, args=[self._poll], daemon=True).start()

    def __exit__(self, *_: object) -> None:
        with self._delivering:
            self._ended.set()

    def deliver(self, event: dict[str, Any]) -> None:
        self._seen += 1
        self._report(event)

    def catch_up(self, reply: Any) -> None:
        if isinstance(reply, dict):
            for event in reply.get("progress", [])[self._seen :]:
                self.deliver(event)

    def _keep_polling(self, poll: Callable[[int], list[dict[str, Any]]]) -> None:
        while not self._ended.wait(POLL_SECONDS):
            # The run's own request reports any failure that matters.
            with suppress(RespiraError):
                events = poll(self._seen)
                with self._delivering:
                    for event in [] if self._ended.is_set() else events:
                        self.deliver(event)
