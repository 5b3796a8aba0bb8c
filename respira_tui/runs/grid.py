"""From a grid of cells to records: finding the headings, and telling what is no row."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from respira_tui.errors import RespiraError
from respira_tui.runs.columns import Columns
from respira_tui.runs.reading import Record, Source, Unreadable, bad_file

Line = tuple[int, list[Any]]

HEADING_ROWS = 30
_TOTAL = re.compile(
    r"(grand |sub-?)?totals?:?|sum(me)?:?|gesamt:?|\(?\d+ rows?( affected)?\)?", re.IGNORECASE
)


class Header(NamedTuple):
    likeness: int
    line: int
    cells: list[Any]

    @property
    def rank(self) -> tuple[int, bool]:
        # A title may be an input's name, but it stands alone in its row.
        return self.likeness, sum(map(is_filled, self.cells)) > 1


def is_filled(cell: Any) -> bool:
    return cell is not None and (not isinstance(cell, str) or bool(cell.strip()))


def find_header(lines: Iterable[Line], columns: Columns) -> Header:
    filled = islice((line for line in lines if any(map(is_filled, line[1]))), HEADING_ROWS)
    found = (Header(columns.likeness(cells), number, cells) for number, cells in filled)
    return max(found, key=lambda header: header.rank, default=Header(0, 0, []))


def no_header(source: Source, columns: Columns, best: Header) -> RespiraError:
    if not best.cells:
        return bad_file(source, "it is empty.")
    hint = f'{columns.expected} Put their names above the columns, or say --column "HEADING=INPUT".'
    return bad_file(source, "no heading names an input of the playbook.", hint)


def records(lines: Iterable[Line], header: Header, columns: Columns, unit: str) -> Iterator[Record]:
    headings = [_text(cell) for cell in header.cells]
    names = columns.claim(headings)
    width = max(at for at, heading in enumerate(headings, 1) if heading)
    held: Line | None = None  # one row is held back, to know which is the last
    for number, cells in lines:
        if number <= header.line or not any(map(is_filled, cells)):
            continue
        # Files that were joined repeat their headings.
        if width > 1 and [_text(cell).lstrip("\ufeff") for cell in cells[:width]] == headings[:width]:
            continue
        if held:
            yield _record(held, names, width, unit)
        held = number, cells
    if held:
        first = _text(next(filter(is_filled, held[1])))
        if width > 1 and _TOTAL.fullmatch(first):
            hint = "Delete it. If it is meant to run, move it above another row."
            yield Record(held[0], {"": Unreadable(f'"{first}" makes this {unit} look like a total.', hint)})
        else:
            yield _record(held, names, width, unit)


def _record(line: Line, names: list[str], width: int, unit: str) -> Record:
    number, cells = line
    if any(map(is_filled, cells[width:])):
        hint = "Give the column a heading." + " Put quotes around a value that holds the separator." * (
            unit == "line"
        )
        return Record(number, {"": Unreadable("It has a value to the right of the last heading.", hint)})
    return Record(number, {name: cell for name, cell in zip(names, cells, strict=False) if name})


def _text(cell: Any) -> str:
    return "" if cell is None else str(cell).strip()
