"""The table of a batch's rows, and the details of one."""

from collections.abc import Iterator
from dataclasses import dataclass

from textual.content import Content

from respira_tui.errors import RespiraError
from respira_tui.runs.rows import Row, Rows
from respira_tui.site.models import Change, Failure
from respira_tui.ui.sessions.wording import (
    brief,
    change_details,
    change_row,
    failure_details,
    status_mark,
    value_details,
)
from respira_tui.ui.text import MUTED, block, line
from respira_tui.ui.widgets import rows as table
from respira_tui.ui.widgets.details import BLANK, Entry, heading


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
        elif "changes" in outcome:
            note = ", ".join(change["label"] for change in outcome["changes"]) or "no change"
        else:
            note = brief(outcome.get("result"))
        return cls(row.line, rows.label(row)[:80], row.status, note[:120])


def problem_items(error: RespiraError) -> list[Item]:
    problems = error.data["problems"] if "unit" in error.data else []
    return [
        Item(p["row"], p["column"] and f'column "{p["column"]}"', "failed", p["message"], p["hint"])
        for p in problems
    ]


def row_table() -> table.Rows[Item]:
    return table.Rows(
        table.Column("", lambda item: status_mark(item.status), width=1),
        table.Column("Row", lambda item: line(str(item.line), MUTED), width=6, right=True),
        table.Column("Values", lambda item: item.label, share=2),
        table.Column("Outcome", _outcome, share=3),
        key=lambda item: item.line,
        id="rows",
        classes="pane",
    )


def row_details(rows: Rows, line_number: int) -> Iterator[Entry]:
    row = rows.at(line_number)
    outcome = row.outcome
    if outcome.get("error"):
        yield from failure_details(Failure(**outcome["error"]))
    yield from value_details(rows.shown(row))
    if outcome.get("result") is not None and row.status == "succeeded":
        yield from (BLANK, heading("Result"), *value_details(outcome["result"]))
    for change in map(Change.model_validate, outcome.get("changes", [])[:20]):
        yield from (BLANK, change_row(change), *change_details(change))


def fault_details(message: str, hint: str, options_key: str) -> Iterator[Entry]:
    yield block(f"✗ {message}", "$error")
    yield block(hint)
    if "--" in hint:
        yield block(f"Press {options_key} to set such options here.", MUTED)


def _outcome(item: Item) -> Content:
    return line(item.note, "$error" if item.status == "failed" else MUTED)
