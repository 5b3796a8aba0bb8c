"""Rows in an Excel workbook."""

import tempfile
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from datetime import date, datetime, time, timedelta
from typing import IO, Any, NamedTuple

from respira_tui.errors import RespiraError
from respira_tui.sheets import cell_formats, grid
from respira_tui.sheets.columns import Columns
from respira_tui.sheets.options import MAX_FILE_BYTES, Record, Source, Unreadable, bad_file
from respira_tui.sheets.workbook_layout import Layout, copy_without_empty_rows

_NOT_CALCULATED = Unreadable(
    "Its formula has no saved value.", "Open the workbook in a spreadsheet program, and save it again."
)
_HIDDEN = Unreadable("It is hidden or filtered out, so it may not be meant to run.", "Show it, or delete it.")


class Formatted(NamedTuple):
    """A number, or a date in ISO form, and the text that its format shows, if that is known."""

    value: float | str
    shown: str | None


def read_workbook(source: Source, columns: Columns) -> Iterator[Record]:
    with ExitStack() as stack:
        try:
            with zipfile.ZipFile(source.path) as archive:
                if sum(part.file_size for part in archive.infolist()) > MAX_FILE_BYTES:
                    raise bad_file(source, f"unpacked, it is past the limit of {MAX_FILE_BYTES >> 20} MB.")
                copy = stack.enter_context(tempfile.TemporaryFile())
                copy_without_empty_rows(archive, copy)
            book = _Book(copy)
            sheet, header = _choose_sheet(source, book, columns)
            layout = Layout(book.written[sheet])
            for record in grid.records(layout.filled_down(book.lines(sheet), header), header, columns, "row"):
                is_hidden = record.line in layout.hidden and not source.takes_hidden
                yield Record(record.line, {"": _HIDDEN}) if is_hidden else record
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

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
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

    def _open(self, *, values: bool) -> Any:
        from respira_tui.sheets.workbook_reader import open_workbook

        # It warns of every feature that it would not write back.
        warnings.filterwarnings("ignore", module="openpyxl")
        return open_workbook(self._file, values=values)


def _rows(sheet: Any) -> Iterator[tuple[int, Any]]:
    sheet.reset_dimensions()  # some programs state a wrong size, which would cut rows off
    return ((number, cells) for number, cells in enumerate(sheet.iter_rows(), 1) if cells)


def _value(cell: Any, is_formula: bool) -> Any:
    value = cell.value
    if value is None:
        return _NOT_CALCULATED if is_formula and cell.data_type != "str" else None
    if cell.data_type == "e":
        return Unreadable(f"It holds the error {value}.")
    form = cell.number_format or ""
    if isinstance(value, str):
        from openpyxl.utils.escape import unescape

        text = unescape(value).replace("\r\n", "\n") if "_x" in value else value
        return cell_formats.formatted_text(text, form) if "@" in form and text.strip() else text
    if isinstance(value, datetime):
        value = (value + timedelta(milliseconds=500)).replace(microsecond=0)
        standard = value.date().isoformat() if value.time() == time() else value.isoformat(" ")
    elif isinstance(value, date | time | timedelta):
        standard = str(value).removesuffix(":00")
    else:
        return value if isinstance(value, bool) else Formatted(value, cell_formats.number_text(value, form))
    shown = cell_formats.moment_text(value, form, standard)
    return standard if shown == standard else Formatted(standard, shown)
