"""The sites that a user has named, kept in sites.json."""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Literal

from respira_tui.errors import RespiraError
from respira_tui.paths import config_dir
from respira_tui.site.private_json import locked, read_json, write_json
from respira_tui.site.saved import credentials as vault
from respira_tui.site.saved.addresses import check_target, ssh_address, web_address
from respira_tui.site.saved.credentials import Credentials

FORMAT = 1

Kind = Literal["rest", "ssh", "local"]


@dataclass(frozen=True)
class SavedSite:
    """How to reach a site. It holds no secret. Sites that are not saved have no name."""

    name: str
    target: str  # https://…, ssh://[user@]host[:port]/path, or a folder
    user: str = ""  # the WordPress login; over SSH and locally, empty means the first administrator
    url: str = ""  # which site of a multisite
    wp: str = ""  # the shell command that starts WP-CLI
    php: str = ""  # the PHP that runs it
    run_as: str = ""  # a system user to become with sudo
    allow_root: bool = False
    ssh_config: str = ""
    ssh_key: str = ""
    ssh_jump: str = ""
    ca_file: str = ""  # a private certificate authority, in PEM
    allow_http: bool = False
    vendor: bool = False  # it runs Respira's own plugin, and its password is an API key
    groups: list[str] = field(default_factory=list)
    values: dict[str, Any] = field(default_factory=dict)
    secrets_in: str = ""  # keyring or file; set by `add_site`

    @property
    def kind(self) -> Kind:
        scheme = self.target.partition("://")[0].lower() if "://" in self.target else ""
        return "ssh" if scheme == "ssh" else "rest" if scheme else "local"

    @property
    def address(self) -> str:
        return f"{self.target} {self.url}".strip()


def normalise(site: SavedSite) -> SavedSite:
    """The same site with its target checked, and every local path absolute."""
    check_target(site.target, site.url)
    if site.kind == "rest":
        target = web_address(site.target)
    elif site.kind == "ssh":
        ssh_address(site.target)
        target = site.target
    else:
        target = _absolute(site.target)
    return replace(
        site,
        target=target,
        ssh_config=_absolute(site.ssh_config),
        ssh_key=_absolute(site.ssh_key),
        ca_file=_absolute(site.ca_file),
    )


def _absolute(path: str) -> str:
    # Not resolved: `current` must keep following a deployment's symlink.
    return path and os.path.abspath(os.path.expanduser(path))  # noqa: PTH100, PTH111


def name_fault(name: str, of: str = "site") -> str | None:
    is_good = re.fullmatch(r"\w[\w.-]{0,63}", name)
    return None if is_good else f"A {of}'s name is up to 64 letters, digits, dots, hyphens and underscores."


def sites_file() -> Path:
    return config_dir() / "sites.json"


def list_sites() -> list[SavedSite]:
    """In order of name."""
    return [_site(name, entry) for name, entry in sorted(_read()["sites"].items())]


def find_site(name: str) -> SavedSite | None:
    entry = _read()["sites"].get(name)
    return None if entry is None else _site(name, entry)


def get_site(name: str) -> SavedSite:
    if site := find_site(name):
        return site
    raise unknown_site(name, f"No saved site is named {name!r}.")


def default_site() -> SavedSite | None:
    return find_site(str(_read().get("default")))


def groups() -> dict[str, list[SavedSite]]:
    members: dict[str, list[SavedSite]] = {}
    for site in list_sites():
        for group in site.groups:
            members.setdefault(group, []).append(site)
    return dict(sorted(members.items()))


