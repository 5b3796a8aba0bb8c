"""One run of a playbook, or call of a tool, for each row of a file, as one session."""

import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from respira_tui.errors import RespiraError
from respira_tui.formats import count
from respira_tui.jobs.cancelling import ask_to_stop
from respira_tui.jobs.collisions import PreviewedClaims, with_lines
from respira_tui.jobs.groups import saved_values
from respira_tui.jobs.preview_summary import PreviewSummary
from respira_tui.jobs.resume import Bookmark, UnclearResumeError, catch_up, find_session, run_id
from respira_tui.jobs.session_state import restore_state
from respira_tui.playbook.format.models import Playbook, Schema, Tool
from respira_tui.playbook.format.pointers import get_list, get_object
from respira_tui.playbook.format.typed_secrets import input_schema
from respira_tui.sheets.chunks import MOST_ROWS, PendingRow, max_request_bytes, send_in_chunks
from respira_tui.sheets.options import Source, bad_file
from respira_tui.sheets.row_files import RowFiles
from respira_tui.sheets.rows import Row, Rows
from respira_tui.sheets.validation import check_rows
from respira_tui.site import api
from respira_tui.site.api import Args, Site
from respira_tui.site.models import Preview, RowsRun, Run, SessionDetail

Report = Callable[[list[Row]], None]

_FIRST_PREVIEWS = 10
# The first request is cut short, so that progress shows soon however slow the rows are. It has about as
# many rows as a quick site runs in that time, since each further request costs a round trip.
_FIRST_ROWS, _FIRST_MS = 250, 500
_MOST_ROWS_WITH_FILES = 5  # where rows have files, which are all sent before their chunk
_MOST_CRASHES = 5  # in one chunk; more than that is the site's fault, not a row's


def schema_of(subject: Playbook | Tool) -> Schema:
    return subject.args if isinstance(subject, Tool) else input_schema(subject)


