"""`--propose`, and how a proposal looks in whichever command it appears."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeVar

import click

from respira_tui.cli.render.output import accent, bold, dim, note, say
from respira_tui.cli.render.report import say_change, say_notes
from respira_tui.formats import count, relative

if TYPE_CHECKING:
    from collections.abc import Callable

    from respira_tui.cli.bulk_options import BulkOptions
    from respira_tui.cli.invocation import Invocation
    from respira_tui.site.models import Run

F = TypeVar("F", bound="Callable[..., Any]")


def propose_options(command: F) -> F:
    command = click.option("--reason", metavar="TEXT", help="With --propose: why, for the reviewer.")(command)
    help_text = "Store it for a person to approve, and write nothing."
    return click.option("--propose", is_flag=True, help=help_text)(command)


def check_propose(
    propose: bool, reason: str | None, bulk: BulkOptions | None = None, **others: object
) -> None:
    """`others` are further options that a proposal cannot have, by name."""
    others |= {name: getattr(bulk, name, None) for name in ("resume", "restart", "export", "canary", "until")}
    if reason is not None and not propose:
        raise click.UsageError("--reason goes with --propose.")
    if propose and (given := next((name for name, value in others.items() if value), None)):
        raise click.UsageError(f"--propose does not go with --{given}.")


def say_proposed(invocation: Invocation, run: Run) -> None:
    assert run.proposal_id
    assert run.expires_at
    for change in run.changes:
        say_change(change)
        say()
    say_notes(run.notes)
    about = f"{count(len(run.changes), 'change')} · expires {relative(run.expires_at)}"
    say(f"{accent('○')} {bold('Proposed')} as {accent(run.proposal_id)}  {dim(about)}")
    say("Nothing is written until a person approves it.")
    note()
    note(f"{dim('Follow it with')} {accent(invocation.command('proposals', run.proposal_id))}")
