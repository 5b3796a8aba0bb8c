"""Rows in an Excel workbook."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal
from typing import Any, NamedTuple

from respira_tui.errors import RespiraError
from respira_tui.sheets import grid
from respira_tui.sheets.columns import Columns
from respira_tui.sheets.options import MAX_FILE_BYTES, Record, Source, Unreadable, bad_file

# Postcodes and phone numbers are stored as numbers, and get their zeros and dashes from the format.
_DIGIT_MASK = re.compile(r"[0 ()+/-]*0[0 ()+/-]*")
_DECIMALS = re.compile(r"0\.(0+)")
_NOT_CALCULATED = Unreadable(
    "Its formula has no saved value.", "Open the workbook in a spreadsheet program, and save it again."
)
_HIDDEN = Unreadable("It is hidden or filtered out, so it may not be meant to run.", "Show it, or delete it.")


class Number(NamedTuple):
    """A number as it is stored, and as the text that a text input gets."""

    value: float
    shown: str


def read_workbook(source: Source, columns: Columns) -> Iterator[Record]:
    with ExitStack() as stack:
        try:
            with zipfile.ZipFile(source.path) as archive:
                if sum(part.file_size for part in archive.infolist()) > MAX_FILE_BYTES:
                    raise bad_file(source, f"unpacked, it is past the limit of {MAX_FILE_BYTES >> 20} MB.")
            book = _Book(source, stack)
            sheet, header = _choose_sheet(source, book, columns)
            hidden = book.hidden_rows(sheet)
            for record in grid.records(book.lines(sheet), header, columns, "row"):
                yield Record(record.line, {"": _HIDDEN}) if record.line in hidden else record
        except (RespiraError, PermissionError):
            raise
        except Exception as error:  # openpyxl lets through whatever a damaged part raises
            hint = "Save it as .xlsx or .csv, without a password."
            raise bad_file(source, f"it cannot be read as a workbook ({error}).", hint) from error


def _choose_sheet(source: Source, book: "_Book", columns: Columns) -> tuple[str, grid.Header]:
    sheets = book.written.worksheets
    if source.sheet:
        names = [sheet.title for sheet in sheets if sheet.title.casefold() == source.sheet.casefold()]
    else:
        names = [sheet.title for sheet in sheets if sheet.sheet_state == "visible"]
    if not names:
        listed = ", ".join(sheet.title for sheet in sheets)
        raise bad_file(source, f'there is no sheet "{source.sheet}".', f"Its sheets are: {listed}.")
    headers = {name: grid.find_header(book.lines(name), columns) for name in names}
    best = max(headers.values(), key=lambda header: (header.header_score, header.line))
    if not best.header_score:
        raise grid.no_header(source, columns, best)
    fitting = [name for name in names if headers[name].header_score == best.header_score]
    if len(fitting) > 1:
        hint = f'Choose one, such as --sheet "{fitting[0]}".'
        raise bad_file(source, f"several sheets have the inputs' columns: {', '.join(fitting)}.", hint)
    return fitting[0], best


class _Book:
    """openpyxl gives formulas or their values. With values alone, an uncalculated cell looks empty."""

    def __init__(self, source: Source, stack: ExitStack) -> None:
        self._source, self._stack = source, stack
        self.written = self._open(values=False)

    def lines(self, sheet: str) -> Iterator[grid.Line]:
        calculated = None
        for number, cells in _rows(self.written[sheet]):
            if any(cell.data_type == "f" for cell in cells):
                calculated = calculated or _rows(self._open(values=True)[sheet])
                values = next(row for at, row in calculated if at == number)
                yield number, [_value(v, c.data_type == "f") for c, v in zip(cells, values, strict=True)]
            else:
                yield number, [_value(cell, False) for cell in cells]

    def hidden_rows(self, sheet: str) -> set[int]:
        """openpyxl does not tell this of a sheet that it streams."""
        from defusedxml.ElementTree import iterparse

        hidden = set()
        with self.written[sheet]._get_source() as xml:
            for _, element in iterparse(xml):
                if element.tag.endswith("}row"):
                    if element.get("hidden") in ("1", "true"):
                        hidden.add(int(element.get("r", 0)))
                    element.clear()
        return hidden

    def _open(self, *, values: bool) -> Any:
        from openpyxl import load_workbook

        # It warns of every feature that it would not write back.
        warnings.filterwarnings("ignore", module="openpyxl")
        file = self._stack.enter_context(self._source.path.open("rb"))
        return load_workbook(file, read_only=True, data_only=values, keep_links=False)


def _rows(sheet: Any) -> Iterator[tuple[int, Any]]:
    sheet.reset_dimensions()  # some programs state a wrong size, which would cut rows off
    return enumerate(sheet.iter_rows(), 1)


def _value(cell: Any, is_formula: bool) -> Any:
    value = cell.value
    if value is None:
        return _NOT_CALCULATED if is_formula and cell.data_type != "str" else None
    if cell.data_type == "e":
        return Unreadable(f"It holds the error {value}.")
    if isinstance(value, str):
        from openpyxl.utils.escape import unescape

        return unescape(value).replace("\r\n", "\n") if "_x" in value else value
    if isinstance(value, datetime):
        value = (value + timedelta(milliseconds=500)).replace(microsecond=0)
        return value.date().isoformat() if value.time() == time() else value.isoformat(" ")
    if isinstance(value, date | time | timedelta):
        return str(value).removesuffix(":00")
    return value if isinstance(value, bool) else _number(value, cell.number_format or "")


def _number(value: float, form: str) -> Number:
    exact = Decimal(f"{value:.15g}" if isinstance(value, float) else value)
    form = re.sub(r'\[[^]]*\]|[\\"]', "", form.split(";")[0])
    if _DIGIT_MASK.fullmatch(form) and exact == int(exact) >= 0 and len(str(int(exact))) <= form.count("0"):
        digits = iter(str(int(exact)).zfill(form.count("0")))
        return Number(value, re.sub("0", lambda _: next(digits), form))
    percent = "%" if "%" in form else ""
    exact = (exact * 100 if percent else exact).normalize()
    if (decimals := _DECIMALS.search(form)) and "E" not in form and abs(exact) < 10**15:
        exact = exact.quantize(Decimal(10) ** -min(len(decimals[1]), 12), ROUND_HALF_UP)
    return Number(value, f"{exact:f}{percent}")
