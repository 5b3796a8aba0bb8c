"""A form's values, the field at the cursor, and the problems on show."""

import os
import pathlib
from collections.abc import Callable, Iterable
from typing import Any

from respira_tui.playbook.format.fields import Field, build_fields, schema_at, to_text, to_value, with_value
from respira_tui.playbook.format.models import Problem, Schema
from respira_tui.playbook.format.pointers import MISSING, Path, get, get_list, get_object, to_pointer
from respira_tui.playbook.format.schema import check_value, types_of
from respira_tui.ui.forms.buffer import Buffer
from respira_tui.ui.forms.menu import Menu

# More characters than this seldom fit on a field's one row.
LONG_TEXT = 60


class FormState:
    """Calls `on_change` when the user changes a value, and `on_enter` when the cursor enters a field."""

    def __init__(
        self,
        *,
        templates: bool,
        searchable: bool,
        on_change: Callable[[Path], None],
        on_enter: Callable[[], None],
    ) -> None:
        self.templates = templates  # whether fields may hold {{templates}}
        self.schema: Schema = {}
        self.values: dict[str, Any] = {}
        self.fields: list[Field] = []
        self.index = 0
        self.buffer = Buffer()
        self.first_row = 0  # how far the buffer's text is scrolled
        self.menu: Menu | None = None
        # By the path of the field that shows them; () for the form as a whole.
        self.problems: dict[Path, list[Problem]] = {}
        self._searchable = searchable
        self._on_change = on_change
        self._on_enter = on_enter
        self._unfolded: set[Path] = set()
        self._value_on_entry: Any = MISSING
        # By the text's hash, which stays right when its step moves or is renamed.
        self._cursors: dict[int, int] = {}

    @property
    def field(self) -> Field | None:
        return self.fields[self.index] if self.index < len(self.fields) else None

    @property
    def is_on_long_text(self) -> bool:
        if not (field := self.field) or field.secret:
            return False
        return field.kind == "lines" or (field.kind == "text" and len(self.buffer.text) > LONG_TEXT // 2)

    def takes_templates(self, field: Field) -> bool:
        return self.templates and not (self.schema.get("x-literal") or field.schema.get("x-literal"))

    def has_options(self, field: Field) -> bool:
        searches = field.kind == "picker" or bool(field.schema.get("x-element"))
        return bool(field.choices) or (searches and self._searchable)

    # Values

    def load(self, schema: Schema, values: dict[str, Any]) -> None:
        """Start again with another schema."""
        self.schema, self.values = schema, values
        for name in [] if self.templates else get_list(schema, "required"):
            # A switch always shows an answer, so a required one is never missing.
            if types_of(member := get_object(schema, "properties", name)) == ("boolean",):
                self.values = {name: member.get("default") is True} | self.values
        self._unfolded, self.problems = set(), {}
        self.fields = build_fields(schema, self.values)
        self.enter(0)

    def update(self, schema: Schema, values: dict[str, Any]) -> None:
        """Take values that changed elsewhere, and keep the cursor where it was."""
        before = self.field and get(self.values, self.field.path)
        self.schema, self.values = schema, values
        self._rebuild()
        if self.field and self.field.holds_value and get(values, self.field.path) != before:
            self.enter(self.index)

    def commit(self) -> None:
        """Take the text under the cursor as its field's value."""
        if (field := self.field) and field.holds_value:
            value = to_value(field, self.buffer.text)
            if field.kind == "file" and isinstance(value, str) and value.startswith("~/"):
                value = f"{pathlib.Path.home()}{value[1:]}"
            self.set_value(field.path, value)

    def set_value(self, path: Path, value: Any) -> None:
        self.values = with_value(self.schema, self.values, path, value)
        self._rebuild()
        self._on_change(path)

    def add_key(self, field: Field) -> None:
        """Add the typed name to the object that `field` belongs to."""
        name = self.buffer.text.strip()
        path, known = (*field.path, name), get_object(schema_at(self.schema, field.path), "properties")
        if name and name not in known and get(self.values, path) is MISSING:
            self.set_value(path, "")
        self.buffer = Buffer()
        self.go_to(path)

    def go_to_new_row(self, path: Path) -> bool:
        """To the row that adds to the list or the object at `path`. False if it has none."""
        end = (*path, len(get_list(self.values, *path)))
        for index, field in enumerate(self.fields):
            if field.path == end or field.id == (path, "key"):
                self.enter(index)
                return True
        return False

    def start_entry(self, heading: Field) -> None:
        """Typing on a heading starts a new entry, or names a member. It never goes into one that is there."""
        self.unfold(heading.path)
        if not self.go_to_new_row(heading.path):
            # An object with fixed members has a row for the name only until one is picked.
            depth = heading.depth + heading.holds_value
            finder = Field(heading.path, "key", "go to", {"x-closed": True}, depth)
            self.fields.insert(self.index + 1, finder)
            self.enter(self.index + 1)

    def unfold(self, path: Path) -> None:
        self._unfolded.add(path)
        self._rebuild()

    def _rebuild(self) -> None:
        here = self.field
        if here and get(self.values, here.path[:-1]) is MISSING:
            self._unfolded.update(here.path[:depth] for depth in range(1, len(here.path)) if here.depth)
        elif here and here.schema.get("x-advanced"):
            self._unfolded.add(here.path[:-1])
        self.fields = build_fields(self.schema, self.values, self._unfolded)
        if here and here.schema.get("x-closed"):
            self.fields.insert(self.index, here)
        same = [index for index, field in enumerate(self.fields) if here and field.id == here.id]
        if same:
            self.index = same[0]
        else:
            self.enter(self.index)

    # The cursor

    def enter(self, index: int) -> None:
        if (left := self.field) and left.schema.get("x-closed") and index != self.index:
            del self.fields[self.index]
            index -= index > self.index
        self.index = max(0, min(index, len(self.fields) - 1))
        self.menu, self.first_row = None, 0
        field = self.field
        self._value_on_entry = get(self.values, field.path) if field else MISSING
        text = to_text(field, self._value_on_entry) if field and field.holds_value else ""
        # Typing replaces a choice, but adds to a sentence.
        whole = field and (self.has_options(field) or field.schema.get("x-select")) and "{{" not in text
        self._cursors[hash(self.buffer.text)] = self.buffer.cursor
        self.buffer = Buffer(text, selected=bool(whole))
        if "\n" in text or len(text) > LONG_TEXT:
            self.buffer.move(self._cursors.get(hash(text), len(text)))
        self._on_enter()

    def move(self, by: int) -> bool:
        """False if the cursor is already at that end of the form."""
        target = max(0, min(self.index + by, len(self.fields) - 1))
        if target == self.index:
            self.menu = None
            return False
        count = len(self.fields)
        self.finish_field()
        self.enter(target + (len(self.fields) - count if by > 0 else 0))
        return True

    def go_to(self, path: Path) -> bool:
        """Put the cursor on the field at `path`, or the nearest one that holds it. False if there is none."""
        self._reveal(path)
        for depth in range(len(path), 0, -1):
            for index, field in enumerate(self.fields):
                if field.path == path[:depth] and field.holds_value:
                    self.enter(index)
                    return True
        return False

    def _reveal(self, path: Path) -> None:
        if not path or any(field.path == path for field in self.fields):
            return
        unfolded = self._unfolded | {path[:depth] for depth in range(len(path))}
        if any(field.path == path for field in build_fields(self.schema, self.values, unfolded)):
            self._unfolded = unfolded
            self._rebuild()

    def finish_field(self) -> None:
        """Before the cursor leaves: remove a list entry that was emptied, or add a name that was typed."""
        field = self.field
        if field and field.in_list and get(self.values, field.path) == "" and self._value_on_entry != "":
            self.set_value(field.path, MISSING)
            self.enter(self.index)
        elif field and field.kind == "key" and self.buffer.text and not field.schema.get("x-closed"):
            self.add_key(field)

    # Problems

    def find_problems(self) -> list[Problem]:
        """Check the values against the schema, and that each named file exists."""
        members = get_object(self.schema, "properties")
        defaults = {name: get(members, (name, "default")) for name in get_list(self.schema, "required")}
        values = {name: value for name, value in defaults.items() if value is not MISSING} | self.values
        problems = check_value(self.schema, values)
        for field in self.fields:
            path = get(values, field.path)
            if field.kind == "file" and isinstance(path, str) and not os.path.isfile(path):  # noqa: PTH113
                pointer = to_pointer(field.path)
                problems.append(
                    Problem(code="respira_no_file", pointer=pointer, message="There is no such file.")
                )
        return problems

    def place_problems(self, located: Iterable[tuple[Path, Problem]]) -> None:
        """Put each under the field at its path, or the nearest one that holds it."""
        shown = {field.path for field in self.fields if field.holds_value}
        self.problems = {}
        for path, problem in located:
            while path and path not in shown:
                path = path[:-1]
            self.problems.setdefault(path, []).append(problem)
