"""The edited and the new rows of an exported file, as arguments of the tool that imports one."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from typing import Any

from respira_tui.errors import RespiraError
from respira_tui.playbook.format.pointers import get_object
from respira_tui.playbook.format.typed_secrets import is_telling, masked
from respira_tui.sheets import grid, stamps
from respira_tui.sheets.cells import Cells, to_json
from respira_tui.sheets.columns import Columns
from respira_tui.sheets.dates_and_numbers import SpellingError
from respira_tui.sheets.edits import Edits
from respira_tui.sheets.options import Source, Unreadable, bad_file
from respira_tui.sheets.parents import parent_lines, parents_first
from respira_tui.sheets.rows import Reader, Row, Rows, reader_of
from respira_tui.sheets.stamps import HEADING, Exported, Stamp
from respira_tui.site.sheets import MadeRow, SheetType

_NOTHING = Exported()
_ALIKE = 0.85


def exported_type(source: Source) -> str:
    """The type that the file's first exported row names."""
    source = replace(source, takes_hidden=True)
    columns = Columns(source, {"properties": {HEADING: {}, "id": {}}, "additionalProperties": True})
    try:
        for record in reader_of(source)[0](source, columns):
            if stamp := _stamp_in(record.cells):
                return stamp.origin.type
    except RespiraError as error:
        if not error.data.get("has_no_headings"):
            raise
    hint = "Import a file that `export` wrote, with that column. For one that has only new rows, say --type."
    raise bad_file(source, f"no row has an intact {HEADING} cell, which says what was exported.", hint)


