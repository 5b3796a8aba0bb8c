"""The text of the focused field, and how it wraps."""

import re
from bisect import bisect_right
from functools import lru_cache

from rich.cells import cell_len, chop_cells

from respira_tui.text import one_line
from respira_tui.ui.graphemes import symbol_at

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_NEXT_WORD = re.compile(r"\W*\w*")


class Buffer:
    def __init__(self, text: str = "", *, selected: bool = False) -> None:
        self.text = text
        self.cursor = len(text)
        self.anchor = 0 if selected else self.cursor

    @property
    def selection(self) -> tuple[int, int]:
        return min(self.anchor, self.cursor), max(self.anchor, self.cursor)

    @property
    def selected_text(self) -> str:
        return self.text[slice(*self.selection)]

    @property
    def place(self) -> str:
        before, total = self.text.count("\n", 0, self.cursor), self.text.count("\n")
        return f"line {before + 1} of {total + 1}"

    def move(self, position: int, *, select: bool = False) -> None:
        self.cursor = max(0, min(position, len(self.text)))
        if not select:
            self.anchor = self.cursor

    def replace(self, start: int, end: int, text: str) -> None:
        self.text = self.text[:start] + text + self.text[end:]
        self.move(start + len(text))

    def type(self, text: str) -> None:
        self.replace(*self.selection, text)

    def press(self, key: str) -> bool:
        """Do what `key` does in any text box; False if it does nothing there."""
        motion = key.replace("shift+", "")
        if (target := self._target(motion)) is not None:
            if self.anchor != self.cursor and key in ("left", "right"):
                target = self.selection[key == "right"]
            self.move(target, select=motion != key)
        elif key in _DELETIONS:
            if self.anchor == self.cursor:
                self.move(self._target(_DELETIONS[key]) or 0, select=True)
            self.type("")
        else:
            return False
        return True

    def _target(self, key: str) -> int | None:
        text, cursor = self.text, self.cursor
        match key:
            case "left":
                return symbol_at(text, cursor - 1)[0]
            case "right":
                return symbol_at(text, cursor)[1]
            case "home" | "ctrl+a":
                return text.rfind("\n", 0, cursor) + 1
            case "end" | "ctrl+e":
                return (text + "\n").find("\n", cursor)
            case "ctrl+home":
                return 0
            case "ctrl+end":
                return len(text)
            case "ctrl+left" | "alt+left" | "alt+b":
                return symbol_at(text, cursor - _word_length(text[:cursor][::-1]))[0]
            case "ctrl+right" | "alt+right" | "alt+f":
                return symbol_at(text, cursor + _word_length(text[cursor:]) - 1)[1]
        return None


_DELETIONS = {
    "backspace": "left",
    "delete": "right",
    "ctrl+d": "right",
    "ctrl+w": "ctrl+left",
    "alt+backspace": "ctrl+left",
    "ctrl+u": "home",
    "ctrl+k": "end",
}


def _word_length(text: str) -> int:
    word = _NEXT_WORD.match(text)
    return word.end() if word else 0


def visible(text: str) -> str:
    """Safe to print, and one character for each, so that positions hold."""
    return _UNPRINTABLE.sub(lambda code: shown if len(shown := one_line(code[0])) == 1 else "�", text)


@lru_cache(maxsize=64)
def wrap(text: str, width: int) -> tuple[tuple[int, int], ...]:
    """The start and end of each screen line. A last cell stays free for the cursor."""
    rows: list[tuple[int, int]] = []
    start = 0
    for paragraph in text.split("\n"):
        lengths = _row_lengths if len(paragraph) > 2000 else _cached_row_lengths
        for length in lengths(paragraph, max(width - 1, 2)):
            rows.append((start, start + length))
            start += length
        start += 1
    return tuple(rows)


def _row_lengths(paragraph: str, width: int) -> tuple[int, ...]:
    paragraph = visible(paragraph)
    lengths: list[int] = []
    start = 0
    while True:
        # Combining marks take no cells, so a row can hold more characters than its width.
        ahead = paragraph[start : start + width * 4]
        row = ahead[:width] if ahead.isascii() else chop_cells(ahead, width)[0]
        if start + len(row) == len(paragraph):
            return (*lengths, len(row))
        lengths.append(row.rfind(" ") + 1 or len(row) or 1)
        start += lengths[-1]


_cached_row_lengths = lru_cache(maxsize=4096)(_row_lengths)


def row_of(rows: tuple[tuple[int, int], ...], position: int) -> int:
    return bisect_right(rows, position, key=lambda row: row[0]) - 1


def position_at(text: str, row: tuple[int, int], column: int) -> int:
    start, end = row
    if end < len(text) and text[end] != "\n":
        end -= 1  # the end of a wrapped row is the start of the next
    while end > start and cell_len(visible(text[start:end])) > column:
        end -= 1
    return max(start, symbol_at(text, end)[0])


def move_by_rows(buffer: Buffer, by: int, width: int, *, select: bool = False) -> bool:
    """False if the cursor is already in the first or the last row."""
    text, rows = buffer.text, wrap(buffer.text, width)
    row = row_of(rows, buffer.cursor)
    target = max(0, min(row + by, len(rows) - 1))
    if target != row:
        column = cell_len(visible(text[rows[row][0] : buffer.cursor]))
        buffer.move(position_at(text, rows[target], column), select=select)
    return target != row
