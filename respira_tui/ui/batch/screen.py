"""A file of rows: checked, previewed, run and exported."""

import asyncio
from collections.abc import Callable
from dataclasses import replace

from respira_tui.errors import RespiraError
from respira_tui.jobs.batch import Batch, Report, schema_of
from respira_tui.jobs.proposing import must_propose, propose_rows
from respira_tui.jobs.session_state import restore_state
from respira_tui.playbook.format.models import Playbook, Tool
from respira_tui.sheets import export
from respira_tui.sheets.options import Source
from respira_tui.sheets.rows import Row
from respira_tui.site.api import Args, Site
from respira_tui.ui.actions import bindings
from respira_tui.ui.batch import correcting, questions
from respira_tui.ui.batch.view import (
    Item,
    columns,
    error_details,
    error_status_lines,
    problem_items,
    proposed_lines,
    row_details,
    row_table,
    status_lines,
)
from respira_tui.ui.job_screen import JobScreen
from respira_tui.ui.link import in_thread
from respira_tui.ui.sessions.screen import SessionScreen
from respira_tui.ui.tasks import task


class BatchScreen(JobScreen):
    BINDINGS = bindings("batch")
    HELP = """
    It runs once for each row, all in one session. Every row is checked before the first write.

    A row that fails undoes only itself. Correct it or skip it here, or correct the file and reload it. Then
    run again: rows that are done are left out, as they are after a stop.
    """

    def __init__(self, subject: Playbook | Tool, source: Source) -> None:
        self._table = row_table()
        super().__init__(self._table, "stop", "session", "preview", "run")
        self.title = f"{subject.label} › {source.path.name}"
        self._subject, self._source = subject, source
        self._common: Args = {}
        self._batch: Batch | None = None  # once the file has been read
        self._error: RespiraError | None = None
        self._activity = ""  # checking, preview or run
        self._last_activity = ""  # preview, run or propose
        self._proposal_id = ""
        self._items: dict[int, Item] = {}

    def on_mount(self) -> None:
        self.action_reload()

    def on_unmount(self) -> None:
        if self._batch:
            self._batch.stop_soon()

    async def may_leave(self) -> bool:
        if self._activity != "run":
            return True
        message = "The rows that are done stay. Running this file again goes on from there."
        return await self.stop_to_leave("Stop the batch?", message)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        is_ready = bool(self._batch and self._batch.rows.total and not self._error and not self._activity)
        match action:
            case "run" | "preview" | "resume":
                is_finished = (
                    self._last_activity == "run" and self._batch and self._batch.status == "succeeded"
                )
                return is_ready and not is_finished and self._last_activity != "propose"
            case "propose":
                return is_ready and self._last_activity in ("", "preview")
            case "stop":
                return self._activity in ("run", "preview")
            case "export":
                return is_ready and self._last_activity in ("preview", "run")
            case "session":
                return (
                    is_ready
                    and self._last_activity == "run"
                    and any(i.status != "waiting" for i in self._items.values())
                )
            case "next_failure":
                return any(item.status == "failed" for item in self._items.values())
            case "correct" | "skip":
                item = self._table.current
                return bool(self._batch and item and item.status == "failed" and not self._activity)
            case "uncorrect":
                return bool(self._source.corrections) and not self._activity
            case "reload" | "options" | "inputs":
                return not self._activity
        return True

    # Reading and checking

    @task
    async def action_reload(self) -> None:
        await self._load(may_ask=True)

    @task
    async def action_options(self) -> None:
        if source := await self.ask_for_options():
            self._source = replace(source, corrections=self._source.corrections)
            await self._load(may_ask=True)

    async def ask_for_options(self) -> Source | None:
        return await questions.ask_for_options(self, self._source)

    @task
    async def action_inputs(self) -> None:
        if await self._ask_for_common():
            await self._load(may_ask=False)

    @task
    async def action_correct(self) -> None:
        if (batch := self._batch) and (item := self._table.current):
            column = item.label if self._error else ""
            if source := await correcting.corrected(
                self, self._source, batch.rows, item.line, item.note, column
            ):
                await self._read_again(source)

    @task
    async def action_skip(self) -> None:
        if (batch := self._batch) and (item := self._table.current):
            await self._read_again(correcting.skipped(self._source, batch.rows, item.line))

    @task
    async def action_uncorrect(self) -> None:
        await self._read_again(replace(self._source, corrections={}))

    async def _read_again(self, source: Source) -> None:
        self._source = source
        await self._load(may_ask=False)

    async def _ask_for_common(self) -> bool:
        schema = schema_of(self._subject)
        headings = self._batch.rows.columns.filled if self._batch else []
        answer = await questions.ask_for_common(self, schema, headings, self._common)
        self._common = self._common if answer is None else answer
        return answer is not None

    async def _load(self, *, may_ask: bool) -> None:
        self._batch, self._error, self._activity, self._last_activity, self._items = (
            None,
            None,
            "checking",
            "",
            {},
        )
        self._table.show([])
        self._show()
        try:
            self._batch = batch = await self.link.call(self.read)
            if may_ask and batch.missing_inputs() and await self._ask_for_common():
                self._batch = batch = await self.link.call(self.read)
            await self.link.call(lambda _: batch.check())
            await self._list_rows(batch)
        except RespiraError as error:
            self._error = error
            self._table.show(problem_items(error), top=True)
        finally:
            self._activity = ""
        self._show()

    def read(self, site: Site) -> Batch:
        if isinstance(self._subject, Playbook):
            self._subject = site.playbook(self._subject.id, brief=True)
        return Batch(site, self._subject, self._source, self._common)

    async def _list_rows(self, batch: Batch) -> None:
        self._items = await in_thread(
            lambda: {row.line: Item.of(batch.rows, row) for row in batch.rows.each()}
        )
        self._table.show(list(self._items.values()))

    # Running

    @task
    async def action_preview(self) -> None:
        if batch := self._batch:
            batch.rows.reset()
            await self._run_job("preview", batch, batch.preview)

    @task
    async def action_run(self) -> None:
        if (batch := self._batch) and must_propose(batch):
            await self._propose(batch)
        elif batch and await self._agree(batch):
            await self._run_job("run", batch, batch.run)

    @task
    async def action_propose(self) -> None:
        if batch := self._batch:
            await self._propose(batch)

    async def _propose(self, batch: Batch) -> None:
        reason = await questions.ask_for_reason(self, batch)
        if reason is None:
            return
        self._activity, self._last_activity = "checking", ""
        self._show()
        try:
            run = await self.link.call(lambda _: propose_rows(batch, reason))
            if run.error:
                raise RespiraError(**run.error.model_dump())
            if run.proposal_id:
                self._last_activity, self._proposal_id = "propose", run.proposal_id
            else:
                self.notify("It only reads, so there is nothing to propose.")
        finally:
            self._activity = ""
            await self._list_rows(batch)
            self._show()
            self.link.check_now()

    @task
    async def action_resume(self) -> None:
        batch, session_id = self._batch, await questions.ask_to_resume(self)
        if batch and session_id and await self._agree(batch, session_id):
            await self._run_job("run", batch, batch.run)

    async def _agree(self, batch: Batch, resume: str = "") -> bool:
        self._activity, self._last_activity = "checking", ""
        try:
            return await questions.agree_to_run(self, batch, resume)
        finally:
            self._activity = ""
            await self._list_rows(batch)
            self._show()

    async def _run_job(self, activity: str, batch: Batch, work: Callable[[Report], None]) -> None:
        loop = asyncio.get_running_loop()

        def report(rows: list[Row]) -> None:
            if not loop.is_closed():
                loop.call_soon_threadsafe(
                    self.call_later, self._note, [Item.of(batch.rows, row) for row in rows]
                )

        self._activity = activity
        await self._list_rows(batch)
        self._show()
        try:
            await self.link.call(lambda _: work(report))
        finally:
            self._activity, self._last_activity = "", activity
            await self._list_rows(batch)
            self._table.move_to(
                next((at for at, i in enumerate(self._table.items) if i.status == "failed"), 0)
            )
            self._show()
            self.link.check_now()

    def _note(self, ended: list[Item]) -> None:
        for item in ended if self._activity else ():
            shown = self._items[item.line]
            shown.status, shown.note = item.status, item.note
        self._table.refresh()
        self._show()

    @task
    async def action_stop(self) -> None:
        if batch := self._batch:
            self.notify("Stopping…", timeout=3)
            await in_thread(batch.stop)

    @task
    async def action_session(self) -> None:
        if not self._batch:
            return
        screen: SessionScreen[None] = SessionScreen(self._batch.session_id, self._subject.label)
        await self.app.push_screen_wait(screen)
        if screen.session and restore_state(screen.session) == "restored":
            # No row is done any more.
            await self._load(may_ask=False)

    def action_next_failure(self) -> None:
        failed = [at for at, item in enumerate(self._table.items) if item.status == "failed"]
        self._table.move_to(next((at for at in failed if at > self._table.index), failed[0]))

    @task
    async def action_export(self) -> None:
        batch, read = self._batch, self._source.path
        if batch and (path := await questions.ask_for_export(self, f"{read.stem}-results.csv", read)):
            await in_thread(lambda: export.write_results(path, lambda: export.row_entries(batch.rows)))
            self.notify(f"Wrote {path.absolute()}")

    # Showing

    def on_rows_moved(self) -> None:
        item, key = self._table.current, self.app.key_for("batch.options")
        self.refresh_bindings()
        if self._error:
            message, hint = (item.note, item.hint) if item else (self._error.message, self._error.hint)
            cells = correcting.cell_details(self._batch.rows, item.line) if item and self._batch else ()
            title = f"Row {item.line}" if item else "Problem"
            self.details.show([*error_details(message, hint, key), *cells], title)
        elif item and self._batch:
            self.details.show(row_details(self._batch.rows, item.line, key), f"Row {item.line}")
        else:
            self.details.show([], "")

    def _show(self) -> None:
        self._table.border_title = "Problems" if self._error else "Rows"
        self._table.columns = columns(of_problems=bool(self._error))
        labels = {
            "stop": "Stop",
            "session": "Session",
            "preview": "Preview" if self._last_activity != "run" else "",
            "run": "Run",
        }
        if self._error:
            headline, detail = error_status_lines(len(self._table.items), self.app.key_for)
        elif self._last_activity == "propose":
            headline, detail = proposed_lines(self._proposal_id)
        else:
            headline, detail = status_lines(self._batch, self._activity, self._last_activity)
        self.status.show(headline, detail, **labels)
        self.on_rows_moved()
