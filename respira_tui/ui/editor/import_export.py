"""The playbook as JSON: on screen, in the user's own editor, and in files."""

import os
import shlex
import subprocess
import tempfile
from pathlib import Path

from textual.app import SuspendNotSupported

from respira_tui.errors import RespiraError
from respira_tui.playbook.editing.edits import suggest_id
from respira_tui.playbook.editing.merge import same
from respira_tui.playbook.format.files import format_playbook, read_playbook
from respira_tui.playbook.format.models import Definition
from respira_tui.playbook.format.pointers import get_text
from respira_tui.ui.base_app import BaseApp
from respira_tui.ui.dialogs import choose
from respira_tui.ui.dialogs.files import ask_to_export, ask_to_import
from respira_tui.ui.editor.document import Document
from respira_tui.ui.editor.host import EditorHost
from respira_tui.ui.editor.json_view import JsonDialog


async def show_json(document: Document, host: EditorHost) -> bool:
    """True if the user asks to edit it."""
    return bool(await host.app.push_screen_wait(JsonDialog(document.definition, host.edited_node.step)))


async def edit_externally(document: Document, host: EditorHost) -> None:
    with tempfile.TemporaryDirectory(prefix="respira-tui-") as folder:
        path = Path(folder, _file_stem(document.definition) + ".json")
        path.write_text(format_playbook(document.definition), encoding="utf-8")
        while _run_editor(host.app, path):
            try:
                _replace(document, host, read_playbook(path), "editing the JSON")
                return
            except RespiraError as error:
                if not await _ask_to_retry(host.app, error, folder):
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


def _run_editor(app: BaseApp, path: Path) -> bool:
    """False when the editor exits with an error, as after `:cq`."""
    command = os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"
    reason = ""
    try:
        with app.suspend():
            # An error that left this block would leave the terminal without its app.
            try:
                return subprocess.run([*shlex.split(command), path], check=False).returncode == 0
            except (OSError, ValueError) as error:
                reason = f"Cannot start {command}: {getattr(error, 'strerror', error)}."
    except SuspendNotSupported:
        reason = "This terminal cannot be handed to another program."
    raise RespiraError("respira_no_editor", reason, hint="Set EDITOR to the editor that you use.")


async def _ask_to_retry(app: BaseApp, error: RespiraError, folder: str) -> bool:
    message = f"{error.message.replace(folder + os.sep, '')} {error.hint}".strip()
    answers = {"again": "Edit it again", "discard": "Discard those changes"}
    # Only an explicit Discard drops what was typed there.
    return await choose(app, "That is not valid JSON", message, answers, likely="again") != "discard"
