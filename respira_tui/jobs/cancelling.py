"""Cancelling a run, for the UI, the command line and MCP."""

from __future__ import annotations

import threading
from contextlib import suppress
from typing import TYPE_CHECKING

from respira_tui.background import in_background
from respira_tui.errors import RespiraError

if TYPE_CHECKING:
    from collections.abc import Callable
    from concurrent.futures import Future

    from respira_tui.site.api import Site
    from respira_tui.site.models import Run

RESTORED_AFTER_END = "respira_cancelled"  # the error code of a run that was restored, not stopped
_RETRY_SECONDS = 0.3


def ask_to_stop(site: Site, session_id: str, ended: threading.Event, *, repeat: bool = False) -> None:
    """Send the request until the site takes it or the work has `ended`. With `repeat`, only the latter."""
    while not ended.is_set():
        with suppress(RespiraError):
            site.cancel(session_id)
            if not repeat:
                return
        ended.wait(_RETRY_SECONDS)


class CancellableRun:
    """One run in a session of its own. If it ends before a cancel reaches the site, it is restored.

    Not for a run in a shared session: the restore would also take back that session's earlier runs.
    """

    def __init__(self, site: Site, run_id: str) -> None:
        self.id = run_id
        self.is_cancelled = False
        self.warning = ""  # why the changes of a cancelled run are still on the site
        self._site = site
        self._run: Run | None = None
        self._has_started = False
        self._ended = threading.Event()
        self._restoring = threading.Lock()

    def run(self, start: Callable[[str], Run]) -> Run:
        """Call `start` with the run's id, and wait for the outcome."""
        self._has_started = True
        try:
            if self.is_cancelled:
                self._run = _cancelled_before_start(self.id)
            else:
                self._run = start(self.id)
        finally:
            self._ended.set()
        return self.outcome()

    def cancel(self) -> Future[None]:
        """Returns at once, from any thread. The future ends when the site has taken the request."""
        self.is_cancelled = True
        return in_background(self._stop)

    def outcome(self) -> Run:
        """The run that has ended. Restores it first if it has been cancelled since."""
        with self._restoring:
            assert self._run
            if self.is_cancelled and not self.warning:
                self._run = self._restore(self._run)
            return self._run

    def _stop(self) -> None:
        if self._has_started:
            ask_to_stop(self._site, self.id, self._ended)
        if self._run:
            self.outcome()

    def _restore(self, run: Run) -> Run:
        if not (run.status == "succeeded" and run.session_id):
            return run
        try:
            if self._site.restore(run.session_id).status == "conflict":
                self.warning = "The run had already ended, and later work stands in the way of undoing it."
        except RespiraError as error:
            # Not raised: the caller would take it for a run that never happened.
            self.warning = f"The run had already ended, and undoing it failed. {error.message}"
        if self.warning:
            return run
        from respira_tui.site.models import Failure

        failure = Failure(
            code=RESTORED_AFTER_END, message="Cancelled. The run had just ended, so it was restored."
        )
        return run.model_copy(update={"status": "cancelled", "result": None, "error": failure})


def _cancelled_before_start(run_id: str) -> Run:
    from respira_tui.site.models import Failure, Run

    failure = Failure(code="respira_run_cancelled", message="The run was cancelled before it began.")
    return Run(id=run_id, status="cancelled", error=failure)
