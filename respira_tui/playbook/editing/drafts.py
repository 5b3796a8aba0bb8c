"""Unsaved work, kept on the operator's disk so that a kill or a dropped connection loses none of it."""

import hashlib
import secrets
from contextlib import suppress
from datetime import UTC, datetime
from typing import Literal

from pydantic import Field

from respira_tui.paths import state_dir
from respira_tui.playbook.format.models import Definition, Model
from respira_tui.playbook.format.pointers import get_text
from respira_tui.private_file import write_private


class Draft(Model):
    format: Literal[1] = 1
    id: str = Field(default_factory=lambda: secrets.token_hex(8), pattern="^[0-9a-f]+$")
    definition: Definition
    playbook_id: str | None = None  # None for a playbook that the site does not have yet
    base_version: int | None = None  # the version that the edits started from
    withheld: list[str] = []  # pointers to the secrets that were left out
    saved_at: datetime = Field(default_factory=lambda: datetime.now(UTC))

    @property
    def label(self) -> str:
        return get_text(self.definition, "label") or get_text(self.definition, "id") or "Untitled"


class Drafts:
    """One site's drafts. Each editor has a file of its own, so two of them never overwrite each other."""

    def __init__(self, site_url: str) -> None:
        site = site_url.partition("://")[2].rstrip("/") or site_url
        self.folder = state_dir() / "drafts" / hashlib.sha256(site.encode()).hexdigest()[:16]

    def all(self) -> list[Draft]:
        """Newest first. A file that is damaged, or in a later format, is left where it is."""
        found = []
        for path in self.folder.glob("*.json"):
            with suppress(OSError, ValueError):
                found.append(Draft.model_validate_json(path.read_bytes()))
        return sorted(found, key=lambda draft: draft.saved_at, reverse=True)

    def save(self, draft: Draft) -> None:
        write_private(self.folder / f"{draft.id}.json", draft.model_dump_json())

    def discard(self, draft: Draft) -> None:
        (self.folder / f"{draft.id}.json").unlink(missing_ok=True)
