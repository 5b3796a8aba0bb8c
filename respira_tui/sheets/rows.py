"""A file's rows as a playbook's inputs. They wait in a temporary database, so memory stays flat."""

import hashlib
import json
import pickle
import sqlite3
import threading
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any, NamedTuple

from respira_tui.playbook.format.models import Schema
from respira_tui.playbook.format.pointers import MISSING, get, get_object, strings
from respira_tui.playbook.format.schema import is_secret, types_of
from respira_tui.playbook.format.typed_secrets import MASK, is_telling, masked
from respira_tui.sheets import text_rows
from respira_tui.sheets.cells import Cells, to_json
from respira_tui.sheets.columns import Columns
from respira_tui.sheets.dates_and_numbers import SpellingError
from respira_tui.sheets.options import (
    MAX_FILE_BYTES,
    MAX_ROW_BYTES,
    MAX_ROWS,
    Correction,
    Record,
    RowProblem,
    Source,
    Unreadable,
    bad_file,
)
from respira_tui.sheets.workbook_rows import Formatted, read_workbook

MOST_PROBLEMS = 200

Reader = Callable[[Source, Columns], Iterable[Record]]

_PAGE = 200
_TABLES = """
    CREATE TABLE records (line INTEGER PRIMARY KEY, cells BLOB);
    CREATE TABLE rows (
        line INTEGER PRIMARY KEY, digest TEXT, duplicate INTEGER, args TEXT,
        attempt INTEGER DEFAULT 1, status TEXT DEFAULT 'waiting', outcome TEXT DEFAULT '{}'
    );
    CREATE INDEX by_content ON rows (digest, duplicate);
"""
_SELECT = "SELECT line, digest, duplicate, attempt, status, args, outcome FROM rows"
_INSERT = """
    INSERT INTO rows (line, digest, args, duplicate)
    VALUES (:line, :digest, :args, (SELECT coalesce(max(duplicate) + 1, 0) FROM rows WHERE digest = :digest))
"""


class Row(NamedTuple):
    line: int
    digest: str
    duplicate: int  # how many identical rows stand above it
    attempt: int
    status: str  # waiting, succeeded, failed or previewed
    args_json: str
    outcome_json: str

    @property
    def args(self) -> dict[str, Any]:
        return dict(json.loads(self.args_json))

    @property
    def outcome(self) -> dict[str, Any]:
        """Its `result` and `error`, and in a preview its `changes`."""
        return dict(json.loads(self.outcome_json))


