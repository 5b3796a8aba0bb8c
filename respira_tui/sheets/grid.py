"""From a grid of cells to records: finding the headings, and telling what is no row."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from respira_tui.errors import RespiraError
from respira_tui.sheets.columns import Columns
from respira_tui.sheets.options import Record, Source, Unreadable, bad_file

Line = tuple[int, list[Any]]

HEADING_ROWS = 30
_TOTAL = re.compile(
    r"(grand |sub-?)?totals?:?|sum(me)?:?|gesamt:?|\(?\d+ rows?( affected)?\)?", re.IGNORECASE
)
_NOTE = re.compile(r"#\s|//|\*\s|(source|notes?):|(exported|generated|printed) (on|at|by|from)\b", re.I)


class Header(NamedTuple):
    header_score: int
    line: int
    cells: list[Any]

    @property
    def rank(self) -> tuple[int, bool]:
        # A title may be an input's name, but it stands alone in its row.
        return self.header_score, sum(map(is_filled, self.cells)) > 1


def is_filled(cell: Any) -> bool:
    return cell is not None and (not isinstance(cell, str) or bool(cell.strip()))


def find_header(lines: Iterable[Line], columns: Columns) -> Header:
    filled = islice((line for line in lines if any(map(is_filled, line[1]))), HEADING_ROWS)
    found = (Header(columns.header_score(cells), number, cells) for number, cells in filled)
    return max(found, key=lambda header: header.rank, default=Header(0, 0, []))


def no_header(source: Source, columns: Columns, best: Header) -> RespiraError:
    if not best.cells:
        return bad_file(source, "it is empty.")
    hint = f'{columns.expected} Put their names above the columns, or say --column "HEADING=INPUT".'
    return bad_file(source, "no heading names an input.", hint, has_no_headings=True)


def records(lines: Iterable[Line], header: Header, columns: Columns, unit: str) -> Iterator[Record]:
    headings = [_text(cell) for cell in header.cells]
    names = columns.claim(headings)
    width = max(at for at, heading in enumerate(headings, 1) if heading)
    held: Line | None = None  # one row is held back, to know which is the last
    is_ragged = unit != "line"  # a workbook leaves out the empty cells at the end of a row
    for number, cells in lines:
        if number <= header.line or not any(map(is_filled, cells)) or _is_code_fence(cells):
            continue
        # Files that were joined repeat their headings.
        if width > 1 and [_text(cell).lstrip("\ufeff") for cell in cells[:width]] == headings[:width]:
            continue
        if held:
            is_ragged |= len(held[1]) < width
            yield _record(held, names, _fault(held[1], width, unit))
        held = number, cells
    if held:
        yield _record(held, names, _fault(held[1], width, unit) or _last_fault(held[1], width, is_ragged))


def _is_code_fence(cells: list[Any]) -> bool:
    """A Markdown code fence, which surrounds a table copied from a chat."""
    return len(cells) == 1 and _text(cells[0]) == "```"


def _fault(cells: list[Any], width: int, unit: str) -> Unreadable | None:
    if any(map(is_filled, cells[width:])):
        quoting = " Put quotes around a value that holds the separator." if unit == "line" else ""
        return Unreadable("It has a value right of the last heading.", f"Give its column a heading.{quoting}")
    if width > 1 and not any(map(is_filled, cells[1:])) and _NOTE.match(first := _text(cells[0])):
        return Unreadable(f'"{first[:60]}" looks like a note, not a row.', "Delete it.")
    return None


def _last_fault(cells: list[Any], width: int, is_ragged: bool) -> Unreadable | None:
    first = _text(next(filter(is_filled, cells)))
    if width > 1 and _TOTAL.fullmatch(first):
        hint = "Delete it. If it is meant to run, move it above another row."
        return Unreadable(f'"{first}" makes it look like a total.', hint)
    if len(cells) < width and not is_ragged:
        hint = "Delete it if it is a footer. If it is whole, add the separators of its empty cells."
        return Unreadable("It has fewer cells than there are headings, so the file may be cut off.", hint)
    return None


def _record(line: Line, names: list[str], fault: Unreadable | None) -> Record:
    number, cells = line
    values = {name: cell for name, cell in zip(names, cells, strict=False) if name}
    return Record(number, {"": fault} if fault else values)


def _text(cell: Any) -> str:
    return "" if cell is None else str(cell).strip()
