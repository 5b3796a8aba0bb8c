"""Where the cursor may stand: never inside a joined emoji, a flag, or a letter with its accents."""

import re

from rich.cells import split_graphemes

_FLAG = re.compile("[\U0001f1e6-\U0001f1ff]{2}")
# More than any one symbol's characters, so that a step costs the same in a text of any length.
_REACH = 64


def symbol_at(text: str, position: int) -> tuple[int, int]:
    """The start and end of the symbol that the character at `position` belongs to."""
    first = max(position - _REACH, text.rfind("\n", 0, max(position, 0)) + 1)
    near = text[first : position + _REACH].partition("\n")[0]
    if not near.isascii():
        spans = [flag.span() for flag in _FLAG.finditer(near)] + [s[:2] for s in split_graphemes(near)[0]]
        for start, end in spans:
            if start <= position - first < end:
                return first + start, first + end
    return position, position + 1


def is_text(character: str | None) -> bool:
    """`isprintable` leaves out joiners and no-break spaces, which emoji, Persian and French need."""
    return bool(character) and all(" " <= each < "\x7f" or each > "\x9f" for each in character or "")
