"""The form beside the outline: templates switched on, and every key written through to the playbook."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

from respira_tui.playbook.editing import inputs
from respira_tui.playbook.editing.edits import capture_fault, suggest_id
from respira_tui.playbook.editing.outline import DETAILS, Node, form_for, owner_of
from respira_tui.playbook.editing.references import rename_capture
from respira_tui.playbook.format.fields import Field
from respira_tui.playbook.format.models import Definition, Problem
from respira_tui.playbook.format.pointers import (
    MISSING,
    Path,
    get,
    get_list,
    get_object,
    get_text,
    put,
    rename_key,
    to_pointer,
)
from respira_tui.playbook.format.templates import Slot, slot_at
from respira_tui.ui.actions import bindings
from respira_tui.ui.dialogs import prompt
from respira_tui.ui.editor.completion import NewInput, completions
from respira_tui.ui.editor.document import Document
from respira_tui.ui.editor.headings import heading_for
from respira_tui.ui.editor.values import around_template, resolved
from respira_tui.ui.forms import SchemaForm
from respira_tui.ui.forms.form import OPEN_LIST
from respira_tui.ui.forms.lines import Line, brief, fit
from respira_tui.ui.forms.menu import Menu, Option
from respira_tui.ui.forms.rows import note
from respira_tui.ui.forms.searches import Search
from respira_tui.ui.tasks import task

if TYPE_CHECKING:
    from respira_tui.ui.editor.screen import EditorScreen


def _shared(one: str, other: str) -> int:
    """How many characters both start with."""
    return next(
        (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other))
    )


class NodeForm(SchemaForm):
    HELP = """
    Type {{ in any field to use an input or an earlier step's result. Keep typing to narrow the list. A name
    that is new after "input." becomes an input. A | adds a filter. The line that starts with → shows what
    the field comes to on this site.

    Tab, Enter and the arrows move between fields. Space lists choices, searches the site, flips a switch
    or opens a list. Ctrl+Space opens the list again. Del on an empty value removes it.
    """
    BINDINGS = bindings("form")
    DEFAULT_CSS = "NodeForm { height: 1fr; max-height: 100%; width: 1fr; }"
    templates = True
    screen: EditorScreen  # type: ignore[assignment]

    def __init__(self, document: Document, search: Search) -> None:
        self.document = document
        self.node = DETAILS
        self._name_fault: tuple[Path, Problem] | None = None
        self._first_name = ""  # an input's name before this run of typing
        super().__init__({}, search=search, classes="pane")

    @property
    def place(self) -> Path:
        return self.node.path + (self.field.path if self.field else ())

    @property
    def completing(self) -> bool:
        return bool(self.menu and self.menu.accept)

    def show(self, node: Node) -> None:
        self.node, self._name_fault = node, None
        self.document.history.end_run()
        self.load(*self._contents())
        self.annotate()

    def reread(self) -> None:
        self._name_fault = None
        self.update(*self._contents())
        self.annotate()

    def annotate(self) -> None:
        definition, depth = self.document.definition, len(self.node.path)
        own = [
            (p[depth:], problem)
            for p, problem in self.document.problems
            if owner_of(definition, p) == self.node
        ]
        self.place_problems([*own, *filter(None, [self._name_fault])])
        self.repaint(follow=self.has_focus)

    def go_to_first_gap(self) -> None:
        gaps = (field for field in self.fields if field.required and get(self.values, field.path) is MISSING)
        if gap := next(gaps, None):
            self.go_to(gap.path)

    def heading(self, width: int) -> list[Line]:
        return heading_for(self.document, self.node, width, self.screen.app.key_for)

    def notes(self, field: Field, width: int) -> list[Line]:
        lines = super().notes(field, width)
        value = get(self.values, field.path)
        if (
            not lines
            and field.holds_value
            and isinstance(value, str)
            and "{{" in value
            and self.templated(field)
        ):
            shown = None if field.secret else resolved(self.document, self.node.path + field.path)
            if shown and field.kind == "lines":
                shown = around_template(value, self.buffer.cursor if field is self.field else 0, shown)
            return (
                [] if shown is None else note("→ ", shown, "success", width, 2 if field is self.field else 1)
            )
        return lines

    def problem_lines(self, path: Path, width: int) -> list[Line]:
        problems = self.problems.get(path, ())
        own = [to_pointer(self.node.path + path)]
        if [p.pointer for p in problems if p.code.endswith("missing_argument")] == own and not problems[1:]:
            # Every new step starts out like this, and should not look like a wall of mistakes.
            lines: list[Line] = [(("✗ required", "warning"),)]
        else:
            lines = super().problem_lines(path, width)
        if fixes := [fix for problem in problems for fix in problem.fixes]:
            offer = brief(fixes[0].label) if len(fixes) == 1 else f"Choose from {len(fixes)} fixes"
            key = self.screen.app.key_for("editor.fix")
            lines.append(fit([(f"  {key} ", "strong accent"), (offer, "")], width))
        return lines

    @contextmanager
    def cursor_at_change(self) -> Iterator[None]:
        """If the block changes the text under the cursor, the cursor goes to where it did."""
        place, old = self.place, self.buffer.text
        yield
        if self.place == place and self.field and self.field.kind == "lines":
            new = self.buffer.text
            start = _shared(old, new)
            self.buffer.move(len(new) - _shared(old[start:][::-1], new[start:][::-1]))
            self.repaint()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return True if action != "rename" or (self.field and self.field.named_by_user) else None

    @task
    async def action_rename(self) -> None:
        place, definition = self.place, self.document.definition
        taken = get_object(definition, *place[:-1]).keys() - {place[-1]}
        name = await prompt(
            self,
            "Rename",
            value=str(place[-1]),
            check=lambda new: "That name is taken." if new in taken else None,
        )
        if name:
            self.document.edit(rename_key(definition, place, name), "renaming", (*place[:-1], name))

    def action_outline(self) -> None:
        self.leave()

    async def action_new_step(self) -> None:
        await self.screen.outline.action_add_step()

    def leave(self) -> bool:
        self.screen.set_focus(self.screen.outline)
        return True

    def submitted(self) -> None:
        self.leave()
        if self.node == DETAILS and self.document.definition.get("steps") == []:
            self.screen.call_later(self.screen.outline.action_add_step)

    def on_blur(self) -> None:
        self.document.history.end_run()

    # Writing through

    def changed(self, path: Path) -> None:
        document, node = self.document, self.node
        value, fault = get(self.values, path), None
        run = (node.kind, node.step, path)
        before, definition = document.history.before(run), document.definition
        # Renames start from before the first key, so the names passed on the way catch no references.
        if node.kind == "input" and path == ("name",):
            definition, fault = self._renamed_input(before, get_text(self.values, "name"))
        elif node.kind == "input":
            name = str(node.path[-1])
            definition = inputs.set_detail(definition, name, str(path[0]), get(self.values, path[:1]))
        elif node.step is not None and path == ("capture",) and isinstance(value, str):
            if not (fault := capture_fault(before, node.step, value)):
                definition = rename_capture(before, node.step, value)
        elif node.step is not None and path == ("capture",):
            definition = put(before, (*node.path, *path), value)
        else:
            definition = put(definition, node.path, self.values)
            if node == DETAILS and path == ("label",) and not document.saved:
                definition = self._with_id_following(definition)
        self._name_fault = (
            (path, Problem(code="respira_invalid_name", pointer="", message=fault)) if fault else None
        )
        if not fault:
            document.type(definition, f"editing {path[-1]}", self.node.path + path, run)
        if node.kind == "input" and path == ("kind",) and value in tuple(inputs.KINDS):
            self.update(*self._contents())
        elif node.kind != "input" and not fault:
            self.values = get_object(document.definition, *node.path)
        self._drop_stale_spans(path)
        if fault or path in (("name",), ("capture",)):
            self.annotate()

    def _renamed_input(self, before: Definition, name: str) -> tuple[Definition, str | None]:
        if before is self.document.definition:
            self._first_name = str(self.node.path[-1])
        if fault := inputs.name_fault(before, self._first_name, name):
            return before, fault
        self.node = Node("input", (*inputs.INPUTS, name))
        return inputs.rename_input(before, self._first_name, name), None

    def _with_id_following(self, definition: Definition) -> Definition:
        previous = self.document.definition
        if get_text(previous, "id") != suggest_id(get_text(previous, "label")):
            return definition
        return definition | {"id": suggest_id(get_text(definition, "label"))}

    def _drop_stale_spans(self, path: Path) -> None:
        """The message stays until the site answers, so that the rows beneath do not jump at each key."""
        if path in self.problems:
            self.problems[path] = [
                problem.model_copy(update={"span": None}) for problem in self.problems[path]
            ]

    def _contents(self) -> tuple[dict[str, Any], dict[str, Any]]:
        document = self.document
        return form_for(document.definition, self.node, document.tool_of, saved=bool(document.saved))

    # Completion

    def press(self, key: str, character: str | None = None) -> bool:
        menu, field = self.menu, self.field
        if (
            character == " "
            and field
            and field.path in (("name",), ("capture",))
            and self.node.kind != "returns"
        ):
            key, character = "underscore", "_"
        if field and field.kind == "file" and not self.buffer.text and key in self._opening_keys(field):
            self.buffer.type("{")
            key, character = "left_curly_bracket", "{"
        if character == "|" and menu and menu.accept and menu.current and menu.moved:
            menu.accept(menu.current._replace(text=menu.current.label + " | ", continues=True, data=None))
            return True
        was_completing = self.completing
        handled = super().press(key, character)
        ends_word = field and field.kind == "lines" and key in ("space", "enter")
        if ends_word or (self.field and field and self.field.id != field.id):
            self.document.history.end_run()
        if was_completing and not self.completing:
            self.screen.check_soon()
        return handled

    @staticmethod
    def _opening_keys(field: Field) -> tuple[str, ...]:
        return ("space", *OPEN_LIST, *["enter"] * field.required)

    def offer(self, field: Field, *, asked: bool) -> Menu | None:
        buffer = self.buffer
        if not (self.templated(field) and field.holds_value):
            return super().offer(field, asked=asked)
        slot = slot_at(buffer.text, buffer.cursor)
        if not slot:
            # A playbook runs on the site, where a path on this machine means nothing. Files come as inputs.
            return None if "{" in buffer.text or field.kind == "file" else super().offer(field, asked=asked)
        menu = completions(self.document, self.place, field, buffer.text, slot)
        menu.accept = partial(self._complete, field, slot)
        return menu

    def _complete(self, field: Field, slot: Slot, option: Option) -> None:
        buffer = self.buffer
        buffer.replace(slot.start, slot.end, option.text)
        inside = buffer.cursor
        if not slot.closed:
            buffer.type("}}")
        arguments = option.text.partition(": ")[2] if slot.kind == "filter" else ""
        if option.continues or arguments:
            buffer.move(inside - len(arguments))
            buffer.move(inside, select=True)
        elif slot.closed and not buffer.text[inside:].lstrip().startswith("|"):
            buffer.move(buffer.text.index("}}", inside) + 2)
        whole = slot.opening == 0 and buffer.cursor == len(buffer.text)
        if field.kind == "list" and whole and option.data is True:
            # One value, picked where a list is wanted, is the list's first entry.
            self.set_value(field.path, [buffer.text])
            self.go_to((*field.path, 0))
        else:
            self.commit()
        if isinstance(option.data, NewInput):
            wants = get_list(field.schema, "x-wants")
            like = None if not whole else {"type": wants[0]} if wants else field.schema
            definition, _ = inputs.add_input(self.document.definition, option.data.name, like)
            self.document.type(
                definition, "adding an input", self.place, (self.node.kind, self.node.step, field.path)
            )
        self.menu = self.offer(field, asked=False) if option.continues else None
