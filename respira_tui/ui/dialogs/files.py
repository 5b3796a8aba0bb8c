"""Asking for a file to read, or to write."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from textual.dom import DOMNode
from textual.suggester import Suggester

from respira_tui.errors import RespiraError
from respira_tui.playbook.format.files import read_playbook, write_playbook
from respira_tui.playbook.format.models import Definition
from respira_tui.ui.dialogs.questions import confirm, prompt

_WHERE = "A path where respira-tui runs. → completes a name."


class FileSuggester(Suggester):
    def __init__(self, endings: tuple[str, ...] = (".json",)) -> None:
        super().__init__(use_cache=False, case_sensitive=True)
        self._endings = endings

    async def get_suggestion(self, value: str) -> str | None:
        folder, start = os.path.split(value)
        with suppress(OSError, ValueError):
            for name in sorted(os.listdir(typed_path(folder))):  # noqa: PTH208
                if name.startswith(start) and name.isprintable() and (start or not name.startswith(".")):
                    if (typed_path(folder) / name).is_dir():
                        return f"{value}{name[len(start) :]}/"
                    if name.lower().endswith(self._endings):
                        return value + name[len(start) :]
        return None


async def ask_to_import(node: DOMNode) -> Definition | None:
    read: list[Definition] = []

    def check(typed: str) -> str | None:
        if fault := file_fault(typed):
            return fault
        try:
            read.append(read_playbook(typed_path(typed)))
        except RespiraError as error:
            return f"{error.message} {error.hint}"
        return None

    await prompt(node, "Import a playbook file", _WHERE, check=check, suggester=FileSuggester())
    return read[0] if read else None


async def ask_to_export(node: DOMNode, stem: str, definition: Definition) -> None:
    name, fault = f"{stem}.json", ""
    while typed := await prompt(
        node, "Export to a file", fault or _WHERE, value=name, suggester=FileSuggester()
    ):
        name, path = typed, typed_path(typed)
        try:
            path = path / f"{stem}.json" if path.is_dir() else path
            if not await may_write(node, path):
                continue
            write_playbook(path, definition)
        except OSError as error:
            fault = f"✗ Cannot write {path}: {error.strerror}."
        else:
            node.app.notify(f"Wrote {path.absolute()}")
            return


async def ask_for_target(
    node: DOMNode, title: str, about: str, name: str, check: Callable[[Path], None]
) -> Path | None:
    """A file to write. `check` raises for one that will not do."""

    def fault_of(typed: str) -> str | None:
        try:
            check(typed_path(typed))
        except RespiraError as error:
            return error.message
        return None

    typed = await prompt(node, title, about, value=name, check=fault_of)
    return typed_path(typed) if typed and await may_write(node, typed_path(typed)) else None


async def may_write(node: DOMNode, path: Path) -> bool:
    question = f"{path} exists already."
    return not path.exists() or await confirm(node, "Replace the file?", question, "Replace", danger=True)


def file_fault(typed: str) -> str | None:
    return None if os.path.isfile(typed_path(typed)) else "There is no such file."  # noqa: PTH113


def typed_path(typed: str) -> Path:
    # Path.expanduser raises for a user that does not exist.
    return Path(os.path.expanduser(typed.strip()))  # noqa: PTH111
