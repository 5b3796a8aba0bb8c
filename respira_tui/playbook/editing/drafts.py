"""Unsaved work, kept on the operator's disk so that a kill or a dropped connection loses none of it."""

import fcntl
import hashlib
import os
import secrets
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from pydantic import Field

from respira_tui.errors import RespiraError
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
    """One site's drafts. Each editor has a file of its own, so two of them never overwrite each other.

    An editor holds a lock on its draft, which ends with its process. Others leave that draft alone.
    """

    def __init__(self, site_url: str) -> None:
        site = site_url.partition("://")[2].rstrip("/") or site_url
        self.folder = state_dir() / "drafts" / hashlib.sha256(site.encode()).hexdigest()[:16]
        self._held: dict[str, int] = {}

    def all(self) -> list[Draft]:
        """Newest first. A file that is damaged, or in a later format, is left where it is."""
        found = []
        for path in self.folder.glob("*.json"):
            with suppress(OSError, ValueError):
                found.append(Draft.model_validate_json(path.read_bytes()))
        return sorted(found, key=lambda draft: draft.saved_at, reverse=True)

    def save(self, draft: Draft) -> None:
        write_private(self.folder / f"{draft.id}.json", draft.model_dump_json())

    def reread(self, draft: Draft) -> Draft | None:
        self.refuse_if_open(draft)
        return next((each for each in self.all() if each.id == draft.id), None)

    def discard(self, draft: Draft) -> None:
        self.refuse_if_open(draft)
        (self.folder / f"{draft.id}.json").unlink(missing_ok=True)
        self._lock_path(draft.id).unlink(missing_ok=True)
        self.release(draft.id)

    def hold(self, draft_id: str) -> bool:
        """False if another editor has it."""
        if draft_id not in self._held:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            handle = os.open(self._lock_path(draft_id), os.O_RDWR | os.O_CREAT, 0o600)
            if not _lock(handle, fcntl.LOCK_EX):
                os.close(handle)
                return False
            self._held[draft_id] = handle
        return True

    def release(self, draft_id: str) -> None:
        if (handle := self._held.pop(draft_id, None)) is not None:
            with suppress(OSError):
                self._lock_path(draft_id).unlink()
            os.close(handle)

    def is_open(self, draft: Draft) -> bool:
        """In another editor."""
        with suppress(OSError), self._lock_path(draft.id).open("rb") as file:
            return draft.id not in self._held and not _lock(file.fileno(), fcntl.LOCK_SH)
        return False

    def refuse_if_open(self, draft: Draft) -> None:
        if self.is_open(draft):
            hint = "Save or close it there first."
            raise RespiraError("respira_draft_open", "That draft is open in another window.", hint=hint)

    def _lock_path(self, draft_id: str) -> Path:
        # Not the draft's own file, which each write replaces.
        return self.folder / f"{draft_id}.lock"


def _lock(handle: int, kind: int) -> bool:
    try:
        fcntl.flock(handle, kind | fcntl.LOCK_NB)
    except OSError as error:
        # A file system without locks must still keep drafts.
        return not isinstance(error, BlockingIOError)
    return True
