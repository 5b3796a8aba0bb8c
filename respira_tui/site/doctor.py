"""Diagnosing a connection: one check for each stage between this machine and the bridge."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from respira_tui import __version__
from respira_tui.errors import RespiraError
from respira_tui.site.api import Site
from respira_tui.site.framing import excerpt
from respira_tui.site.models import Health, SiteInfo
from respira_tui.site.saved.sites import SavedSite
from respira_tui.site.targets import open_site
from respira_tui.site.transport.pipe.connection import PipeConnection
from respira_tui.site.transport.rest.connection import RestConnection
from respira_tui.site.transport.ssh.shell import OpenSsh, SshShell


@dataclass(frozen=True)
class Check:
    name: str
    status: Literal["ok", "warning", "failed"]
    detail: str = ""  # what was found, or the cause
    fix: str = ""
    code: str = ""  # the error's, when it failed


# Each connection's stages in order, with their error codes. Any other error counts against the bridge.
_SSH = {
    "SSH settings": "ssh_config",
    "Network": "no_such_host unreachable ssh_handshake ssh_algorithms",
    "Host key": "host_key_unknown host_key_changed",
    "SSH login": "ssh_login keyring unsafe_file",
}
_PIPE = {
    "Folder": "no_folder restricted_shell",
    "WP-CLI": "wp_not_found wp_failed wp_hangs input_dropped root_refused run_as_failed",
    "PHP": "php_not_found php_unusable",
    "WordPress": "no_wordpress no_database no_such_subsite wordpress_failed wordpress_too_old unshared_cache",
    "Bridge": "",
    "User": "unknown_user insufficient_permissions",
}
_REST = {
    "Credentials": "no_credentials keyring unsafe_file plain_http",
    "Network": "no_such_host unreachable proxy tls certificate timeout disconnected bad_site",
    "Web server": "redirect password_wall firewall rate_limited unavailable server_error cached_reply",
    "WordPress": "not_wordpress rest_blocked no_such_subsite",
    "Login": "bad_credentials passwords_unavailable credentials_stripped",
    "Bridge": "",
    "User": "insufficient_permissions",
}


def diagnose(spec: str | SavedSite | None, **options: Any) -> Iterator[Check]:
    """One check for each stage, up to the first that fails. The arguments are those of `open_site`."""
    try:
        site = open_site(spec, **options)
    except RespiraError as error:
        yield _failed("Site", error)
        return
    with site:
        yield from diagnose_site(site)


def diagnose_site(site: Site) -> Iterator[Check]:
    connection = site.connection
    yield Check("Site", "ok", f"{connection.settings.name}: {connection.address}".removeprefix(": "))
    shell = connection.shell if isinstance(connection, PipeConnection) else None
    if isinstance(shell, SshShell) and not (yield from _log_in(shell)):
        return
    try:
        info = site.info
    except RespiraError as error:
        yield from _up_to(_PIPE if shell else _REST, error)
        return
    if not site.can("health"):
        yield from _vendor_checks(info)
        return
    if isinstance(connection, PipeConnection):
        yield from _pipe_checks(connection, info)
    elif isinstance(connection, RestConnection):
        yield from _rest_checks(connection, info)
    yield from _bridge_checks(info)
    try:
        health = site.health()
    except RespiraError as error:
        yield _failed("Storage", error)
        return
    for fault in health.broken_tools:
        yield Check("Tools", "warning", fault, "The plugin that adds it needs a fix.")
    yield _storage(health)
    if cron := health.cron:
        yield (
            Check("Cron", "warning", cron.fault, cron.fix)
            if cron.fault
            else Check("Cron", "ok", "No job is overdue.")
        )


def _log_in(shell: SshShell) -> Generator[Check, None, bool]:
    try:
        by_openssh = isinstance(shell.connect(), OpenSsh)
    except RespiraError as error:
        yield from _up_to(_SSH, error)
        return False
    config = shell.config
    way = config.get("proxyjump") or ("its ProxyCommand" if config.get("proxycommand") else "")
    yield Check("SSH settings", "ok", f"{config.user}@{config.hostname}, port {config.port}")
    yield Check("Network", "ok", f"through {way}" if way else "direct")
    yield Check("Host key", "ok", "trusted")
    yield Check("SSH login", "ok", "by the `ssh` program" if by_openssh else config.user)
    return True


def _up_to(chain: dict[str, str], error: RespiraError) -> Iterator[Check]:
    code = error.code.removeprefix("respira_")
    fallback = "Bridge" if "Bridge" in chain else "SSH settings"
    broken = next((name for name, codes in chain.items() if code in codes.split()), fallback)
    for name in chain:
        if name == broken:
            break
        # These stages were not tested if the bridge is missing or WP-CLI gave no answer.
        if not ((name, code) == ("Login", "bridge_missing") or (name, broken) == ("WP-CLI", "PHP")):
            yield Check(name, "ok")
    yield _failed(broken, error)


def _pipe_checks(connection: PipeConnection, info: SiteInfo) -> Iterator[Check]:
    hello, form = connection.hello, connection.launcher.form
    yield Check("Folder", "ok", str(hello.get("folder", "")))
    yield Check("WP-CLI", "ok", f"{hello.get('wp_cli')}, as `{form.wp}`")
    yield Check("PHP", "ok", f"{info.php}, {hello.get('php_binary')}")
    yield _wordpress(info)
    if hello.get("foreign_root"):
        yield Check(
            "File owner",
            "warning",
            "WP-CLI runs as root, so the web server will not be able to change what it uploads.",
            "Set the site's `run_as` to the user who owns wp-content.",
        )
    if cache := hello.get("unshared_cache"):
        yield Check(
            "Object cache",
            "warning",
            f"The site's object cache is {cache}, so the web server would not see a change made through "
            "WP-CLI. This connection can read and preview, but not write.",
            "Connect over REST. If WP-CLI does share the cache, define RESPIRA_TUI_SHARED_CACHE as true in "
            "wp-config.php.",
        )
    yield from _noise(connection.noise)


def _rest_checks(connection: RestConnection, info: SiteInfo) -> Iterator[Check]:
    yield Check("Credentials", "ok", f"an application password of {connection.identity.login}")
    yield Check(
        "Network", "ok", "HTTPS, certificate trusted" if connection.home.startswith("https") else "plain HTTP"
    )
    if connection.home == connection.address:
        yield Check("Web server", "ok", "passes requests on")
    else:
        yield Check(
            "Web server", "warning", f"Redirects to {connection.home}.", "Use that address: it is quicker."
        )
    yield _wordpress(info)
    if connection.identity.uses_key_header:
        yield Check(
            "Login",
            "warning",
            "The host strips the Authorization header, so the bridge's own header is used.",
            "Adding `CGIPassAuth On` to .htaccess saves a round trip at each start.",
        )
    else:
        yield Check("Login", "ok", "accepted")
    yield from _noise(connection.noise)


def _vendor_checks(info: SiteInfo) -> Iterator[Check]:
    yield _wordpress(info)
    yield Check("Login", "ok", "the API key is accepted")
    limits = "It has no previews, bulk runs, uploads or lists of changes."
    yield Check("Bridge", "warning", f"The site runs Respira's own plugin. {limits}", "SSH has them all.")


def _wordpress(info: SiteInfo) -> Check:
    return Check("WordPress", "ok", f"{info.wordpress}{' multisite' * info.multisite}, {info.url}")


def _noise(noise: str) -> Iterator[Check]:
    if said := excerpt(noise.replace("\ufeff", "(a byte-order mark)"), lines=2):
        yield Check(
            "Other output", "warning", said, "The site prints this beside its replies. It is ignored."
        )


def _bridge_checks(info: SiteInfo) -> Iterator[Check]:
    if info.bridge != __version__:
        detail = f"The site has {info.bridge}, and this is {__version__}."
        yield Check("Bridge", "warning", detail, "`respira-tui install` puts this version there.")
    else:
        yield Check("Bridge", "ok", f"{info.bridge}, {'installed' if info.installed else 'brought along'}")
    rights = (
        "may write and run playbooks" if info.user.can_manage else "may run playbooks, but not write them"
    )
    yield Check("User", "ok", f"{info.user.login} {rights}")


def _storage(health: Health) -> Check:
    if health.newer:
        detail = "A newer bridge stored this site's playbooks, so this one only reads them."
        return Check("Storage", "failed", detail, "Update respira-tui.", "respira_schema_newer")
    if health.cannot_create:
        detail = f"The bridge cannot create its tables. {health.cannot_create}"
        fix = "Give the site's database user the CREATE privilege."
        return Check("Storage", "failed", detail, fix, "respira_cannot_create_tables")
    if health.missing_tables and health.used:
        detail = f"Tables are gone, with what they held: {', '.join(health.missing_tables)}."
        fix = (
            "Import them if you have them. Otherwise `respira-tui install` or the next write makes new ones."
        )
        return Check("Storage", "warning", detail, fix)
    return Check(
        "Storage", "ok", "the tables are there" if health.used else "the first write makes the tables"
    )


def _failed(name: str, error: RespiraError) -> Check:
    return Check(name, "failed", error.message, error.hint, error.code)
