"""Sites' secrets: in the system keyring or, if there is none, in a file that only its owner can read."""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from respira_tui.errors import ConnectError
from respira_tui.paths import config_dir
from respira_tui.site.private_json import read_json, write_json

_SERVICE = "respira-tui"


@dataclass(frozen=True)
class Credentials:
    password: str = field(default="", repr=False)  # an application password; for an SSH site, the login's
    basic_auth: str = field(default="", repr=False)  # user:password for HTTP authentication

    def __bool__(self) -> bool:
        return bool(self.password or self.basic_auth)


def credentials_file() -> Path:
    return config_dir() / "credentials.json"


def store(name: str, credentials: Credentials) -> str:
    """Returns where they went: keyring or file."""
    import keyring

    # Each backend has failures of its own: no D-Bus, a locked collection, a dismissed dialog.
    with suppress(Exception):
        keyring.set_password(_SERVICE, name, json.dumps(vars(credentials)))
        # The null backend accepts everything and keeps nothing.
        if keyring.get_password(_SERVICE, name):
            return "keyring"
    write_json(credentials_file(), _on_file() | {name: vars(credentials)})
    return "file"


def load(name: str, place: str) -> Credentials:
    entry: Any = None
    if place == "file":
        entry = _on_file().get(name)
    elif place == "keyring":
        import keyring

        try:
            entry = json.loads(keyring.get_password(_SERVICE, name) or "{}")
        except Exception as error:
            raise ConnectError(
                "respira_keyring",
                f"The password of {name} is in the system keyring, which did not open "
                f"({type(error).__name__}).",
                hint="Unlock the keyring, or set RESPIRA_PASSWORD.",
            ) from None
    if not isinstance(entry, dict):
        return Credentials()
    return Credentials(str(entry.get("password", "")), str(entry.get("basic_auth", "")))


def forget(name: str, place: str) -> None:
    if place == "file":
        write_json(credentials_file(), {site: entry for site, entry in _on_file().items() if site != name})
    elif place == "keyring":
        import keyring

        # Removing a site must work even if the keyring is unavailable.
        with suppress(Exception):
            keyring.delete_password(_SERVICE, name)


def _on_file() -> dict[str, Any]:
    return read_json(credentials_file(), secret=True)
