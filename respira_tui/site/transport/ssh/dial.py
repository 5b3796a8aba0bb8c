"""Opening the byte stream to an SSH server: TCP, or a ProxyCommand."""

import os
import socket
import subprocess
import tempfile
from contextlib import suppress

from respira_tui.errors import ConnectError
from respira_tui.site.framing import excerpt
from respira_tui.site.transport.ssh.config import HostConfig

CONNECT_SECONDS = 20


def dial(config: HostConfig) -> socket.socket:
    family = {"inet": socket.AF_INET, "inet6": socket.AF_INET6}.get(
        config.get("addressfamily"), socket.AF_UNSPEC
    )
    try:
        places = socket.getaddrinfo(config.hostname, config.port, family, socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        raise ConnectError(
            "respira_no_such_host",
            f"The host name {config.hostname} was not found.",
            hint="Check its spelling.",
        ) from error
    failure = None
    for *_, place in places:
        try:
            line = socket.create_connection((str(place[0]), config.port), timeout(config))
        except OSError as error:
            failure = error
            continue
        line.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        # Keepalives that go unanswered then end the connection, where Linux would wait a quarter of an hour.
        with suppress(AttributeError, OSError):
            line.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 45_000)
        return line
    raise ConnectError(
        "respira_unreachable",
        f"Cannot reach {config.hostname} on port {config.port}: {failure and (failure.strerror or failure)}.",
        hint="Check the port, and whether the host allows SSH from your address.",
    )


def timeout(config: HostConfig) -> int:
    return config.seconds("connecttimeout", CONNECT_SECONDS)


class ProxyCommand:
    """paramiko's own uses no shell, and spins when the command ends."""

    def __init__(self, config: HostConfig) -> None:
        self.line, theirs = socket.socketpair()
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 - closed with the command
        with theirs:
            self._child = subprocess.Popen(
                ["/bin/sh", "-c", f"exec {config.expand(config.get('proxycommand'))}"],
                stdin=theirs.fileno(),
                stdout=theirs.fileno(),
                stderr=self._errors,
            )

    @property
    def complaint(self) -> str:
        return excerpt(os.pread(self._errors.fileno(), 8192, 0).decode(errors="replace"))

    def close(self) -> None:
        self.line.close()
        self._child.kill()
        self._child.wait()
        self._errors.close()
