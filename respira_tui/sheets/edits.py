"""Telling a person's edit of a cell from what a spreadsheet has done to it, and reading the new value."""

import json
import re
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import replace
from typing import Any

from respira_tui.playbook.format.models import Schema
from respira_tui.playbook.format.pointers import MISSING
from respira_tui.playbook.format.schema import types_of
from respira_tui.playbook.format.typed_secrets import MASK
from respira_tui.sheets import cell_text, dates_and_numbers, respelling
from respira_tui.sheets.cells import Cells
from respira_tui.sheets.dates_and_numbers import DATE_ORDERS, DECIMAL_MARKS, SpellingError
from respira_tui.sheets.options import Source
from respira_tui.sheets.stamps import Exported, is_narrow
from respira_tui.sheets.workbook_rows import Formatted

# Custom fields have no type, so a column's exported values show what it holds.
_SHAPES = {
    "whole": re.compile(r"-?\d+"),
    "decimal": re.compile(r"-?\d+\.\d+"),
    "date": re.compile(r"\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d)?"),
}
_DECIMAL_COMMA = re.compile(r"-?\d+,\d+")
_ELSEWHERE = "Undo the edit, and make it on the site or in a .jsonl export."


class Edits:
    """Pass every cell to `learn`, then `settle`. Unedited cells show how dates and numbers are spelt."""

    def __init__(
        self, source: Source, fields: dict[str, Schema], *, from_json: bool, from_workbook: bool
    ) -> None:
        self.respelt: defaultdict[str, list[int]] = defaultdict(list)  # the lines, by field
        self.is_guarded = False  # whether the export put apostrophes before formulas
        self._source, self._fields = source, fields
        self._from_json, self._from_workbook = from_json, from_workbook
        self._votes: Counter[str] = Counter()
        # By field and kind of value: the cells that are as exported, less those that are respelt.
        self._survivors: Counter[tuple[str, str]] = Counter()
        self._shapes: defaultdict[str, set[str]] = defaultdict(set)
        self._has_lost_characters = bool(source.encoding) and "utf" not in source.encoding.lower()
        self._cells = Cells(source, fields, from_json=from_json)

    def learn(self, name: str, cell: Any, exported: Exported | None) -> None:
        self._cells.learn(name, cell)
        if exported is None or exported.text == "":
            return
        if exported.text is None:
            self._shapes[name].add("json" if exported.is_json else "text")
            if exported.narrow is not None and isinstance(cell, str) and exported.was_narrowed_to(cell):
                self._has_lost_characters = True
            return
        self._shapes[name].add(
            next((s for s, rule in _SHAPES.items() if rule.fullmatch(exported.text)), "text")
        )
        if isinstance(cell, str) and cell != exported.text:
            self._votes.update(respelling.habits(exported.text, cell.strip()))
        if not self._from_json and (kind := respelling.kind_of(exported.text)):
            text = self._texts(name, cell)[0].strip()
            if text != exported.text:
                self._survivors[name, kind] -= bool(respelling.habits(exported.text, text))
            elif isinstance(cell, str) and not (self._from_workbook and kind.startswith("date")):
                self._survivors[name, kind] += 1

    def settle(self) -> None:
        dates, decimal = (
            self._source.dates or self._usual(DATE_ORDERS),
            self._source.decimal or self._usual(DECIMAL_MARKS),
        )
        self._cells.source = self._source = replace(self._source, dates=dates, decimal=decimal)

    def is_edited(self, line: int, name: str, cell: Any, exported: Exported) -> bool:
        texts = self._texts(name, cell)
        if any(map(exported.equals, texts)):
            return False
        if self._from_json or self._stands_alone(name, texts[0].strip(), exported):
            return True
        if any(self._is_respelt(text, cell, exported) for text in texts):
            self.respelt[name].append(line)
            return False
        return True

    def value(self, name: str, cell: Any, exported: Exported) -> Any:
        """Of an edited cell. None where it is empty. Raises SpellingError."""
        text, rule = self._texts(name, cell)[0], self._fields.get(name, {})
        if not text.strip():
            return None
        self._refuse_losses(text, exported)
        if not self._from_json and cell_text.may_be_cut(str(cell)):
            raise SpellingError("ends at Excel's limit for a cell, so its end may be lost.", _ELSEWHERE)
        if self._from_json and not isinstance(cell, str):
            return cell
        types, shapes = set(types_of(rule)), self._shapes[name]
        is_json = exported.is_json or ("json" in shapes and exported.text == "")
        if text.lstrip()[:1] in "[{" and (types & {"array", "object"} or (is_json and not types)):
            try:
                return json.loads(text)
            except (ValueError, RecursionError) as error:
                raise SpellingError(f"is not JSON: {getattr(error, 'msg', error)}.") from None
        value = self._cells.read(name, text if isinstance(cell, str) else cell)
        if isinstance(value, str) and types <= {"string"} and not self._from_json:
            return self._as_exported(value, cell, shapes)
        return None if value is MISSING else value

    def _usual(self, habits: tuple[str, ...]) -> str:
        first, second = (self._votes[habit] for habit in habits)
        return "" if first == second else habits[second > first]

    def _texts(self, name: str, cell: Any) -> list[str]:
        """What the cell may stand for, the likeliest first."""
        if isinstance(cell, Formatted):
            stored = cell.value if isinstance(cell.value, str) else f"{cell.value:.15g}"
            return list(dict.fromkeys([stored, cell.shown or stored]))
        if not isinstance(cell, str):
            return [cell_text.to_text(cell, as_list=cell_text.is_list(self._fields.get(name, {})))]
        if self._from_json:
            return [cell]
        text = cell_text.with_plain_line_ends(cell)
        # Some spreadsheets keep an apostrophe at the start, and others drop it.
        return [cell_text.unguarded(text), text] if self.is_guarded and "'" in text else [text]

    def _stands_alone(self, name: str, text: str, exported: Exported) -> bool:
        """Whether half or more of the column's values of this kind are as exported, so no program did it."""
        if not exported.text or not respelling.is_by_kind(exported.text, text):
            return False
        return self._survivors[name, respelling.kind_of(exported.text)] >= 0

    def _is_respelt(self, text: str, cell: Any, exported: Exported) -> bool:
        if exported.text:
            # A workbook's text cell holds what was typed. Only a date is read as text without being so.
            if self._from_workbook and isinstance(cell, str) and not re.match(r"\d{4}-|\d\d?:", cell):
                return False
            ruled_out = {h for pair, own in self._habits() for h in pair if own and h != own}
            return bool(respelling.habits(exported.text, text.strip()) - ruled_out)
        with suppress(UnicodeError):
            if not text.isascii() and exported.equals(text.encode("cp1252").decode()):
                return True
        return (
            exported.equals(f"'{text}") or exported.was_narrowed_to(text) or exported.was_shortened_to(text)
        )

    def _habits(self) -> list[tuple[tuple[str, ...], str]]:
        return [(DATE_ORDERS, self._source.dates), (DECIMAL_MARKS, self._source.decimal)]

    def _refuse_losses(self, text: str, exported: Exported) -> None:
        if exported.is_cut or (
            exported.head is not None and not self._from_json and not cell_text.is_too_long(text)
        ):
            raise SpellingError(
                "is too long for a spreadsheet, so writing it would lose its end.", _ELSEWHERE
            )
        if MASK in text:
            raise SpellingError(
                "holds the mask of a secret, which would replace the secret.", "Give the real value."
            )
        if self._has_lost_characters and exported.narrow is not None and ("?" in text or is_narrow(text)):
            hint = 'Export again, and save the file as "CSV UTF-8" or .xlsx.'
            raise SpellingError("had characters that this file's encoding cannot hold.", hint)

    def _as_exported(self, text: str, cell: Any, shapes: set[str]) -> str:
        """A new number or date in a column of them is stored in the same spelling, not the spreadsheet's."""
        if shapes == {"date"}:
            given = cell.value if isinstance(cell, Formatted) and isinstance(cell.value, str) else text
            if dates_and_numbers.date_readings(given):
                return dates_and_numbers.read_date(given, self._source.dates)
        has_fractions = "decimal" in shapes or (shapes and self._source.decimal == "comma")
        if has_fractions and shapes <= {"whole", "decimal"} and _DECIMAL_COMMA.fullmatch(text):
            mark = self._source.decimal if len(dates_and_numbers.number_readings(text)) > 1 else ""
            number = dates_and_numbers.read_number(text, mark, whole=False)
            return text.replace(",", "." if number == float(text.replace(",", ".")) else "")
        return text
