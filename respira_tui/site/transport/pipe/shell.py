"""The interfaces for running a command, and their local implementation."""

import os
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from typing import IO, Protocol, cast

from respira_tui.errors import ConnectError

PIECE = 2**18
_SECRETS = (
    "RESPIRA_PASSWORD",
    "RESPIRA_BASIC_AUTH",
    "RESPIRA_SSH_PASSWORD",
    "RESPIRA_API_KEY",
    "RESPIRA_MCP_TOKEN",
)


class Process(Protocol):
    """Each stream is used by one thread. Reads block, and give no bytes at the end."""

    def write(self, data: bytes) -> None:
        """Raises OSError once the process is gone."""

    def end_input(self) -> None: ...

    def read_output(self) -> bytes: ...

    def read_errors(self) -> bytes: ...

    def wait(self) -> int | None:
        """The exit status, once output has ended. None: the connection broke, so it may still be running."""

    def kill(self) -> None: ...


class Shell(Protocol):
    def run(self, command: str) -> Process:
        """Raises ConnectError if the command was not started."""

    def close(self) -> None: ...


class LocalShell:
    def run(self, command: str) -> Process:
        return LocalProcess(["/bin/sh", "-c", command])

    def close(self) -> None:
        pass


class LocalProcess:
    def __init__(self, arguments: Sequence[str]) -> None:
        pipe = subprocess.PIPE
        # One site's plugins must not be able to read another's password.
        env = {name: value for name, value in os.environ.items() if name not in _SECRETS}
        try:
            # A session of its own, so that Ctrl+C or a closed terminal does not cut a write in half.
            self._child = subprocess.Popen(
                arguments, stdin=pipe, stdout=pipe, stderr=pipe, bufsize=0, env=env, start_new_session=True
            )
        except (OSError, ValueError) as error:
            raise ConnectError("respira_wp_failed", f"Cannot start {arguments[0]}: {error}.") from error
        self._input = cast(IO[bytes], self._child.stdin)

    def write(self, data: bytes) -> None:
        rest = memoryview(data)
        while rest:
            rest = rest[self._input.write(rest) :]

    def end_input(self) -> None:
        self._input.close()

    def read_output(self) -> bytes:
        return _read(self._child.stdout)

    def read_errors(self) -> bytes:
        return _read(self._child.stderr)

    def wait(self) -> int | None:
        try:
            return self._child.wait(5)
        except subprocess.TimeoutExpired:
            return None

    def kill(self) -> None:
        if self._child.returncode is None:
            with suppress(OSError):
                os.killpg(self._child.pid, signal.SIGKILL)


def _read(stream: IO[bytes] | None) -> bytes:
    assert stream is not None
    if not (piece := stream.read(PIECE)):
        stream.close()
    return piece
