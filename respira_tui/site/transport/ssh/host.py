"""One SSH server, reached directly, through a command or through other servers."""

import socket
from collections.abc import Callable
from contextlib import suppress

import paramiko

from respira_tui.errors import ConnectError
from respira_tui.site.connection import Prompter
from respira_tui.site.saved.addresses import ssh_address
from respira_tui.site.transport.pipe.shell import Process
from respira_tui.site.transport.ssh import link
from respira_tui.site.transport.ssh.config import HostConfig, look_up
from respira_tui.site.transport.ssh.dial import ProxyCommand, dial, timeout
from respira_tui.site.transport.ssh.known_hosts import KnownHosts
from respira_tui.site.transport.ssh.login import Login

_MAX_JUMPS = 8


class Host:
    def __init__(
        self,
        config: HostConfig,
        config_file: str,
        prompter: Prompter | None,
        password: Callable[[], str] = str,
        depth: int = 0,
    ) -> None:
        self._config = config
        self._prompter = prompter
        self._known = KnownHosts(config)
        self._login = Login(config, prompter, password)
        self._transports: list[paramiko.Transport] = []
        self._proxies: list[ProxyCommand] = []
        self._jump: Host | None = None
        if jumps := config.get("proxyjump"):
            if depth == _MAX_JUMPS:
                raise ConnectError("respira_ssh_config", f"ProxyJump has a loop at {config.alias}.")
            earlier, _, last = jumps.rpartition(",")
            hop = look_up(ssh_address(config.expand(last)), config_file, jump=earlier)
            self._jump = Host(hop, config_file, prompter, depth=depth + 1)

    @property
    def needs_openssh(self) -> str:
        own = self._config.needs_openssh or ("@cert-authority" if self._known.has_authority else "")
        return own or (self._jump.needs_openssh if self._jump else "")

    @property
    def openssh_may_log_in(self) -> bool:
        return self._login.openssh_may_succeed or bool(self._jump and self._jump.openssh_may_log_in)

    def run(self, command: str) -> Process:
        # A second transport is needed only where the first has died, or the server allows it one session.
        for transport in self._live():
            try:
                return link.run(transport, self._config, command)
            except paramiko.ChannelException:
                continue
            except link.FAILURES:
                with suppress(*link.FAILURES):
                    transport.close()
        transport = self.connect()
        try:
            return link.run(transport, self._config, command)
        except link.FAILURES as error:
            transport.close()
            raise ConnectError(
                "respira_restricted_shell",
                f"{self._config.hostname} accepted the login, but will not run a command: {error}",
                hint="Ask the host for shell access, or connect over REST.",
            ) from error

    def connect(self, line: socket.socket | paramiko.Channel | None = None) -> paramiko.Transport:
        proxy = None
        if self._jump:
            line = self._jump.tunnel(self._config)
        elif self._config.get("proxycommand"):
            self._proxies.append(proxy := ProxyCommand(self._config))
            line = proxy.line
        try:
            transport = link.establish(
                line or dial(self._config), self._config, self._known, self._login, self._prompter
            )
        except ConnectError as error:
            if proxy and proxy.complaint:
                error.message += f"\nIts ProxyCommand said: {proxy.complaint}"
            raise
        self._transports.append(transport)
        return transport

    def tunnel(self, to: HostConfig) -> paramiko.Channel:
        transport = next(iter(self._live()), None) or self.connect()
        try:
            return transport.open_channel(
                "direct-tcpip", (to.hostname, to.port), ("", 0), timeout=timeout(to)
            )
        except link.FAILURES as error:
            raise ConnectError(
                "respira_unreachable",
                f"The jump host {self._config.alias} cannot reach {to.hostname} on port {to.port}: {error}",
                hint="Check the address as the jump host sees it, and that it allows TCP forwarding.",
            ) from error

    def close(self) -> None:
        while self._transports:
            with suppress(*link.FAILURES):
                self._transports.pop().close()
        while self._proxies:
            self._proxies.pop().close()
        if self._jump:
            self._jump.close()

    def _live(self) -> list[paramiko.Transport]:
        self._transports = [transport for transport in self._transports if transport.is_active()]
        return list(self._transports)
