"""An encrypted, verified and logged-in SSH transport, and commands running on it."""

import logging
import os
import socket
import threading
from contextlib import suppress
from fnmatch import fnmatchcase

import paramiko

from respira_tui.errors import ConnectError
from respira_tui.site.connection import Prompter
from respira_tui.site.transport.pipe.shell import PIECE
from respira_tui.site.transport.ssh.config import HostConfig
from respira_tui.site.transport.ssh.dial import timeout
from respira_tui.site.transport.ssh.known_hosts import KnownHosts
from respira_tui.site.transport.ssh.login import Login
from respira_tui.text import one_line

# Without a handler, paramiko's thread prints tracebacks over the screen.
logging.getLogger("paramiko").addHandler(logging.NullHandler())

FAILURES = (paramiko.SSHException, EOFError, OSError)
_ANSWER_SECONDS = 60
_ALGORITHMS = {
    "ciphers": "ciphers",
    "digests": "macs",
    "kex": "kexalgorithms",
    "key_types": "hostkeyalgorithms",
}


def establish(
    line: socket.socket | paramiko.Channel,
    config: HostConfig,
    known: KnownHosts,
    login: Login,
    prompter: Prompter | None,
) -> paramiko.Transport:
    transport = paramiko.Transport(line, default_window_size=2**24)
    try:
        _handshake(transport, config, known)
        key = transport.get_remote_server_key()
        known.verify(key.get_name(), key.asbytes(), prompter)
        login.authenticate(transport)
    except BaseException:
        transport.close()
        line.close()
        raise
    transport.set_keepalive(config.seconds("serveraliveinterval", 15))
    return transport


def _handshake(transport: paramiko.Transport, config: HostConfig, known: KnownHosts) -> None:
    offer = transport.get_security_options()
    for option, directive in _ALGORITHMS.items():
        if (allowed := config.get(directive))[:1].isalnum():
            setattr(offer, option, [name for name in getattr(offer, option) if name in allowed.split(",")])
    # Ask for a kind of key that we can check.
    offer.key_types = sorted(
        offer.key_types,
        key=lambda name: ("ssh-rsa" if name.startswith("rsa-") else name) not in known.key_types,
    )
    # The bridge's source, which goes along at each start, shrinks to a quarter.
    transport.use_compression()
    transport.banner_timeout = transport.handshake_timeout = timeout(config)
    # This also covers someone typing a one-time code.
    transport.auth_timeout = 180
    try:
        transport.start_client(timeout=timeout(config))
        transport.get_remote_server_key()
    except paramiko.ssh_exception.IncompatiblePeer as error:
        raise ConnectError(
            "respira_ssh_algorithms",
            f"{config.hostname} and this client have no algorithm in common: {error}.",
            hint="The server may offer only DSA or SHA-1, which are no longer safe. Ask the host to "
            "update it, "
            "or allow them for this host in your SSH configuration until `ssh` connects.",
        ) from error
    except (*FAILURES, ValueError) as error:
        raise ConnectError(
            "respira_ssh_handshake",
            f"{config.hostname} did not answer as an SSH server on port {config.port}: "
            f"{one_line(str(error)) or 'it hung up'}.",
            hint="Check the port. Hosts also hang up on an address after several failed logins.",
        ) from error


def run(transport: paramiko.Transport, config: HostConfig, command: str) -> "RemoteProcess":
    channel = transport.open_session(timeout=timeout(config))
    # paramiko would wait for the server's answer for ever.
    deadline = threading.Timer(_ANSWER_SECONDS, channel.close)
    deadline.daemon = True
    deadline.start()
    try:
        channel.update_environment(_environment(config))
        channel.exec_command(os.fsencode(command))
    finally:
        deadline.cancel()
    return RemoteProcess(channel)


def _environment(config: HostConfig) -> dict[str | bytes, str | bytes]:
    patterns = [pattern for line in config.options.get("sendenv", []) for pattern in line.split()]
    sent = {name: value for name, value in os.environ.items() if any(fnmatchcase(name, p) for p in patterns)}
    sent |= {
        name: value for name, _, value in (line.partition("=") for line in config.options.get("setenv", []))
    }
    return {name: os.fsencode(value) for name, value in sent.items()}


class RemoteProcess:
    def __init__(self, channel: paramiko.Channel) -> None:
        self._channel = channel

    def write(self, data: bytes) -> None:
        try:
            self._channel.sendall(data)
        except FAILURES as error:
            raise OSError(str(error)) from error

    def end_input(self) -> None:
        with suppress(*FAILURES):
            self._channel.shutdown_write()

    def read_output(self) -> bytes:
        with suppress(*FAILURES):
            return self._channel.recv(PIECE)
        return b""

    def read_errors(self) -> bytes:
        with suppress(*FAILURES):
            return self._channel.recv_stderr(PIECE)
        return b""

    def wait(self) -> int | None:
        self._channel.status_event.wait(5)
        status: int = self._channel.exit_status
        self.kill()
        return None if status < 0 else status

    def kill(self) -> None:
        with suppress(*FAILURES):
            self._channel.close()
