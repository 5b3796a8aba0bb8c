"""Finds and opens the site that an argument, the environment or the current folder names."""

from __future__ import annotations

import os
import stat
from contextlib import suppress
from dataclasses import replace
from os.path import isdir, isfile  # pathlib's tests raise in a folder that one may not search
from pathlib import Path
from typing import TYPE_CHECKING

from respira_tui.errors import RespiraError
from respira_tui.site.connection import Connection, Prompter
from respira_tui.site.saved import credentials as vault
from respira_tui.site.saved import sites as saved
from respira_tui.site.saved.addresses import ssh_address
from respira_tui.site.saved.credentials import Credentials
from respira_tui.site.saved.sites import SavedSite, normalise

if TYPE_CHECKING:
    from respira_tui.site.api import Site

_LONG_LIVED_CLIENTS = ("ui", "mcp")


def open_site(
    spec: str | SavedSite | None,
    *,
    user: str | None = None,
    url: str | None = None,
    ssh_config: str | Path | None = None,
    prompter: Prompter | None = None,
    client: str = "",
    credentials: Credentials | None = None,
    start: bool = False,
) -> Site:
    """The site that `spec` names. A SavedSite with `credentials` tries one out before it is saved.

    Nothing is sent until the first request, unless `start` is set: then WordPress boots in the background.
    """
    if credentials and isinstance(spec, SavedSite):
        # A password goes with its own login, whatever RESPIRA_USER says.
        user = user or spec.user
    site = resolve(spec, user=user, url=url, ssh_config=ssh_config)
    if credentials is None and _keeps_own_login(site):
        credentials = vault.load(site.name, site.secrets_in)
    connection = _connection_to(site, credentials, prompter, spare=client in _LONG_LIVED_CLIENTS)
    if start:
        try:
            connection.start()
        except BaseException:
            connection.close()
            raise

    # Imported late, so that pydantic loads while WordPress boots.
    from respira_tui.site.api import Site
    from respira_tui.site.models import Run, SiteInfo
    from respira_tui.site.replies import adapter_for

    if start and site.kind != "rest" and client not in _LONG_LIVED_CLIENTS:
        # There is also time to get ready for the replies that most commands wait for.
        adapter_for(SiteInfo)
        adapter_for(Run)
    return Site(connection, name=site.name, client=client)


def resolve(
    spec: str | SavedSite | None,
    *,
    user: str | None = None,
    url: str | None = None,
    ssh_config: str | Path | None = None,
) -> SavedSite:
    """Combine `spec`, the options and the environment into one site's settings."""
    spec = spec or os.environ.get("RESPIRA_SITE")
    site = spec if isinstance(spec, SavedSite) else _named(spec) if spec else _implied()
    if site.kind == "rest" and not _keeps_own_login(site):
        user = user or os.environ.get("RESPIRA_USER")
        # A saved site keeps its own `vendor` setting, so it never receives another site's key.
        if os.environ.get("RESPIRA_API_KEY") and not (site.name or user or isinstance(spec, SavedSite)):
            site = replace(site, vendor=True)
    return normalise(
        replace(
            site,
            user=user or site.user,
            url=url or site.url,
            ssh_config=str(ssh_config or site.ssh_config),
            wp=site.wp or os.environ.get("RESPIRA_WP", ""),
            php=site.php or os.environ.get("RESPIRA_PHP", ""),
            allow_http=site.allow_http or os.environ.get("RESPIRA_ALLOW_HTTP") == "1",
        )
    )


def _connection_to(
    site: SavedSite, credentials: Credentials | None, prompter: Prompter | None, *, spare: bool = False
) -> Connection:
    if site.kind == "rest" and site.vendor:
        from respira_tui.site.vendor.connection import VendorConnection

        return VendorConnection(site, credentials, prompter)
    if site.kind == "rest":
        from respira_tui.site.transport.rest.connection import RestConnection

        return RestConnection(site, credentials, prompter)

    from respira_tui.site.transport.pipe.connection import PipeConnection
    from respira_tui.site.transport.pipe.shell import LocalShell

    if site.kind == "local":
        return PipeConnection(site, LocalShell(), site.target, spare=spare)

    from respira_tui.site.transport.ssh.shell import SshShell

    shell = SshShell(site, credentials, prompter)
    return PipeConnection(site, shell, ssh_address(site.target).path, spare=spare)


def wordpress_around(folder: Path) -> Path | None:
    """The nearest folder, at or above this one, in which WP-CLI would find a site."""
    for place in (folder, *folder.parents):
        # Anyone can leave a file in /tmp, and WP-CLI would run it as us.
        if isdir(place) and place.stat().st_mode & stat.S_ISVTX:  # noqa: PTH112
            return None
        if isfile(place / "wp-load.php") or isfile(place / "wp-config.php"):  # noqa: PTH113
            return place
        for name in ("wp-cli.local.yml", "wp-cli.yml"):
            if isfile(place / name):  # noqa: PTH113
                from respira_tui.site.saved.aliases import names_a_path

                if names_a_path(place / name):
                    return place
    return None


def _keeps_own_login(site: SavedSite) -> bool:
    """Passwords in the environment are meant for RESPIRA_SITE, so another site that has its own gets none."""
    meant = os.environ.get("RESPIRA_SITE")
    if not (meant and site.secrets_in):
        return False
    with suppress(RespiraError):
        return _named(meant).target != site.target
    return True


def _named(spec: str) -> SavedSite:
    if "://" in spec:
        return _with_saved_settings(normalise(SavedSite("", spec)))
    if spec.startswith("@"):
        from respira_tui.site.saved.aliases import from_alias

        return from_alias(spec)
    if "/" not in spec and (site := saved.find_site(spec)):
        return site
    site = normalise(SavedSite("", spec))
    if isdir(site.target):  # noqa: PTH112
        return _with_saved_settings(site)
    advice = "" if spec.startswith(("/", ".", "~")) else "An address starts with https:// or ssh://."
    raise saved.unknown_site(spec, f"{spec!r} is neither a saved site nor a folder.", advice=advice)


def _implied() -> SavedSite:
    try:
        folder = wordpress_around(Path.cwd())
    except FileNotFoundError:
        folder = None
    if folder:
        return _with_saved_settings(SavedSite("", str(folder)))
    if site := saved.default_site():
        return site
    hint = "Pass --site https://…, ssh://host/path or a folder, or save one with `respira-tui site add`."
    if others := saved.list_sites():
        hint = f"Pass --site, such as --site {others[0].name}. No saved site is the default."
    raise RespiraError(
        "respira_no_site", "No site is named, and this folder is not inside a WordPress.", hint=hint
    )


def _with_saved_settings(site: SavedSite) -> SavedSite:
    """Use the settings of the only saved site with this target. A multisite's subsite does not count."""
    same = [other for other in saved.list_sites() if other.target == site.target and not other.url]
    return same[0] if len(same) == 1 else site
