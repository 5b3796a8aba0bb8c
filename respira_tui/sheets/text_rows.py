"""Rows in CSV, TSV, JSON and JSON Lines."""

import csv
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from decimal import Decimal
from itertools import accumulate
from typing import Any, TextIO

from respira_tui.errors import RespiraError
from respira_tui.sheets import grid
from respira_tui.sheets.columns import Columns
from respira_tui.sheets.options import MAX_NESTING, MAX_ROW_BYTES, Record, Source, Unreadable, bad_file

_SEPARATORS = ",;\t|"
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))
_NOT_TEXT = re.compile("[\udc80-\udcff]")


def read_delimited(source: Source, columns: Columns) -> Iterator[Record]:
    csv.field_size_limit(MAX_ROW_BYTES)
    separators = "\t" + _SEPARATORS if source.path.suffix.lower() in (".tsv", ".tab") else _SEPARATORS
    headers = {}
    for separator in separators:
        with _opened(source) as file:
            headers[separator] = grid.find_header(_lines(source, file, separator, strict=False), columns)
    separator = max(headers, key=lambda tried: headers[tried].rank)
    if not headers[separator].header_score:
        raise grid.no_header(source, columns, headers[separator])
    with _opened(source) as file:
        yield from grid.records(_lines(source, file, separator), headers[separator], columns, "line")


def read_json_lines(source: Source, columns: Columns) -> Iterator[Record]:
    with _opened(source) as file:
        for number, text in enumerate(_checked(source, file), 1):
            if text.strip():
                if text.count("[") + text.count("{") > MAX_NESTING:
                    _Nesting(source).follow(text.encode())
                try:
                    entry = json.loads(text, parse_float=Decimal, object_pairs_hook=_Entry.of)
                except (ValueError, RecursionError) as error:
                    cause = getattr(error, "msg", error)
                    raise bad_file(source, f"line {number} is not JSON: {cause}.", _ONE_A_LINE) from None
                yield _record(number, entry, columns)


def read_json(source: Source, columns: Columns) -> Iterator[Record]:
    """A list of objects, an object that holds one such list, or objects one after another."""
    import ijson

    try:
        with _opened(source) as file:
            events = ijson.parse(_Utf8(source, file), multiple_values=True)
            prefix = _rows_prefix(source, events, columns)
        with _opened(source) as file:
            entries = ijson.items(_Utf8(source, file), prefix, map_type=_Entry, multiple_values=True)
            for number, entry in enumerate(entries, 1):
                yield _record(number, entry, columns)
    except (ijson.JSONError, UnicodeError) as error:
        raise _not_json(source, error) from None


_ONE_A_LINE = 'JSON Lines has one object on each line, such as {"name": "value"}.'


class _Entry(dict[str, Any]):
    """Notes a key that is given twice, where a plain dict would lose the first value."""

    @classmethod
    def of(cls, pairs: Iterable[tuple[str, Any]]) -> "_Entry":
        entry = cls()
        for key, value in pairs:
            entry[key] = value
        return entry

    def __setitem__(self, key: str, value: Any) -> None:
        if key in self:
            self.twice = key
        super().__setitem__(key, value)


class _Nesting:
    """Refuses deep JSON before it is parsed: ijson's memory grows with the square of the depth."""

    def __init__(self, source: Source) -> None:
        self._source, self._depth, self._in_string, self._escape = source, 0, False, b""

    def follow(self, chunk: bytes) -> None:
        chunk = (self._escape + chunk).replace(b"\\\\", b"").replace(b'\\"', b"")
        self._escape = b"\\" if chunk.endswith(b"\\") else b""
        parts = chunk.split(b'"')
        brackets = b"".join(parts[self._in_string :: 2]).translate(None, _NOT_BRACKETS)
        depths = list(accumulate((1 if mark in b"[{" else -1 for mark in brackets), initial=self._depth))
        self._depth, self._in_string = depths[-1], self._in_string ^ (len(parts) % 2 == 0)
        if max(depths) > MAX_NESTING:
            raise bad_file(self._source, f"its lists and objects nest more than {MAX_NESTING} deep.")


