"""What `last` stands for: the session that a person last began on this machine.

The site's newest session would not do, since colleagues and agents often share one login.
"""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from respira_tui.errors import RespiraError
from respira_tui.paths import state_dir
from respira_tui.site.private_json import locked, read_json, write_json

LAST = "last"
_KEPT = 10


class LastSession:
    def __init__(self, address: str, *, is_persons: bool) -> None:
        self._address = address
        self._is_persons = is_persons

    def begin(self, session_id: str) -> None:
        """Ahead of the request, so that after a refusal or a lost reply `last` is not the session before."""
        self._edit(lambda ids: ids if ids[-1:] == [session_id] else [*ids[-_KEPT:], session_id])

    def drop(self, session_id: str) -> None:
        """It turned out only to read."""
        self._edit(lambda ids: [one for one in ids if one != session_id])

    def resolve(self, name: str) -> str:
        """Any other name than `last` is given back."""
        if name != LAST:
            return name
        if not (ids := read_json(self._file).get("ids")):
            message = f"Nothing has been run on {self._address} from this machine."
            raise RespiraError("respira_session_not_found", message, hint="`sessions` lists every session.")
        return str(ids[-1])

    @property
    def _file(self) -> Path:
        return state_dir() / "last" / f"{hashlib.sha256(self._address.encode()).hexdigest()[:16]}.json"

    def _edit(self, edit: Callable[[list[str]], list[str]]) -> None:
        if not self._is_persons:
            return
        # With a read-only home folder there is no `last`.
        with suppress(RespiraError), locked(self._file.parent):
            ids = read_json(self._file).get("ids", [])
            if (edited := edit(ids)) != ids:
                write_json(self._file, {"ids": edited})
