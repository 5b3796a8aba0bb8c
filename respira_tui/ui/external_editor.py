"""Handing the terminal to the user's own editor."""

import os
import shlex
import subprocess
import tempfile
from pathlib import Path

from textual.app import SuspendNotSupported

from respira_tui.errors import RespiraError
from respira_tui.ui.base_app import BaseApp
from respira_tui.ui.dialogs import choose


async def edit_text(app: BaseApp, name: str, text: str) -> str | None:
    """`text` as it was saved in a file of this name. None if the user gave up."""
    with tempfile.TemporaryDirectory(prefix="respira-tui-") as folder:
        path = Path(folder, name)
        path.write_bytes(text.encode(errors="replace"))
        while run_editor(app, path):
            try:
                edited = path.read_bytes().decode("utf-8-sig")
            except UnicodeDecodeError:
                if not await ask_to_retry(app, "That is not UTF-8", "Save the file as UTF-8."):
                    break
            else:
                # Editors end a file with a line break, which the text did not have.
                return edited if text.endswith("\n") else edited.removesuffix("\n").removesuffix("\r")
    return None


async def ask_to_retry(app: BaseApp, title: str, message: str) -> bool:
    answers = {"again": "Edit it again", "discard": "Discard those changes"}
    # Only an explicit Discard drops what was typed there.
    return await choose(app, title, message, answers, likely="again") != "discard"


def run_editor(app: BaseApp, path: Path) -> bool:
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
