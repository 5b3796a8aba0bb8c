"""Whether a playbook keeps to plain Respira, and where it does not."""

from __future__ import annotations

from typing import TYPE_CHECKING

from respira_tui.errors import RespiraError
from respira_tui.formats import count
from respira_tui.playbook.editing.outline import owner_of
from respira_tui.playbook.format.pointers import to_path
from respira_tui.ui.dialogs import Option, pick
from respira_tui.ui.tasks import task

if TYPE_CHECKING:
    from respira_tui.ui.editor.screen import EditorScreen


@task
async def check(screen: EditorScreen) -> None:
    if why := screen.link.info and screen.link.info.unavailable.get("validate"):
        raise RespiraError("respira_unavailable", why)
    definition = screen.document.definition
    with screen.app.typeahead.holding():
        analysis = (await screen.link.call(lambda site: site.check_all([definition])))[0]
    options = []
    for addition in analysis.extensions:
        place = to_path(addition.pointer, definition)
        node = owner_of(definition, place)
        where = node.kind if node.step is None else f"step {node.step + 1}"
        options.append(Option(place, addition.message, note=where, detail=addition.message))
    if not options:
        screen.say("It keeps to plain Respira.")
    elif chosen := await pick(screen, f"Beyond plain Respira in {count(len(options), 'place')}", options):
        screen.show_problem(chosen)
