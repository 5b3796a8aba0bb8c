"""`site add`, `site import`, `site list` and `site remove`."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from respira_tui.cli.completers import site_names
from respira_tui.cli.invocation import Group, Invocation, announce
from respira_tui.cli.render.output import Cell, accent, bad, bold, dim, good, note, say, table
from respira_tui.cli.render.questions import TerminalPrompter, ask, can_ask, terminal_prompter
from respira_tui.errors import RespiraError

if TYPE_CHECKING:
    from collections.abc import Sequence

    from respira_tui.site.saved.credentials import Credentials
    from respira_tui.site.saved.sites import SavedSite

_FILE = click.Path(exists=True, dir_okay=False)


@click.group(cls=Group)
def site() -> None:
    """Add, list and remove saved sites. `--site NAME` then reaches one."""


@site.command()
@click.argument("name")
@click.argument("target", metavar="[ADDRESS]", required=False)
@click.option("--default", is_flag=True, help="Use it when no site is named. The first one saved is.")
@click.option("--replace", is_flag=True, help="Replace the saved site of this name.")
@click.option("--no-check", is_flag=True, help="Save it without connecting first.")
@click.option("--group", "groups", metavar="NAME", multiple=True, help="A group that it belongs to.")
@click.option("--wp", metavar="COMMAND", help="How to start WP-CLI there.")
@click.option("--php", metavar="PATH", help="The PHP that runs WP-CLI.")
@click.option("--run-as", metavar="USER", help="A system user to become with sudo.")
@click.option("--allow-root", is_flag=True, help="Let WP-CLI run as root.")
@click.option("--ssh-key", type=_FILE, help="The private key to log in with.")
@click.option("--ssh-jump", metavar="HOST", help="A host to connect through.")
@click.option("--ca-file", type=_FILE, help="A private certificate authority, in PEM.")
@click.option("--allow-http", is_flag=True, help="Send the password over plain HTTP.")
@click.option("--vendor", is_flag=True, help="It runs Respira's own plugin; the key is RESPIRA_API_KEY.")
@click.pass_obj
def add(
    invocation: Invocation,
    /,
    name: str,
    target: str | None,
    default: bool,
    replace: bool,
    no_check: bool,
    groups: Sequence[str],
    **settings: Any,
) -> None:
    """Try a site, and save it. ADDRESS is https://…, ssh://[user@]host[:port]/path, an @alias or a folder.

    For https://, the application password is asked for, or read from RESPIRA_PASSWORD. It is kept in the
    system keyring, or else in a file that only you can read.
    """
    import dataclasses

    from respira_tui.jobs.groups import check_name
    from respira_tui.site.saved import sites as saved
    from respira_tui.site.targets import open_site, resolve

    if not (target := target or invocation.site):
        raise click.UsageError("Give the site's ADDRESS after its NAME.")
    for group in groups:
        check_name(group)
    if not replace and saved.find_site(name):
        message = f"A site is already saved as {name!r}."
        raise RespiraError("respira_site_exists", message, hint="Choose another name, or add --replace.")
    entry = resolve(target, user=invocation.user, url=invocation.url, ssh_config=invocation.ssh_config)
    given = {key: value for key, value in {**settings, "groups": list(groups)}.items() if value}
    if entry.name != name:
        # Reuse the connection settings of a saved site with this address, but not its groups and values.
        entry = dataclasses.replace(entry, groups=[], values={})
    entry = dataclasses.replace(entry, **given)
    if entry.kind == "rest" and not (entry.user or entry.vendor) and can_ask():
        entry = dataclasses.replace(entry, user=ask("WordPress login"))
    credentials = _credentials(entry)
    if not no_check:
        with open_site(
            entry, user=entry.user, credentials=credentials, prompter=terminal_prompter()
        ) as trial:
            announce(trial)
    entry = saved.add_site(
        dataclasses.replace(entry, name=name), credentials, default=default, overwrite=replace
    )
    record = _record(entry, saved.default_site())
    use = "It is the default site." if record["default"] else f"Reach it with {accent(f'--site {name}')}"
    invocation.show(record, lambda: say(f"{good('✓')} Saved {bold(name)}. {use}"))
    if entry.secrets_in == "file":
        note(dim("There is no system keyring, so the password is in a file that only you can read."))


@site.command("import")
@click.argument("file", required=False, type=click.Path(dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Take the file's key for sites that are saved already.")
@click.pass_obj
def import_saved(invocation: Invocation, file: Path | None, replace: bool) -> None:
    """Save the sites that Respira's own client knows. FILE defaults to ~/.respira/config.json."""
    from respira_tui.site.vendor.config import import_sites

    outcomes = import_sites(file, replace=replace)
    looks = {"added": good, "replaced": good, "failed": bad}
    rows: list[list[Cell]] = [
        [(one.status, looks.get(one.status, dim)), (one.name, accent), one.target, " ".join(one.notes)]
        for one in outcomes
    ]
    records = [vars(outcome) for outcome in outcomes]
    invocation.show(records, lambda: table(rows) if rows else say("It lists no sites."))
    click.get_current_context().exit(int(any(outcome.status == "failed" for outcome in outcomes)))


@site.command("list")
@click.pass_obj
def list_saved(invocation: Invocation) -> None:
    """List the saved sites."""
    from respira_tui.site.saved import sites as saved

    default = saved.default_site()
    records = [_record(entry, default) for entry in saved.list_sites()]
    invocation.show(records, lambda: _say_list(records))


@site.command()
@click.argument("name", shell_complete=site_names)
@click.pass_obj
def remove(invocation: Invocation, name: str) -> None:
    """Forget a saved site and its password. Nothing changes on the site."""
    from respira_tui.site.saved.sites import remove_site

    remove_site(name)
    invocation.show({"name": name, "removed": True}, lambda: say(f"{good('✓')} Removed {bold(name)}."))


def _credentials(entry: SavedSite) -> Credentials | None:
    from respira_tui.site.saved.credentials import Credentials, load

    rest = entry.kind == "rest"
    variable = "RESPIRA_API_KEY" if entry.vendor else "RESPIRA_PASSWORD" if rest else "RESPIRA_SSH_PASSWORD"
    password = os.environ.get(variable, "")
    if entry.vendor and not password and can_ask():
        password = TerminalPrompter().secret("Respira API key") or ""
    elif rest and not password and can_ask():
        note(dim("Application passwords are made in wp-admin, under Users, Profile."))
        password = TerminalPrompter().secret(f"Application password of {entry.user}") or ""
    wall = os.environ.get("RESPIRA_BASIC_AUTH", "") if rest else ""
    # The address may be one that is saved already, with its secrets.
    kept = load(entry.name, entry.secrets_in)
    return Credentials(password or kept.password, wall or kept.basic_auth) or None


def _record(entry: SavedSite, default: SavedSite | None) -> dict[str, Any]:
    return {**vars(entry), "kind": entry.kind, "default": bool(default and default.name == entry.name)}


def _say_list(records: Sequence[dict[str, Any]]) -> None:
    if not records:
        say(f"No saved sites. Save one with {accent('respira-tui site add NAME ADDRESS')}")
        return
    table(
        (
            [
                (record["name"] + (" (default)" if record["default"] else ""), accent),
                f"{record['target']} {record['url']}".strip(),
                record["user"]
                or (
                    "first administrator"
                    if record["kind"] != "rest"
                    else ("API key" if record["vendor"] else ""),
                    dim,
                ),
                ", ".join(record["groups"]),
            ]
            for record in records
        ),
        ["NAME", "ADDRESS", "USER", "GROUPS"],
        shrink=1,
    )
