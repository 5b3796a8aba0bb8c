"""Correcting or skipping a bad row without leaving the screen. The file stays as it is."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from textual.content import Content
from textual.dom import DOMNode

from respira_tui.formats import count
from respira_tui.playbook.format.typed_secrets import MASK, masked
from respira_tui.sheets.options import Correction, Source, Unreadable
from respira_tui.sheets.rows import Rows
from respira_tui.sheets.stamps import HEADING
from respira_tui.sheets.workbook_rows import Formatted
from respira_tui.ui.forms.dialog import fill_in
from respira_tui.ui.sessions.wording import value_details
from respira_tui.ui.text import line, value_text
from respira_tui.ui.widgets.details import Entry


def cell_details(rows: Rows, line_number: int) -> Iterator[Entry]:
    for name, text in _texts(rows, line_number).items():
        yield from value_details(MASK if text is None else text, rows.columns.headings[name])


async def corrected(
    node: DOMNode, source: Source, rows: Rows, line_number: int, why: str, column: str
) -> Source | None:
    """`column` is the heading of the cell at fault, which comes first."""
    cells = rows.cells_at(line_number)
    if isinstance(whole := cells.get(""), Unreadable):
        node.app.notify(f"{whole.reason} Skip this row, or correct it in the file.", severity="warning")
        return None
    texts = _texts(rows, line_number)
    fields = {
        name: {"type": "string", "title": rows.columns.headings[name]}
        | ({"writeOnly": True, "description": "Leave it empty to keep it."} if text is None else {})
        | ({"x-multiline": True} if text and "\n" in text else {})
        for name, text in sorted(texts.items(), key=lambda each: rows.columns.headings[each[0]] != column)
    }
    given = {name: text for name, text in texts.items() if text}
    answer = await fill_in(node, f"Correct row {line_number}", why, {"properties": fields}, given)
    if answer is None:
        return None
    # A cell that was left alone keeps its type, such as a workbook's date.
    typed = {name: answer.get(name) for name in texts if answer.get(name) != given.get(name)}
    return _with(source, rows, line_number, cells | typed) if typed else None


def skipped(source: Source, rows: Rows, line_number: int) -> Source:
    return _with(source, rows, line_number, None)


def corrections_line(rows: Rows) -> Content | None:
    skips = sum(each.cells is None for each in rows.corrections.values())
    tally = {"corrected": len(rows.corrections) - skips, "skipped": skips}
    words = ", ".join(f"{count(number, 'row')} {verb}" for verb, number in tally.items() if number)
    return line(f"⚠ {words}, not in the file", "$warning") if words else None


def _with(source: Source, rows: Rows, line_number: int, cells: dict[str, Any] | None) -> Source:
    earlier = rows.corrections.get(line_number)
    correction = Correction(earlier.original if earlier else rows.cells_at(line_number), cells)
    return replace(source, corrections=rows.corrections | {line_number: correction})


def _texts(rows: Rows, line_number: int) -> dict[str, str | None]:
    """By input; None for a secret."""
    cells = rows.cells_at(line_number)
    return {
        name: None if rows.hides(name) or _holds_secret(cells.get(name)) else _text(cells.get(name))
        for name in rows.columns.headings
        if name != HEADING
    }


def _holds_secret(cell: Any) -> bool:
    return isinstance(cell, dict | list) and masked({}, cell) != cell


def _text(cell: Any) -> str:
    if isinstance(cell, Formatted):
        cell = cell.shown or cell.value
    if cell is None or isinstance(cell, Unreadable):
        return ""
    return value_text(cell) if isinstance(cell, dict | list | bool) else str(cell)