class Batch:
    """Make it, `check`, then `preview`, or `plan` and `run`. Another thread may call `stop`."""

    def __init__(
        self,
        site: Site,
        subject: Playbook | Tool,
        source: Source | Rows,
        common: Args,
        usual: Args | None = None,
    ) -> None:
        """`common` holds values for all rows. So does `usual`, but there a column may take their place."""
        self.site = site
        self.subject = subject
        self.schema = schema_of(subject)
        self._named = subject if isinstance(subject, Tool) else subject.id
        if usual is None and isinstance(subject, Playbook):
            usual = saved_values(site.name, lambda: self.schema)
        self.rows = source if isinstance(source, Rows) else Rows(source, self.schema, common, usual)
        self.summary = PreviewSummary()
        self.session_id = ""
        self.remark = ""  # what `plan` found of an earlier batch
        self.notes: dict[str, int] = {}  # the steps' notes, each with the line of the first row that had it
        self.was_stopped = False
        self.is_resumed = False
        self.latest: RowsRun | None = None  # the site's last answer to `run`
        self._files = RowFiles(site, self.schema, self.rows.source, self.rows.common)
        self._most_rows = _MOST_ROWS_WITH_FILES if self._files.inputs else MOST_ROWS
        self._bookmark: Bookmark | None = None
        self._stopping = threading.Event()
        self._idle = threading.Event()
        self._idle.set()

    def missing_inputs(self) -> list[str]:
        """The required inputs that have neither a column nor a value."""
        given = {*self.rows.columns.filled, *self.rows.common}
        needed = (name for name in get_list(self.schema, "required") if name not in given)
        return [name for name in needed if "default" not in get_object(self.schema, "properties", name)]

    def check(self) -> None:
        """Raises `respira_invalid_rows`, with a problem for each cell at fault."""
        if missing := self.missing_inputs():
            hint = (
                f'Add it, say --column "HEADING={missing[0]}", or give all rows one with --arg {missing[0]}=…'
            )
            raise bad_file(self.rows.source, f"there is no column for {', '.join(missing)}.", hint)
        check_rows(self.site, self._named, self.rows, self._files)

    def preview(self, report: Report) -> None:
        """Each row against the site as it is now, so a row does not see what the rows above it would make."""
        self.rows.reset()
        self.notes = {}
        self._stopping.clear()
        self.session_id, self.was_stopped = "", False
        claims, self.summary = PreviewedClaims(), PreviewSummary()

        def send(chunk: Sequence[PendingRow[Row]]) -> list[Preview]:
            return self.site.preview_rows(self._named, [pending.args for pending in chunk])

        for previews in send_in_chunks(self._pending_rows(preview=True), send, first=_FIRST_PREVIEWS):
            judged = [(row, claims.judge(row.line, self._in_file(row, preview))) for row, preview in previews]
            for _, preview in judged:
                if not preview.error:
                    self.summary.add(preview.changes)
            report(
                [
                    self._mark(
                        row,
                        "failed" if preview.error else "previewed",
                        preview.model_dump(mode="json", include={"result", "error", "changes", "notes"}),
                        preview.values.get("input"),
                    )
                    for row, preview in judged
                ]
            )
            if self._stopping.is_set():
                self.was_stopped = True
                return

    def plan(self, *, resume: str = "", restart: bool = False) -> None:
        """Choose the session: this file's unfinished one, the one to `resume`, or a new one."""
        info = self.site.info
        place = [info.url, info.user.login, self.name]
        self._bookmark = bookmark = Bookmark(place, self.rows.source, self.rows.fingerprint())
        self.rows.reset()
        self.notes = {}
        self._stopping.clear()
        self.session_id, self.remark, self.is_resumed = api.new_id(), "", False
        if restart or not (earlier := resume or bookmark.session_id):
            return
        session = find_session(self.site, earlier)
        if session is None and not (resume or bookmark.has_begun):
            # Its first request may still be on the way. Once cancelled, it cannot begin.
            self.site.cancel(earlier)
            if (session := find_session(self.site, earlier)) is None:
                return
        if session is None:
            message = f"The site has no session {earlier}, so it is unknown which rows have run."
            raise UnclearResumeError(earlier, message, can_resume=False)
        if restore_state(session) == "restored":
            self.remark = f"Session {session.id} of this file was restored, so every row runs."
        else:
            self._continue(session, allow_changes=bool(resume))

    def join(self, session_id: str, *, allow_changes: bool) -> None:
        """In place of `plan`: use a session id that several sites share, whether or not it has begun here."""
        self.session_id = session_id
        if session := find_session(self.site, session_id):
            if restore_state(session) == "restored":
                raise UnclearResumeError(
                    session_id, f"The session {session_id} was restored.", can_resume=False
                )
            self._continue(session, allow_changes=allow_changes)

    def run(self, report: Report) -> None:
        """Run the rows that are waiting. Afterwards `rows` has each one's outcome."""
        self.was_stopped = self._stopping.is_set()
        if self.was_stopped:
            return
        bookmark = self._bookmark
        if bookmark:
            bookmark.save(
                self.session_id, has_begun=bookmark.has_begun and bookmark.session_id == self.session_id
            )
        self.latest = None
        self._idle.clear()
        try:
            pending_rows = self._pending_rows(preview=False)
            for runs in send_in_chunks(
                pending_rows,
                self._run_chunk,
                first=_FIRST_ROWS,
                most=self._most_rows,
                max_bytes=max_request_bytes(self.site),
                seconds_of=lambda run: run.ms / 1000,
            ):
                ended = [self._record(row, run) for row, run in runs if run.status != "cancelled"]
                if bookmark and ended and not bookmark.has_begun:
                    bookmark.save(self.session_id, has_begun=True)
                report(ended)
                if len(ended) < len(runs) or self._stopping.is_set():
                    self.was_stopped = "waiting" in self.rows.counts()
                    break
        finally:
            self._idle.set()
        if bookmark and self.status == "succeeded":
            bookmark.drop()

    def all_args(self) -> list[Args]:
        """Each row's inputs, for a proposal. Their files are sent."""
        return [pending.args for pending in self._pending_rows(preview=False)]

    def stop_soon(self) -> None:
        """Stop after the rows that have been sent. Does not block."""
        self._stopping.set()

    def stop(self) -> None:
        """The current row is undone, and those before it stay. Blocks until the batch has stopped."""
        self.stop_soon()
        # Repeated, since each request clears the session's flag as it starts.
        ask_to_stop(self.site, self.session_id, self._idle, repeat=True)

    @property
    def status(self) -> str:
        counts = self.rows.counts()
        if counts.get("waiting"):
            return "cancelled" if self.was_stopped else "interrupted"
        return "succeeded" if "failed" not in counts else "mixed" if len(counts) > 1 else "failed"

    def tally(self) -> str:
        counts = self.rows.counts()
        words = {"succeeded": "done", "previewed": "would run", "failed": "failed", "waiting": "not run"}
        if not self.session_id:
            words |= {"failed": "would fail", "waiting": "not previewed"}
        parts = ", ".join(f"{counts[status]:,} {word}" for status, word in words.items() if status in counts)
        return f"{count(self.rows.total, 'row')}: {parts}."

    def left_out(self) -> str:
        """What the file holds beside the rows that run."""
        return ""

    def counts_left_out(self) -> dict[str, Any]:
        return {}

    @property
    def name(self) -> str:
        return self.subject.name if isinstance(self.subject, Tool) else self.subject.id

    def _in_file(self, row: Row, preview: Preview) -> Preview:
        """A row's preview, given what is known of the rows that run before it."""
        return preview

    def _mark(self, row: Row, status: str, outcome: dict[str, Any], inputs: Any) -> Row:
        if error := outcome["error"]:
            # A call has only the one step.
            step = f"Step 1 ({self.name}) failed: " if isinstance(self.subject, Tool) else ""
            error["message"] = error["message"].removeprefix(step)
        for note in outcome["notes"]:
            self.notes.setdefault(note, row.line)
        return self.rows.mark(row, status, outcome, inputs=inputs)

    def _continue(self, session: SessionDetail, *, allow_changes: bool) -> None:
        ran = session.playbook or (session.runs[0].tool if session.runs else self.name)
        if (session.kind, ran) != ("batch", self.name):
            message = f"The session {session.id} is not a batch of {self.name}."
            raise UnclearResumeError(session.id, message, can_resume=False)
        catch_up(self.site, session, self.rows, allow_changes=allow_changes)
        self.session_id, self.is_resumed = session.id, True
        done = self.rows.counts().get("succeeded", 0)
        self.remark = f"Going on with session {session.id}, which has run {done:,} of these rows."

    def _pending_rows(self, *, preview: bool) -> Iterator[PendingRow[Row]]:
        for row in self.rows.waiting():
            args = row.args
            for name in self._files.inputs:
                self._files.attach(name, args, preview=preview)
            yield PendingRow(row, args, len(row.args_json.encode()))

    def _run_chunk(self, chunk: Sequence[PendingRow[Row]]) -> list[Run]:
        rows = {run_id(self.session_id, pending.row): pending.args for pending in chunk}
        crashes = 0
        while True:
            try:
                self.latest = self.site.run_rows(
                    self._named,
                    self.session_id,
                    rows,
                    version=self.subject.version if isinstance(self.subject, Playbook) else None,
                    ms=None if self.latest else _FIRST_MS,
                )
                return self.latest.runs
            except RespiraError as error:
                # Sent again, the row that crashed PHP is undone and answers as failed.
                crashes += 1
                if error.code != "respira_php_died" or crashes > _MOST_CRASHES:
                    raise

    def _record(self, row: Row, run: Run) -> Row:
        status = "succeeded" if run.status == "succeeded" else "failed"
        error = run.error and run.error.model_dump()
        outcome = with_lines({"result": run.result, "error": error, "notes": run.notes}, self.rows)
        return self._mark(row, status, outcome, run.inputs)
