"""The text that Excel shows for a value in a number format, with English names and separators."""

import calendar
import operator
import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^]]*\]|general|am/pm|a/p|([ymdhs])\1*|.', re.IGNORECASE | re.DOTALL)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)\s*(-?\d+(?:\.\d+)?)\]")
_TESTS = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    ">": operator.gt,
    ">=": operator.ge,
    "<>": operator.ne,
}
_EMPTY_PLACE = {"0": "0", "#": "", "?": " "}
_LANGUAGE = re.compile(r"\[\$[^]]*?-([^]]*)\]")
_ENGLISH = re.compile(r"[\da-f]{0,2}09|en\b.*", re.IGNORECASE)
_ELAPSED = re.compile(r"\[(h+|m+|s+)\]")
_SECONDS = {"h": 3600, "m": 60, "s": 1}
_WIDE = Context(prec=600, rounding=ROUND_HALF_UP)


def number_text(value: float, form: str) -> str | None:
    """None for a format that is not reproduced here, such as a fraction."""
    number = Decimal(f"{value:.15g}" if isinstance(value, float) else value)
    if form in ("", "General", "@"):
        return f"{number.normalize(_WIDE):f}"
    tokens, is_signed = _section(number, form)
    is_fraction = "/" in tokens and "?" in tokens
    if is_fraction or "e" in tokens or "E" in tokens or any(t.lower().startswith("[dbnum") for t in tokens):
        return None
    size = abs(number).scaleb(2 * tokens.count("%"), _WIDE)
    if any(token in _EMPTY_PLACE for token in tokens):
        text, size = _in_places(size, tokens)
    else:
        general = f"{size.normalize(_WIDE):f}"
        text = "".join(general if token.lower() in ("general", "@") else _literal(token) for token in tokens)
    return ("-" if is_signed and number < 0 and size else "") + text.strip()


def formatted_text(text: str, form: str) -> str:
    """A text cell can have words put around it, as in "SKU-"@."""
    tokens = _sections(form)[-1]
    return "".join(text if token == "@" else _literal(token) for token in tokens) if "@" in tokens else text


def moment_text(value: date | time | timedelta, form: str, standard: str) -> str | None:
    """A whole date in digits has the order of whoever opens the file, so it stays `standard`."""
    tokens = _sections(form)[0]
    codes = _with_minutes([token.lower() for token in tokens])
    letters = {code[0] for code in codes if code[0] in "ymdhns" or _ELAPSED.fullmatch(code)}
    has_names = any(code.startswith(("mmm", "ddd")) for code in codes)
    language = found[1] if (found := _LANGUAGE.search(form)) else "en"
    follows_system = language.upper() in ("F800", "F400") or language.startswith("x-sys")
    if not letters or follows_system or (letters >= {"y", "m", "d"} and not has_names):
        return standard
    if (has_names and not _ENGLISH.fullmatch(language)) or {"0", "e", "g", "b"} & set(codes):
        return None
    if isinstance(value, time):
        value = datetime.combine(date.min, value) - datetime.min
    if isinstance(value, timedelta):
        if value < timedelta() or letters & {"y", "m", "d"}:
            return None
        seconds = round(value.total_seconds())
        moment = datetime.min + timedelta(seconds=seconds % 86400)
    else:
        seconds, moment = 0, value if isinstance(value, datetime) else datetime.combine(value, time())
    is_twelve = "am/pm" in codes or "a/p" in codes
    parts = (_moment_part(code, moment, seconds, is_twelve=is_twelve) for code in codes)
    return "".join(part or _literal(token) for part, token in zip(parts, tokens, strict=True)).strip()


