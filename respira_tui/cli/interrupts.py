"""Ctrl+C during work that writes. The first stops it in good order, and keeps waiting. The second leaves."""

from __future__ import annotations

import signal
import threading
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from respira_tui.cli.render.output import note, warn
from respira_tui.errors import RespiraError

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from respira_tui.site.api import Site
    from respira_tui.site.models import Run

_RETRY_SECONDS = 0.1


@contextmanager
def stop_on_interrupt(stop: Callable[[], None], doing: str = "Stopping") -> Iterator[threading.Event]:
    """Gives an event that is set by the first Ctrl+C."""
    pressed = threading.Event()

    def stop_aloud() -> None:
        note(warn(f" {doing}. Press Ctrl+C again to leave without waiting."))
        stop()

    def interrupted(*_: object) -> None:
        pressed.set()
        signal.signal(signal.SIGINT, usual)
        threading.Thread(target=stop_aloud, daemon=True).start()

    usual = signal.signal(signal.SIGINT, interrupted)
    try:
        yield pressed
    finally:
        signal.signal(signal.SIGINT, usual)


def cancellable(site: Site, session_id: str, start: Callable[[], Run]) -> Run:
    """Ctrl+C asks the site to stop the run and undo it."""
    ended = threading.Event()

    def cancel() -> None:
        while not ended.is_set():
            # There is no session to cancel until the run has begun.
            with suppress(RespiraError):
                site.cancel(session_id)
                return
            ended.wait(_RETRY_SECONDS)

    try:
        with stop_on_interrupt(cancel, "Cancelling after this step") as pressed:
            run = start()
    finally:
        ended.set()
    return _undone(site, run) if pressed.is_set() else run


def _undone(site: Site, run: Run) -> Run:
    """A run that ended before the request reached it is undone all the same."""
    from respira_tui.site.models import Failure

    if not (run.status == "succeeded" and run.session_id):
        return run
    if site.restore(run.session_id).status == "conflict":
        note(warn("The run had already ended, and later work stands in the way of undoing it."))
        return run
    error = Failure(
        code="respira_cancelled", message="Cancelled. The run had just ended, so it was restored."
    )
    return run.model_copy(update={"status": "cancelled", "result": None, "error": error})
