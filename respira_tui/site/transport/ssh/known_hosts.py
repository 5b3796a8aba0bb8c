"""known_hosts as OpenSSH reads and writes it: hashed names, patterns, ports and markers."""

import base64
import hashlib
import hmac
import os
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from respira_tui.errors import ConnectError
from respira_tui.site.connection import Prompter
from respira_tui.site.transport.ssh.config import HostConfig


class Entry(NamedTuple):
    marker: str  # @revoked, @cert-authority or empty
    key_type: str
    key: str  # in base64
    file: Path
    line: int


class KnownHosts:
    """What is known about one host."""

    def __init__(self, config: HostConfig) -> None:
        self._config = config
        host = config.hostname.lower()
        self.name = config.get("hostkeyalias") or (host if config.port == 22 else f"[{host}]:{config.port}")
        self._own_files = config.files("userknownhostsfile", "~/.ssh/known_hosts ~/.ssh/known_hosts2")
        self._files = self._own_files + config.files("globalknownhostsfile", "/etc/ssh/ssh_known_hosts")
        self._entries = list(self._find(self.name))
        self._keys = [entry for entry in self._entries if not entry.marker]

    @property
    def key_types(self) -> set[str]:
        return {entry.key_type for entry in self._keys}

    @property
    def has_authority(self) -> bool:
        return not self._keys and any(entry.marker == "@cert-authority" for entry in self._entries)

    def verify(self, key_type: str, blob: bytes, prompter: Prompter | None) -> None:
        key = base64.b64encode(blob).decode()
        fingerprint = "SHA256:" + base64.b64encode(hashlib.sha256(blob).digest()).decode().rstrip("=")
        # Like OpenSSH, take a key that is known for the host without its port.
        entries = (
            self._entries if self._keys else [*self._entries, *self._find(self._config.hostname.lower())]
        )
        markers = {entry.marker for entry in entries if entry.key == key}
        if "@revoked" in markers:
            raise ConnectError(
                "respira_host_key_changed", f"The host key of {self.name} is marked as revoked."
            )
        if "" in markers:
            return
        if self._keys:
            old = self._keys[0]
            raise ConnectError(
                "respira_host_key_changed",
                f"The host key of {self.name} has changed: it is now {fingerprint}, which is not the one at "
                f"{old.file}:{old.line}. Someone may be intercepting the connection.",
                hint="If the host confirms the new key, remove the old one: "
                + shlex.join(["ssh-keygen", "-f", str(old.file), "-R", self.name]),
            )
        if not self._may_trust(key_type, fingerprint, prompter):
            raise ConnectError(
                "respira_host_key_unknown",
                f"The host key of {self.name} is not trusted yet ({key_type} {fingerprint}).",
                hint="Connect once from a terminal, with `respira-tui doctor` or `ssh`, and accept it.",
            )
        self._record(key_type, key)

    def _may_trust(self, key_type: str, fingerprint: str, prompter: Prompter | None) -> bool:
        policy = self._config.get("stricthostkeychecking", "ask").lower()
        if policy == "ask":
            return prompter is not None and prompter.trust_host_key(self.name, key_type, fingerprint)
        return policy in ("accept-new", "no", "off", "false")

    def _record(self, key_type: str, key: str) -> None:
        # Where the home is read-only, the key is trusted for as long as this object lives.
        self._keys.append(entry := Entry("", key_type, key, Path(os.devnull), 0))
        self._entries.append(entry)
        name = _hashed(self.name, os.urandom(20)) if self._config.enabled("hashknownhosts") else self.name
        with suppress(OSError, IndexError):
            file = self._own_files[0]
            file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            unfinished = file.exists() and file.read_bytes()[-1:] not in (b"", b"\n")
            with open(
                file, "a", encoding="utf-8", opener=lambda path, flags: os.open(path, flags, 0o600)
            ) as out:
                out.write("\n" * unfinished + f"{name} {key_type} {key}\n")

    def _find(self, name: str) -> Iterator[Entry]:
        for file in self._files:
            try:
                lines = file.read_text(encoding="utf-8", errors="replace").splitlines()
            except OSError:
                continue
            for number, line in enumerate(lines, 1):
                words = line.split()
                marker = words.pop(0) if words and words[0].startswith("@") else ""
                if len(words) >= 3 and not words[0].startswith("#") and _matches(words[0], name):
                    yield Entry(marker, words[1], words[2], file, number)


def _matches(patterns: str, name: str) -> bool:
    if patterns.startswith("|1|"):
        try:
            return patterns == _hashed(name, base64.b64decode(patterns.split("|")[2]))
        except ValueError:
            return False
    hits = [
        pattern for pattern in patterns.lower().split(",") if _fits(pattern.removeprefix("!"), name.lower())
    ]
    return bool(hits) and not any(pattern.startswith("!") for pattern in hits)


def _fits(pattern: str, name: str) -> bool:
    if "*" not in pattern and "?" not in pattern:
        return pattern == name
    return bool(re.fullmatch(re.escape(pattern).replace(r"\*", ".*").replace(r"\?", "."), name))


def _hashed(name: str, salt: bytes) -> str:
    digest = hmac.digest(salt, name.encode(), "sha1")
    return f"|1|{base64.b64encode(salt).decode()}|{base64.b64encode(digest).decode()}"
