"""A table that draws only the rows in view, so ten thousand cost what ten do."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from textual import events
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.style import Style

from respira_tui.ui.actions import bindings
from respira_tui.ui.text import MUTED, line, to_strip

T = TypeVar("T")
_GAP = 2
_ROWS_AHEAD = 20


@dataclass(frozen=True)
class Column(Generic[T]):
    title: str
    cell: Callable[[T], Content | str]  # a `str` is shown as text, never as markup
    width: int = 0  # fixed; without it, the column takes its `share` of what is left
    share: int = 1
    right: bool = False
    needs: int = 0  # the table's width below which the column is left out


@dataclass
class RowsMessage(Message):
    rows: "Rows[Any]"

    @property
    def control(self) -> "Rows[Any]":
        return self.rows

    def can_replace(self, message: Message) -> bool:
        return message == self


class Rows(ScrollView, Generic[T], can_focus=True):
    """Enter is left to the screen, so that its action has its own name. A double click sends `Chosen`."""

    BINDINGS = bindings("list")
    ALLOW_SELECT = False
    COMPONENT_CLASSES = {"rows--cursor"}
    DEFAULT_CSS = """
    Rows {
        height: 1fr;
        overflow-x: hidden;
        & > .rows--cursor { background: $block-cursor-blurred-background; }
        &:focus > .rows--cursor, &.-driven > .rows--cursor {
            background: $block-cursor-background;
            color: $block-cursor-foreground;
            text-style: $block-cursor-text-style;
        }
    }
    """

    class Moved(RowsMessage):
        """The cursor is on another item, or the items were replaced."""

    class Chosen(RowsMessage):
        pass

    class Ending(RowsMessage):
        """The last rows are near: time to load another page."""

    def __init__(
        self,
        *columns: Column[T],
        key: Callable[[T], Hashable] = id,
        empty: str = "",
        id: str | None = None,
        classes: str | None = None,
    ) -> None:
        super().__init__(id=id, classes=classes)
        self.items: Sequence[T] = ()
        self.index = 0
        self.empty = empty
        self.columns = columns
        self._key = key
        self._told_ending = False
        self._header = int(any(column.title for column in columns))

    @property
    def current(self) -> T | None:
        return self.items[self.index] if self.items else None

    def show(self, items: Sequence[T], *, select: Hashable | None = None, top: bool = False) -> None:
        """Replace the items. The cursor stays on its item, unless `select` gives another's key."""
        if select is None and self.items and not top:
            select = self._key(self.items[self.index])
        stay = 0 if top else self.index
        self.items, self._told_ending = list(items), False
        found = next((at for at, item in enumerate(self.items) if self._key(item) == select), stay)
        moved, self.index = found != self.index, max(min(found, len(items) - 1), 0)
        self.virtual_size = Size(0, len(items) + self._header)
        if moved or top:
            self._reveal()
            self.call_after_refresh(self._reveal)
        self.refresh()
        self.post_message(self.Moved(self))

    def move_to(self, index: int) -> None:
        index = max(min(index, len(self.items) - 1), 0)
        if index != self.index:
            for row in (self.index, index):
                self.refresh_line(row + self._header)
            self.index = index
            self._reveal()
            self.post_message(self.Moved(self))

    def action_up(self) -> None:
        self.move_to(self.index - 1)

    def action_down(self) -> None:
        self.move_to(self.index + 1)

    def action_page_up(self) -> None:
        self.move_to(self.index - self.size.height + self._header)

    def action_page_down(self) -> None:
        self.move_to(self.index + self.size.height - self._header)

    def action_first(self) -> None:
        self.move_to(0)

    def action_last(self) -> None:
        self.move_to(len(self.items) - 1)

    def on_resize(self) -> None:
        self._reveal()

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is None or offset.y < self._header:
            return
        index = offset.y - self._header + self.scroll_offset.y
        if index < len(self.items):
            self.move_to(index)
            if event.chain > 1 or not self.can_focus:
                self.post_message(self.Chosen(self))

    def render_line(self, y: int) -> Strip:
        width = self.scrollable_content_region.width
        index = y - self._header + self.scroll_offset.y
        style: Style = self.visual_style
        if len(self.items) - _ROWS_AHEAD <= index < len(self.items) and not self._told_ending:
            self._told_ending = True
            self.post_message(self.Ending(self))
        if y < self._header:
            row = " " + self._row([column.title for column in self.columns], width).stylize(MUTED)
        elif index < len(self.items):
            row = self._row([column.cell(self.items[index]) for column in self.columns], width)
            if index != self.index:
                row = " " + row
            else:
                # The visual style leaves out reverse video, which is all that the colourless themes have.
                reverse = self.get_component_styles("rows--cursor").text_style.reverse
                style = self.get_visual_style("rows--cursor") + Style(reverse=reverse)
                active = self.has_focus or self.has_class("-driven")
                # On an inverted cursor, the cells' own colours cannot be read.
                inverted = style.reverse or _brightness_gap(style, self.visual_style) > 0.5
                row = Content.styled("▌", f"not reverse {'$primary' if active else MUTED}") + (
                    Content(row.plain) if inverted else row
                )
        else:
            row = line(f" {self.empty}" if index == 0 else "", MUTED)
        return to_strip(self, row, width, style)

    def _row(self, cells: list[Content | str], width: int) -> Content:
        shown = [pair for pair in zip(self.columns, cells, strict=True) if width >= pair[0].needs]
        if not self._header and len(shown) > 1 and not shown[-1][1]:
            shown.pop()
        spare = width - sum(column.width + _GAP for column, _ in shown)
        shares = sum(column.share for column, _ in shown if not column.width)
        parts = []
        for column, cell in shown:
            size = column.width
            if not size:
                size = max(spare * column.share // shares, 1)
                spare, shares = spare - size, shares - column.share
            text = (line(cell) if isinstance(cell, str) else cell).truncate(size, ellipsis=True)
            padding = size - text.cell_length
            parts.append(text.pad_left(padding) if column.right else text.pad_right(padding))
        return Content(" " * _GAP).join(parts)

    def _reveal(self) -> None:
        if self.size.height:
            rows = Region(0, self.index, 1, 1 + self._header)
            self.scroll_to_region(rows, animate=False, immediate=True, force=True, x_axis=False)


def _brightness_gap(one: Style, other: Style) -> float:
    if one.background is None or other.background is None:
        return 0
    return abs(one.background.brightness - other.background.brightness)