class Rows:
    """Reads the whole file at once, so that saving it again cannot change what was checked."""

    def __init__(
        self,
        source: Source,
        schema: Schema,
        common: dict[str, Any],
        usual: dict[str, Any] | None = None,
        prefixes: Collection[str] = (),
    ) -> None:
        self.source = source
        objects = [
            name for name, rule in get_object(schema, "properties").items() if types_of(rule) == ("object",)
        ]
        self.columns = Columns(source, schema, prefixes or objects)
        self.total = 0
        self.problems: list[RowProblem] = []
        self.problem_count = 0
        self.corrections: dict[int, Correction] = {}  # those of the source that still apply
        self._schema = schema
        self._lock = threading.Lock()
        read, self.unit = reader_of(source)
        self._is_json = read in (text_rows.read_json, text_rows.read_json_lines)
        self._db = sqlite3.connect("", check_same_thread=False)
        self._db.executescript(_TABLES)
        self.common = common
        self._load(read, usual or {})

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def each(self, status: str | None = None) -> Iterator[Row]:
        after = 0
        query = f"{_SELECT} WHERE line > ? AND status = coalesce(?, status) ORDER BY line LIMIT ?"
        while page := self._sql(query, after, status, _PAGE):
            yield from map(Row._make, page)
            after = page[-1][0]

    def waiting(self) -> Iterator[Row]:
        """In the order in which they are to run."""
        return self.each("waiting")

    def at(self, line: int) -> Row:
        return Row._make(self._sql(f"{_SELECT} WHERE line = ?", line)[0])

    def cells_at(self, line: int) -> dict[str, Any]:
        """A row as it was read, even one that has a problem."""
        found = self._sql("SELECT cells FROM records WHERE line = ?", line)
        return dict(pickle.loads(found[0][0])) if found else {}

    def find(self, digest: str, duplicate: int) -> Row | None:
        found = self._sql(f"{_SELECT} WHERE digest = ? AND duplicate = ?", digest, duplicate)
        return Row._make(found[0]) if found else None

    def counts(self) -> dict[str, int]:
        return dict(self._sql("SELECT status, count(*) FROM rows GROUP BY status"))

    def fingerprint(self) -> str:
        whole = hashlib.sha256()
        for row in self.each():
            whole.update(row.digest.encode())
        return whole.hexdigest()

    def mark(
        self,
        row: Row,
        status: str,
        outcome: dict[str, Any],
        *,
        attempt: int | None = None,
        inputs: Any = None,
    ) -> Row:
        """`inputs` are the row's as the site has masked them. A value may prove secret only as it runs."""
        if hidden := {path[0] for path, text in strings(get_object(inputs)) if MASK in text}:
            outcome = outcome | {"masked": {name: inputs[name] for name in hidden}}
        row = row._replace(status=status, outcome_json=json.dumps(outcome), attempt=attempt or row.attempt)
        query = "UPDATE rows SET status = ?, outcome = ?, attempt = ? WHERE line = ?"
        self._sql(query, row.status, row.outcome_json, row.attempt, row.line)
        return row

    def reset(self) -> None:
        self._sql("UPDATE rows SET status = 'waiting', outcome = '{}', attempt = 1")

    def shown(self, row: Row) -> dict[str, Any]:
        """The values from the row's own columns, without secrets."""
        args = row.args
        args |= {name: v for name, v in row.outcome.get("masked", {}).items() if name in args}
        given = {name: args[name] for name in self.columns.filled if name in args and not self.hides(name)}
        # An input that takes any object can have secrets inside it.
        return {name: masked({}, v) if isinstance(v, dict | list) else v for name, v in given.items()}

    def label(self, row: Row) -> str:
        values = (value for value in self.shown(row).values() if not isinstance(value, dict | list))
        return " · ".join(str(value)[:60] for value in values)[:200]

    def hides(self, name: str) -> bool:
        rule = get(self._schema, ("properties", name))
        return is_telling(name) if rule is MISSING else _holds_secret(rule)

    def add_problem(self, line: int, name: str, message: str, hint: str = "") -> None:
        self.problem_count += 1
        if len(self.problems) < MOST_PROBLEMS:
            self.problems.append(RowProblem(line, self.columns.headings.get(name, name), message, hint))

    def _sql(self, query: str, *values: Any) -> list[Any]:
        with self._lock:
            return self._db.execute(query, values).fetchall()

    def _load(self, read: Reader, usual: dict[str, Any]) -> None:
        cells = Cells(self.source, self.columns.inputs, from_json=self._is_json)
        for record in self._store_records(read):
            for name, cell in record.cells.items():
                cells.learn(name, cell)
        self._check_columns()
        self.common = {n: value for n, value in usual.items() if n not in self.columns.filled} | self.common
        secrets = set(filter(self.hides, self.columns.inputs))
        has_keys = self.columns.filled != list(self.columns.headings)
        for line, stored in self._stored_records():
            faults = self.problem_count
            args = self.common | self._convert(line, stored, cells)
            if self.problem_count == faults:
                public = {n: v for n, v in args.items() if n not in secrets} if secrets else args
                self._add(line, args, masked({}, public) if has_keys else public)

    def _store_records(self, read: Reader) -> Iterator[Record]:
        for record in read(self.source, self.columns):
            if (
                correction := self.source.corrections.get(record.line)
            ) and correction.original == record.cells:
                self.corrections[record.line] = correction
                if correction.cells is None:
                    continue
                record = Record(record.line, correction.cells)
            self.total += 1
            if self.total > MAX_ROWS:
                raise bad_file(self.source, f"it is past the limit of {MAX_ROWS:,} rows.", "Split the file.")
            self._db.execute("INSERT INTO records VALUES (?, ?)", (record.line, pickle.dumps(record.cells)))
            yield record

    def _stored_records(self) -> Iterator[Record]:
        for line, stored in self._db.execute("SELECT line, cells FROM records ORDER BY line"):
            yield Record(line, pickle.loads(stored))

    def _add(self, line: int, args: dict[str, Any], public: dict[str, Any]) -> None:
        """`public` has no secrets, since a weak one could be guessed from the digest in the site's record."""
        if text := self._encode(line, args):
            digest = hashlib.sha256((text if public is args else to_json(public)).encode()).hexdigest()[:24]
            self._db.execute(_INSERT, {"line": line, "digest": digest, "args": text})

    def _check_columns(self) -> None:
        if not self.total:
            raise bad_file(self.source, "every row is skipped." if self.corrections else "it has no rows.")
        self.columns.refuse_misspellings()
        if self.columns.skipped and not self.columns.headings:
            raise bad_file(self.source, "no key names an input.", self.columns.expected)
        for name, heading in self.columns.headings.items():
            if (whole := self.columns.path(name)[0]) != name and whole in self.columns.headings:
                raise bad_file(
                    self.source, f'both "{heading}" and "{whole}" fill {whole}.', "Keep one of them."
                )
        for name in self.common.keys() & set(self.columns.filled):
            heading = self.columns.headings.get(name, f"{name}.KEY")
            hint = f'Leave the value out, or skip the column with --column "{heading}=".'
            raise bad_file(self.source, f"{name} has both a column and a value for all rows.", hint)

    def _convert(self, line: int, record: dict[str, Any], cells: Cells) -> dict[str, Any]:
        args: dict[str, Any] = {}
        for name, cell in record.items():
            if isinstance(cell, Unreadable):
                self.add_problem(line, name, *cell)
                continue
            try:
                if (value := cells.read(name, cell)) is not MISSING:
                    *outer, key = self.columns.path(name)
                    (args.setdefault(outer[0], {}) if outer else args)[key] = value
            except SpellingError as error:
                self._add_misspelling(line, name, cell, error)
        return args

    def _add_misspelling(self, line: int, name: str, cell: Any, error: SpellingError) -> None:
        text = str((cell.shown or cell.value) if isinstance(cell, Formatted) else cell).strip()[:60]
        message = "The value cannot be read." if self.hides(name) else f'"{text}" {error}'
        self.add_problem(line, name, message, error.hint)

    def _encode(self, line: int, args: dict[str, Any]) -> str:
        try:
            if len((text := to_json(args)).encode()) <= MAX_ROW_BYTES:
                return text
            self.add_problem(line, "", f"It is past the limit of {MAX_ROW_BYTES >> 20} MB for a row.")
        except (ValueError, RecursionError):
            self.add_problem(line, "", "It holds a number or a character that JSON cannot carry.")
        return ""


def _holds_secret(rule: Any) -> bool:
    return isinstance(rule, dict) and (is_secret(rule) or any(map(_holds_secret, rule.values())))


def reader_of(source: Source) -> tuple[Reader, str]:
    """The reader, and what the file's rows are called."""
    if not source.path.is_file():
        raise bad_file(source, "it is not a file." if source.path.exists() else "there is no such file.")
    if source.path.stat().st_size > MAX_FILE_BYTES:
        raise bad_file(source, f"it is past the limit of {MAX_FILE_BYTES >> 20} MB.", "Split the file.")
    match source.path.suffix.lower():
        case ".xlsx" | ".xlsm":
            return read_workbook, "row"
        case ".json":
            return text_rows.read_json, "entry"
        case ".jsonl" | ".ndjson":
            return text_rows.read_json_lines, "line"
        case ".xls" | ".xlsb" | ".ods" | ".numbers":
            raise bad_file(source, "this kind of workbook cannot be read.", "Save it as .xlsx or .csv.")
    return text_rows.read_delimited, "line"
