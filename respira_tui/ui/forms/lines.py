"""Lines of styled text as plain tuples, which are cheap to build and to compare."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from rich.cells import cell_len, set_cell_size

from respira_tui.text import one_line

# Text, and the names of its styles with spaces between them. `LineView` lists the names.
Piece = tuple[str, str]
Line = tuple[Piece, ...]


def width_of(line: Iterable[Piece]) -> int:
    return sum(cell_len(text) for text, _ in line)


def fit(line: Sequence[Piece], width: int, fill: str = "", *, ellipsis: str = "…") -> Line:
    """Exactly `width` cells: padded, or cut."""
    spare = width - width_of(line)
    if spare >= 0:
        return (*line, (" " * spare, fill)) if spare else tuple(line)
    kept: list[Piece] = []
    for text, style in line if width > 0 else ():
        if cell_len(text) > width - len(ellipsis):
            return (*kept, (set_cell_size(text, width - len(ellipsis)) + ellipsis, style))
        kept.append((text, style))
        width -= cell_len(text)
    return tuple(kept)


def spread(left: Sequence[Piece], right: Sequence[Piece], width: int) -> Line:
    """`right` at the right edge. It is `left` that gets cut."""
    return fit((*fit(left, width - width_of(right)), *right), width)


def styled(line: Iterable[Piece], style: str) -> Line:
    """`style` beneath each piece's own."""
    return tuple((text, f"{style} {own}") for text, own in line)


def marked(text: str, marks: Iterable[tuple[int, int, str]], style: str = "") -> Line:
    """`text` with a further style on each range of characters."""
    styles = [style] * len(text)
    for start, end, name in marks:
        for index in range(max(start, 0), min(end, len(text))):
            styles[index] += " " + name
    pieces, start = [], 0
    for name, run in groupby(styles):
        end = start + len(list(run))
        pieces.append((text[start:end], name))
        start = end
    return tuple(pieces)


def brief(text: str, limit: int = 200) -> str:
    """The start of a site's or a user's text, safe for one line."""
    return one_line(text[:limit])
