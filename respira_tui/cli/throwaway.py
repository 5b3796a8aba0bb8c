"""The throwaway site of `check --demo` and `test`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from respira_tui.cli.invocation import Invocation
from respira_tui.cli.render.output import dim, note

if TYPE_CHECKING:
    from respira_tui.site.api import Site

plugin_option = click.option(
    "--plugin",
    "plugins",
    multiple=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Activate the plugin in this folder on the throwaway site. May be repeated.",
)


def open_throwaway_site(invocation: Invocation, plugins: Sequence[Path], *, served: bool = False) -> "Site":
    """It is deleted when the command ends."""
    if invocation.site or invocation.url or invocation.user:
        raise click.UsageError("This works on a throwaway site: drop --site, --url and --user.")

    from respira_tui.demo.throwaway import throwaway_site

    note(dim("Installing a throwaway WordPress…"))
    return click.get_current_context().with_resource(throwaway_site(plugins, served=served))