def add_site(
    site: SavedSite, credentials: Credentials | None = None, *, default: bool = False, overwrite: bool = False
) -> SavedSite:
    """Save a site, and return it as saved. The first becomes the default.

    Overwriting without `credentials` keeps those that the site had, unless its target changes.
    """
    if fault := name_fault(site.name):
        raise RespiraError("respira_bad_site_name", f"{site.name!r} cannot name a site.", hint=fault)
    site = normalise(site)
    with _editing() as stored:
        entry = stored["sites"].get(site.name, {})
        old = _site(site.name, entry) if entry else None
        if old and not overwrite:
            raise RespiraError(
                "respira_site_exists",
                f"A site is already saved as {site.name!r}.",
                hint="Choose another name, or remove that one first.",
            )
        if old and credentials is None and old.target == site.target:
            secrets_in = old.secrets_in
        else:
            secrets_in = vault.store(site.name, credentials) if credentials else ""
            if old and old.secrets_in != secrets_in:
                vault.forget(old.name, old.secrets_in)
        site = replace(site, secrets_in=secrets_in)
        _put(stored, site)
        if default or len(stored["sites"]) == 1:
            stored["default"] = site.name
    return site


def change_sites(names: Iterable[str], change: Callable[[SavedSite], SavedSite]) -> None:
    """Change all the sites or none. Not for connection settings, which it does not check."""
    with _editing() as stored:
        for name in names:
            _put(
                stored,
                change(_site(name, stored["sites"][name]) if name in stored["sites"] else get_site(name)),
            )


def remove_site(name: str) -> None:
    """Forget a site and its credentials. Nothing changes on the site itself."""
    with _editing() as stored:
        vault.forget(name, get_site(name).secrets_in)
        del stored["sites"][name]
        if stored.get("default") == name:
            del stored["default"]


def set_default(name: str) -> None:
    with _editing() as stored:
        stored["default"] = get_site(name).name


def unknown_site(name: str, message: str, *, advice: str = "") -> RespiraError:
    """`advice` joins the hint unless a saved site has a similar name."""
    from difflib import get_close_matches

    near = get_close_matches(name, _read()["sites"], n=1)
    usual = f"`respira-tui site list` shows the saved sites. {advice}".strip()
    hint = f"Did you mean {near[0]!r}?" if near else usual
    return RespiraError("respira_unknown_site", message, hint=hint)


def _read() -> dict[str, Any]:
    stored = read_json(sites_file()) or {"version": FORMAT, "sites": {}}
    version = stored.get("version")
    if isinstance(version, int) and version > FORMAT:
        raise RespiraError(
            "respira_bad_file",
            f"{sites_file()} was written by a newer respira-tui.",
            hint="Update respira-tui.",
        )
    if version != FORMAT or not isinstance(stored.get("sites"), dict):
        raise _malformed(f'it needs "version": {FORMAT} and an object named "sites"')
    return stored


@contextmanager
def _editing() -> Iterator[dict[str, Any]]:
    with locked(config_dir()):
        stored = _read()
        yield stored
        write_json(sites_file(), stored)


def _put(stored: dict[str, Any], site: SavedSite) -> None:
    unknown = {
        key: value for key, value in stored["sites"].get(site.name, {}).items() if key not in vars(site)
    }
    stored["sites"][site.name] = {k: v for k, v in vars(site).items() if v and k != "name"} | unknown


def _site(name: str, entry: Any) -> SavedSite:
    if not isinstance(entry, dict) or not entry.get("target"):
        raise _malformed(f'{name!r} has no "target"')
    blank = SavedSite("", "")
    known = {f.name: entry[f.name] for f in fields(SavedSite) if entry.get(f.name) is not None}
    for key, value in known.items():
        example = getattr(blank, key)
        if type(value) is not type(example) or (key == "groups" and not all(type(g) is str for g in value)):
            wanted = {str: "text", bool: "true or false", list: "a list of names", dict: "an object"}
            raise _malformed(f"{json.dumps(key)} of {name!r} must be {wanted[type(example)]}")
    known["name"] = name
    return SavedSite(**known)


def _malformed(fault: str) -> RespiraError:
    return RespiraError(
        "respira_bad_file", f"{sites_file()} cannot be used: {fault}.", hint="Correct the file."
    )
