"""`respira-tui` itself: the table of commands, and the UI when none is named."""

from importlib import import_module

import click

from respira_tui import __version__
from respira_tui.cli.invocation import Group, Invocation
from respira_tui.cli.render.questions import require_terminal

# Heading, then name: (module, summary). A module is imported only when one of its commands runs.
_SECTIONS = {
    "Playbooks": {
        "list": ("playbooks", "List the site's playbooks"),
        "show": ("playbooks", "Show a playbook, or its earlier versions"),
        "starters": ("starters", "List the ready playbooks, or add one"),
        "check": ("files", "Find the mistakes in playbook files"),
        "test": ("test", "Run playbooks' test cases on a throwaway WordPress"),
        "push": ("files", "Create or update playbooks from files"),
        "pull": ("files", "Save playbooks as files"),
        "make": ("make", "Make a playbook from a page, or from past calls"),
        "compare": ("compare", "Show where playbooks differ between sites, or from files"),
        "delete": ("playbooks", "Delete a playbook"),
    },
    "Running": {
        "run": ("run", "Run a playbook, or preview it"),
        "schedule": ("schedule", "Let the site run playbooks by itself"),
        "tools": ("tools", "List the tools that steps can use"),
        "call": ("tools", "Call one tool directly"),
    },
    "Sheets": {
        "export": ("sheets", "Write posts, products, terms or media to a spreadsheet"),
        "import": ("sheets", "Write the edits in an exported file to the site"),
    },
    "Undoing": {
        "sessions": ("sessions", "List sessions, or show one's audit trail"),
        "diff": ("diff", "Show what a session changed"),
        "restore": ("restore", "Take a session back"),
    },
    "Reviewing": {
        "proposals": ("proposals", "List what waits for approval, or show one's diff"),
        "approve": ("proposals", "Run a proposal as it was shown"),
        "reject": ("proposals", "Turn a proposal down"),
        "review": ("review", "Choose whose writes must be approved"),
        "promote": ("promote", "Make a staging session's changes on another site"),
    },
    "Agents": {
        "mcp": ("mcp", "Serve the site to AI agents"),
        "abilities": ("abilities", "List other plugins' Abilities, and opt them in"),
    },
    "Setting up": {
        "demo": ("demo", "Try it all on a real local WordPress"),
        "site": ("sites", "Add, import, list and remove saved sites"),
        "group": ("groups", "Gather saved sites, to work on them together"),
        "install": ("setup", "Make the bridge an active plugin"),
        "doctor": ("setup", "Find out why a site cannot be reached"),
        "completion": ("completion", "Print a shell's tab-completion script"),
    },
}
_COMMANDS = {name: entry for section in _SECTIONS.values() for name, entry in section.items()}


class _Root(Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module = import_module(f"respira_tui.cli.commands.{_COMMANDS[cmd_name][0]}")
        return next(c for c in vars(module).values() if isinstance(c, click.Command) and c.name == cmd_name)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in _COMMANDS and not ctx.resilient_parsing:
            from difflib import get_close_matches

            guess = "".join(f" Did you mean {name!r}?" for name in get_close_matches(args[0], _COMMANDS, 1))
            ctx.fail(f"No such command {args[0]!r}.{guess}")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, _COMMANDS))
        for heading, commands in _SECTIONS.items():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), summary) for name, (_, summary) in commands.items()])


@click.group(
    cls=_Root,
    invoke_without_command=True,
    subcommand_metavar="[COMMAND]",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Exit codes: 0 done, 1 refused or failed, 2 usage, 3 conflict, 4 cannot connect.",
)
@click.version_option(__version__, message="%(prog)s %(version)s")
@click.pass_context
def root(ctx: click.Context) -> None:
    """Write, run and undo WordPress playbooks. With no command, it opens the terminal UI."""
    if ctx.invoked_subcommand is None:
        invocation: Invocation = ctx.obj
        require_terminal("Name a command, such as `respira-tui list`. Over SSH, use `ssh -t`.")
        from respira_tui.ui import launch

        given = {"user": invocation.user, "url": invocation.url, "ssh_config": invocation.ssh_config}
        options = {name: str(value) for name, value in given.items() if value}
        launch(lambda prompter: invocation.open_site(prompter, client="ui"), options=options)
