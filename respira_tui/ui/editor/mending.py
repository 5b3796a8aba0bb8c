"""Going from problem to problem, and accepting fixes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from respira_tui.playbook.editing.edits import apply_fix
from respira_tui.playbook.editing.inputs import INPUTS, set_detail
from respira_tui.playbook.editing.outline import owner_of
from respira_tui.playbook.format.pointers import Path, to_path
from respira_tui.ui.dialogs import Option, pick
from respira_tui.ui.tasks import task

if TYPE_CHECKING:
    from respira_tui.ui.editor.screen import EditorScreen


@task
async def next_problem(screen: EditorScreen) -> None:
    await screen.advisor.check()
    places = sorted((place for place, _ in screen.document.problems), key=lambda place: _order(screen, place))
    if not places:
        screen.say("No problems.")
        return
    form = screen.form
    here = _order(screen, form.place)
    if form.fields and not form.has_focus:
        here = (here[0], -2)
    screen.show_problem(next((place for place in places if _order(screen, place) > here), places[0]))


@task
async def accept_fix(screen: EditorScreen) -> None:
    """The fix under the cursor, or else the first in the form."""
    await screen.advisor.check()
    form = screen.form
    groups = [form.problems.get(form.field.path if form.field else (), []), *form.problems.values()]
    fixes = next(filter(None, ([fix for problem in group for fix in problem.fixes] for group in groups)), [])
    if not fixes:
        screen.say("Nothing here has a fix to accept.")
        return
    fix = await pick(screen, "Fix", [Option(each, each.label) for each in fixes]) if fixes[1:] else fixes[0]
    if not fix:
        return
    fixed = apply_fix(screen.document.definition, fix)
    place = to_path(fix.path, fixed)
    if fix.op == "add" and place[:-1] == INPUTS:
        # Required, as when completion makes it: left out, it would make a run write blanks.
        fixed = set_detail(fixed, str(place[-1]), "required", True)
    # A new input leaves the cursor in the text that asked for it.
    screen.document.edit(fixed, "a fix", form.place if place[0] == "input_schema" else place)


def _order(screen: EditorScreen, place: Path) -> tuple[int, int]:
    """The node's position in the outline, and the field's in the form if that node is showing."""
    node = owner_of(screen.document.definition, place)
    paths = [field.path for field in screen.form.fields] if node == screen.form.node else []
    inside = place[len(node.path) :]
    holders = (inside[:depth] for depth in range(len(inside), 0, -1))
    return screen.outline.nodes.index(node), next((paths.index(p) for p in holders if p in paths), -1)
