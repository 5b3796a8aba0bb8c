"""When to ask a site whether anything has changed. The UI and the MCP server both poll on this schedule."""

import asyncio
from contextlib import suppress

from respira_tui.errors import RespiraError

# Each REST request boots WordPress on the client's server, so it is asked less often than an open process.
BEAT_SECONDS = {"ssh": 1.5, "local": 1.5, "rest": 4.0}
IDLE_SECONDS = 30.0
# Hosts lock out an address that keeps failing to log in, so these are tried again only after `wake`.
_LOGIN_FAILURES = {"respira_bad_credentials", "respira_password_wall", "respira_ssh_login"}


class Heartbeat:
    """In a loop: `wait`, poll the site, and then call `succeeded` or `failed`."""

    def __init__(self, connection_kind: str, *, longest_pause: float) -> None:
        self._usual_pause = BEAT_SECONDS[connection_kind]
        self._longest_pause = longest_pause
        self._woken = asyncio.Event()
        self.pause: float | None = self._usual_pause  # None: until `wake`

    @property
    def is_stopped(self) -> bool:
        return self.pause is None

    async def wait(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(self.pause):
                await self._woken.wait()
        self._woken.clear()

    def wake(self) -> None:
        self._woken.set()

    def succeeded(self, *, idle: bool = False) -> None:
        self.pause = IDLE_SECONDS if idle else self._usual_pause

    def failed(self, error: RespiraError, *, retry: bool = True) -> None:
        if retry and error.code not in _LOGIN_FAILURES:
            self.pause = min((self.pause or self._usual_pause) * 2, self._longest_pause)
        else:
            self.pause = None
