"""Undo and redo. Versions of a definition share all that an edit left alone, so each costs little."""

from collections.abc import Hashable
from typing import NamedTuple

from respira_tui.playbook.format.models import Definition
from respira_tui.playbook.format.pointers import Path


class Edit(NamedTuple):
    before: Definition
    after: Definition
    label: str
    place: Path  # where it happened


class History:
    def __init__(self, definition: Definition) -> None:
        self.definition = definition
        self._done: list[Edit] = []
        self._undone: list[Edit] = []
        self._run: Hashable | None = None

    def before(self, run: Hashable) -> Definition:
        """The definition as it was when this run of typing began."""
        return self._done[-1].before if self._continues(run) else self.definition

    def record(self, definition: Definition, label: str, place: Path, run: Hashable | None = None) -> None:
        """Edits in a row that name the same `run`, such as the keys typed in one field, undo together."""
        before = self._done.pop().before if self._continues(run) else self.definition
        self._done.append(Edit(before, definition, label, place))
        self.definition, self._run = definition, run
        self._undone.clear()

    def end_run(self) -> None:
        self._run = None

    def undo(self) -> Edit | None:
        if not self._done:
            return None
        self._undone.append(edit := self._done.pop())
        self.definition, self._run = edit.before, None
        return edit

    def redo(self) -> Edit | None:
        if not self._undone:
            return None
        self._done.append(edit := self._undone.pop())
        self.definition, self._run = edit.after, None
        return edit

    def _continues(self, run: Hashable | None) -> bool:
        return run is not None and run == self._run
