"""The bar that finds words, or a line by its number, in a long text."""

import re
from bisect import bisect_left

from respira_tui.ui.forms.buffer import Buffer

_STEPS = {"enter": 1, "down": 1, "up": -1}


class Finder:
    """Moves the cursor of `text` as the query is typed. It never changes that text."""

    def __init__(self, text: Buffer, *, by_line: bool, query: str = "") -> None:
        self.by_line = by_line
        self.query = Buffer(query, selected=True)
        self.matches = self._search(text.text)
        self.text = text
        self._origin = text.cursor

    @property
    def label(self) -> str:
        return "Go to line" if self.by_line else "Find"

    @property
    def outcome(self) -> str:
        if self.by_line or not self.query.text:
            return ""
        number = min(self._index(self.text.cursor) + 1, len(self.matches))
        return f"{number} of {len(self.matches)}" if self.matches else "no match"

    def press(self, key: str, character: str | None) -> bool:
        if key in _STEPS:
            self.step(_STEPS[key])
        elif character:
            self.type(character)
        elif self.query.press(key):
            self._follow()
        else:
            return False
        return True

    def type(self, words: str) -> None:
        self.query.type(words)
        self._follow()

    def step(self, by: int) -> None:
        self._go_to_match(self._index(self.text.cursor + (by > 0)) - (by < 0))

    def _follow(self) -> None:
        text, query = self.text, self.query.text
        self.matches = self._search(text.text)
        text.move(self._origin)
        if self.by_line and query.isdecimal():
            before = text.text.split("\n")[:-1][: max(int(query[:9]) - 1, 0)]
            text.move(sum(len(line) + 1 for line in before))
        self._go_to_match(self._index(self._origin))

    def _search(self, text: str) -> list[tuple[int, int]]:
        if self.by_line or not self.query.text:
            return []
        return [found.span() for found in re.finditer(re.escape(self.query.text), text, re.IGNORECASE)]

    def _index(self, position: int) -> int:
        return bisect_left(self.matches, (position, 0))

    def _go_to_match(self, index: int) -> None:
        if self.matches:
            self.text.move(self.matches[index % len(self.matches)][0])
