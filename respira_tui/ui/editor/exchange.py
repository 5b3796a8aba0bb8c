"""The playbook as JSON: on screen, in the user's own editor, and in files."""

from __future__ import annotations

import os
import shlex
import subprocess
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from textual.app import SuspendNotSupported

from respira_tui.errors import RespiraError
from respira_tui.playbook.editing.edits import suggest_id
from respira_tui.playbook.editing.merge import same
from respira_tui.playbook.format.files import format_playbook, read_playbook
from respira_tui.playbook.format.models import Definition
from respira_tui.playbook.format.pointers import get_text
from respira_tui.ui.dialogs import choose
from respira_tui.ui.dialogs.files import ask_to_export, ask_to_import
from respira_tui.ui.editor.json_view import JsonDialog
from respira_tui.ui.tasks import task

if TYPE_CHECKING:
    from respira_tui.ui.editor.screen import EditorScreen


@task
async def show_json(screen: EditorScreen) -> None:
    if await screen.app.push_screen_wait(JsonDialog(screen.document.definition, screen.form.node.step)):
        edit_outside(screen)


@task
async def edit_outside(screen: EditorScreen) -> None:
    screen.keeper.flush()
    with tempfile.TemporaryDirectory(prefix="respira-tui-") as folder:
        path = Path(folder, _file_stem(screen.document.definition) + ".json")
        path.write_text(format_playbook(screen.document.definition), encoding="utf-8")
        while _run_editor(screen, path):
            try:
                _take(screen, read_playbook(path), "editing the JSON")
                return
            except RespiraError as error:
                if not await _wants_another_try(screen, error, folder):
                    return


@task
async def import_file(screen: EditorScreen) -> None:
    if (definition := await ask_to_import(screen)) is not None:
        _take(screen, definition, "importing")


@task
async def export_file(screen: EditorScreen) -> None:
    definition = screen.document.definition
    await ask_to_export(screen, _file_stem(definition), definition)


def _file_stem(definition: Definition) -> str:
    return suggest_id(get_text(definition, "id")) or "playbook"


def _take(screen: EditorScreen, definition: Definition, label: str) -> None:
    document = screen.document
    if not same(definition, document.definition):
        document.edit(definition, label, screen.form.node.path)
    if document.saved and definition.get("id") != document.saved.id:
        screen.notify(
            f"The id stays {document.saved.id}. To have another, duplicate the playbook.", severity="warning"
        )


def _run_editor(screen: EditorScreen, path: Path) -> bool:
    """False when the editor says that it gave up, as `:cq` does."""
    command = os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"
    fault = ""
    try:
        with screen.app.suspend():
            # An error that left this block would leave the terminal without its app.
            try:
                return subprocess.run([*shlex.split(command), path], check=False).returncode == 0
            except (OSError, ValueError) as error:
                fault = f"Cannot start {command}: {getattr(error, 'strerror', error)}."
    except SuspendNotSupported:
        fault = "This terminal cannot be handed to another program."
    raise RespiraError("respira_no_editor", fault, hint="Set EDITOR to the editor that you use.")


async def _wants_another_try(screen: EditorScreen, error: RespiraError, folder: str) -> bool:
    message = f"{error.message.replace(folder + os.sep, '')} {error.hint}".strip()
    answers = {"again": "Edit it again", "discard": "Discard those changes"}
    # Only an explicit Discard drops what was typed there.
    return await choose(screen, "That is not valid JSON", message, answers) != "discard"
