"""`promote`."""

from __future__ import annotations

import shlex
from copy import copy
from typing import TYPE_CHECKING

import click

from respira_tui.cli.commands.restore import CONFLICT, say_conflicts
from respira_tui.cli.completers import sites
from respira_tui.cli.invocation import Command, Invocation, is_given
from respira_tui.cli.outcome import finish_run, start_run
from respira_tui.cli.proposing import check_propose, propose_options
from respira_tui.cli.render.output import accent, bad, bold, say
from respira_tui.cli.render.report import change_line, say_change, say_notes
from respira_tui.formats import count

if TYPE_CHECKING:
    from collections.abc import Sequence

    from respira_tui.jobs.promotion import Check

_EXIT_CODES = {"conflict": CONFLICT, "refused": 1}


@click.command(cls=Command)
@click.argument("session_id", metavar="SESSION")
@click.option(
    "--from", "source", metavar="SITE", shell_complete=sites, help="Where it was made. Default: --site."
)
@click.option("--to", "target", metavar="SITE", required=True, shell_complete=sites, help="Where to make it.")
@click.option("--skip", metavar="OBJECT", multiple=True, help="Leave this object out, as `diff` names it.")
@click.option("--keep", metavar="NAME", multiple=True, help="Copy the numbers of this name as they are.")
@click.option(
    "--translate", metavar="NAME", multiple=True, help="Take them for posts' ids; NAME=term for terms'."
)
@click.option("--preview", is_flag=True, help="Show what would change, and write nothing.")
@propose_options
@click.pass_obj
def promote(
    invocation: Invocation,
    session_id: str,
    source: str | None,
    target: str,
    skip: Sequence[str],
    keep: Sequence[str],
    translate: Sequence[str],
    preview: bool,
    propose: bool,
    reason: str | None,
) -> None:
    """Make a session's changes on another site, as a session there.

    Objects are matched by path, name or SKU. Images are carried over, and ids and addresses translated.
    If the target differs from what the session found, nothing is written and the exit code is 3.
    """
    if invocation.url:
        raise click.UsageError(
            "--url would name one site for both. Save each with `site add`, and use its name."
        )
    check_propose(propose, reason, preview=preview)
    is_given(target)
    staging = copy(invocation)
    staging.site = source if is_given(source) else invocation.site
    invocation.site = target

    from respira_tui.cli.render.questions import terminal_prompter

    from_site = click.get_current_context().with_resource(staging.open_site(terminal_prompter()))
    to_site = invocation.connect(greet=False)

    from respira_tui.jobs.promotion import CONFLICTS, TOOL, Promotion
    from respira_tui.site import proposals

    session_id = from_site.last.resolve(session_id)
    promotion = Promotion(from_site, to_site, session_id, skip, keep=keep, translate=translate)
    check = promotion.check()
    if preview or check.status != "ready":
        invocation.show(check, lambda: _say_check(check))
        click.get_current_context().exit(_EXIT_CODES.get(check.status, 0))
    arguments = promotion.arguments()
    if propose:
        say_notes([] if invocation.json else check.notes)
        run = proposals.propose(to_site, reason=reason or "", tool=TOOL, args=arguments)
    else:
        run = start_run(invocation, lambda _, run_id: promotion.run(arguments, run_id))
    if run.status == "succeeded" and not invocation.json:
        for change in check.changes:
            say(change_line(change))
        say_notes(run.notes)
        run.result = None
    is_conflict = run.status == "failed" and run.error and run.error.code in CONFLICTS
    finish_run(invocation, run, steps_shown=not propose, failure_code=CONFLICT if is_conflict else 1)


def _say_check(check: Check) -> None:
    for change in check.changes:
        say_change(change)
        say()
    stopped = f"{bad('✗')} {bold('Nothing was promoted')}"
    if check.refused:
        say(f"{stopped}, because these cannot be carried over:")
        say_conflicts(check.refused)
    if check.conflicts:
        say(f"{stopped}, because the target differs from what the session found:")
        say_conflicts(check.conflicts)
    say_notes(check.notes)
    if check.blocked:
        say()
        for name in map(shlex.quote, check.unclear):
            say(f"If it is an id, add {accent(f'--translate {name}')}; if not, {accent(f'--keep {name}')}")
        options = " ".join(f"--skip {name}" for name in check.blocked)
        say(f"To promote the rest, add {accent(options)}")
    elif check.changes:
        say(f"{bold('Preview')}: {count(len(check.changes), 'change')} would be made. Nothing was written.")
    else:
        say("There is nothing to promote: the target has all that the session changed.")
