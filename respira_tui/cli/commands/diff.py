"""`diff`."""

import click

from respira_tui.cli.invocation import Command, Invocation
from respira_tui.cli.render.output import accent, bold, dim, print_json, say
from respira_tui.cli.render.report import say_change, say_effects
from respira_tui.formats import count, moment


@click.command(cls=Command)
@click.argument("session_id", metavar="SESSION")
@click.option("--full", is_flag=True, help="Show long values whole, and the rows that plugins derive.")
@click.pass_obj
def diff(invocation: Invocation, session_id: str, full: bool) -> None:
    """Show what a session changed, field by field. In long text, words are [-removed-] and {+added+}."""
    site = invocation.connect()
    session = site.session(site.last.resolve(session_id), limit=1)
    changes = site.all_changes(session.id, full=full)
    if invocation.json:
        print_json({"session_id": session.id, "changes": list(changes), "effects": session.effects})
        return
    about = f"{session.user} · {moment(session.started_at)} · {count(session.change_count, 'change')}"
    say(f"{bold(session.label)}  {accent(session.id)}  {dim(about)}")
    for change in changes:
        say()
        say_change(change, full=full)
    say_effects(session.effects)
