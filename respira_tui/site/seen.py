"""Which version of each playbook this machine has seen, so that a save cannot overwrite an unseen one."""

from __future__ import annotations

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from respira_tui.errors import RespiraError
from respira_tui.paths import state_dir
from respira_tui.playbook.format.files import read_object
from respira_tui.site.private_json import locked, read_json, write_json

if TYPE_CHECKING:
    from collections.abc import Mapping

    from respira_tui.playbook.format.models import Definition, Playbook
    from respira_tui.site.api import Site

PULLED = ".pulled.json"


def fingerprint(definition: Definition) -> str:
    """Below the top level, the order of keys counts: it is the order of a form's fields."""
    return hashlib.sha256(json.dumps(sorted(definition.items())).encode()).hexdigest()


def remember(site: Site, *playbooks: Playbook) -> None:
    file, new = _file(site), {playbook.id: fingerprint(playbook.definition) for playbook in playbooks}
    # With a read-only home folder nothing is saved, which only makes `push` more cautious.
    with suppress(RespiraError), locked(file.parent):
        if not new.items() <= (known := _read(file)).items():
            write_json(file, known | new)


def last_seen(site: Site) -> dict[str, str]:
    """Fingerprints by id. Version numbers would not do: they restart when a playbook is recreated."""
    return _read(_file(site))


def remember_pulled(folder: Path, *playbooks: Playbook) -> None:
    """Tells other machines which edits on the site the folder has taken in."""
    new = {one.id: fingerprint(one.definition) for one in playbooks if not one.from_file}
    if not new.items() <= (known := _read_pulled(folder)).items():
        (folder / PULLED).write_text(
            json.dumps(known | new, indent=2, sort_keys=True) + "\n", encoding="utf-8"
        )


def last_pulled(definitions: Mapping[Path, Definition]) -> dict[str, str]:
    """Fingerprints by id, each from its own file's folder."""
    folders = {folder: _read_pulled(folder) for folder in {file.parent for file in definitions}}
    ids = {file: str(definition.get("id")) for file, definition in definitions.items()}
    return {name: folders[file.parent].get(name, "") for file, name in ids.items()}


def seen_ids() -> set[str]:
    """From every site."""
    return {name for file in (state_dir() / "seen").glob("*.json") for name in _read(file)}


def _read_pulled(folder: Path) -> dict[str, str]:
    with suppress(RespiraError):
        return read_object(folder / PULLED)
    return {}


def _read(file: Path) -> dict[str, str]:
    with suppress(RespiraError):
        return read_json(file)
    return {}


def _file(site: Site) -> Path:
    # The sites of a multisite share one connection's address.
    address = hashlib.sha256(json.dumps([site.connection.address, site.info.url]).encode()).hexdigest()[:16]
    return state_dir() / "seen" / f"{address}.json"
