"""What a spreadsheet does to a cell that nobody edits: 007 becomes 7, 19.90 becomes 19,9, and 1-2 a date."""

import re
from collections import Counter
from datetime import date, timedelta
from decimal import ROUND_DOWN, ROUND_HALF_UP, Context, Decimal

from respira_tui.sheets.dates_and_numbers import DATE_ORDERS, DECIMAL_MARKS, date_readings, number_readings

ANY_HABIT = frozenset((*DATE_ORDERS, *DECIMAL_MARKS))

_MONTH_NAMES = (
    *("jan ene gen", "feb fév", "mar mär mrz mrt", "apr avr abr", "may mai mag mei", "jun juin giu"),
    *("jul juil lug", "aug aoû ago", "sep set", "oct okt ott", "nov", "dec dez déc dic"),
)
_MONTHS = {name: month for month, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_MONTH = f"(?:{'|'.join(_MONTHS)})"
_FRAGILE = re.compile(rf"(?=\D*+\d)(?:[\W\detz]++|[ap]m|{_MONTH}[a-z]*+)++|true|false", re.IGNORECASE)
_PART = re.compile(rf"(\d+)|({_MONTH})", re.IGNORECASE)
_DAY_OR_MONTH = re.compile(rf"\d\d?[-./ ]+{_MONTH}\w?\.?|{_MONTH}\w?[-./ ]+\d\d", re.IGNORECASE)
_TRUTHS = {
    "true": {"true", "wahr", "vrai", "verdadero", "vero", "waar"},
    "false": {"false", "falsch", "faux", "falso", "onwaar"},
}
_NUMERAL = re.compile(r"(?:(\+)|-)?(\d+)(?:\.(\d+))?", re.ASCII)
_ISO_DATE = re.compile(r"(?:19|2\d)\d\d-(?!00)\d\d-\d\d(?: \d\d:\d\d:\d\d)?")
_DAY_ZERO = date(1899, 12, 30)  # a date that loses its format shows as the days since
_GENERAL_WIDTH = 11  # the characters that Excel shows of a number, and so saves in a CSV


def is_fragile(text: str) -> bool:
    """Whether a spreadsheet might take it for something other than text."""
    return len(text) <= 60 and _FRAGILE.fullmatch(text) is not None and len(text.encode()) <= 120


def habits(exported: str, cell: str) -> frozenset[str]:
    """The date orders or decimal marks with which a spreadsheet makes one the other. None for an edit."""
    if cell.lower() in _TRUTHS.get(exported.lower(), ()) or _is_made_a_date(exported, cell):
        return ANY_HABIT
    return frozenset(_as_number(exported, cell) or _as_date(exported, cell))


def kind_of(exported: str) -> str:
    """In one column, a spreadsheet respells all values of a kind or none. Empty where the value decides."""
    if found := _NUMERAL.fullmatch(exported):
        plus, whole, fraction = found.groups("")
        if len(whole + fraction) > _GENERAL_WIDTH:
            return "long" if len(whole) > 15 else ""
        marks = "+" * bool(plus) + "0." * (whole[0] == "0" and whole != "0") + ".0" * fraction.endswith("0")
        return marks or f"{len(whole)}.{len(fraction)}"
    if _ISO_DATE.fullmatch(exported):
        return f"date {len(exported)}"
    return "truth" if exported in _TRUTHS else ""


def is_by_kind(exported: str, cell: str) -> bool:
    """Whether this respelling would befall all of the kind. Of the prices, only some become dates."""
    if _NUMERAL.fullmatch(exported) and kind_of(exported) != "long":
        return bool(_NUMERAL.fullmatch(cell)) and Decimal(exported) == Decimal(cell)
    return bool(kind_of(exported))


def _as_number(exported: str, cell: str) -> set[str]:
    if exported.endswith("%") and cell.endswith("%"):
        exported, cell = exported[:-1], cell[:-1]
    shown = number_readings(cell)
    return {
        mark
        for read_by, number in number_readings(exported).items()
        for mark, result in shown.items()
        # A file can be read with a point and then shown with a comma.
        if read_by in (mark, "point")
        and result in _roundings(number, result, is_scientific="E" in cell.upper())
    }


def _roundings(number: Decimal, result: Decimal, *, is_scientific: bool) -> set[Decimal]:
    whole_digits = max(number.adjusted() + 1, 1)
    kept = [15]
    if is_scientific:
        kept.append(max(len(result.normalize().as_tuple().digits), 3))
    if whole_digits > _GENERAL_WIDTH:
        kept.append(6)
    else:
        places = _GENERAL_WIDTH - 1 - whole_digits
        kept += [number.adjusted() + 1 + max(places - lost, 0) for lost in (0, 1)]
    rounded = {Context(digits, ROUND_HALF_UP).plus(number) for digits in kept if digits > 0}
    return rounded | {number, Context(15, ROUND_DOWN).plus(number)}


def _as_date(exported: str, cell: str) -> set[str]:
    if exported.isdecimal():
        return set()
    days = re.fullmatch(r"(\d{5})([.,]\d+)?", cell)
    if days and exported.startswith((_DAY_ZERO + timedelta(int(days[1]))).isoformat()):
        return set(DATE_ORDERS)
    day = "2000-01-01 " if re.match(r"\d\d?:", exported) else ""
    shown = date_readings(day + cell)
    return {
        order
        for order, moment in date_readings(day + exported).items()
        # It shows no seconds, and perhaps no time.
        if shown.get(order) in (moment, f"{moment[:16]}:00", moment[:10], f"{moment} 00:00:00")
    }


def _is_made_a_date(exported: str, cell: str) -> bool:
    """1-2, 3/4, 1.5 and MAR1 become a day of this year, or a month."""
    if (
        ":" in exported
        or date_readings(exported)
        or not (_DAY_OR_MONTH.fullmatch(cell) or date_readings(cell))
    ):
        return False
    given = _parts(exported)
    return given.total() in (2, 3) and given <= _parts(cell)


def _parts(text: str) -> Counter[int]:
    return Counter(
        int(digits) % 100 if digits else _MONTHS.get(name.lower(), 0) for digits, name in _PART.findall(text)
    )
