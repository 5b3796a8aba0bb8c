"""Draws the same screen with fewer bytes.

Textual resets the style after each piece of text and spells out both colours for the next, which is most of
what crosses an SSH line. This sends only the colour that changes.
"""

import re
from functools import lru_cache

_RESET = "\x1b[0m"
_PIECE = re.compile(r"\x1b\[([\d;]+)m([^\x1b]*)\x1b\[0m")
_CHAIN = re.compile(f"(?:{_PIECE.pattern}){{2,}}")
_COLOUR = r";(?:2;\d+;\d+;\d+|5;\d+)"
_STYLE = re.compile(rf"((?:\d;)*)(38{_COLOUR});(48{_COLOUR})")


def compact(output: str) -> str:
    return _CHAIN.sub(_join, output)


def _join(chain: re.Match[str]) -> str:
    written: list[str] = []
    pen = None
    for codes, text in _PIECE.findall(chain[0]):
        if not text:
            continue
        style = _split(codes)
        if pen and style and pen[0] == style[0]:
            if not style[0] and not text.strip(" "):
                style = ("", pen[1], style[2])  # plain spaces have no foreground colour
            codes = ";".join(new for old, new in zip(pen, style, strict=True) if old != new)
        elif written:
            codes = f"0;{codes}"
        written.append(f"\x1b[{codes}m{text}" if codes else text)
        pen = style
    return "".join(written) + _RESET


@lru_cache(maxsize=512)
def _split(codes: str) -> tuple[str, ...] | None:
    """Attributes, foreground and background; None unless it names both colours."""
    match = _STYLE.fullmatch(codes)
    return match.groups() if match else None
