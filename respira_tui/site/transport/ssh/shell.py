"""A shell on a site's server: through paramiko, or through `ssh` itself for what only that can do."""

import os
import shutil
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

from respira_tui.errors import ConnectError
from respira_tui.site.connection import Prompter
from respira_tui.site.framing import excerpt
from respira_tui.site.imports import import_without
from respira_tui.site.saved import credentials as vault
from respira_tui.site.saved.addresses import ssh_address
from respira_tui.site.saved.credentials import Credentials
from respira_tui.site.saved.sites import SavedSite
from respira_tui.site.transport.pipe.shell import LocalProcess, Process, Shell
from respira_tui.site.transport.ssh.config import HostConfig, look_up
from respira_tui.site.transport.ssh.dial import dial, timeout

if TYPE_CHECKING:
    from respira_tui.site.transport.ssh.host import Host

_SSH_FAILED = 255


class SshShell:
    def __init__(self, site: SavedSite, credentials: Credentials | None, prompter: Prompter | None) -> None:
        self._site = site
        self._credentials = credentials
        self._prompter = prompter
        self._lock = threading.RLock()
        self._config: HostConfig | None = None
        self._host: Host | None = None
        self._shell: Shell | None = None

    @property
    def config(self) -> HostConfig:
        if self._config is None:
            site = self._site
            self._config = look_up(
                ssh_address(site.target), site.ssh_config, key=site.ssh_key, jump=site.ssh_jump
            )
        return self._config

    def connect(self) -> Shell:
        with self._lock:
            self._shell = self._shell or self._open()
            return self._shell

    def run(self, command: str) -> Process:
        with self._lock:
            return self.connect().run(command)

    def close(self) -> None:
        # No lock: its holder may be waiting for someone to answer a question.
        if self._host:
            self._host.close()

    def _open(self) -> Shell:
        # Read the configuration and open the socket while paramiko loads.
        with ThreadPoolExecutor(1) as pool:
            # `invoke` would add 3 MB, which takes the UI past its memory target of 76 MB.
            loading = pool.submit(import_without, "paramiko", "invoke")
            config = self.config
            direct = not (config.get("proxyjump") or config.get("proxycommand") or config.needs_openssh)
            line = dial(config) if direct else None
            loading.result()

        from respira_tui.site.transport.ssh.host import Host

        host = self._host = self._host or Host(config, self._site.ssh_config, self._prompter, self._password)
        if directive := host.needs_openssh:
            if line:
                line.close()
            reason = f"{config.alias} is set up with {directive}, which only the `ssh` program can follow."
            return OpenSsh(
                config, ConnectError("respira_ssh_login", reason, hint=f"Try `ssh {config.alias}`.")
            )
        try:
            host.connect(line)
        except ConnectError as error:
            if error.code == "respira_ssh_algorithms" or (
                error.code == "respira_ssh_login" and host.openssh_may_log_in
            ):
                return OpenSsh(config, error)
            raise
        return host

    def _password(self) -> str:
        if self._credentials is not None:
            return self._credentials.password
        site = self._site
        return os.environ.get("RESPIRA_SSH_PASSWORD") or vault.load(site.name, site.secrets_in).password


class OpenSsh:
    """Raises `otherwise`, with what `ssh` said, unless that can log in without a question."""

    def __init__(self, config: HostConfig, otherwise: ConnectError) -> None:
        options = ("BatchMode=yes", "ClearAllForwardings=yes", "RemoteCommand=none", "ServerAliveInterval=15")
        self._ssh = ["ssh", "-T", *config.arguments, f"-oConnectTimeout={timeout(config)}"]
        self._ssh += [*(f"-o{option}" for option in options), "--", config.alias]
        if not shutil.which("ssh"):
            raise otherwise
        try:
            trial = subprocess.run(
                [*self._ssh, "true"], stdin=subprocess.DEVNULL, capture_output=True, timeout=90
            )
        except subprocess.TimeoutExpired:
            raise otherwise from None
        if trial.returncode == _SSH_FAILED:
            otherwise.message += f"\n`ssh` said: {excerpt(os.fsdecode(trial.stderr))}"
            raise otherwise

    def run(self, command: str) -> Process:
        return _SshProcess([*self._ssh, command])

    def close(self) -> None:
        pass


class _SshProcess(LocalProcess):
    def wait(self) -> int | None:
        status = super().wait()
        return None if status == _SSH_FAILED else status
