"""A form's values: the field at the cursor, how its text becomes a value, and what is wrong with them."""

import os
import pathlib
from collections.abc import Iterable
from typing import Any

from respira_tui.playbook.format import pointers
from respira_tui.playbook.format.fields import Field, build_fields, to_text, to_value, with_value
from respira_tui.playbook.format.models import Problem, Schema
from respira_tui.playbook.format.pointers import MISSING, Path, get, get_list, get_object
from respira_tui.playbook.format.schema import check_value, types_of
from respira_tui.ui.forms.buffer import Buffer
from respira_tui.ui.forms.view import FormView


class FormValues(FormView):
    _unfolded: set[Path]

    def load(self, schema: Schema, values: dict[str, Any]) -> None:
        """Become another form."""
        self.schema, self.values = schema, values
        for name in [] if self.templates else get_list(schema, "required"):
            # A switch always shows an answer, so a required one is never missing.
            if types_of(member := get_object(schema, "properties", name)) == ("boolean",):
                self.values = {name: member.get("default") is True} | self.values
        self._unfolded, self.problems, self.top = set(), {}, 0
        self.fields = build_fields(schema, self.values)
        self._enter(0)
        self.repaint()

    def update(self, schema: Schema, values: dict[str, Any]) -> None:
        """Show values that changed elsewhere, with the cursor where it was."""
        before = self.field and get(self.values, self.field.path)
        self.schema, self.values = schema, values
        self._rebuild()
        if self.field and self.field.holds_value and get(values, self.field.path) != before:
            self._enter(self.index)
        self.repaint()

    def check(self) -> bool:
        """Show what the schema has against the values. The site has the last word."""
        self._tidy()
        members = get_object(self.schema, "properties")
        defaults = {name: get(members, (name, "default")) for name in get_list(self.schema, "required")}
        values = {name: value for name, value in defaults.items() if value is not MISSING} | self.values
        problems = check_value(self.schema, values)
        for field in self.fields:
            path = get(values, field.path)
            if field.kind == "file" and isinstance(path, str) and not os.path.isfile(path):  # noqa: PTH113
                pointer = pointers.to_pointer(field.path)
                problems.append(
                    Problem(code="respira_no_file", pointer=pointer, message="There is no such file.")
                )
        self.show_problems(problems)
        return not problems

    def show_problems(self, problems: Iterable[Problem]) -> None:
        """Put each under the field that its pointer names, and the cursor on the first of those."""
        self.place_problems((pointers.to_path(problem.pointer, self.values), problem) for problem in problems)
        faulty = [index for index, field in enumerate(self.fields) if field.path in self.problems]
        if faulty:
            self._enter(faulty[0])
            self.focus()
        self.repaint()

    def place_problems(self, located: Iterable[tuple[Path, Problem]]) -> None:
        shown = {field.path for field in self.fields if field.holds_value}
        self.problems = {}
        for path, problem in located:
            while path and path not in shown:
                path = path[:-1]
            self.problems.setdefault(path, []).append(problem)

    def focus_first(self) -> None:
        self._enter(0)
        self.focus()
        self.repaint()

    def go_to(self, path: Path) -> None:
        """Put the cursor on the field at `path`, or the nearest one that holds it."""
        for depth in range(len(path), 0, -1):
            for index, field in enumerate(self.fields):
                if field.path == path[:depth] and field.holds_value:
                    self._enter(index)
                    self.repaint()
                    return

    def changed(self, path: Path) -> None:
        self.problems.pop(path, None)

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
        self.changed(path)

    def _tidy(self) -> None:
        """Settle the field that the cursor is leaving."""
        field = self.field
        if field and field.in_list and get(self.values, field.path) == "" and self._entered_with != "":
            self.set_value(field.path, MISSING)
            self._enter(self.index)
        elif field and field.kind == "key" and self.buffer.text:
            self._add_key(field)

    def _add_key(self, field: Field) -> None:
        path = (*field.path, self.buffer.text.strip())
        if path[-1] and get(self.values, path) is MISSING:
            self.set_value(path, "")
        self.buffer = Buffer()
        self.go_to(path)

    def _unfold(self, path: Path) -> None:
        self._unfolded.add(path)
        self._rebuild()

    def _rebuild(self) -> None:
        here = self.field
        if here and get(self.values, here.path[:-1]) is MISSING:
            self._unfolded.update(here.path[:depth] for depth in range(1, len(here.path)) if here.depth)
        elif here and here.schema.get("x-advanced"):
            self._unfolded.add(here.path[:-1])
        self.fields = build_fields(self.schema, self.values, self._unfolded)
        same = [index for index, field in enumerate(self.fields) if here and field.id == here.id]
        if same:
            self.index = same[0]
        else:
            self._enter(self.index)

    def _enter(self, index: int) -> None:
        self.index = max(0, min(index, len(self.fields) - 1))
        self.menu, self._first_row = None, 0
        field = self.field
        self._entered_with = get(self.values, field.path) if field else MISSING
        text = to_text(field, self._entered_with) if field and field.holds_value else ""
        # A choice is replaced as a whole; a sentence is added to.
        whole = field and (self._picks(field) or field.schema.get("x-select")) and "{{" not in text
        self.buffer = Buffer(text, selected=bool(whole))

    def _picks(self, field: Field) -> bool:
        return bool(field.choices)
