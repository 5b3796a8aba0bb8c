"""Going from problem to problem, and accepting fixes."""

from operator import indexOf

from respira_tui.formats import count
from respira_tui.playbook.editing.edits import apply_fix
from respira_tui.playbook.editing.inputs import INPUTS, set_detail
from respira_tui.playbook.editing.outline import outline, owner_of
from respira_tui.playbook.format.pointers import Path, to_path
from respira_tui.ui.dialogs import Option, pick
from respira_tui.ui.editor.checker import Checker
from respira_tui.ui.editor.document import Document
from respira_tui.ui.editor.host import EditorHost
from respira_tui.ui.forms.state import FormState

# Positions in a node that come before its first field's, which is 0.
_WHOLE_NODE, _BEFORE_NODE = -1, -2


class Fixer:
    def __init__(self, document: Document, host: EditorHost, checker: Checker, form: FormState) -> None:
        self._document = document
        self._host = host
        self._checker = checker
        self._form = form

    async def require_no_problems(self, verb: str) -> bool:
        """False if there are some. The cursor then goes to the first."""
        await self._checker.check()
        if problems := self._document.problems:
            app = self._host.app
            app.clear_notifications()
            app.notify(
                f"Fix {count(len(problems), 'problem')} before you {verb}.", severity="warning", timeout=3
            )
            self._host.edit_at(problems[0][0])
        return not problems

    async def next_problem(self, *, in_form: bool) -> None:
        """From the outline, the selected node's own problems come first."""
        await self._checker.check()
        places = sorted((place for place, _ in self._document.problems), key=self._position)
        if not places:
            self._host.say("No problems.")
            return
        here = self._position(self._host.place)
        if self._form.fields and not in_form:
            here = (here[0], _BEFORE_NODE)
        self._host.edit_at(next((place for place in places if self._position(place) > here), places[0]))

    async def accept_fix(self) -> None:
        """The fix under the cursor, or else the first in the form."""
        await self._checker.check()
        form, host = self._form, self._host
        groups = [form.problems.get(form.field.path if form.field else (), []), *form.problems.values()]
        offers = ([fix for problem in group for fix in problem.fixes] for group in groups)
        if not (fixes := next(filter(None, offers), [])):
            host.say("Nothing here has a fix to accept.")
            return
        options = [Option(each, each.label) for each in fixes]
        fix = await pick(host.app, "Fix", options) if len(fixes) > 1 else fixes[0]
        if not fix:
            return
        fixed = apply_fix(self._document.definition, fix)
        place = to_path(fix.path, fixed)
        if fix.op == "add" and place[:-1] == INPUTS:
            # Required, as when completion adds it: a run without it would write blanks.
            fixed = set_detail(fixed, str(place[-1]), "required", True)
        # A new input leaves the cursor in the text that uses it.
        self._document.edit(fixed, "a fix", host.place if place[0] == "input_schema" else place)

    def _position(self, place: Path) -> tuple[int, int]:
        """The node's position in the outline, and the field's in the form if that node is showing."""
        definition = self._document.definition
        node = owner_of(definition, place)
        paths = [field.path for field in self._form.fields] if node == self._host.edited_node else []
        inside = place[len(node.path) :]
        holders = (inside[:depth] for depth in range(len(inside), 0, -1))
        field = next((paths.index(path) for path in holders if path in paths), _WHOLE_NODE)
        return indexOf(outline(definition, lambda step: False), node), field
