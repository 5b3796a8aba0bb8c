"""The playbook as JSON: on screen, in the user's own editor, and in files."""

import os
import tempfile
from pathlib import Path

from respira_tui.errors import RespiraError
from respira_tui.playbook.editing.edits import suggest_id
from respira_tui.playbook.editing.merge import same
from respira_tui.playbook.format.files import format_playbook, read_playbook
from respira_tui.playbook.format.models import Definition
from respira_tui.playbook.format.pointers import get_text
from respira_tui.ui.dialogs.files import ask_to_export, ask_to_import
from respira_tui.ui.editor.document import Document
from respira_tui.ui.editor.host import EditorHost
from respira_tui.ui.editor.json_view import JsonDialog
from respira_tui.ui.external_editor import ask_to_retry, run_editor


async def show_json(document: Document, host: EditorHost) -> bool:
    """True if the user asks to edit it."""
    return bool(await host.app.push_screen_wait(JsonDialog(document.definition, host.edited_node.step)))


async def edit_externally(document: Document, host: EditorHost) -> None:
    with tempfile.TemporaryDirectory(prefix="respira-tui-") as folder:
        path = Path(folder, _file_stem(document.definition) + ".json")
        path.write_text(format_playbook(document.definition), encoding="utf-8")
        while run_editor(host.app, path):
            try:
                _replace(document, host, read_playbook(path), "editing the JSON")
                return
            except RespiraError as error:
                message = f"{error.message.replace(folder + os.sep, '')} {error.hint}".strip()
                if not await ask_to_retry(host.app, "That is not valid JSON", message):
                    return


async def import_file(document: Document, host: EditorHost) -> None:
    if (definition := await ask_to_import(host.app)) is not None:
        _replace(document, host, definition, "importing")


async def export_file(document: Document, host: EditorHost) -> None:
    await ask_to_export(host.app, _file_stem(document.definition), document.definition)


def _file_stem(definition: Definition) -> str:
    return suggest_id(get_text(definition, "id")) or "playbook"


def _replace(document: Document, host: EditorHost, definition: Definition, label: str) -> None:
    if not same(definition, document.definition):
        document.edit(definition, label, host.edited_node.path)
    if document.saved and definition.get("id") != document.saved.id:
        host.app.notify(
            f"The id stays {document.saved.id}. To have another, duplicate the playbook.", severity="warning"
        )
