"""What every command shares: the global options, and the site that they name."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from respira_tui.cli.completers import sites
from respira_tui.cli.render.output import bold, dim, note, print_json, warn

if TYPE_CHECKING:
    from collections.abc import Callable

    from respira_tui.site.api import Site
    from respira_tui.site.connection import Prompter

_WAYS = {"rest": "REST", "ssh": "SSH", "local": "local WP-CLI"}


class Invocation:
    site: str | None = None
    user: str | None = None
    url: str | None = None
    ssh_config: Path | None = None
    if_interrupted = ""  # what the person should know if they press Ctrl+C now

    def __init__(self, *, json: bool) -> None:
        self.json = json
        self.known: dict[str, Any] = {}  # fields that `--json` reports beside an error

    def open_site(self, prompter: Prompter | None, *, client: str = "cli") -> Site:
        from respira_tui.site.targets import open_site

        return open_site(
            self.site,
            user=self.user,
            url=self.url,
            ssh_config=self.ssh_config,
            prompter=prompter,
            client=client,
            start=True,
        )

    def connect(self, *, greet: bool = True) -> Site:
        """The site, closed when the command ends. It says who is acting, and where, before any write."""
        from respira_tui.cli.render.questions import terminal_prompter

        context = click.get_current_context()
        if "site" not in context.meta:
            context.meta["site"] = context.with_resource(self.open_site(terminal_prompter()))
        site: Site = context.meta["site"]
        if greet and site.known_info:
            announce(site)
        elif greet:
            site.on_info(lambda _: announce(site))
        return site

    def connect_to_first(self, group: str) -> Site:
        """To ask about a playbook or a tool: the group's first site, or with no group the usual one."""
        from copy import copy

        from respira_tui.jobs.groups import members

        asking = copy(self)
        asking.site = members(group)[0].name if group else self.site
        return asking.connect(greet=False)

    def show(self, value: Any, for_people: Callable[[], None]) -> None:
        if self.json:
            print_json(value)
        else:
            for_people()

    def command(self, *words: str) -> str:
        """A command to suggest, aimed at the same site."""
        options = {
            "--site": self.site,
            "--ssh-config": self.ssh_config,
            "--url": self.url,
            "--user": self.user,
        }
        given = [str(part) for name, value in options.items() if value for part in (name, value)]
        return shlex.join(["respira-tui", *words, *given])


def announce(site: Site, login: str = "") -> None:
    """Asks the site about itself, unless the `login` is known."""
    if login:
        note(dim("Acting as ") + bold(login) + dim(f" on {site.connection.address}"))
        return
    info = site.info
    where = dim(f" on {info.name}, {info.url}, via {_WAYS[site.connection.kind]}")
    stage = warn(" · production") if info.environment == "production" else ""
    note(dim("Acting as ") + bold(info.user.login) + where + stage)


def is_given(value: Any) -> bool:
    if value == "":
        # An unset shell variable must not turn a job for one site or group into one for the default site.
        raise click.BadParameter("It is empty.")
    return bool(value)


def _keep(ctx: click.Context, option: click.Parameter, value: Any) -> None:
    if is_given(value) and ctx.obj:
        setattr(ctx.obj, str(option.name), value)


class _GlobalOption(click.Option):
    def __init__(self, name: str, **settings: Any) -> None:
        super().__init__([name], expose_value=False, callback=_keep, **settings)


_GLOBAL_OPTIONS = [
    _GlobalOption(
        "--site",
        metavar="SITE",
        help="A saved name, an @alias, https://…, ssh://[user@]host[:port]/path, or a folder.",
        shell_complete=sites,
    ),
    _GlobalOption("--user", metavar="LOGIN", help="The WordPress user to act as."),
    _GlobalOption("--url", metavar="URL", help="Which site of a multisite."),
    _GlobalOption(
        "--ssh-config",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        help="An SSH config in place of ~/.ssh/config.",
    ),
    _GlobalOption("--json", is_flag=True, help="Print JSON, for errors too."),
]


class Command(click.Command):
    """Takes the global options. Use as `@click.command(cls=Command)` above `@click.pass_obj`."""

    def __init__(self, *args: Any, **settings: Any) -> None:
        super().__init__(*args, **settings)
        self.params.extend(_GLOBAL_OPTIONS)


class Group(Command, click.Group):
    command_class = Command
