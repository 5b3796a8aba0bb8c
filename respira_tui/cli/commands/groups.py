"""`group`: sets of saved sites, and the values that each site has of its own."""

from collections.abc import Sequence

import click

from respira_tui.cli.arguments import argument_options, read_arguments
from respira_tui.cli.completers import group_names, site_names
from respira_tui.cli.invocation import Group, Invocation
from respira_tui.cli.render.output import accent, say, table
from respira_tui.cli.render.report import say_values


@click.group(cls=Group)
def group() -> None:
    """Gather saved sites. `run`, `push`, `restore` and `compare` then take `--group NAME`."""


@group.command()
@click.argument("name", shell_complete=group_names)
@click.argument("sites", metavar="SITE...", nargs=-1, required=True, shell_complete=site_names)
@click.pass_obj
def add(invocation: Invocation, name: str, sites: Sequence[str]) -> None:
    """Put saved sites in a group. A group exists while it has sites."""
    from respira_tui.jobs import groups

    groups.join(name, sites)
    _show_groups(invocation)


@group.command()
@click.argument("name", shell_complete=group_names)
@click.argument("sites", metavar="[SITE]...", nargs=-1, shell_complete=site_names)
@click.pass_obj
def remove(invocation: Invocation, name: str, sites: Sequence[str]) -> None:
    """Take sites out of a group: those named, or all. They stay saved."""
    from respira_tui.jobs import groups

    groups.leave(name, sites or [site.name for site in groups.members(name)])
    _show_groups(invocation)


@group.command("list")
@click.pass_obj
def list_groups(invocation: Invocation) -> None:
    """List the groups and their sites."""
    _show_groups(invocation)


@group.command()
@click.argument("name", metavar="SITE", shell_complete=site_names)
@argument_options
@click.option("--unset", metavar="NAME", multiple=True, help="Remove a value.")
@click.pass_obj
def values(
    invocation: Invocation, name: str, pairs: Sequence[str], json_args: str | None, unset: Sequence[str]
) -> None:
    """Show or set a site's own values. In a run on a group, they fill the inputs of the same names.

    They are saved as plain text, so keep secrets out of them.
    """
    from respira_tui.jobs import groups
    from respira_tui.site.saved.sites import get_site

    before = get_site(name).values
    after = {
        key: value for key, value in (before | read_arguments(pairs, json_args)).items() if key not in unset
    }
    if after != before:
        groups.set_values(name, after)
    invocation.show(after, lambda: say_values(after, "") if after else say("It has no values."))


def _show_groups(invocation: Invocation) -> None:
    from respira_tui.site.saved.sites import groups

    names = {name: [site.name for site in sites] for name, sites in groups().items()}

    def say_groups() -> None:
        if not names:
            say(f"No groups. Make one with {accent('respira-tui group add NAME SITE...')}")
        table([(name, accent), ", ".join(sites)] for name, sites in names.items())

    invocation.show([{"name": name, "sites": sites} for name, sites in names.items()], say_groups)
