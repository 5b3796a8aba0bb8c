"""The headers that say who is calling."""

import base64
import os

from respira_tui.errors import ConnectError
from respira_tui.site.connection import Prompter
from respira_tui.site.saved import credentials as vault
from respira_tui.site.saved.credentials import Credentials
from respira_tui.site.saved.sites import SavedSite
from respira_tui.site.transport.rest.faults import MAKE_A_PASSWORD, NO_PASSWORDS, WRONG_PASSWORD, Answer

KEY_HEADER = "X-Respira-API-Key"


class Identity:
    def __init__(self, site: SavedSite, credentials: Credentials | None, prompter: Prompter | None) -> None:
        self.login = site.user
        self.uses_key_header = False
        self._site = site
        self._given = credentials or Credentials(
            os.environ.get("RESPIRA_PASSWORD", ""), os.environ.get("RESPIRA_BASIC_AUTH", "")
        )
        self._prompter = prompter
        self._credentials: Credentials | None = None

    def headers(self) -> dict[str, bytes]:
        credentials = self._credentials = self._credentials or self._gather()
        # WordPress ignores all but letters and digits in an application password.
        pair = f"{self.login}:{''.join(credentials.password.split())}"
        if credentials.basic_auth:
            return {"Authorization": basic(credentials.basic_auth), KEY_HEADER: _bytes(pair)}
        return {KEY_HEADER: _bytes(pair)} if self.uses_key_header else {"Authorization": basic(pair)}

    def adapt(self, answer: Answer) -> bool:
        """After a 401: whether the password may not have reached WordPress, and can go another way."""
        if answer.is_wall or answer.error_code in WRONG_PASSWORD + NO_PASSWORDS:
            # Read or ask again next time, since the user may have corrected it.
            self._credentials = None
            return False
        if KEY_HEADER in answer.sent_headers:
            return False
        self.uses_key_header = True
        return True

    def _gather(self) -> Credentials:
        site = self._site
        password, wall = self._given.password, self._given.basic_auth
        if not password:
            stored = vault.load(site.name, site.secrets_in)
            password, wall = stored.password, wall or stored.basic_auth
        if self.login and not password and self._prompter:
            password = self._prompter.secret(f"Application password of {self.login} at {site.target}") or ""
        if not (self.login and password):
            raise ConnectError(
                "respira_no_credentials",
                f"{site.target} needs a WordPress login and an application password.",
                hint=f"Set RESPIRA_USER and RESPIRA_PASSWORD, or save them with `respira-tui site add`. "
                f"{MAKE_A_PASSWORD}",
            )
        if not (self.login + "".join(password.split())).isprintable():
            raise ConnectError("respira_bad_credentials", "The login or password holds a control character.")
        return Credentials(password, wall)


def basic(pair: str) -> bytes:
    return b"Basic " + base64.b64encode(_bytes(pair))


def _bytes(text: str) -> bytes:
    return text.strip().encode(errors="replace")
