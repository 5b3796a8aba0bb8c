"""A server that cannot outlive the process that started it."""

import os
import signal
import socket
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from respira_tui.errors import RespiraError

LOOPBACK = "127.0.0.1"
START_SECONDS = 60

# The shell waits on a pipe from us. However we end, SIGKILL included, the pipe closes and it ends its group.
_TETHER = '("$@" </dev/null; kill -KILL 0) & read -r _; kill -KILL 0'


def free_port(preferred: int = 0) -> int:
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((LOOPBACK, preferred))
        except OSError:
            probe.bind((LOOPBACK, 0))
        return int(probe.getsockname()[1])


class Daemon:
    """Starts `command`, and returns once it listens at `address`: a loopback port or a socket file."""

    def __init__(
        self, command: Sequence[str | Path], address: int | Path, log: Path, env: dict[str, str] | None = None
    ) -> None:
        self._address = address
        with log.open("ab") as output:
            self._shell = subprocess.Popen(
                ["/bin/sh", "-c", _TETHER, "sh", *command],
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
                env={**os.environ, **(env or {})},
                start_new_session=True,
            )
        self.group = self._shell.pid
        deadline = time.monotonic() + START_SECONDS
        while not self._listens():
            if self._shell.poll() is not None or time.monotonic() > deadline:
                self.stop()
                said = log.read_text(errors="replace")[-1000:].strip()
                raise RespiraError("respira_demo_server", f"{Path(command[0]).name} did not start. {said}")
            time.sleep(0.01)

    def stop(self) -> None:
        if self._shell.returncode is None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.group, signal.SIGKILL)
            self._shell.communicate()
            # The shell can be gone a moment before its children have let go of the address.
            deadline = time.monotonic() + 2
            while self._listens() and time.monotonic() < deadline:
                time.sleep(0.01)

    def _listens(self) -> bool:
        address = (LOOPBACK, self._address) if isinstance(self._address, int) else str(self._address)
        with socket.socket(socket.AF_UNIX if isinstance(address, str) else socket.AF_INET) as probe:
            return probe.connect_ex(address) == 0