class _Utf8:
    """ijson reads UTF-8 only."""

    def __init__(self, source: Source, file: TextIO) -> None:
        self._source, self._file, self._line = source, file, 1
        self._nesting = _Nesting(source)

    def read(self, size: int) -> bytes:
        text = self._file.read(size)
        if stray := _NOT_TEXT.search(text):
            raise _wrong_encoding(self._source, self._line + text.count("\n", 0, stray.start()))
        self._line += text.count("\n")
        self._nesting.follow(chunk := text.encode())
        return chunk


@contextmanager
def _opened(source: Source) -> Iterator[TextIO]:
    with source.path.open("rb") as start:
        encoding = source.encoding or json.detect_encoding(start.read(4))
    try:
        with source.path.open(encoding=encoding, errors="surrogateescape") as file:
            yield file
    except UnicodeError:
        raise bad_file(source, f"it is not {encoding} text.", "Save it as UTF-8.") from None
    except LookupError as error:
        if type(error) is not LookupError:
            raise
        raise bad_file(source, f"{encoding} is not an encoding.", "Try windows-1252 or utf-8.") from None


def _checked(source: Source, file: TextIO) -> Iterator[str]:
    for number, text in enumerate(iter(lambda: file.readline(MAX_ROW_BYTES + 1), ""), 1):
        if "\0" in text:
            raise bad_file(source, f"line {number} holds a NUL character.", "Save it as CSV UTF-8 again.")
        if _NOT_TEXT.search(text):
            raise _wrong_encoding(source, number)
        if len(text) > MAX_ROW_BYTES:
            raise bad_file(source, f"line {number} is past the limit of {MAX_ROW_BYTES >> 20} MB for a row.")
        yield text.removeprefix("\ufeff").removesuffix("\x1a")


def _wrong_encoding(source: Source, line: int) -> RespiraError:
    hint = 'Save it as "CSV UTF-8", or name its encoding, such as --encoding windows-1252.'
    return bad_file(source, f"line {line} is not {source.encoding or 'UTF-8'} text.", hint)


def _lines(source: Source, file: TextIO, separator: str, *, strict: bool = True) -> Iterator[grid.Line]:
    reader = csv.reader(_checked(source, file), delimiter=separator, skipinitialspace=True, strict=strict)
    start = 1
    try:
        for cells in reader:
            yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        if strict:
            hint = 'A value that starts with a quote must end with one, and a quote inside it is written "".'
            raise bad_file(source, f"line {start} cannot be read: {error}.", hint) from None


def _rows_prefix(source: Source, events: Iterator[tuple[str, str, Any]], columns: Columns) -> str:
    if next(events)[1] == "start_array":
        return "item"
    keys, lists = [], {}
    for prefix, event, value in events:
        if not prefix and event == "end_map":
            break
        if not prefix:
            keys.append(value)
        elif event == "start_map" and prefix == f"{keys[-1]}.item":
            lists[keys[-1]] = prefix
    lists = {key: prefix for key, prefix in lists.items() if not columns.header_score([key])}
    if source.sheet in lists:
        return lists[source.sheet]
    if len(lists) > 1 or (lists and columns.header_score(keys)):
        hint = "Name the list with --sheet, or make the file one list of objects."
        raise bad_file(source, f"it is unclear whether the rows are under {' or '.join(lists)}.", hint)
    return next(iter(lists.values()), "")


def _not_json(source: Source, error: Exception) -> RespiraError:
    """The streaming parser does not say where the fault is, so Python's own is asked."""
    with _opened(source) as file, suppress(RecursionError):
        try:
            json.load(file)
        except json.JSONDecodeError as fault:
            return bad_file(source, f"line {fault.lineno}, column {fault.colno} is not JSON: {fault.msg}.")
    cause = str(error).splitlines()[0]
    return bad_file(source, f"it is not JSON: {cause}", "JSON has no NaN or Infinity: write null.")


def _record(number: int, entry: Any, columns: Columns) -> Record:
    if not isinstance(entry, dict):
        return Record(number, {"": Unreadable('It is not an object, such as {"name": "value"}.')})
    if hasattr(entry, "twice"):
        return Record(number, {"": Unreadable(f'It has the key "{entry.twice}" twice.')})
    names = columns.claim(list(entry))
    return Record(number, {name: value for name, value in zip(names, entry.values(), strict=True) if name})
