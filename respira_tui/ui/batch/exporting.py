"""Exporting a sheet: which objects, which fields, to which file."""

import threading
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from textual.app import ComposeResult
from textual.widgets import Static

from respira_tui.errors import ConnectError, RespiraError
from respira_tui.formats import count
from respira_tui.jobs.exporting import Export
from respira_tui.playbook.format.pointers import get_object
from respira_tui.sheets.export import check_target
from respira_tui.sheets.writers import ENDINGS
from respira_tui.site import sheets
from respira_tui.ui.dialogs import Dialog
from respira_tui.ui.dialogs.files import ask_for_target
from respira_tui.ui.dialogs.picker import Option, pick
from respira_tui.ui.forms.dialog import fill_in
from respira_tui.ui.screen import BaseScreen
from respira_tui.ui.tasks import task
from respira_tui.ui.widgets.status import progress_bar


class _StoppedError(Exception):
    pass


async def export_sheet(screen: BaseScreen[Any]) -> None:
    types = await screen.link.call(sheets.types)
    name = await pick(screen, "Export a sheet of", [Option(one.type, one.label, one.type) for one in types])
    if not name or not (job := await _ask_for_job(screen, name)):
        return
    about = f"{count(job.total, 'row')}. An .xlsx, .csv or .jsonl file."
    check = partial(check_target, endings=ENDINGS)
    path = await ask_for_target(screen, "Export to", about, f"{job.sheet.type}.xlsx", check)
    if not path:
        return
    if await screen.app.push_screen_wait(_Progress(job, path)):
        back = f"Press {screen.app.key_for('playbooks.import_sheet')} to import your edits."
        lines = [f"Wrote {count(job.written, 'row')} to {path.absolute()}", *job.notes, back]
        screen.notify("\n".join(lines), severity="warning" if job.notes else "information")


async def _ask_for_job(screen: BaseScreen[Any], name: str) -> Export | None:
    sheet = await screen.link.call(lambda site: sheets.describe(site, name))
    offered = ", ".join([*sheet.fields, *["meta.KEY"] * sheet.has_meta])
    fields = {"type": "string", "description": "The columns, with commas between them."}
    schema = {
        "properties": {"fields": fields, **get_object(sheet.filters, "properties")},
        "required": ["fields"],
    }
    about = f"Fields: {offered}."
    answer: dict[str, Any] | None = {"fields": ", ".join(sheet.defaults)}
    while answer := await fill_in(screen, f"Export {sheet.label}", about, schema, answer or {}):
        filters = {key: value for key, value in answer.items() if key != "fields"}
        try:
            return await screen.link.call(
                partial(Export, type_name=name, fields=[answer["fields"]], filters=filters)
            )
        except ConnectError:
            raise
        except RespiraError as error:
            about = f"✗ {error.message} {error.hint}"
    return None


class _Progress(Dialog[bool]):
    """Closing it stops the export, and leaves the file as it was."""

    def __init__(self, job: Export, path: Path) -> None:
        super().__init__(f"Writing {path.name}", hint="esc stop")
        self._job, self._path = job, path
        self._bar = Static(progress_bar(0, job.total))
        self._is_closed = threading.Event()

    def compose_body(self) -> ComposeResult:
        yield self._bar

    def on_mount(self) -> None:
        self.set_interval(0.25, lambda: self._bar.update(progress_bar(self._job.written, self._job.total)))
        self._save()

    def on_unmount(self) -> None:
        self._is_closed.set()

    @task
    async def _save(self) -> None:
        def report(_: int) -> None:
            if self._is_closed.is_set():
                raise _StoppedError

        is_written = False
        try:
            with suppress(_StoppedError):
                await self.link.call(lambda _: self._job.save(self._path, report))
                is_written = True
        except RespiraError as error:
            self.app.notify(f"{error.message} {error.hint}".strip(), severity="error")
        self.answer(is_written)
