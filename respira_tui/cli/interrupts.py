"""Ctrl+C during a run."""

from __future__ import annotations

import signal
import threading
from contextlib import suppress
from typing import TYPE_CHECKING, Self

from respira_tui.cli.output import note, warn
from respira_tui.errors import RespiraError
from respira_tui.site.api import Site

if TYPE_CHECKING:
    from respira_tui.site.models import Run

_RETRY_SECONDS = 0.1


class CancelOnInterrupt:
    """The first Ctrl+C asks the site to stop and undo the run, and keeps waiting. The second leaves."""

    def __init__(self, site: Site, session_id: str) -> None:
        self._site = site
        self._session_id = session_id
        self._asked = False
        self._ended = threading.Event()

    def __enter__(self) -> Self:
        self._usual_handler = signal.signal(signal.SIGINT, self._interrupted)
        return self

    def __exit__(self, *_: object) -> None:
        self._ended.set()
        signal.signal(signal.SIGINT, self._usual_handler)

    def settle(self, run: Run) -> Run:
        """A run that ended before the request reached it is undone all the same."""
        if not (self._asked and run.status == "succeeded" and run.session_id):
            return run
        if self._site.restore(run.session_id).status == "conflict":
            note(warn("The run had already ended, and later work stands in the way of undoing it."))
            return run

        from respira_tui.site.models import Failure

        error = Failure(
            code="respira_cancelled", message="Cancelled. The run had just ended, so it was restored."
        )
        return run.model_copy(update={"status": "cancelled", "result": None, "error": error})

    def _interrupted(self, *_: object) -> None:
        self._asked = True
        signal.signal(signal.SIGINT, self._usual_handler)
        threading.Thread(target=self._ask, daemon=True).start()

    def _ask(self) -> None:
        note(warn(" Cancelling after this step. Press Ctrl+C again to leave without waiting."))
        while not self._ended.is_set():
            # There is no session to cancel until the run has begun.
            with suppress(RespiraError):
                self._site.cancel(self._session_id)
                return
            self._ended.wait(_RETRY_SECONDS)
