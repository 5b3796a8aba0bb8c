"""Lists where a playbook goes beyond Respira's own format."""

from respira_tui.formats import count
from respira_tui.playbook.editing.outline import owner_of
from respira_tui.playbook.format.pointers import to_path
from respira_tui.ui.dialogs import Option, pick
from respira_tui.ui.editor.document import Document
from respira_tui.ui.editor.host import EditorHost


async def check_compatibility(document: Document, host: EditorHost) -> None:
    host.link.site.require("validate")
    definition = document.definition
    with host.app.typeahead.holding():
        analysis = (await host.link.call(lambda site: site.check_all([definition])))[0]
    options = []
    for addition in analysis.extensions:
        place = to_path(addition.pointer, definition)
        node = owner_of(definition, place)
        where = node.kind if node.step is None else f"step {node.step + 1}"
        options.append(Option(place, addition.message, note=where, detail=addition.message))
    if not options:
        host.say("It keeps to plain Respira.")
    elif chosen := await pick(host.app, f"Beyond plain Respira in {count(len(options), 'place')}", options):
        host.edit_at(chosen)
