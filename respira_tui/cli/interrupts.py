"""Ctrl+C during work that writes. The first stops it cleanly and waits. The second exits at once."""

from __future__ import annotations

import signal
import threading
from contextlib import contextmanager
from typing import TYPE_CHECKING

from respira_tui.cli.render.output import note, warn

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator


@contextmanager
def stop_on_interrupt(stop: Callable[[], object], doing: str = "Stopping") -> Iterator[threading.Event]:
    """Gives an event that is set by the first Ctrl+C."""
    pressed = threading.Event()

    def announce_and_stop() -> None:
        note(warn(f" {doing}. Press Ctrl+C again to leave without waiting."))
        stop()

    def interrupted(*_: object) -> None:
        pressed.set()
        signal.signal(signal.SIGINT, usual)
        threading.Thread(target=announce_and_stop, daemon=True).start()

    usual = signal.signal(signal.SIGINT, interrupted)
    try:
        yield pressed
    finally:
        signal.signal(signal.SIGINT, usual)
