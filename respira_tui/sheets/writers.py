"""Writing an export as CSV, xlsx or JSON Lines, a page of rows at a time."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from io import TextIOWrapper
from typing import IO, Any

from respira_tui.sheets import cell_text, stamps
from respira_tui.site.sheets import VERSION_LENGTH, SheetType, SiteRow

ENDINGS = (".csv", ".tsv", ".xlsx", ".jsonl", ".ndjson")

_CUT_MARK = " […]"
_NOT_IN_XML = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|_(?=x[0-9a-fA-F]{4}_)")

_Row = tuple[list[Any], list[str], str]  # the values, their texts and the stamp


class SheetWriter:
    def __init__(
        self, ending: str, sheet: SheetType, fields: Sequence[str], site_url: str, export: int
    ) -> None:
        self.too_long = 0  # how many cells Excel cannot hold
        self._ending, self._label, self._fields = ending, sheet.type, fields
        self._lists = [cell_text.is_list(sheet.fields.get(name, {})) for name in fields]
        origin = stamps.Origin(stamps.site_key(site_url), export, ending in (".csv", ".tsv"), sheet.type)
        self._origin = stamps.pack_origin(origin)

    def write(self, file: IO[bytes], rows: Iterable[SiteRow]) -> None:
        headings = [*self._fields, stamps.HEADING]
        if self._ending == ".xlsx":
            self._write_workbook(file, headings, self._stamped(rows))
        elif self._ending in (".csv", ".tsv"):
            self._write_delimited(file, headings, self._stamped(rows))
        else:
            for values, _, stamp in self._stamped(rows):
                entry = dict(zip(headings, [*values, stamp], strict=True))
                file.write(f"{json.dumps(entry, ensure_ascii=False)}\n".encode())

    def _stamped(self, rows: Iterable[SiteRow]) -> Iterator[_Row]:
        size = VERSION_LENGTH // 2
        columns = [
            (at, stamps.field_key(name), slice(at * size, (at + 1) * size), self._lists[at])
            for at, name in enumerate(self._fields)
            if name != "id"
        ]
        for object_id, versions_text, values in rows:
            versions, texts = bytes.fromhex(versions_text), [str(object_id)] * len(values)
            cells: list[bytes] = []
            for at, key, version, as_list in columns:
                value = values[at]
                text = value if type(value) is str else cell_text.to_text(value, as_list=as_list)
                is_cut = False
                if len(text) > cell_text.ALWAYS_FITS and cell_text.is_too_long(text):
                    self.too_long += 1
                    is_cut = self._ending == ".xlsx"
                    text = _cut(text) if is_cut else text
                texts[at] = text
                cells += (
                    key,
                    versions[version],
                    stamps.pack_cell(text, is_json=type(value) in (list, dict), is_cut=is_cut),
                )
            yield values, texts, stamps.pack(self._origin, object_id, cells)

    def _write_delimited(self, file: IO[bytes], headings: list[str], rows: Iterable[_Row]) -> None:
        # Without the byte-order mark, Excel reads UTF-8 as the system's own encoding.
        text = TextIOWrapper(file, "utf-8-sig", newline="")
        writer = csv.writer(text, "excel-tab" if self._ending == ".tsv" else "excel")
        writer.writerow(headings)
        writer.writerows([*map(_for_csv, texts), stamp] for _, texts, stamp in rows)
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


def _for_csv(text: str) -> str:
    if text.isprintable() and text[:1].isalnum() and ";" not in text:
        return text
    return cell_text.guarded(cell_text.with_plain_line_ends(text).replace("\0", ""))


def _is_small_number(value: Any) -> bool:
    return type(value) is int and abs(value) < 10**11


def _cut(text: str) -> str:
    units = text.encode("utf-16-le")[: 2 * (cell_text.EXCEL_CELL_LIMIT - len(_CUT_MARK))]
    return units.decode("utf-16-le", "ignore") + _CUT_MARK
