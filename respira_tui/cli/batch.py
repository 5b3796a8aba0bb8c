"""`run --each`, `call --each` and `import`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

import click

from respira_tui.cli.bulk_options import BulkOptions
from respira_tui.cli.interrupts import stop_on_interrupt
from respira_tui.cli.invocation import Invocation
from respira_tui.cli.outcome import finish_run
from respira_tui.cli.render.output import accent, bad, bold, dim, good, note, plain, print_json, say, warn
from respira_tui.cli.render.progress import row_progress
from respira_tui.cli.render.report import change_line, say_change, say_effects, say_notes
from respira_tui.cli.reports import export_session
from respira_tui.cli.until import restored_at
from respira_tui.errors import RespiraError
from respira_tui.formats import count
from respira_tui.jobs.batch import Batch, Report
from respira_tui.jobs.proposing import must_propose, propose_rows
from respira_tui.jobs.reports.files import PAGE_ENDINGS
from respira_tui.sheets import export
from respira_tui.sheets.options import Source
from respira_tui.site.models import Change

_LISTED = 20
_DIFFS = 3  # how many rows show theirs without --diff
_IN_JSON = 1000


def run_each(
    invocation: Invocation,
    read: Callable[[Source], Batch],
    bulk: BulkOptions,
    *,
    preview: bool,
    propose: bool,
    reason: str | None,
) -> None:
    assert bulk.each
    source = bulk.source(bulk.each)
    is_page = bulk.export is not None and bulk.export.suffix.lower() in PAGE_ENDINGS
    if bulk.export:
        export.check_target(
            bulk.export, source.path, endings=export.ENDINGS + (() if preview else PAGE_ENDINGS)
        )
    invocation.if_interrupted = "Nothing was written."
    batch = read(source)
    if skipped := batch.rows.columns.skipped:
        note(warn(f"! Unknown columns, so left out: {', '.join(skipped)}"))
    batch.check()
    if (left_out := batch.left_out()) and not invocation.json:
        note(dim(left_out))
    if not batch.rows.total:
        invocation.show(_as_json(batch, bulk, preview=preview), lambda: say(f"{good('✓')} Nothing to write."))
        return
    if propose or (must_propose(batch) and not (preview or bulk.until)):
        finish_run(invocation, propose_rows(batch, reason or ""), steps_shown=True)
    if not preview:
        batch.plan(resume=bulk.resume, restart=bulk.restart)
        if batch.remark:
            note(plain(batch.remark))
        invocation.known |= {"status": "interrupted", "session_id": batch.session_id}
        invocation.if_interrupted = _resume_hint(batch, bulk)
    try:
        with (
            restored_at("" if preview else bulk.until, batch.site, batch.session_id, batch.name),
            _progress(batch, shown=not invocation.json) as report,
            stop_on_interrupt(batch.stop),
        ):
            (batch.preview if preview else batch.run)(report)
    except RespiraError as error:
        error.hint = f"{error.hint} {invocation.if_interrupted}".strip()
        raise
    finally:
        if bulk.export and not is_page:
            export.write_results(bulk.export, lambda: export.row_entries(batch.rows))
    if bulk.export and is_page:
        export_session(invocation, batch.session_id, bulk.export)
    if invocation.json:
        print_json(_as_json(batch, bulk, preview=preview))
    else:
        _say_preview(batch, every_diff=bulk.diff) if preview else _say_outcome(invocation, batch, bulk)
        if bulk.export and not is_page:
            note(dim(f"Wrote {bulk.export}"))
    click.get_current_context().exit(int(batch.status != "succeeded"))


@contextmanager
def _progress(batch: Batch, *, shown: bool) -> Iterator[Report]:
    total, failed = batch.rows.total, 0
    with row_progress(total, total - batch.rows.counts().get("waiting", 0), shown=shown) as advance:

        def report(rows: list[Any]) -> None:
            nonlocal failed
            failed += sum(row.status == "failed" for row in rows)
            advance(len(rows), f"{failed:,} failed" if failed else "")

        yield report


def _resume_hint(batch: Batch, bulk: BulkOptions) -> str:
    command = "the same command without --restart" if bulk.restart else "the same command"
    return f"Run {command} to go on with session {batch.session_id}. Rows that are done will not run again."


def _as_json(batch: Batch, bulk: BulkOptions, *, preview: bool) -> dict[str, Any]:
    rows, counts = batch.rows, batch.rows.counts()
    failures = [{"row": row.line, **row.outcome["error"]} for row in islice(rows.each("failed"), _IN_JSON)]
    error = None
    if batch.status != "succeeded":
        code = "respira_rows_failed" if failures else "respira_cancelled"
        error = RespiraError(code, batch.tally(), data={"problems": failures}).as_json()
    done = "previewed" if preview else "succeeded"
    result = {"rows": rows.total, **dict.fromkeys((done, "failed", "waiting"), 0), **counts}
    result |= batch.counts_left_out()
    ending: dict[str, Any] = {
        "status": batch.status,
        "session_id": batch.session_id or None,
        "result": result,
        "error": error,
    }
    if preview:
        ending["summary"] = batch.summary.as_json()
    if bulk.diff:
        ending["rows"] = [
            {"row": row.line, "changes": row.outcome["changes"]} for row in rows.each("previewed")
        ]
    notes = [{"row": line, "message": text} for text, line in islice(batch.notes.items(), _IN_JSON)]
    return ending | ({"notes": notes} if notes else {})


def _say_notes(batch: Batch) -> None:
    say_notes(f"{batch.rows.unit} {line}: {text}" for text, line in islice(batch.notes.items(), _LISTED))
    if (more := len(batch.notes) - _LISTED) > 0:
        say(dim(f"… and {count(more, 'more note')}. --json lists them."))


def _say_failures(batch: Batch) -> None:
    rows = batch.rows
    for row in islice(rows.each("failed"), _LISTED):
        error = row.outcome["error"]
        say(f"{bad('✗')} {accent(f'{rows.unit} {row.line}')}  {dim(rows.label(row)[:60])}")
        say(f"    {plain(error['message'])} {dim(error['hint'])}".rstrip())
    if (more := rows.counts().get("failed", 0) - _LISTED) > 0:
        say(dim(f"… and {more:,} more. --export lists them all."))


def _say_preview(batch: Batch, *, every_diff: bool) -> None:
    rows, total, listed = batch.rows, 0, 0
    for row in rows.each("previewed"):
        changes = row.outcome["changes"]
        total += len(changes)
        listed += bool(changes)
        if changes and (every_diff or listed <= _LISTED):
            say(f"{accent(f'○ {rows.unit} {row.line}')}  {dim(rows.label(row)[:60])}")
            for change in map(Change.model_validate, changes):
                say_change(change) if every_diff or listed <= _DIFFS else say(f"  {change_line(change)}")
    if listed > _DIFFS and not every_diff:
        more = f"… and {count(listed - _LISTED, 'more row')}. " if listed > _LISTED else ""
        say(dim(f"{more}--diff shows every row's diff."))
    _say_notes(batch)
    _say_failures(batch)
    say()
    if parts := batch.summary.parts():
        say(f"{bold('In all')}: {plain(', '.join(parts))}")
    ending = f"{count(total, 'change')} would be made. Nothing was written."
    say(f"{bold('Preview')} of {plain(batch.tally())} {ending}")


def _say_outcome(invocation: Invocation, batch: Batch, bulk: BulkOptions) -> None:
    _say_notes(batch)
    _say_failures(batch)
    mark = good("✓") if batch.status == "succeeded" else warn("■") if batch.was_stopped else bad("✗")
    say(f"{mark} {bold(batch.tally())}  {dim(f'session {batch.session_id}')}")
    counts = batch.rows.counts()
    session = (
        (batch.latest or batch.site.session(batch.session_id, limit=0)) if "succeeded" in counts else None
    )
    if session:
        say_effects(session.effects)
    if batch.status != "succeeded":
        note()
        note(
            plain(
                ("A row that failed undid only itself. " if "failed" in counts else "")
                + _resume_hint(batch, bulk)
            )
        )
    if session and not session.change_count:
        note(dim("It changed nothing."))
    elif session:
        note(f"{dim('Undo it with')} {accent(invocation.command('restore', batch.session_id))}")