@lru_cache(maxsize=512)
def _sections(form: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.finditer(form):
        if token[0] == ";":
            sections.append([])
        else:
            sections[-1].append(token[0])
    return sections


def _section(number: Decimal, form: str) -> tuple[list[str], bool]:
    """The part of the format that is for this number, and whether a minus sign is still to be added."""
    sections = [tokens for tokens in _sections(form)[:3] if "@" not in tokens] or [["@"]]
    usual = (
        [(">", "-inf")] if len(sections) == 1 else [(">=" if len(sections) == 2 else ">", "0"), ("<", "0")]
    )
    has_conditions = bool(_CONDITION.search(form))
    for tokens, default in zip(sections, usual, strict=False):
        stated = next(filter(None, map(_CONDITION.fullmatch, tokens)), None)
        test, limit = (stated[1], stated[2]) if stated else default
        if _TESTS[test](number, Decimal(limit)):
            return tokens, not (test == "<" and Decimal(limit) <= 0)
    return sections[-1], has_conditions


def _in_places(size: Decimal, tokens: list[str]) -> tuple[str, Decimal]:
    """The text, and the number as it was rounded."""
    point = tokens.index(".") if "." in tokens else len(tokens)
    places = [at for at, token in enumerate(tokens) if token in _EMPTY_PLACE]
    left, right = [at for at in places if at < point], [at for at in places if at > point]
    commas = [at for at, token in enumerate(tokens) if token == "," and at > places[0]]
    is_grouped = any(left and at < left[-1] for at in commas)
    # Each comma right after the last digit divides by a thousand.
    scaling = [at for at in commas if at not in range(left[-1] if left else 0) and _follows_digit(tokens, at)]
    size = size.scaleb(-3 * len(scaling), _WIDE).quantize(Decimal(1).scaleb(-len(right)), context=_WIDE)
    whole, _, decimals = f"{size:f}".partition(".")
    whole, decimals = whole.lstrip("0"), decimals.rstrip("0")
    parts = [_literal(token) for token in tokens]
    for at in commas:
        parts[at] = "" if _follows_digit(tokens, at) else ","
    for at, digit in zip(right, decimals.ljust(len(right)), strict=True):
        parts[at] = digit.strip() or _EMPTY_PLACE[tokens[at]]
    for power in range(max(len(whole), len(left))):
        at = left[max(len(left) - 1 - power, 0)] if left else point
        digit = whole[-1 - power] if power < len(whole) else _EMPTY_PLACE[tokens[at]]
        digit += "," if is_grouped and power and not power % 3 and digit.strip() else ""
        parts[at] = digit if power < len(left) else digit + parts[at]
    return "".join(parts), size


def _follows_digit(tokens: list[str], at: int) -> bool:
    return next(token for token in reversed(tokens[:at]) if token != ",") in _EMPTY_PLACE


def _literal(token: str) -> str:
    match token[0]:
        case '"':
            return token[1:-1]
        case "\\":
            return token[1:]
        case "_" | "*":  # these only pad the cell
            return ""
        case "[":
            return token[2:-1].partition("-")[0] if token.startswith("[$") else ""
    return token


def _with_minutes(codes: list[str]) -> list[str]:
    """An m after hours or before seconds means minutes, and is returned as n."""
    units = {
        at: code.strip("[]")[0] for at, code in enumerate(codes) if re.fullmatch(r"\[?[ymdhs]+\]?", code)
    }
    letters = ["", *units.values(), ""]
    for index, at in enumerate(units, 1):
        if codes[at] in ("m", "mm") and (letters[index - 1] == "h" or letters[index + 1] == "s"):
            codes[at] = "n" * len(codes[at])
    return codes


def _moment_part(code: str, moment: datetime, seconds: int, *, is_twelve: bool) -> str:
    if elapsed := _ELAPSED.fullmatch(code):
        return str(seconds // _SECONDS[code[1]]).zfill(len(elapsed[1]))
    if code in ("am/pm", "a/p"):
        return code.upper().split("/")[moment.hour >= 12]
    if code.startswith(("mmm", "ddd")):
        name = calendar.month_name[moment.month] if code[0] == "m" else calendar.day_name[moment.weekday()]
        return name[0] if code == "mmmmm" else name[:3] if len(code) == 3 else name
    if code[0] == "y":
        return str(moment.year)[-2 if len(code) < 3 else 0 :]
    hour = (moment.hour % 12 or 12) if is_twelve else moment.hour
    numbers = {"m": moment.month, "d": moment.day, "h": hour, "n": moment.minute, "s": moment.second}
    return str(numbers[code[0]]).zfill(min(len(code), 2)) if code[0] in numbers else ""
