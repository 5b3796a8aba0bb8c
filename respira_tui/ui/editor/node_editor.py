"""Ties a form's state to one node of the playbook: reads the node in, and writes each change back."""

from typing import Any

from respira_tui.playbook.editing import inputs
from respira_tui.playbook.editing.edits import capture_fault, follow_capture, list_all, suggest_id
from respira_tui.playbook.editing.outline import DETAILS, Node, form_for, owner_of
from respira_tui.playbook.editing.references import captures, rename_capture
from respira_tui.playbook.format.models import Definition, Problem, Schema
from respira_tui.playbook.format.pointers import Path, get, get_object, get_text, put
from respira_tui.ui.editor.document import Document
from respira_tui.ui.forms.state import FormState

# Fields whose value is a name that templates refer to.
NAME_FIELDS = (("name",), ("capture",))


class NodeEditor:
    def __init__(self, document: Document, form: FormState) -> None:
        self.document = document
        self.form = form
        self.node = DETAILS
        self._name_problem: tuple[Path, Problem] | None = None
        self._first_name = ""  # an input's name before this run of typing

    @property
    def place(self) -> Path:
        return self.node.path + (self.form.field.path if self.form.field else ())

    def open(self, node: Node) -> None:
        self.node, self._name_problem = node, None
        self.document.history.end_run()
        self.form.load(*self._contents())

    def reread(self) -> None:
        self._name_problem = None
        self.form.update(*self._contents())

    def place_problems(self) -> None:
        definition, depth = self.document.definition, len(self.node.path)
        own = [
            (path[depth:], problem)
            for path, problem in self.document.problems
            if owner_of(definition, path) == self.node
        ]
        self.form.place_problems([*own, *filter(None, [self._name_problem])])

    def write(self, path: Path) -> None:
        """Copy the value at `path` from the form to the document, unless it is an invalid name."""
        document, form, node = self.document, self.form, self.node
        run = (node.kind, node.step, path)
        definition, error = self._with_change(path, document.history.before(run))
        self._name_problem = None
        if error:
            self._name_problem = path, Problem(code="respira_invalid_name", pointer="", message=error)
        else:
            document.type(definition, f"editing {path[-1]}", self.node.path + path, run)
        if node.kind == "input" and path == ("kind",) and get(form.values, path) in tuple(inputs.KINDS):
            form.update(*self._contents())
        elif node.kind != "input" and not error:
            form.values = get_object(document.definition, *node.path)
        if path in NAME_FIELDS:
            self.place_problems()
        elif path in form.problems:
            # The spans are stale. The messages stay until the site answers, so rows do not jump at each key.
            form.problems[path] = [each.model_copy(update={"span": None}) for each in form.problems[path]]

    def add_input(self, name: str, like: Schema | None, path: Path) -> None:
        """Undo takes it back together with the typing in the field at `path`."""
        definition, _ = inputs.add_input(self.document.definition, name, like)
        self.document.type(definition, "adding an input", self.place, (self.node.kind, self.node.step, path))

    def _with_change(self, path: Path, before: Definition) -> tuple[Definition, str | None]:
        """The new definition, and what is wrong with a typed name.

        A rename starts from `before` the first key, so that half-typed names take over no references.
        """
        node, values, definition = self.node, self.form.values, self.document.definition
        if node.kind == "input" and path == ("name",):
            return self._with_input_renamed(before, get_text(values, "name"))
        if node.kind == "input":
            return inputs.set_detail(
                definition, str(node.path[-1]), str(path[0]), get(values, path[:1])
            ), None
        if node.step is not None and path == ("capture",):
            if not isinstance(name := get(values, path), str):
                return put(before, (*node.path, *path), name), None
            error = capture_fault(before, node.step, name)
            return before if error else rename_capture(before, node.step, name), error
        definition = put(definition, node.path, values)
        if node.step is not None and path[0] == "args" and not self._is_saved(get_text(values, "capture")):
            definition = follow_capture(self.document.definition, definition, node.step)
        if node.step is not None and get(values, ("for_each",)) != get(before, (*node.path, "for_each")):
            definition = list_all(definition, node.step, self.document.tools)
        if node == DETAILS and path == ("label",) and not self.document.saved:
            definition = self._with_id_from_label(definition)
        return definition, None

    def _is_saved(self, capture: str) -> bool:
        """Callers may read a saved capture in the playbook's result, so it keeps its name."""
        saved = self.document.saved
        return saved is not None and capture in captures(saved.definition)

    def _with_input_renamed(self, before: Definition, name: str) -> tuple[Definition, str | None]:
        if before is self.document.definition:
            self._first_name = str(self.node.path[-1])
        if error := inputs.name_fault(before, self._first_name, name):
            return before, error
        self.node = Node("input", (*inputs.INPUTS, name))
        return inputs.rename_input(before, self._first_name, name), None

    def _with_id_from_label(self, definition: Definition) -> Definition:
        """The id follows the label until the user types another."""
        previous = self.document.definition
        if get_text(previous, "id") != suggest_id(get_text(previous, "label")):
            return definition
        return definition | {"id": suggest_id(get_text(definition, "label"))}

    def _contents(self) -> tuple[Schema, dict[str, Any]]:
        document = self.document
        return form_for(document.definition, self.node, document.tool_of, saved=bool(document.saved))
