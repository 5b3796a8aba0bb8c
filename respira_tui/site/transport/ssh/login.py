"""SSH authentication: keys, an agent, a password, or keyboard-interactive."""

import base64
import os
import socket
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import paramiko
from paramiko.agent import AgentSSH

from respira_tui.errors import ConnectError
from respira_tui.site.connection import Prompter
from respira_tui.site.transport.ssh.config import HostConfig
from respira_tui.text import one_line

_TRIES = 3
_KEY_CLASSES = (paramiko.Ed25519Key, paramiko.ECDSAKey, paramiko.RSAKey)

Attempt = Callable[[], list[str]]


class Login:
    """Remembers the user's answers, so that reconnecting asks nothing twice."""

    def __init__(self, config: HostConfig, prompter: Prompter | None, password: Callable[[], str]) -> None:
        self._config = config
        self._prompter = None if config.enabled("batchmode") else prompter
        self._stored_password = password
        self._password = ""
        self._keys: dict[Path, paramiko.PKey] = {}
        self._who = f"{config.user}@{config.hostname}"
        self._allowed: list[str] = []
        self._notes: list[str] = []
        # Whether OpenSSH has a login method that paramiko lacks.
        self.openssh_may_succeed = False

    def authenticate(self, transport: paramiko.Transport) -> None:
        self._allowed = ["publickey", "password", "keyboard-interactive"]
        self._notes = []
        with closing(_Agent(self._config)) as agent:
            for attempt in self._attempts(transport, agent):
                try:
                    self._allowed = attempt() or self._allowed
                except paramiko.BadAuthenticationType as error:
                    self._allowed = error.allowed_types
                except (paramiko.SSHException, EOFError, OSError):
                    pass
                if transport.is_authenticated():
                    return
                if not transport.is_active():
                    self._notes.append("The server hung up, perhaps after too many attempts.")
                    break
        self._password = ""
        self.openssh_may_succeed |= any(method.startswith("gssapi") for method in self._allowed)
        raise ConnectError(
            "respira_ssh_login",
            " ".join([f"{self._who} refused the login. It takes: {', '.join(self._allowed)}.", *self._notes]),
            hint="Check the user name. Name the right key with IdentityFile in your SSH configuration, "
            "or add it to your agent. Passwords and passphrases are asked for only on a terminal.",
        )

    def _attempts(self, transport: paramiko.Transport, agent: "_Agent") -> Iterator[Attempt]:
        user = self._config.user
        if self._may_use("publickey", "pubkeyauthentication"):
            for key in self._candidate_keys(agent):
                yield partial(transport.auth_publickey, user, key)
                if "publickey" not in self._allowed:
                    break
        # Get the server's methods before asking the user for a password. Some gateways need no more.
        yield partial(transport.auth_none, user)
        known = self._password or self._stored_password()
        for _ in range(_TRIES):
            if self._may_use("password", "passwordauthentication"):
                if not (password := known or self._ask(f"Password for {self._who}")):
                    return
                self._password, known = password, ""
                yield partial(transport.auth_password, user, password, fallback=False)
            elif self._may_use("keyboard-interactive", "kbdinteractiveauthentication"):
                if not (known or self._prompter):
                    return
                given_up: list[bool] = []
                yield partial(transport.auth_interactive, user, partial(self._answer, known, given_up))
                if given_up:
                    return
                known = ""

    def _may_use(self, method: str, directive: str) -> bool:
        preferred = self._config.get("preferredauthentications", method).split(",")
        return method in self._allowed and method in preferred and self._config.enabled(directive, True)

    def _candidate_keys(self, agent: "_Agent") -> Iterator[paramiko.PKey]:
        """Named keys come first, since a server allows few attempts and an agent may hold many."""
        in_agent = {key.asbytes(): key for key in agent.get_keys()}
        locked = []
        for file in self._config.key_files:
            if held := in_agent.pop(_public_half(file), None):
                yield held
            elif os.path.isfile(file):  # noqa: PTH113
                try:
                    yield from self._load(file, None)
                except paramiko.PasswordRequiredException:
                    locked.append(file)
        others = [] if self._config.enabled("identitiesonly") else list(in_agent.values())
        if not self._config.names_keys:
            yield from others
            others = []
        for file in locked:
            yield from self._unlock(file)
        yield from others

    def _unlock(self, file: Path) -> Iterator[paramiko.PKey]:
        for attempt in range(_TRIES):
            passphrase = self._ask(f"{'Wrong passphrase. ' if attempt else ''}Passphrase for {file}")
            if not passphrase:
                break
            if keys := self._load(file, passphrase):
                yield from keys
                return
        self._notes.append(f"{file} needs its passphrase.")

    def _load(self, file: Path, passphrase: str | None) -> list[paramiko.PKey]:
        # PKey.from_path would derive the key from the passphrase twice, which takes most of a second.
        for key_class in () if file in self._keys else _classes_for(file):
            try:
                key = key_class.from_private_key_file(str(file), passphrase)
            except paramiko.PasswordRequiredException:
                raise
            except Exception:  # A key of another kind fails in many ways.
                continue
            with suppress(OSError, ValueError):
                key.load_certificate(Path(f"{file}-cert.pub").read_text(encoding="utf-8"))
            self._keys[file] = key
            break
        if file not in self._keys and passphrase is None:
            self.openssh_may_succeed = True
            self._notes.append(
                f"{file} is unreadable, or a kind of key (DSA, a security key) that needs OpenSSH."
            )
        return [self._keys[file]] if file in self._keys else []

    def _answer(
        self,
        known: str,
        given_up: list[bool],
        _title: str,
        instructions: str,
        prompts: list[tuple[str, bool]],
    ) -> list[str]:
        answers = []
        for prompt, _echo in prompts:
            is_password = "password" in prompt.lower() and "time" not in prompt.lower()
            question = one_line(
                f"{self._who}: {instructions} {prompt}".replace("  ", " ").strip().rstrip(":")
            )
            answer = known if is_password and known else self._ask(question)
            if not answer:
                given_up.append(True)
            elif is_password:
                self._password = answer
            answers.append(answer)
        return answers

    def _ask(self, question: str) -> str:
        return (self._prompter.secret(question) if self._prompter else None) or ""


