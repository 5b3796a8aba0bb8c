"""Reading the three kinds of target: a web address, an SSH address and a folder."""

import ipaddress
import re
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from respira_tui.errors import RespiraError

_SSH = re.compile(
    r"(?:(?P<user>[^/]+)@)?(?:\[(?P<ipv6>[0-9a-fA-F:.%\w]+)\]|(?P<host>\w[\w.+-]*))"
    r"(?::(?P<port>\d{1,5})?)?(?P<path>[/~].*)?",
    re.DOTALL,
)


class SshAddress(NamedTuple):
    host: str
    user: str = ""
    port: int | None = None
    path: str = ""  # may start with ~; empty means where the login begins


def check_target(target: str, url: str) -> None:
    if re.search(r"[\x00-\x1f]", unquote(target) + url) or not target.strip():
        raise _bad_target("The site's address is empty or holds a control character.")


def web_address(text: str) -> str:
    """The site's home, from any address that someone might copy out of a browser."""
    try:
        parts = urlsplit(text.strip())
        _ = parts.port
    except ValueError:
        raise _bad_target("The site's web address has a malformed host or port.") from None
    if "@" in parts.netloc:
        raise RespiraError(
            "respira_bad_site",
            "A site's address cannot hold a login or password.",
            hint="Set RESPIRA_USER and RESPIRA_PASSWORD, and RESPIRA_BASIC_AUTH for a password wall.",
        )
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise _bad_target(f"{text!r} is not the address of a site.")
    path = re.sub(r"/(wp-admin|wp-json|wp-login\.php)(/.*)?$", "", parts.path).rstrip("/")
    return f"{parts.scheme}://{parts.netloc.lower()}{path}"


def ssh_address(text: str) -> SshAddress:
    """`[ssh://][user@]host[:port][/path]`, where `/~/site` and `~/site` are in the home folder."""
    found = _SSH.fullmatch(re.sub(r"(?i)^ssh://", "", text))
    if found and ":" in (found["user"] or ""):
        raise _bad_target("An SSH address cannot hold a password. You will be asked for it.")
    if not found or not 0 < int(found["port"] or 22) < 65536 or (found["user"] or "").startswith("-"):
        raise _bad_target("The SSH address is not of the form ssh://[user@]host[:port]/path.")
    path = re.sub(r"^/~", "~", unquote(found["path"] or ""))
    port = int(found["port"]) if found["port"] else None
    return SshAddress(found["ipv6"] or found["host"], unquote(found["user"] or ""), port, path)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _bad_target(message: str) -> RespiraError:
    return RespiraError(
        "respira_bad_site",
        message,
        hint="A site is a saved name, a WP-CLI @alias, https://…, ssh://[user@]host[:port]/path, or "
        "a folder.",
    )
