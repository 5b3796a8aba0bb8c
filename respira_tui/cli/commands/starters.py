"""`starters`."""

from collections.abc import Sequence

import click

from respira_tui.cli.bulk_options import canary_options, group_option
from respira_tui.cli.invocation import Command, Invocation
from respira_tui.cli.render.output import Cell, accent, dim, note, table
from respira_tui.starters import starter_files, starters


@click.command("starters", cls=Command)
@click.option("--add", "ids", metavar="ID", multiple=True, help="Save this starter on the site.")
@group_option
@canary_options
@click.pass_obj
def list_starters(invocation: Invocation, ids: Sequence[str]) -> None:
    """List the ready playbooks, or add some to the site. One that was edited there is left alone."""
    files = starter_files(plugins=True)
    if unknown := [name for name in ids if name not in files]:
        raise click.UsageError(f"There is no starter {unknown[0]!r}. There are: {', '.join(files)}.")
    if ids:
        from respira_tui.cli.commands.files import push

        click.get_current_context().invoke(push, paths=[files[name] for name in ids])
        return
    found = list(starters(plugins=True).values())
    rows: list[list[Cell]] = [[(one["id"], accent), one["description"]] for one in found]
    invocation.show(found, lambda: table(rows, ["ID", "DOES"], shrink=1))
    note(dim(f"Add one with `{invocation.command('starters', '--add', 'ID')}`."))
