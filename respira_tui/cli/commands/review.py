"""`review`."""

import click

from respira_tui.cli.invocation import Group, Invocation
from respira_tui.cli.render.output import accent, bold, dim, good, note, say, table, warn


@click.group(cls=Group, invoke_without_command=True, subcommand_metavar="[COMMAND]")
@click.pass_context
def review(ctx: click.Context) -> None:
    """List the users whose every write waits for someone's approval, and choose who they are."""
    if ctx.invoked_subcommand is None:
        ctx.invoke(list_users)


@review.command("list")
@click.pass_obj
def list_users(invocation: Invocation) -> None:
    """List them. This is the default."""
    from respira_tui.site.proposals import reviewed_users

    users = reviewed_users(invocation.connect())
    rows = ([(user.login, accent), (user.name, dim)] for user in users)
    invocation.show(users, lambda: table(rows) if users else say("No user is under review."))


@review.command()
@click.argument("login", metavar="USER")
@click.pass_obj
def require(invocation: Invocation, login: str) -> None:
    """Turn this user's writes into proposals, on every transport of the bridge."""
    from respira_tui.site.proposals import set_review

    users = set_review(invocation.connect(), login, required=True)
    invocation.show(users, lambda: say(f"{good('✓')} What {bold(login)} writes now waits for approval."))
    note(warn("! WordPress's own routes and wp-admin are beyond this rule. The user's role limits those."))


@review.command()
@click.argument("login", metavar="USER")
@click.pass_obj
def release(invocation: Invocation, login: str) -> None:
    """Let this user write directly again. Their proposals go on waiting."""
    from respira_tui.site.proposals import set_review

    users = set_review(invocation.connect(), login, required=False)
    invocation.show(users, lambda: say(f"{good('✓')} {bold(login)} writes directly again."))
