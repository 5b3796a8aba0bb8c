"""A real OpenSSH server on loopback, which lets the current user in with a throwaway key."""

import getpass
import os
import subprocess
from pathlib import Path

from respira_tui.demo.daemon import LOOPBACK, Daemon, free_port
from tests.support.programs import require


def make_key(path, *, passphrase="", kind="ed25519"):
    subprocess.run(
        [require("ssh-keygen"), "-q", "-t", kind, "-N", passphrase, "-C", "", "-f", path], check=True
    )
    return path


class Sshd:
    """`config` is a client's file, in which the host `alias` is this server, known and with its key."""

    alias = "testhost"
    host = LOOPBACK

    def __init__(self, folder, *, bin_dir=None, settings=(), env=None):
        """`settings` are sshd_config lines, which win over ours. `env` is set in each session."""
        program = require("sshd")
        self.folder, self.port, self.user = folder, free_port(), getpass.getuser()
        self.home = folder / "home"
        self.home.mkdir()
        self.host_key, self.identity = make_key(folder / "host_key"), make_key(folder / "identity")
        self.authorized_keys = folder / "authorized_keys"
        self.authorized_keys.write_text((folder / "identity.pub").read_text())
        self.known_hosts = folder / "known_hosts"
        self.known_hosts.write_text(f"[{self.host}]:{self.port} {(folder / 'host_key.pub').read_text()}")
        self.config = folder / "ssh_config"
        self.config.write_text(
            f"Host {self.alias}\n  HostName {self.host}\n  Port {self.port}\n  User {self.user}\n"
            f"  IdentityFile {self.identity}\n  IdentitiesOnly yes\n  IdentityAgent none\n"
            f"  UserKnownHostsFile {self.known_hosts}\n"
        )
        # Another HOME keeps the developer's shell start-up files out of the sessions.
        path = f"{bin_dir}:/usr/bin:/bin" if bin_dir else "/usr/bin:/bin"
        env = {"HOME": self.home, "PATH": path, "WP_CLI_ALLOW_ROOT": "1", **(env or {})}
        lines = [
            *settings,
            f"ListenAddress {self.host}:{self.port}",
            f"HostKey {self.host_key}",
            f"AuthorizedKeysFile {self.authorized_keys}",
            "SetEnv " + " ".join(f'"{name}={value}"' for name, value in env.items()),
            "PidFile none",
            "StrictModes no",
            "UsePAM no",
            "PasswordAuthentication no",
            "KbdInteractiveAuthentication no",
            "PermitUserRC no",
            "MaxStartups 100",
        ]
        (folder / "sshd_config").write_text("\n".join(lines) + "\n")
        if os.geteuid() == 0:
            Path("/run/sshd").mkdir(mode=0o755, exist_ok=True)
        self.log = folder / "log"
        self._daemon = Daemon([program, "-D", "-e", "-f", folder / "sshd_config"], self.port, self.log)

    def address(self, path):
        return f"ssh://{self.alias}{path}"

    def stop(self):
        self._daemon.stop()
