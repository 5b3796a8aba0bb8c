"""A site's value as the text of a cell."""

import json
import re
import unicodedata
from typing import Any

from respira_tui.playbook.format.models import Schema
from respira_tui.playbook.format.schema import types_of

EXCEL_CELL_LIMIT = 32_767  # in UTF-16 units
ALWAYS_FITS = EXCEL_CELL_LIMIT // 2  # in characters

# A spreadsheet that expects another separator starts a cell after each of these too, quotes or not.
_START, _FORMULA = r"(^|[;\t\r\n])", r"(?=[\s\"']*[=+@＝＋－＠-])"
_UNGUARDED, _GUARDED = re.compile(_START + _FORMULA), re.compile(f"{_START}'{_FORMULA}")
_SIGN = re.compile("[=+@＝＋－＠-]")
_NEGATIVE = re.compile(r"-\d+(\.\d+)?")
_INVISIBLE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufeff\ufffe\uffff]")
_LIST_MARK = re.compile("[,;|]")
_NOT_AN_ENTRY = re.compile(r"^\[|^$|\\$|\n|^\s|\s$")


def is_list(rule: Schema) -> bool:
    return "array" in types_of(rule)


def to_text(value: Any, *, as_list: bool = False) -> str:
    """`as_list` puts plain entries between commas, where otherwise a list is JSON."""
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if as_list and isinstance(value, list) and all(type(entry) in (str, int) for entry in value):
        entries = [str(entry) for entry in value]
        if not any(map(_NOT_AN_ENTRY.search, entries)):
            return ", ".join([_LIST_MARK.sub(r"\\\g<0>", entry) for entry in entries])
    return str(value) if type(value) is int else json.dumps(value, ensure_ascii=False, default=float)


def with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def comparable(text: str) -> str:
    """Without what programs change unasked: line ends, control characters and the spaces around it."""
    if text.isascii() and text.isprintable():
        return text.strip()
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", with_plain_line_ends(text))).strip()


def guarded(text: str) -> str:
    """For a CSV: with an apostrophe wherever a spreadsheet could begin a formula."""
    if not _SIGN.search(text) or _NEGATIVE.fullmatch(text):
        return text
    return _UNGUARDED.sub(r"\1'", text)


def unguarded(text: str) -> str:
    return _GUARDED.sub(r"\1", text) if "'" in text else text


def may_be_cut(text: str) -> bool:
    """Excel ends a longer text at its limit, or a few characters before."""
    units = len(text.encode("utf-16-le", "replace")) // 2 if len(text) >= ALWAYS_FITS - 50 else 0
    return EXCEL_CELL_LIMIT - 100 <= units <= EXCEL_CELL_LIMIT


def is_too_long(text: str) -> bool:
    return len(text) > ALWAYS_FITS and len(text.encode("utf-16-le")) > 2 * EXCEL_CELL_LIMIT
