"""Writing an export as CSV, xlsx or JSON Lines, a page of rows at a time."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from io import TextIOWrapper
from itertools import chain, repeat
from operator import itemgetter
from typing import IO, Any, NamedTuple

from respira_tui.sheets import cell_text, stamps
from respira_tui.site.sheets import VERSION_LENGTH, SheetType, SiteRow

ENDINGS = (".csv", ".tsv", ".xlsx", ".jsonl", ".ndjson")

_CUT_MARK = " […]"
_NOT_IN_XML = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|_(?=x[0-9a-fA-F]{4}_)")

_Row = tuple[list[Any], Sequence[str], str]  # the values, their texts and the stamp


class _Page(NamedTuple):
    values: Sequence[list[Any]]  # by row
    columns: list[list[str]]  # their texts
    stamps: list[str]

    def rows(self) -> Iterator[_Row]:
        return zip(self.values, zip(*self.columns, strict=True), self.stamps, strict=True)


class SheetWriter:
    def __init__(
        self, ending: str, sheet: SheetType, fields: Sequence[str], site_url: str, export: int
    ) -> None:
        self.too_long = 0  # how many cells Excel cannot hold
        self._ending, self._label, self._fields = ending, sheet.type, fields
        self._lists = [cell_text.is_list(sheet.fields.get(name, {})) for name in fields]
        origin = stamps.Origin(stamps.site_key(site_url), export, ending in (".csv", ".tsv"), sheet.type)
        self._origin = stamps.pack_origin(origin)

    def write(self, file: IO[bytes], pages: Iterable[list[SiteRow]]) -> None:
        headings, stamped = [*self._fields, stamps.HEADING], map(self._stamped, filter(None, pages))
        if self._ending == ".xlsx":
            self._write_workbook(file, headings, chain.from_iterable(page.rows() for page in stamped))
        elif self._ending in (".csv", ".tsv"):
            self._write_delimited(file, headings, stamped)
        else:
            for values, _, stamp in chain.from_iterable(page.rows() for page in stamped):
                entry = dict(zip(headings, [*values, stamp], strict=True))
                file.write(f"{json.dumps(entry, ensure_ascii=False)}\n".encode())

    def _stamped(self, rows: list[SiteRow]) -> _Page:
        """Column by column, which takes far fewer of Python's steps than cell by cell."""
        ids, versions_texts, values = zip(*rows, strict=True)
        versions, size = list(map(bytes.fromhex, versions_texts)), VERSION_LENGTH // 2
        columns: list[list[str]] = []
        parts: list[Iterable[bytes]] = []
        for at, (name, column) in enumerate(zip(self._fields, zip(*values, strict=True), strict=True)):
            if name == "id":
                columns.append(list(map(str, ids)))
                continue
            texts, cells = self._cells(column, as_list=self._lists[at])
            own_versions = map(itemgetter(slice(at * size, (at + 1) * size)), versions)
            columns.append(texts)
            parts += (repeat(stamps.field_key(name)), own_versions, cells)
        return _Page(values, columns, stamps.pack(self._origin, ids, parts))

    def _cells(self, values: Sequence[Any], *, as_list: bool) -> tuple[list[str], list[bytes]]:
        """A column's texts, and what its stamps keep of them."""
        texts = [v if type(v) is str else cell_text.to_text(v, as_list=as_list) for v in values]
        flags = [stamps.JSON if type(value) in (list, dict) else 0 for value in values]
        if max(map(len, texts)) > cell_text.ALWAYS_FITS:
            for at, text in enumerate(texts):
                if cell_text.is_too_long(text):
                    self.too_long += 1
                    if self._ending == ".xlsx":
                        texts[at], flags[at] = _cut(text), flags[at] | stamps.CUT
        return texts, list(map(stamps.pack_cell, texts, flags))

    def _write_delimited(self, file: IO[bytes], headings: list[str], pages: Iterable[_Page]) -> None:
        # Without the byte-order mark, Excel reads UTF-8 as the system's own encoding.
        text = TextIOWrapper(file, "utf-8-sig", newline="")
        writer = csv.writer(text, "excel-tab" if self._ending == ".tsv" else "excel")
        writer.writerow(headings)
        for page in pages:
            writer.writerows(zip(*map(_for_csv, page.columns), page.stamps, strict=True))
        text.detach()

    def _write_workbook(self, file: IO[bytes], headings: list[str], rows: Iterable[_Row]) -> None:
        from openpyxl import Workbook
        from openpyxl.cell import WriteOnlyCell
        from openpyxl.styles import Font
        from openpyxl.utils import get_column_letter

        book = Workbook(write_only=True)
        sheet = book.create_sheet(re.sub(r"\W", " ", self._label)[:31])
        sheet.freeze_panes = "A2"
        # The format Text keeps what is typed as it is typed, in new rows too.
        for at, name in enumerate(headings, 1):
            column = sheet.column_dimensions[get_column_letter(at)]
            column.width, column.number_format = (8, "General") if name == "id" else (24, "@")

        def cell(text: str) -> Any:
            made: Any = WriteOnlyCell(sheet)
            # Past the setter, which would take = for a formula, and cut an escaped text short.
            made._value = _NOT_IN_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
            made.data_type, made.number_format = "s", "@"
            return made

        titles = [cell(heading) for heading in headings]
        for title in titles:
            title.font = Font(bold=True)
        sheet.append(titles)
        for values, texts, stamp in rows:
            pairs = zip(values, texts, strict=True)
            sheet.append([*(v if _is_small_number(v) else cell(t) if t else None for v, t in pairs), stamp])
        book.save(file)


def _for_csv(texts: list[str]) -> list[str]:
    return [
        text
        if text.isprintable() and text[:1].isalnum() and ";" not in text
        else cell_text.guarded(cell_text.with_plain_line_ends(text).replace("\0", ""))
        for text in texts
    ]


def _is_small_number(value: Any) -> bool:
    return type(value) is int and abs(value) < 10**11


def _cut(text: str) -> str:
    units = text.encode("utf-16-le")[: 2 * (cell_text.EXCEL_CELL_LIMIT - len(_CUT_MARK))]
    return units.decode("utf-16-le", "ignore") + _CUT_MARK