class _Agent(AgentSSH):
    """paramiko's own Agent knows only SSH_AUTH_SOCK, not IdentityAgent."""

    def __init__(self, config: HostConfig) -> None:
        super().__init__()
        named = config.options.get("identityagent", ["SSH_AUTH_SOCK"])[0]
        path = os.environ.get(named, "") if named == "SSH_AUTH_SOCK" else str(config.path(named))
        self._socket = socket.socket(socket.AF_UNIX)
        # Long enough for someone to confirm a signature.
        self._socket.settimeout(60)
        if path and named != "none":
            with suppress(OSError, paramiko.SSHException):
                self._socket.connect(path)
                self._connect(self._socket)  # type: ignore[attr-defined]

    def close(self) -> None:
        self._socket.close()


def _public_half(file: Path) -> bytes:
    """The public key that goes with a key file, which is readable even when that is locked."""
    with suppress(OSError, ValueError, IndexError):
        return base64.b64decode(
            (file if file.suffix == ".pub" else Path(f"{file}.pub")).read_bytes().split()[1]
        )
    with suppress(OSError, ValueError, IndexError):
        packed = base64.b64decode(file.read_bytes().split(b"-----")[2])
        if packed.startswith(magic := b"openssh-key-v1\0"):
            message = paramiko.Message(packed.removeprefix(magic))
            _cipher, _kdf, _kdf_options = (message.get_binary() for _ in range(3))
            message.get_int()
            return message.get_binary()
    return b""


def _classes_for(file: Path) -> tuple[type[paramiko.PKey], ...]:
    if not (public := _public_half(file)):
        return _KEY_CLASSES
    kind = paramiko.Message(public).get_binary().decode(errors="replace")
    return tuple(key_class for key_class in _KEY_CLASSES if kind in key_class.identifiers())
