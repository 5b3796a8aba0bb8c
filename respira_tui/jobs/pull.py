"""Saving playbooks as files without overwriting edits that the site does not have."""

from __future__ import annotations

from typing import TYPE_CHECKING

from respira_tui.errors import ConnectError, RespiraError
from respira_tui.playbook.format.files import read_playbook, write_playbook
from respira_tui.playbook.format.pointers import get, strings, to_path
from respira_tui.playbook.format.typed_secrets import MASK, mask_paths, masked_at, secret_paths
from respira_tui.site.seen import fingerprint, last_seen, remember, remember_pulled

if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping
    from pathlib import Path

    from respira_tui.jobs.push import Outcome
    from respira_tui.playbook.format.models import Definition, Playbook
    from respira_tui.site.api import Site


def pull_playbooks(
    site: Site, files: Mapping[Path, Playbook], *, force: bool, split: bool
) -> Iterator[Outcome]:
    """The files share one folder. One refusal does not hold up the others."""
    seen, held = last_seen(site), []
    try:
        for file, playbook in files.items():
            try:
                effect = _write(site, playbook, file, seen.get(playbook.id), force, split)
            except ConnectError:
                raise
            except RespiraError as refusal:
                yield refusal
            else:
                held.append(playbook)
                yield effect, playbook
    finally:
        remember(site, *held)
        if held:
            remember_pulled(next(iter(files)).parent, *held)


def secrets_warning(playbook: Playbook) -> str:
    """Empty unless the playbook, as this user reads it, spells out a secret."""
    values = (
        get(playbook.definition, to_path(place, playbook.definition)) for place in playbook.secret_values
    )
    return "It holds secrets in clear. Do not commit it." if any(value != MASK for value in values) else ""


def _write(site: Site, playbook: Playbook, file: Path, seen: str | None, force: bool, split: bool) -> str:
    if existed := file.exists():
        try:
            filed = read_playbook(file)
        except RespiraError:
            filed = {}
        local, as_read = fingerprint(filed), masked_at(filed, mask_paths(playbook.definition))
        if fingerprint(as_read) == fingerprint(playbook.definition):
            return "updated" if split and write_playbook(file, filed, split=True) else "unchanged"
        if not force and _would_lose_secrets(filed, playbook.definition):
            raise RespiraError(
                "respira_local_edits",
                "It has secrets that this user reads only as masks, so it was left alone.",
                hint="Pull as an administrator, or into another folder with --dir.",
            )
        # A file that equals a version on the site holds nothing that could be lost.
        if not (
            force
            or local == seen
            or local in (fingerprint(old.definition) for old in site.versions(playbook.id))
        ):
            raise RespiraError(
                "respira_local_edits",
                "It has edits that the site does not have, so it was left alone.",
                hint="Push it, pull into another folder with --dir, or drop the edits with --force.",
            )
    file.parent.mkdir(parents=True, exist_ok=True)
    write_playbook(file, playbook.definition, split=split)
    return "updated" if existed else "created"


def _would_lose_secrets(filed: Definition, pulled: Definition) -> bool:
    if not (masks := mask_paths(pulled)):
        return False
    places = [*masks, *secret_paths(filed, lambda _: None)]
    return any(text != MASK for path in places for _, text in strings(get(filed, path)))
