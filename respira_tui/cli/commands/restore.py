"""`restore`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from respira_tui.cli.bulk_options import bulk_options, canary_options, group_option
from respira_tui.cli.invocation import Command, Invocation
from respira_tui.cli.render.output import accent, bad, bold, dim, good, note, plain, say, warn
from respira_tui.cli.render.report import say_effects, say_field_changes, say_notes
from respira_tui.formats import count

if TYPE_CHECKING:
    from collections.abc import Sequence

    from respira_tui.site.models import Conflict, Restore

CONFLICT = 3


@click.command(cls=Command)
@click.argument("session_id", metavar="SESSION")
@click.option(
    "--only", metavar="OBJECT", multiple=True, help="Just this object, as `diff` names it: post:12."
)
@click.option(
    "--skip-conflicts", is_flag=True, help="Leave objects that have later work, and restore the rest."
)
@click.option("--force", is_flag=True, help="Overwrite later work.")
@click.option("--dry-run", is_flag=True, help="Check for conflicts, and write nothing.")
@group_option
@canary_options
@click.pass_obj
def restore(
    invocation: Invocation,
    session_id: str,
    only: Sequence[str],
    skip_conflicts: bool,
    force: bool,
    dry_run: bool,
) -> None:
    """Take a session back. SESSION is its id, or `last`. The restore is a session too, so it can be undone.

    If someone has since changed the same fields, or used what the session created, nothing is written and
    the exit code is 3.
    """
    if force and skip_conflicts:
        raise click.UsageError("--force overwrites later work and --skip-conflicts keeps it. Choose one.")
    if (bulk := bulk_options()).group:
        if only:
            raise click.UsageError("--only names an object of one site, so it does not go with --group.")
        if session_id == "last":
            raise click.UsageError("`last` may differ from site to site. Give the session's id.")
        from respira_tui.cli.group_jobs import restore_on_group

        restore_on_group(
            invocation, session_id, bulk, force=force, skip_conflicts=skip_conflicts, dry_run=dry_run
        )
        return
    site = invocation.connect()
    session_id = site.last.resolve(session_id)
    invocation.if_interrupted = "The restore may be unfinished. Run the same command again to finish it."
    outcome = site.restore(session_id, only=only, force=force, skip_conflicts=skip_conflicts, dry_run=dry_run)
    invocation.show(outcome, lambda: _say_outcome(invocation, outcome, force=force))
    click.get_current_context().exit(CONFLICT if outcome.status == "conflict" else 0)


def _say_outcome(invocation: Invocation, outcome: Restore, *, force: bool) -> None:
    objects = count(outcome.count, "object")
    if outcome.status == "conflict":
        say(f"{bad('✗')} {bold('Nothing was restored')}, because it would overwrite later work:")
        say_conflicts(outcome.conflicts)
        say_notes(outcome.notes)
        say()
        say(f"  {accent('--skip-conflicts')}  leaves these objects whole, and restores the rest")
        say(f"  {accent('--force')}           overwrites the later work")
        return
    if outcome.status == "ready":
        say(f"{bold('Dry run')}: {objects} would be restored. Nothing was written.")
    elif outcome.status == "nothing":
        say("There is nothing left to restore.")
    else:
        say(f"{good('✓')} {bold('Restored')} {objects if outcome.count else 'the session'}.")
    if outcome.conflicts:
        tense = "would be" if outcome.status == "ready" else "was"
        say()
        say(warn(f"Later work that {tense} {'overwritten' if force else 'left alone'}:"))
        say_conflicts(outcome.conflicts)
    say_notes(outcome.notes)
    say_effects(outcome.effects)
    if outcome.status == "restored" and outcome.session_id:
        note()
        note(f"{dim('Undo the restore with')} {accent(invocation.command('restore', outcome.session_id))}")


def say_conflicts(conflicts: Sequence[Conflict]) -> None:
    shown = None
    for conflict in sorted(conflicts, key=lambda conflict: conflict.object):
        if conflict.object != shown:
            say(f"  {bold(conflict.label)}  {dim(conflict.object)}")
        shown = conflict.object
        say("    " + (f"{accent(conflict.field)}  " if conflict.field else "") + plain(conflict.message))
        if conflict.later:
            say_field_changes([conflict.later])