class ImportedRows(Rows):
    """`total` counts only the rows that have something to write."""

    def __init__(self, source: Source, sheet: SheetType, site_url: str, options: dict[str, Any]) -> None:
        """`options` are further arguments for every row."""
        self.unedited = 0
        self.respelt: dict[str, list[int]] = {}  # the lines, by heading
        self._sheet, self._site_url, self._options = sheet, site_url, options
        self.new_rows: dict[str, tuple[int, str]] = {}  # the line and the title, by the row's mark
        self._export = ""
        self._lines: dict[int, tuple[int, bool]] = {}  # by id: its first row, and whether that is edited
        self._titles: dict[int, str] = {}  # of the edited rows, by line
        self._seen: Counter[str] = Counter()
        self._names: dict[str, str] = {}  # the field of each column whose heading has changed case
        fields: dict[str, Any] = sheet.fields | {HEADING: {}}
        prefixes = ["meta"] if sheet.has_meta else []
        super().__init__(replace(source, takes_hidden=True), {"properties": fields}, {}, prefixes=prefixes)
        rows = self.each() if "parent" in sheet.fields else ()
        self.parents = parent_lines((row.line, row.args["values"]) for row in rows)

    @property
    def file_mark(self) -> str:
        return _digest(self._export or self.source.path.stem)

    def refuse_retitled(self, made: list[MadeRow]) -> None:
        """`made` came from this file. If one has lost its row and another row is new, the two may be one."""
        marks = {one.row for one in made}
        lost = [one for one in made if one.row not in self.new_rows and one.id not in self._lines]
        fresh = [row for mark, row in self.new_rows.items() if mark not in marks]
        for one, (line, title) in zip(lost[-len(fresh) :], fresh, strict=False):
            # A file that no export wrote is known only by its name, which may have been used for other rows.
            if self._export or _is_correction(one.title, title):
                message = f'An earlier import made "{one.title}" from a row of this file, which may be this.'
                anew = "a new export" if self._export else "a file of another name"
                hint = f"If so, give it the id {one.id} and say --force. If it is new, put it in {anew}."
                self.add_problem(line, self._sheet.title, message, hint)

    def waiting(self) -> Iterator[Row]:
        if not any(self.parents.values()):
            return super().waiting()
        lines = parents_first((row.line for row in self.each()), self.parents)
        return (row for row in map(self.at, lines) if row.status == "waiting")

    def shown(self, row: Row) -> dict[str, Any]:
        args = row.args | row.outcome.get("masked", {})
        return {"id": args.get("id", "new"), **masked({}, args["values"])}

    def label(self, row: Row) -> str:
        shown = self.shown(row)
        if (object_id := shown.pop("id")) == "new":
            return f"new · {str(shown.get(self._sheet.title))[:60]}"
        known_as = f"{object_id} {self._titles.get(row.line, '')}".strip()
        return f"{known_as} · {', '.join(shown)}"[:200]

    def hides(self, name: str) -> bool:
        return is_telling(name) or super().hides(name)

    def _load(self, read: Reader, usual: dict[str, Any]) -> None:
        edits = Edits(
            self.source, self._sheet.fields, from_json=self._is_json, from_workbook=self.unit == "row"
        )
        for record in self._store_records(read):
            if stamp := _stamp_in(record.cells):
                self._check_origin(stamp)
                edits.is_guarded |= stamp.origin.is_guarded
            for name, cell in record.cells.items():
                edits.learn(name, cell, self._exported(stamp, name))
        self._check_columns()
        if self._export and "id" not in self.columns.headings:
            raise bad_file(
                self.source, "it has lost its id column.", "Without it, every row would be created anew."
            )
        edits.settle()
        self.total = 0
        for line, cells in self._stored_records():
            faults = self.problem_count
            args = self._arguments(line, cells, edits)
            if args and self.problem_count == faults:
                self.total += 1
                if isinstance(title := cells.get(self._sheet.title), str):
                    self._titles[line] = " ".join(title[:30].split())
                self._add(line, args, args | {"values": masked({}, args["values"])})
        self.respelt = {self.columns.headings.get(name, name): at for name, at in edits.respelt.items()}

    def _check_origin(self, stamp: Stamp) -> None:
        if stamp.origin.site != stamps.site_key(self._site_url):
            hint = "Ids stand for other things here. Import it where it came from, or export from this site."
            raise bad_file(self.source, f"it was exported from another site than {self._site_url}.", hint)
        if stamp.origin.type != self._sheet.type:
            raise bad_file(
                self.source, f"it has rows of the type {stamp.origin.type}, not {self._sheet.type}."
            )
        self._export = self._export or str(stamp.origin.export)

    def _exported(self, stamp: Stamp | None, name: str) -> Exported | None:
        if not stamp:
            return None
        if stamps.field_key(name) not in stamp.cells and stamps.field_key(name.lower()) in stamp.cells:
            self._names[name] = name.lower()
        return stamp.cells.get(stamps.field_key(self._names.get(name, name)))

    def _arguments(self, line: int, cells: dict[str, Any], edits: Edits) -> dict[str, Any] | None:
        if unreadable := [(name, cell) for name, cell in cells.items() if isinstance(cell, Unreadable)]:
            for name, cell in unreadable:
                self.add_problem(line, name, *cell)
            return None
        stamp = _stamp_in(cells)
        if moved := next((name for name, cell in cells.items() if name != HEADING and _is_stamp(cell)), None):
            message = f"It holds the row's {HEADING} cell, so the row is broken."
            hint = "Excel breaks a row of a CSV at a very long text. Export again, as .xlsx or .jsonl."
            self.add_problem(line, moved, message, hint)
            return None
        try:
            object_id = self._id_of(cells, stamp)
        except SpellingError as error:
            self.add_problem(line, "id", str(error), error.hint)
            return None
        values = dict(self._values(line, cells, stamp, edits, is_new=not object_id))
        args = {"type": self._sheet.type, "values": values, **self._options}
        if not object_id:
            return args | self._marks(line, values) if values else None
        first, was_edited = self._lines.setdefault(object_id, (line, bool(values)))
        if first != line and (values or was_edited):
            hint = "To make a copy, empty its id. Otherwise delete one of the two."
            self.add_problem(
                line, "id", f"{self.unit.capitalize()} {first} has the id {object_id} too.", hint
            )
        self.unedited += not values
        versions = [f"{was.version} {name}" for name in values if (was := self._exported(stamp, name))]
        return args | {"id": object_id, "versions": versions} if values else None

    def _id_of(self, cells: dict[str, Any], stamp: Stamp | None) -> int | None:
        if not grid.is_filled(cell := cells.get("id")):
            return None
        try:
            reader = Cells(self.source, {"id": {"type": "integer"}}, from_json=False)
            object_id = int(cell) if isinstance(cell, str) and cell.isdecimal() else reader.read("id", cell)
        except SpellingError:
            object_id = None
        if not isinstance(object_id, int | float) or object_id != int(object_id) or object_id < 1:
            raise SpellingError("It is not an id.", "Leave it empty for a new row.")
        if stamp and stamp.id != object_id:
            hint = "Sort all columns together. For a new row, leave the id empty."
            raise SpellingError(f"This row was exported with the id {stamp.id}, not {int(object_id)}.", hint)
        if not stamp and not self._options.get("overwrite_newer"):
            state = "has been changed, as by a replace" if grid.is_filled(cells.get(HEADING)) else "is empty"
            hint = "Export again. For a new row, leave the id empty. --force writes every filled cell."
            raise SpellingError(f"Its {HEADING} cell {state}, so its edits cannot be told.", hint)
        return int(object_id)

    def _values(
        self, line: int, cells: dict[str, Any], stamp: Stamp | None, edits: Edits, *, is_new: bool
    ) -> Iterator[tuple[str, Any]]:
        # A JSON row leaves out what it does not change, and a sheet's row its last empty cells.
        for name in cells if self._is_json else self.columns.headings:
            cell, exported = cells.get(name), self._exported(stamp, name) or _NOTHING
            is_fixed = get_object(self._sheet.fields, name).get("readOnly")
            if name in ("id", HEADING) or (is_new and (is_fixed or not grid.is_filled(cell))):
                continue
            is_edited = edits.is_edited(line, name, cell, exported)
            try:
                if is_edited and is_fixed:
                    raise SpellingError(
                        "is an edit of a field that cannot be written.", "Undo it, or delete the column."
                    )
                if is_edited or is_new:
                    # A copy of an exported row gets back what the spreadsheet has respelt.
                    given = cell if is_edited or self._is_json else exported.text or cell
                    yield self._names.get(name, name), edits.value(name, given, exported)
            except SpellingError as error:
                self._add_misspelling(line, name, cell, error)

    def _marks(self, line: int, values: dict[str, Any]) -> dict[str, str]:
        """What finds a new row's object again: its values, or else its title within this file."""
        title = self._sheet.title
        if title not in values:
            self.add_problem(line, title, f"The row has no id, so it is new, and needs a {title}.")
        marks = {
            "digest": _digest(to_json(masked({}, values))),
            "row": _digest(f"{self._export or self.source.path.stem} {values.get(title)}"),
        }
        self._seen.update(marks.values())
        marks = {name: f"{mark}-{self._seen[mark]}" for name, mark in marks.items()}
        self.new_rows[marks["row"]] = line, str(values.get(title))
        return marks | {"file": self.file_mark}


def _is_correction(old: str, new: str) -> bool:
    """Titles that differ in a number belong to a series."""
    is_alike = SequenceMatcher(None, old[:200].lower(), new[:200].lower()).ratio() >= _ALIKE
    return is_alike and [*filter(str.isdecimal, old)] == [*filter(str.isdecimal, new)]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:24]


def _is_stamp(cell: Any) -> bool:
    return isinstance(cell, str) and cell.startswith("r1") and stamps.unpack(cell) is not None


def _stamp_in(cells: dict[str, Any]) -> Stamp | None:
    return stamps.unpack(text) if isinstance(text := cells.get(HEADING), str) and text else None
