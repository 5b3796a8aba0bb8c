"""Results as a CSV or JSON file."""

import csv
import json
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from respira_tui.errors import RespiraError
from respira_tui.sheets.cell_text import guarded

if TYPE_CHECKING:
    from respira_tui.sheets.rows import Rows

Entry = dict[str, Any]

ENDINGS = (".csv", ".json")


def check_target(path: Path, *inputs: Path, endings: Sequence[str] = ENDINGS) -> None:
    """Before anything runs, so that no result is lost to a typo."""
    fault = ""
    if path.suffix.lower() not in endings:
        fault = f"its name must end in {', '.join(endings[:-1])} or {endings[-1]}"
    elif any(path.exists() and read.exists() and path.samefile(read) for read in inputs):
        fault = "that is the file that the rows come from"
    elif not path.absolute().parent.is_dir():
        fault = "there is no such folder"
    elif path.is_dir() or not os.access(path if path.exists() else path.absolute().parent, os.W_OK):
        fault = "it cannot be written"
    if fault:
        raise RespiraError("respira_bad_export", f"Cannot export to {path}: {fault}.")


def row_entries(rows: "Rows") -> Iterator[Entry]:
    for row in rows.each():
        outcome = row.outcome
        yield {
            "row": row.line,
            "status": row.status,
            "input": rows.shown(row),
            "result": outcome.get("result"),
            "error": outcome.get("error"),
        }


def write_results(path: Path, entries: Callable[[], Iterable[Entry]]) -> None:
    """`entries` is walked twice for a CSV, first for its headings."""
    is_csv = path.suffix.lower() == ".csv"
    # Without the byte-order mark, Excel reads UTF-8 as the system's own encoding.
    with path.open("w", encoding="utf-8-sig" if is_csv else "utf-8", errors="replace", newline="") as file:
        if is_csv:
            _write_csv(file, entries)
        else:
            file.write("[")
            for position, entry in enumerate(entries()):
                file.write(f"{',' if position else ''}\n  {json.dumps(entry, ensure_ascii=False)}")
            file.write("\n]\n")


def _write_csv(file: TextIO, entries: Callable[[], Iterable[Entry]]) -> None:
    found = {heading: None for entry in entries() for heading in _flat(entry)}
    headings = sorted(found, key=lambda heading: (heading.startswith("result"), heading == "error"))
    writer = csv.writer(file)
    writer.writerow(map(_cell, headings))
    for flat in map(_flat, entries()):
        writer.writerow(_cell(flat.get(heading)) for heading in headings)


def _flat(entry: Entry) -> Entry:
    flat = {}
    for key, value in entry.items():
        if key == "error":
            flat[key] = value and value["message"]
        elif isinstance(value, dict):
            flat |= {f"{key}.{name}": part for name, part in value.items()}
        elif value is not None:
            flat[key] = value
    return flat


def _cell(value: Any) -> Any:
    if value is None or type(value) in (int, float):
        return value
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return guarded(text)
