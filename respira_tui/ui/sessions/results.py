"""A result's details, in which a list of records is a table."""

from collections.abc import Iterator
from typing import Any

from respira_tui.formats import count
from respira_tui.playbook.making.marking import visible_text
from respira_tui.ui.sessions.wording import value_details
from respira_tui.ui.text import MUTED, dotted, line, value_text
from respira_tui.ui.widgets.details import BLANK, Entry, Table

_FIRST_COLUMNS = ("id", "title", "name", "label", "status", "slug", "date")
_MOST_ROWS = 100
_MOST_COLUMNS = 8


def result_details(value: Any, name: str = "") -> Iterator[Entry]:
    if _is_table(value):
        yield from _table(value, name)
        return
    tables = {key: v for key, v in value.items() if _is_table(v)} if isinstance(value, dict) else {}
    for key, records in tables.items():
        yield from _table(records, f"{name}.{key}" if name else key)
    if not tables:
        yield from value_details(value, name)
    elif rest := {key: v for key, v in value.items() if key not in tables}:
        yield from value_details(rest, name)


def _is_table(value: Any) -> bool:
    """One record is shown whole."""
    is_records = isinstance(value, list) and len(value) > 1 and all(isinstance(v, dict) for v in value)
    return is_records and bool(_columns(value))


def _columns(records: list[dict[str, Any]]) -> list[str]:
    filled = dict.fromkeys(
        key
        for record in records[:_MOST_ROWS]
        for key, cell in record.items()
        if cell not in (None, "") and not isinstance(cell, dict | list)
    )
    return list(dict.fromkeys([*(key for key in _FIRST_COLUMNS if key in filled), *filled]))[:_MOST_COLUMNS]


def _table(records: list[dict[str, Any]], name: str) -> Iterator[Entry]:
    columns = _columns(records)
    yield dotted(line(name, "$accent"), line(count(len(records), "item"), MUTED))
    yield Table(
        columns, [[_cell(key, record.get(key)) for key in columns] for record in records[:_MOST_ROWS]]
    )
    if records[_MOST_ROWS:]:
        yield line("… and more. Copy it to see all.", MUTED)
    yield BLANK


def _cell(key: str, value: Any) -> str:
    text = "" if value is None else value_text(value)[:200]
    return visible_text(text) if key == "title" else text  # WordPress stores titles as HTML
