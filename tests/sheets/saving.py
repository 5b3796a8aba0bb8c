"""Sheets saved again as people's programs save them. Excel's habits are a model, written out here."""

import csv
import re
from datetime import datetime
from decimal import Decimal
from io import BytesIO
from zipfile import ZipFile

from openpyxl import Workbook, load_workbook
from openpyxl.xml.constants import SHEET_MAIN_NS

csv.field_size_limit(1 << 22)


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def write_csv(path, rows, encoding="utf-8-sig", **dialect):
    with path.open("w", encoding=encoding, errors="replace", newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def edit(path, cells, add=(), target=None):
    """`cells` has the new texts by (id, heading), and `add` new rows by heading."""
    headings, *rows = read_csv(path)
    for (object_id, heading), text in cells.items():
        next(row for row in rows if row[0] == str(object_id))[headings.index(heading)] = text
    rows += [[row.get(heading, "") for heading in headings] for row in add]
    return write_csv(target or path, [headings, *rows])


def as_excel_reads(text):
    if re.fullmatch(r"-?\d+(\.\d+)?([eE]\d+)?", text):
        return float(f"{Decimal(text):.15g}")
    if re.fullmatch(r"\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d)?", text):
        return datetime.fromisoformat(text)
    if found := re.fullmatch(r"(\d)-(\d)", text):
        return datetime(2031, int(found[1]), int(found[2]))
    return {"true": True, "false": False}.get(text.lower(), text[:32767])


def as_excel_shows(value, *, german=False):
    if isinstance(value, bool):
        return ("FALSE", "TRUE", "FALSCH", "WAHR")[value + 2 * german]
    if isinstance(value, float):
        text = f"{value:.5E}" if abs(value) >= 1e11 else f"{value:.10g}"
        return text.replace(".", ",") if german else text
    if isinstance(value, datetime) and value.year == 2031:
        return f"{value.day}-{value:%b}"
    if isinstance(value, datetime):
        day = f"{value:%d.%m.%Y}" if german else f"{value.month}/{value.day}/{value.year}"
        return f"{day} {value.hour}:{value:%M}" if value.hour else day
    return value.replace("\n", "\r\n")


def through_excel(rows, *, german=False):
    return [[as_excel_shows(as_excel_reads(text), german=german) for text in row] for row in rows]


def csv_as_workbook(rows, path):
    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.row_dimensions[3].hidden = True
    for row in rows:
        sheet.append(
            [as_excel_reads(text.replace("_x", "_x005F_x").replace("\x0b", "_x000B_")) for text in row]
        )
    book.save(path)
    return path


def edit_workbook(path, cells):
    book = load_workbook(path)
    headings = [cell.value for cell in book.active[1]]
    for row in book.active.iter_rows(min_row=2):
        for (object_id, heading), value in cells.items():
            if row[0].value == object_id:
                row[headings.index(heading)].value = value
    book.save(path)


def with_shared_text(path, text):
    """A workbook whose one value is in the table of texts, where Excel and LibreOffice keep them."""
    book, plain = Workbook(), BytesIO()
    book.active.append(["text"])
    book.active.append([0])
    book.save(plain)
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    part = f'<Override PartName="/xl/texts.xml" ContentType="{kind}"/></Types>'
    with ZipFile(plain) as old, ZipFile(path, "w") as new:
        for name in old.namelist():
            xml = re.sub("<Override[^>]*sharedStrings[^>]*>", "", old.read(name).decode())
            new.writestr(name, xml.replace('t="n"', 't="s"').replace("</Types>", part))
        new.writestr("xl/texts.xml", f'<sst xmlns="{SHEET_MAIN_NS}"><si><t>{text}</t></si></sst>')
    return path
