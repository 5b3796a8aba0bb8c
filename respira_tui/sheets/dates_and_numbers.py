"""Dates and numbers as spreadsheets and people spell them. Nothing is guessed."""

import re
from contextlib import suppress
from datetime import date
from decimal import Decimal

DATE_ORDERS = ("day-first", "month-first")
DECIMAL_MARKS = ("point", "comma")

_MONTHS = [
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
]
_CLOCK = re.compile(
    r"(?:,?\s+(?:at\s+)?|T)(\d\d?):(\d\d)(:\d\d)?(?:[.,]\d+)?\s*(?:([ap])\.?m\.?)?\s*(Z|UTC|GMT|[+-]\d\d:?\d\d)?$",
    re.IGNORECASE,
)
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+", re.IGNORECASE)
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.](\d\d?)[-/.](\d\d?)|(\d\d)(\d\d))")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)")
_DAY, _MONTH, _YEAR = (
    r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?",
    r"(?P<month>[a-z]{3,9})\.?",
    r"(?P<year>\d{4}|\d\d)",
)
_NAMED = [
    re.compile(rf"{first}[ /-]+{second},?[ /-]+{_YEAR}", re.IGNORECASE)
    for first, second in ((_DAY, _MONTH), (_MONTH, _DAY))
]
_PLAIN_SIGNS = str.maketrans("０１２３４５６７８９．，－−", "0123456789.,--")
_CURRENCY = re.compile(r"^(-?)\s*[$€£¥₹]\s*|\s*[$€£¥₹]$")
_NUMBERS = {
    mark: re.compile(
        rf"[+-]?(?=\D?\d)(\d*|[1-9]\d{{0,2}}(?:[{group}\s'’]\d{{2,3}})*[{group}\s'’]\d{{3}})"
        rf"(?:[{point}](\d*))?([eE][+-]?\d{{1,2}})?",
        re.ASCII,
    )
    for mark, point, group in (("point", ".", ","), ("comma", ",", "."))
}


class SpellingError(ValueError):
    def __init__(self, reason: str, hint: str = "") -> None:
        super().__init__(reason)
        self.hint = hint


def date_readings(text: str) -> dict[str, str]:
    """What a date would be in each order that fits it, as the bridge spells dates."""
    text, clock = _split_clock(_WEEKDAY.sub("", " ".join(text.split())))
    parts: dict[str, tuple[str, str | int, str]] = {}
    if found := _YEAR_FIRST.fullmatch(text):
        parts = dict.fromkeys(DATE_ORDERS, (found[1], found[2] or found[4], found[3] or found[5]))
    elif found := _YEAR_LAST.fullmatch(text):
        parts = {"day-first": (found[4], found[3], found[1]), "month-first": (found[4], found[1], found[3])}
    elif found := _NAMED[0].fullmatch(text) or _NAMED[1].fullmatch(text):
        named = (at for at, month in enumerate(_MONTHS, 1) if month.startswith(found["month"].lower()))
        parts = dict.fromkeys(DATE_ORDERS, (found["year"], next(named, 0), found["day"]))
    readings = {}
    for order, (year, month, day) in parts.items():
        # As in POSIX, 69 to 99 are in the 1900s and 00 to 68 in the 2000s.
        century = 0 if len(year) == 4 else 2000 if int(year) < 69 else 1900
        with suppress(ValueError):
            readings[order] = date(century + int(year), int(month), int(day)).isoformat() + clock
    return readings


def may_be_year_first(text: str) -> bool:
    """24/02/01 could be three days, so it says nothing of the order of its neighbours."""
    found = _YEAR_LAST.match(text)
    return bool(found and len(found[4]) == 2 and found[2] != "." and int(found[3]) <= 12)


def read_date(text: str, order: str) -> str:
    readings = date_readings(text)
    if not readings:
        hint = "Format the column as dates." if text.isdecimal() else "Write it as 2030-12-31."
        raise SpellingError("is not a date.", hint)
    if order in readings:
        return readings[order]
    if order:
        raise SpellingError(f"is not a {order} date.", "Write it as 2030-12-31.")
    if len(set(readings.values())) > 1 or may_be_year_first(text):
        options = " or ".join(dict.fromkeys(readings.values()))
        doubt = f"could be {options}." if " or " in options else "does not show which part is the year."
        raise SpellingError(doubt, "Say --dates day-first or --dates month-first, or write it as 2030-12-31.")
    return next(iter(readings.values()))


def number_readings(text: str) -> dict[str, Decimal]:
    """What a number would be with each decimal mark that fits it."""
    text = " ".join(text.translate(_PLAIN_SIGNS).split())
    if text.endswith("-"):
        text = f"-{text[:-1]}"
    if text.startswith("(") and text.endswith(")"):
        text = f"-{text[1:-1].strip()}"
    text = _CURRENCY.sub(lambda found: found[1] or "", text)
    return {
        mark: Decimal(
            f"{'-' * text.startswith('-')}0{re.sub(r'[^0-9]', '', found[1])}.{found[2] or ''}{found[3] or ''}"
        )
        for mark, pattern in _NUMBERS.items()
        if (found := pattern.fullmatch(text))
    }


def read_number(text: str, mark: str, *, whole: bool) -> int | float:
    readings = number_readings(text)
    if not readings:
        hint = "Write the number that is meant, such as 15 or 0.15." if "%" in text else ""
        raise SpellingError("is not a number.", hint)
    if mark and mark not in readings:
        raise SpellingError(
            f"is not a number with a decimal {mark}.", "Write it without thousands separators."
        )
    values = {readings[mark]} if mark else set(readings.values())
    if whole:
        values = {value for value in values if value == int(value)}
    if not values:
        raise SpellingError("is not a whole number.")
    if len(values) > 1:
        options = " or ".join(f"{value.normalize():f}" for value in sorted(values))
        raise SpellingError(f"could be {options}.", "Say --decimal point or --decimal comma.")
    (value,) = values
    return int(value) if value == int(value) else float(value)


def _split_clock(text: str) -> tuple[str, str]:
    if not (found := _CLOCK.search(text)):
        return text, ""
    hour, half = int(found[1]), (found[4] or "").lower()
    if half and hour <= 12:
        hour = hour % 12 + 12 * (half == "p")
    zone = found[5] or ""
    clock = f" {hour:02}:{found[2]}{found[3] or ':00'}{'Z' if zone.isalpha() else zone}"
    return text[: found.start()], clock
