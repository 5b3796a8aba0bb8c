"""Resuming a batch that did not finish.

The site's session is the record of what has run: a row's run id comes from its values, so it is found again
wherever it now stands in the file. This machine keeps only a bookmark, which names the session.
"""

import hashlib
import json
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from respira_tui.errors import RespiraError
from respira_tui.formats import count
from respira_tui.jobs.session_state import restore_state
from respira_tui.paths import state_dir
from respira_tui.private_file import write_private
from respira_tui.sheets.options import Source
from respira_tui.sheets.rows import Row, Rows
from respira_tui.site.api import Site
from respira_tui.site.models import Run, SessionDetail

_RUNS_PER_PAGE = 200
_WAIT_SECONDS = 30


class Bookmark:
    """Found by the file's path, or by its rows if it has been moved."""

    def __init__(self, place: list[str], source: Source, fingerprint: str = "") -> None:
        self._facts = {"path": str(source.path.resolve()), "sheet": source.sheet}
        self._fingerprint = fingerprint
        folder = state_dir() / "batches" / _short_hash(place)
        self._file = folder / f"{_short_hash(self._facts)}.json"
        self.session_id, self.has_begun = "", False
        for file in (self._file, *folder.glob("*.json")):
            kept = _read(file)
            if kept.get("session") and (file == self._file or kept.get("rows") == fingerprint != ""):
                self.session_id, self.has_begun = str(kept["session"]), bool(kept.get("begun"))
                file.replace(self._file)
                break

    def save(self, session_id: str, *, has_begun: bool) -> None:
        self.session_id, self.has_begun = session_id, has_begun
        kept = {"session": session_id, "begun": has_begun, "rows": self._fingerprint, **self._facts}
        write_private(self._file, json.dumps(kept))

    def drop(self) -> None:
        self.session_id, self.has_begun = "", False
        self._file.unlink(missing_ok=True)


class UnclearResumeError(RespiraError):
    """Resuming might repeat work, or leave some out. The operator must choose."""

    def __init__(self, session_id: str, message: str, *, can_resume: bool = True) -> None:
        resume = f"--resume {session_id} runs the rows that this session has not run; " if can_resume else ""
        super().__init__(
            "respira_resume_unclear",
            message,
            hint=f"Nothing was written. {resume}--restart runs every row again.",
            data={"session_id": session_id, "can_resume": can_resume},
        )


def run_id(session_id: str, row: Row) -> str:
    return f"{session_id[:16]}-{row.digest}-{row.duplicate}-{row.attempt}"


def find_session(site: Site, session_id: str) -> SessionDetail | None:
    """Waits until the session has stopped running, since a request outlives a client that was killed."""
    deadline = time.monotonic() + _WAIT_SECONDS
    while True:
        try:
            session = site.session(session_id, limit=1)
        except RespiraError as error:
            if error.code != "respira_session_not_found":
                raise
            return None
        if session.status != "running":
            return session
        if time.monotonic() > deadline:
            message = f"The session {session.id} is still running."
            raise RespiraError("respira_session_running", message, hint="Try again when it has ended.")
        time.sleep(0.25)


def catch_up(site: Site, session: SessionDetail, rows: Rows, *, allow_changes: bool) -> None:
    """Mark the rows that the session has run. Those that failed and were undone get another attempt."""
    if restore_state(session) == "partly_restored" and not allow_changes:
        message = f"Part of the unfinished batch in session {session.id} has been restored."
        raise UnclearResumeError(session.id, message)
    unmatched, example = 0, ""
    for run in _runs(site, session):
        row, attempt = _row_of(run, rows)
        left_nothing = run.status in ("failed", "cancelled") and run.error and run.error.data.get("undone")
        outcome = run.model_dump(mode="json", include={"result", "error", "notes"})
        if row is None:
            unmatched += not left_nothing
            example = example or ("" if left_nothing else json.dumps(run.inputs, ensure_ascii=False)[:100])
        elif run.status == "succeeded" or (run.status == "failed" and not left_nothing):
            rows.mark(row, run.status, outcome, attempt=attempt, inputs=run.inputs)
        else:
            rows.mark(row, "waiting", {}, attempt=attempt + (run.status == "failed"))
    if unmatched and not allow_changes:
        message = (
            f"An unfinished batch of this file ran {count(unmatched, 'row')} that the file no longer has in "
            f"that form, such as {example}. A row that was edited would run a second time."
        )
        raise UnclearResumeError(session.id, message)


def _row_of(run: Run, rows: Rows) -> tuple[Row | None, int]:
    with suppress(ValueError):
        _, digest, duplicate, attempt = run.id.rsplit("-", 3)
        return rows.find(digest, int(duplicate)), int(attempt)
    return None, 0


def _runs(site: Site, session: SessionDetail) -> Iterator[Run]:
    offset = 0
    while runs := site.session(session.id, offset=offset, limit=_RUNS_PER_PAGE).runs:
        yield from runs
        offset += len(runs)


def _read(file: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads(file.read_bytes()))
    return {}


def _short_hash(value: Any) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]
