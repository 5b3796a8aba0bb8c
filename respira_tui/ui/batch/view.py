"""A batch's status, the table of its rows, and the details of one."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from textual.content import Content

from respira_tui.errors import RespiraError
from respira_tui.formats import count
from respira_tui.jobs.batch import Batch
from respira_tui.sheets.rows import Row, Rows
from respira_tui.site.models import Change, Failure
from respira_tui.ui.batch.correcting import corrections_line
from respira_tui.ui.sessions.results import result_details
from respira_tui.ui.sessions.wording import (
    brief,
    change_details,
    change_row,
    failure_details,
    notes_line,
    short_id,
    status_mark,
    status_words,
    value_details,
)
from respira_tui.ui.text import MUTED, block, dotted, line
from respira_tui.ui.widgets import rows as table
from respira_tui.ui.widgets.details import BLANK, Entry, heading
from respira_tui.ui.widgets.status import Standing, progress_bar


@dataclass(slots=True)
class Item:
    """What the table shows of a row, or of a problem. The rest stays on disk."""

    line: int
    label: str
    status: str
    note: str
    hint: str = ""

    @classmethod
    def of(cls, rows: Rows, row: Row) -> "Item":
        outcome = row.outcome
        if outcome.get("error"):
            note = outcome["error"]["message"]
        elif outcome.get("notes"):
            note = f"⚠ {outcome['notes'][0]}"
        elif "changes" in outcome:
            note = ", ".join(change["label"] for change in outcome["changes"]) or "no change"
        else:
            note = brief(outcome.get("result"))
        return cls(row.line, rows.label(row)[:80], row.status, note[:120])


def problem_items(error: RespiraError) -> list[Item]:
    problems = error.data["problems"] if "unit" in error.data else []
    return [Item(p["row"], p["column"], "failed", p["message"], p["hint"]) for p in problems]


def status_lines(batch: Batch | None, activity: str, last_activity: str) -> Standing:
    if activity == "checking" or not batch:
        return line("Checking every row…", "bold"), "Nothing has been written."
    rows, counts = batch.rows, batch.rows.counts()
    if activity:
        headline = status_words("running") if activity == "run" else line("◇ Previewing", "bold $secondary")
        failed = line(f"{counts['failed']:,} failed", "$error") if "failed" in counts else None
        return dotted(headline, failed), progress_bar(rows.total - counts.get("waiting", 0), rows.total)
    notes = dotted(corrections_line(rows), notes_line(batch.notes))
    if last_activity == "run":
        rest = "" if batch.status == "succeeded" else " · Running again leaves out the rows that are done."
        headline = dotted(status_words(batch.status), batch.tally())
        return headline, dotted(line(f"Session {short_id(batch.session_id)}{rest}", MUTED), notes)
    if last_activity:
        headline = dotted(line("◇ Preview", "bold $secondary"), batch.tally())
        return headline, dotted(notes, ", ".join(batch.summary.parts()) or "A preview writes nothing.")
    skipped = ", ".join(rows.columns.skipped)
    used = line(f"Columns: {', '.join(rows.columns.headings.values())}", MUTED)
    checked = f"✓ {count(rows.total, 'row')} checked" if rows.total else "✓ Nothing to write"
    headline = dotted(line(checked, "bold $success"), batch.left_out())
    return headline, dotted(
        corrections_line(rows), skipped and line(f"⚠ left out: {skipped}", "$warning"), used
    )


def proposed_lines(proposal_id: str) -> Standing:
    about = f"Proposal {short_id(proposal_id)}. Nothing is written until someone approves it."
    return status_words("proposed"), line(about, MUTED)


def error_status_lines(problems: int, key_for: Callable[[str], str]) -> Standing:
    words = count(problems, "problem") if problems else "The file cannot be run"
    reload, correct, skip = (key_for(f"batch.{name}") for name in ("reload", "correct", "skip"))
    advice = f"Nothing was written. Correct the file, then press {reload}."
    if problems:
        advice = (
            f"Nothing was written. {correct} corrects a row, {skip} skips it, {reload} reads the file again."
        )
    return line(f"✗ {words}", "bold $error"), advice


def row_table() -> table.Rows[Item]:
    return table.Rows(*columns(of_problems=False), key=lambda item: item.line, classes="pane")


def columns(*, of_problems: bool) -> tuple[table.Column[Item], ...]:
    return (
        table.Column("", lambda item: status_mark(item.status), width=1),
        table.Column("Row", lambda item: line(str(item.line), MUTED), width=6, right=True),
        table.Column("Column" if of_problems else "Values", lambda item: item.label, share=2),
        table.Column("Problem" if of_problems else "Outcome", _outcome, share=6 if of_problems else 3),
    )


def row_details(rows: Rows, line_number: int, options_key: str) -> Iterator[Entry]:
    row = rows.at(line_number)
    outcome = row.outcome
    if outcome.get("error"):
        failure = Failure(**outcome["error"])
        failure.hint = f"{failure.hint} {_where_options_are(failure.hint, options_key)}".strip()
        yield from failure_details(failure)
    for note in outcome.get("notes", ()):
        yield from (block(note, "$warning"), BLANK)
    # The outcome goes first, since a short screen shows only a few lines.
    if outcome.get("result") is not None and row.status == "succeeded":
        yield from (heading("Result"), *result_details(outcome["result"]), BLANK)
    for change in map(Change.model_validate, outcome.get("changes", [])[:20]):
        yield from (change_row(change), *change_details(change), BLANK)
    if row.status in ("succeeded", "previewed"):
        yield heading("Values")
    yield from value_details(rows.shown(row))


def error_details(message: str, hint: str, options_key: str) -> Iterator[Entry]:
    yield block(f"✗ {message}", "$error")
    yield block(hint)
    if advice := _where_options_are(hint, options_key):
        yield block(advice, MUTED)


def _where_options_are(hint: str, key: str) -> str:
    return f"Press {key} to set such options here." if "--" in hint else ""


def _outcome(item: Item) -> Content:
    return line(item.note, "$error" if item.status == "failed" else MUTED)
