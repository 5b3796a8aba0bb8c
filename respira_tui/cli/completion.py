"""Tab completion. It never connects to a site, so it answers at once."""

from contextlib import suppress

import click

from respira_tui.cli.invocation import Command, Invocation
from respira_tui.errors import RespiraError


@click.command(cls=Command)
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_obj
def completion(invocation: Invocation, shell: str) -> None:
    """Print a shell's tab-completion script. Put one of these in its start-up file:

    \b
      eval "$(respira-tui completion bash)"
      eval "$(respira-tui completion zsh)"
      respira-tui completion fish | source
    """
    from click.shell_completion import BashComplete, FishComplete, ZshComplete

    completer = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}[shell]
    root = click.get_current_context().find_root().command
    script = completer(root, {}, "respira-tui", "_RESPIRA_TUI_COMPLETE").source()
    invocation.show({"shell": shell, "script": script}, lambda: click.echo(script))


def playbook_ids(_ctx: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
    from respira_tui.site.seen import seen_ids

    return sorted(name for name in seen_ids() if name.startswith(typed) and name.isprintable())


def site_names(_ctx: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
    from respira_tui.site.saved import list_sites

    with suppress(RespiraError):
        return [site.name for site in list_sites() if site.name.startswith(typed)]
    return []
