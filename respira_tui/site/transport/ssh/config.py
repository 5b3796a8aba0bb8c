"""What the user's SSH configuration says about a host."""

import getpass
import os
import re
import shutil
import socket
import subprocess
from dataclasses import dataclass
from pathlib import Path

from respira_tui.errors import ConnectError
from respira_tui.site.framing import excerpt
from respira_tui.site.saved.addresses import SshAddress

_DEFAULT_KEYS = ["~/.ssh/id_rsa", "~/.ssh/id_ecdsa", "~/.ssh/id_ed25519"]

# Directives about trust or authentication that only OpenSSH itself supports.
_OPENSSH_ONLY = (
    "bindaddress",
    "bindinterface",
    "certificatefile",
    "hostbasedauthentication",
    "knownhostscommand",
    "pkcs11provider",
    "proxyusefdpass",
    "revokedhostkeys",
    "verifyhostkeydns",
)


@dataclass(frozen=True)
class HostConfig:
    alias: str
    options: dict[str, list[str]]  # by lower-case directive
    arguments: list[str]  # the same settings, as arguments for `ssh`

    def get(self, directive: str, default: str = "") -> str:
        value = self.options.get(directive, [default])[0]
        return default if value.lower() == "none" else value

    def enabled(self, directive: str, default: bool = False) -> bool:
        return self.get(directive, "yes" if default else "no").lower() not in ("no", "false")

    def seconds(self, directive: str, default: int) -> int:
        value = self.get(directive)
        return (int(value) if value.isdecimal() else 0) or default

    @property
    def hostname(self) -> str:
        return self.get("hostname", self.alias)

    @property
    def port(self) -> int:
        return self.seconds("port", 22)

    @property
    def user(self) -> str:
        return self.get("user") or getpass.getuser()

    @property
    def names_keys(self) -> bool:
        """Whether IdentityFile was set, and is not OpenSSH's list of usual places."""
        return not set(_DEFAULT_KEYS) <= set(self.options.get("identityfile", _DEFAULT_KEYS))

    @property
    def key_files(self) -> list[Path]:
        return [self.path(name) for name in self.options.get("identityfile", _DEFAULT_KEYS) if name != "none"]

    def files(self, directive: str, default: str) -> list[Path]:
        # `ssh -G` prints these without quotes, so a space divides two paths only before / or ~.
        listed = self.options.get(directive, [default])[0]
        return [self.path(name.strip('"')) for name in re.split(r' +(?="?[/~])', listed) if name != "none"]

    @property
    def needs_openssh(self) -> str:
        """The directive, if any, that paramiko cannot follow."""
        if self.get("controlpath") and os.path.exists(self.path(self.get("controlpath"))):  # noqa: PTH110
            return "controlpath"
        return next((directive for directive in _OPENSSH_ONLY if self.enabled(directive)), "")

    def path(self, text: str) -> Path:
        return Path(os.path.expanduser(self.expand(os.path.expandvars(text))))  # noqa: PTH111

    def expand(self, text: str) -> str:
        if "%" not in text:
            return text
        tokens = {
            "%": "%",
            "d": str(Path.home()),
            "h": self.hostname,
            "i": str(os.getuid()),
            "k": self.get("hostkeyalias", self.alias),
            "L": socket.gethostname().partition(".")[0],
            "l": socket.gethostname(),
            "n": self.alias,
            "p": str(self.port),
            "r": self.user,
            "u": getpass.getuser(),
        }
        return re.sub(r"%(.)", lambda token: tokens.get(token[1], token[0]), text)


def look_up(address: SshAddress, config_file: str, *, key: str = "", jump: str = "") -> HostConfig:
    given = {"-F": config_file, "-l": address.user, "-p": str(address.port or ""), "-i": key, "-J": jump}
    arguments = [word for flag, value in given.items() if value for word in (flag, value)]
    if shutil.which("ssh"):
        return HostConfig(address.host, _ask_openssh([*arguments, "--", address.host]), arguments)
    options = _read_plain_config(address.host, config_file)
    for directive, flag in (("user", "-l"), ("port", "-p"), ("identityfile", "-i"), ("proxyjump", "-J")):
        if given[flag]:
            options[directive] = [given[flag]]
    return HostConfig(address.host, options, arguments)


def _ask_openssh(arguments: list[str]) -> dict[str, list[str]]:
    try:
        done = subprocess.run(
            ["ssh", "-G", *arguments], stdin=subprocess.DEVNULL, capture_output=True, timeout=30
        )
    except (OSError, ValueError, subprocess.TimeoutExpired) as error:
        raise _bad_config(str(error)) from error
    if done.returncode:
        raise _bad_config(excerpt(os.fsdecode(done.stderr)))
    options: dict[str, list[str]] = {}
    for line in os.fsdecode(done.stdout).splitlines():
        directive, _, value = line.partition(" ")
        options.setdefault(directive.lower(), []).append(value)
    return options


def _read_plain_config(host: str, config_file: str) -> dict[str, list[str]]:
    import paramiko

    file = Path(config_file or Path.home() / ".ssh/config")
    try:
        text = file.read_text(encoding="utf-8") if config_file or file.exists() else ""
        if beyond := re.search(r"(?im)^\s*(Include|Match)\b", text):
            raise _bad_config(
                f"{file} uses {beyond[1]}, which needs the `ssh` program, and that is not installed."
            )
        found = paramiko.SSHConfig.from_text(text).lookup(host)
    except (OSError, ValueError, paramiko.SSHException) as error:
        raise _bad_config(f"{file}: {error}") from error
    return {name: value if isinstance(value, list) else [value] for name, value in found.items() if value}


def _bad_config(fault: str) -> ConnectError:
    return ConnectError("respira_ssh_config", f"The SSH configuration cannot be used.\n{fault}")
