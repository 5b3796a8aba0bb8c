"""`completion`."""

import click

from respira_tui.cli.invocation import Command, Invocation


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
    if shell == "zsh":
        # A bare zsh has not loaded its completion system.
        script = script.replace(
            "\n", "\n(( $+functions[compdef] )) || { autoload -Uz compinit && compinit -i; }\n", 1
        )
    invocation.show({"shell": shell, "script": script}, lambda: click.echo(script))
