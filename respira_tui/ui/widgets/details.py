"""A pane of wrapped text, in which labelled values line up."""

from collections.abc import Iterable
from dataclasses import dataclass

from textual.binding import Binding
from textual.content import Content
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from respira_tui.ui.text import MUTED, block, line, to_strip


@dataclass(frozen=True)
class Clipped:
    """A value that is cut at the end of its row, where others wrap."""

    text: Content


@dataclass(frozen=True)
class Table:
    """Its columns are shown from the left, as far as they fit."""

    headings: list[str]
    rows: list[list[str]]

    def lines(self, width: int) -> list[Content]:
        cells = [
            [line(text, MUTED) for text in self.headings],
            *([line(t) for t in row] for row in self.rows),
        ]
        sizes: list[int] = []
        for column in zip(*cells, strict=True):
            size = min(max(cell.cell_length for cell in column), max(width // 2, 12), width)
            if sum(sizes) + 2 * len(sizes) + size > width:
                break
            sizes.append(size)
        return [
            Content("  ").join(
                cell.truncate(size, ellipsis=True, pad=True) for cell, size in zip(row, sizes, strict=False)
            )
            for row in cells
        ]


Entry = Content | Clipped | Table | tuple[Content | str, Content | str | Clipped]
BLANK = Content()


def heading(text: str) -> Content:
    return line(text, "bold")


class Details(ScrollView, can_focus=True):
    """Shows paragraphs and `(label, value)` pairs. It takes the focus only when it can scroll."""

    BINDINGS = [Binding("j", "scroll_down", show=False), Binding("k", "scroll_up", show=False)]
    ALLOW_SELECT = False
    DEFAULT_CSS = "Details { padding-left: 1; overflow-x: hidden; scrollbar-gutter: stable; }"

    def __init__(self, *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self.subject: str | None = None  # the title
        self._entries: list[Entry] = []
        self._lines: list[Content] = []
        self._width = 0

    def show(self, entries: Iterable[Entry], title: str | None = None) -> None:
        entries = list(entries)
        while entries and entries[-1] is BLANK:
            entries.pop()
        if title is not None and title != self.subject:
            self.subject = title
            self.border_title = line(title)
            self.scroll_to(y=0, animate=False, immediate=True)
        self._entries = entries
        self._lay_out()

    def allow_focus(self) -> bool:
        return self.can_focus and self.max_scroll_y > 0

    def on_resize(self) -> None:
        if self._width != self._room():
            self._lay_out()

    def render_line(self, y: int) -> Strip:
        index = y + self.scroll_offset.y
        row = self._lines[index] if index < len(self._lines) else BLANK
        return to_strip(self, row, self.size.width, self.visual_style)

    def _room(self) -> int:
        return self.size.width - 1

    def _lay_out(self) -> None:
        self._width = width = self._room()
        self._lines = wrapped(self._entries, width) if width > 4 else []
        self.virtual_size = Size(0, len(self._lines))
        self.refresh()


def wrapped(entries: Iterable[Entry], width: int) -> list[Content]:
    lines: list[Content] = []
    pairs: list[tuple[Content, Content | Clipped]] = []
    for entry in [*entries, None]:
        if isinstance(entry, tuple):
            label, value = entry
            label = line(label, MUTED) if isinstance(label, str) else label
            pairs.append((label, block(value) if isinstance(value, str) else value))
            continue
        column = min(max((label.cell_length for label, _ in pairs), default=0), width * 2 // 5) + 2
        for label, value in pairs:
            if label.cell_length > column - 2:
                lines += _wrap(label, width)
                label = BLANK
            for row in _wrap(value, width - column):
                lines.append(label.pad_right(column - label.cell_length) + row)
                label = BLANK
        pairs = []
        if isinstance(entry, Table):
            lines += entry.lines(width)
        elif entry is not None:
            lines += _wrap(entry, width)
    return lines


def _wrap(text: Content | Clipped, width: int) -> list[Content]:
    if isinstance(text, Clipped):
        return [text.text.truncate(width, ellipsis=True)]
    if text.cell_length <= width and "\n" not in text.plain:
        return [text]
    return text.wrap(width) or [BLANK]
