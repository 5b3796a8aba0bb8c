"""From what a cell holds to the value that its input wants. The bridge has the last word on the result."""

import json
import math
import re
from html.entities import html5
from itertools import pairwise
from typing import Any

from respira_tui.playbook.format.models import Schema
from respira_tui.playbook.format.pointers import MISSING, get_list, get_object
from respira_tui.playbook.format.schema import types_of
from respira_tui.sheets import dates_and_numbers
from respira_tui.sheets.dates_and_numbers import SpellingError
from respira_tui.sheets.options import Source
from respira_tui.sheets.workbook_rows import Formatted

_BOOLEANS = dict.fromkeys(
    ("y", "t", "x", "✓", "wahr", "vrai", "verdadero", "vero", "waar", "ja", "oui"), True
)
_BOOLEANS |= dict.fromkeys(("n", "f", "falsch", "faux", "falso", "onwaar", "nein", "nee", "non"), False)
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"|\'(0\d+)')
_ROUNDED = re.compile(r"\d([.,]\d{1,5})?E\+\d\d")
_PLAIN_NUMBER = re.compile(r"[0-9]+(\.[0-9]+)?")
_LIST_MARK = re.compile(r"(?<!\\)[,;|]|\n")
_ENTITY = re.compile(r"&#?\w+;")
_ERRORS = {"#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#ERROR!"}


class Cells:
    """Pass every cell to `learn`, then `read` them: 13/02/2030 decides what 01/02/2030 means."""

    def __init__(self, source: Source, inputs: dict[str, Schema], *, from_json: bool) -> None:
        self.source, self._inputs, self._from_json = source, inputs, from_json
        self._kinds = {name: _kind(rule) for name, rule in inputs.items()}
        self._shown: dict[str, set[str]] = {name: set() for name in inputs}

    def learn(self, name: str, cell: Any) -> None:
        kind = self._kinds.get(name)
        if not isinstance(cell, str) or kind not in ("date", "integer", "number", "amount"):
            return
        if kind == "date" and dates_and_numbers.may_be_year_first(cell.strip()):
            return
        readings = (
            dates_and_numbers.date_readings(cell)
            if kind == "date"
            else dates_and_numbers.number_readings(cell)
        )
        if len(readings) == 1:
            self._shown[name].update(readings)

    def read(self, name: str, cell: Any) -> Any:
        """MISSING for an empty cell. Raises SpellingError."""
        shown = self._shown.get(name, set())
        custom = next(iter(shown)) if len(shown) == 1 else ""
        return self._read(cell, self._inputs.get(name, {}), self._kinds.get(name, ""), custom)

    def _read(self, cell: Any, rule: Schema, kind: str, custom: str) -> Any:
        if isinstance(cell, Formatted):
            cell = _unformatted(cell, kind)
        if cell is None:
            return None if self._from_json and "null" in get_list(rule, "type") else MISSING
        if isinstance(cell, float) and not math.isfinite(cell):
            raise SpellingError("is not a number.")
        if not isinstance(cell, str):
            if kind not in ("string", "date") or isinstance(cell, dict | list):
                return cell
            cell = json.dumps(cell) if isinstance(cell, bool) else str(cell)
        if self._from_json and kind in ("string", "amount", "") and "enum" not in rule:
            return cell
        text = cell.strip()
        if text in _ERRORS:
            raise SpellingError("is a spreadsheet's error.")
        if kept := _KEPT_AS_TEXT.fullmatch(text):
            text = kept[1] or kept[2] or ""
        elif kind != "number" and _ROUNDED.fullmatch(text):
            raise SpellingError(
                "has lost digits in a spreadsheet.", "Format the column as text, and retype it."
            )
        return self._read_text(text, rule, kind, custom) if text else MISSING

    def _read_text(self, text: str, rule: Schema, kind: str, custom: str) -> Any:
        if text not in (choices := get_list(rule, "enum")):
            alike = [c for c in choices if isinstance(c, str) and c.casefold() == text.casefold()]
            text = alike[0] if len(alike) == 1 else text
        match kind:
            case "date":
                moment = dates_and_numbers.read_date(text, self.source.dates or custom)
                return moment.removesuffix(" 00:00:00") if rule["format"] == "date" else moment
            case "integer" | "number":
                return dates_and_numbers.read_number(
                    text, self.source.decimal or custom, whole=kind == "integer"
                )
            case "amount":
                number = dates_and_numbers.read_number(text, self.source.decimal or custom, whole=False)
                # As text, 19.90 keeps its last digit.
                return text if _PLAIN_NUMBER.fullmatch(text) and float(text) == number else number
            case "boolean":
                return _BOOLEANS.get(text.casefold(), text)
            case "array" if not text.startswith("["):
                items = get_object(rule, "items")
                entries = (self._read(part, items, _kind(items), "") for part in _split(text))
                return [entry for entry in entries if entry is not MISSING and entry != ""]
        return text


def _unformatted(cell: Formatted, kind: str) -> Any:
    if kind == "date" if isinstance(cell.value, str) else kind in ("integer", "number", "amount"):
        return cell.value
    if cell.shown is None:
        hint = "Give it a plain format, or type it as text."
        raise SpellingError("has a format that cannot be read as text.", hint)
    if kind == "string" or isinstance(cell.value, str):
        return cell.shown
    # Thousands separators would split a list, or turn a number into text.
    plain = cell.shown.replace(",", "")
    return cell.value if not kind and plain == str(cell.value) else plain


def to_json(args: dict[str, Any]) -> str:
    """The same text for the same values, however the file orders its columns."""
    ordered = dict(sorted(args.items()))
    return json.dumps(ordered, ensure_ascii=False, allow_nan=False, separators=(",", ":"), default=float)


def _split(text: str) -> list[str]:
    """The ; of an entity and a mark after a backslash separate nothing."""
    marks = list(_LIST_MARK.finditer(_ENTITY.sub(_hide_entity, text)))
    separator = min((found[0] for found in marks), key="\n|;,".index, default="")
    cuts = [-1, *(found.start() for found in marks if found[0] == separator), len(text)]
    return [re.sub(r"\\([,;|])", r"\1", text[start + 1 : end].strip()) for start, end in pairwise(cuts)]


def _hide_entity(found: re.Match[str]) -> str:
    """In R&D;Sales the ; is a separator."""
    is_entity = found[0][1] == "#" or found[0][1:] in html5
    return "_" * len(found[0]) if is_entity else found[0]


def _kind(rule: Schema) -> str:
    types = types_of(rule)
    if rule.get("x-amount") and "number" in types:
        return "amount"
    if "string" in types:
        return "date" if rule.get("format") in ("date", "date-time") else "string" if len(types) == 1 else ""
    return "number" if set(types) == {"integer", "number"} else types[0] if len(types) == 1 else ""
