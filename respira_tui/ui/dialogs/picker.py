"""Choosing one of many by typing."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Generic, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.dom import DOMNode
from textual.widgets import Input, Static

from respira_tui.playbook.editing.matching import rank
from respira_tui.ui.dialogs.base import Dialog
from respira_tui.ui.text import MUTED, block, line
from respira_tui.ui.widgets.controls import TextBox
from respira_tui.ui.widgets.rows import Column, Rows

T = TypeVar("T")


@dataclass(frozen=True)
class Option(Generic[T]):
    value: T
    label: str
    note: str = ""  # at the right of the row
    detail: str = ""  # under the list, for the row at the cursor
    refusal: str = ""  # why it cannot be chosen
    group: str = ""  # at the left of its first row; Tab goes to the next


async def pick(
    node: DOMNode,
    title: str,
    options: Sequence[Option[T]],
    *,
    current: T | None = None,
    on_move: Callable[[T], None] | None = None,
) -> T | None:
    return await node.app.push_screen_wait(PickDialog(title, options, current=current, on_move=on_move))


class PickDialog(Dialog[T]):
    BINDINGS = [
        Binding("up", "rows('up')", show=False),
        Binding("down", "rows('down')", show=False),
        Binding("tab", "group(1)", show=False),
        Binding("shift+tab", "group(-1)", show=False),
        Binding("pageup", "rows('page_up')", show=False),
        Binding("pagedown", "rows('page_down')", show=False),
    ]
    DEFAULT_CSS = """
    PickDialog {
        #dialog { width: 72; padding: 0 1; }
        Rows { margin-top: 1; max-height: 50vh; }
        #groups { padding: 0 1; max-height: 3; }
        &.-grouped #dialog { width: 78; }
        &.-grouped Rows { max-height: 42vh; }
        #detail { height: 3; padding: 0 1; border-top: solid $border-blurred; }
    }
    """

    def __init__(
        self,
        title: str,
        options: Sequence[Option[T]],
        *,
        current: T | None = None,
        on_move: Callable[[T], None] | None = None,
    ) -> None:
        groups = list(dict.fromkeys(option.group for option in options))
        self._groups = groups if groups[1:] else []
        moves = "↑↓ move · tab next group" if self._groups else "↑↓ move"
        super().__init__(title, hint=f"{moves} · enter choose · esc cancel")
        self.set_class(bool(self._groups), "-grouped")
        self._options = sorted(options, key=lambda option: groups.index(option.group))
        self._group_starts: set[int] = set()
        self._overview = Static(id="groups")
        self._current = current
        self._on_move = on_move
        self._detail = Static(id="detail")
        note_width = min(
            max((line(note).cell_length for note in {each.note for each in options}), default=0),
            26 if self._groups else 34,
        )
        self._rows: Rows[Option[T]] = Rows(
            *([Column("", self._group_cell, width=min(max(map(len, groups)), 12))] if self._groups else []),
            Column("", _label),
            Column("", lambda option: line(option.note, MUTED), width=note_width or 1, right=True),
            empty="Nothing matches.",
            classes="-driven",
        )
        self._rows.can_focus = False

    def compose_body(self) -> ComposeResult:
        yield TextBox(placeholder="Type to search")
        if self._groups:
            yield self._overview
        yield self._rows
        if any(option.detail or option.refusal for option in self._options):
            yield self._detail

    def on_mount(self) -> None:
        self._rows.styles.height = min(max(len(self._options), 1), 16)
        chosen = next((option for option in self._options if option.value == self._current), None)
        self._show(self._options, id(chosen))

    def on_input_changed(self, event: Input.Changed) -> None:
        found = rank(event.value, self._options, lambda o: (o.label, f"{o.note} {o.group} {o.detail}"))
        self._show(found)

    def _show(self, options: Sequence[Option[T]], select: int | None = None) -> None:
        self._group_starts = {id(next(run)) for _, run in groupby(options, lambda option: option.group)}
        self._rows.show(options, select=select, top=select is None)

    def _group_cell(self, option: Option[T]) -> Content:
        return line(option.group if id(option) in self._group_starts else "", "bold $primary")

    def action_group(self, by: int) -> None:
        rows = self._rows
        if self._groups and rows.items:
            starts = [at for at, option in enumerate(rows.items) if id(option) in self._group_starts]
            target = starts[(bisect_right(starts, rows.index) - 1 + by) % len(starts)]
            rows.move_to(target)
            rows.scroll_to(y=target, animate=False, immediate=True)

    def on_rows_moved(self) -> None:
        option = self._rows.current
        if self._groups:
            here = option.group if option else ""
            names = (line(g, "bold underline $primary" if g == here else MUTED) for g in self._groups)
            self._overview.update(Content("  ").join(names), layout=not self._overview.content)
        if option and option.refusal:
            self._detail.update(block(f"✗ {option.refusal}", "$warning"), layout=False)
        else:
            self._detail.update(block(option.detail if option else "", MUTED), layout=False)
        if option and self._on_move and not option.refusal:
            self._on_move(option.value)

    def on_input_submitted(self) -> None:
        self.on_rows_chosen()

    def on_rows_chosen(self) -> None:
        if (option := self._rows.current) and not option.refusal:
            self.answer(option.value)

    async def action_rows(self, action: str) -> None:
        await self._rows.run_action(action)


def _label(option: Option[T]) -> Content:
    return line(f"✗ {option.label}", MUTED) if option.refusal else line(option.label)
