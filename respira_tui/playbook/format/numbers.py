"""Numbers that would change on their way through JSON and PHP are kept as text."""

import json
from decimal import Decimal
from typing import Any

_LARGEST_INTEGER = 2**63 - 1


def exact_integer(digits: str) -> int | str:
    """PHP rounds a larger one to a float."""
    return int(digits) if len(digits) <= 20 and abs(int(digits)) <= _LARGEST_INTEGER else digits


def _exact_float(digits: str) -> float | str:
    return float(digits) if Decimal(repr(float(digits))) == Decimal(digits) else digits


def read_json(text: str) -> Any:
    """Raises ValueError for what is not JSON, which includes NaN and Infinity."""
    try:
        value = json.loads(text, parse_int=exact_integer, parse_float=_exact_float)
        json.dumps(value, allow_nan=False)
    except (RecursionError, ArithmeticError) as error:
        raise ValueError("It is too deep or too large.") from error
    return value
