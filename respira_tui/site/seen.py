"""Which version of each playbook this machine has seen, so that a save cannot overwrite an unseen one."""

from __future__ import annotations

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote

from respira_tui.paths import state_dir
from respira_tui.private_file import write_private

if TYPE_CHECKING:
    from respira_tui.playbook.models import Definition, Playbook
    from respira_tui.site.api import Site


def fingerprint(definition: Definition) -> str:
    """Below the top level, the order of keys counts: it is the order of a form's fields."""
    return hashlib.sha256(json.dumps(sorted(definition.items())).encode()).hexdigest()


def remember(site: Site, playbook: Playbook) -> None:
    # Where the home folder is read-only nothing is remembered, and `push` is only the more careful.
    with suppress(OSError):
        write_private(_file(site, playbook.id), fingerprint(playbook.definition))


def last_seen(site: Site, playbook_id: str) -> str | None:
    """A fingerprint, not a number: numbers start again when a playbook is deleted and made anew."""
    with suppress(OSError):
        return _file(site, playbook_id).read_text(encoding="utf-8")
    return None


def seen_ids() -> set[str]:
    """From every site."""
    return {unquote(file.stem) for file in (state_dir() / "seen").glob("*/*.sha256")}


def _file(site: Site, playbook_id: str) -> Path:
    # The sites of a multisite share one connection's address.
    address = hashlib.sha256(json.dumps([site.connection.address, site.info.url]).encode()).hexdigest()[:16]
    return state_dir() / "seen" / address / f"{quote(playbook_id, safe='')}.sha256"
