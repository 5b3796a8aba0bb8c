"""`run`."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from respira_tui.cli.arguments import argument_options, named_files, read_arguments, send_files
from respira_tui.cli.bulk_options import BulkOptions, bulk_options, canary_options, group_option, row_options
from respira_tui.cli.completers import playbook_ids
from respira_tui.cli.invocation import Command, Invocation
from respira_tui.cli.outcome import finish_preview, finish_proposal, finish_run, start_run
from respira_tui.cli.proposing import check_propose, propose_options
from respira_tui.cli.render.output import dim, note, say
from respira_tui.cli.render.report import change_line, step_line
from respira_tui.cli.until import restored_at
from respira_tui.errors import RespiraError

if TYPE_CHECKING:
    from respira_tui.site.api import Site
    from respira_tui.site.models import Progress, Run


@click.command(cls=Command)
@click.argument("playbook_id", metavar="ID", shell_complete=playbook_ids)
@argument_options
@click.option("--preview", is_flag=True, help="Show what would change, and write nothing.")
@propose_options
@row_options
@group_option
@canary_options
@click.pass_obj
def run(
    invocation: Invocation,
    playbook_id: str,
    pairs: Sequence[str],
    json_args: str | None,
    preview: bool,
    propose: bool,
    reason: str | None,
) -> None:
    """Run a playbook, as one session that `restore` takes back.

    If a step fails, or you press Ctrl+C, the steps before it are undone. With --each, only that row is.
    """
    args = read_arguments(pairs, json_args)
    bulk = bulk_options()
    check_propose(propose, reason, bulk, preview=preview)
    if paths := named_files(pairs):
        from respira_tui.cli import text_files

        args |= text_files.for_playbook(invocation.connect_to_first(bulk.group), playbook_id, paths)
    if bulk.group:
        from respira_tui.cli.group_jobs import propose_on_group, run_on_group

        if propose:
            propose_on_group(invocation, playbook_id, args, bulk, reason or "")
        else:
            run_on_group(invocation, playbook_id, args, bulk, preview=preview)
        return
    if bulk.each:
        site = invocation.connect()  # WordPress boots while the rest is imported
        from respira_tui.cli.batch import run_each
        from respira_tui.jobs.batch import Batch

        playbook = site.playbook(playbook_id)
        run_each(
            invocation,
            lambda source: Batch(site, playbook, source, args),
            bulk,
            preview=preview,
            propose=propose,
            reason=reason,
        )
        return
    if bulk.export:
        from respira_tui.jobs.reports.files import ENDINGS
        from respira_tui.sheets.export import check_target

        check_target(bulk.export, endings=ENDINGS)
    args = _with_saved_values(invocation, playbook_id, args)
    args = send_files(
        invocation, args, lambda site: site.playbook(playbook_id).definition["input_schema"], preview=preview
    )
    try:
        if propose:
            finish_proposal(invocation, reason, playbook=playbook_id, args=args)
        else:
            _run_one(invocation, playbook_id, args, bulk, preview=preview)
    except RespiraError as error:
        if error.code == "respira_invalid_input" and not error.hint:
            error.hint = (
                f"Give inputs as --arg NAME=VALUE. `{invocation.command('show', playbook_id)}` lists them."
            )
        raise


def _with_saved_values(invocation: Invocation, playbook_id: str, args: dict[str, Any]) -> dict[str, Any]:
    from respira_tui.jobs.groups import saved_values_for

    site = invocation.connect(greet=False)
    saved = saved_values_for(site, playbook_id)
    if names := [name for name in saved if name not in args]:
        note(dim(f"From the values saved for {site.name}: {', '.join(names)}"))
    return saved | args


def _run_one(
    invocation: Invocation, playbook_id: str, args: dict[str, Any], bulk: BulkOptions, *, preview: bool
) -> None:
    report = bulk.export
    if preview:
        planned = invocation.connect().preview(playbook_id, args)
        if report and not planned.error:
            from respira_tui.cli.reports import export_preview

            export_preview(invocation.connect(greet=False), playbook_id, planned, report)
        finish_preview(invocation, planned)
        return
    live = sys.stdout.isatty() and not invocation.json
    watch = _say_progress if live else None

    def start(site: Site, run_id: str) -> Run:
        with restored_at(bulk.until, site, run_id, playbook_id):
            return site.run(playbook_id, args, run_id=run_id, on_progress=watch)

    outcome = start_run(invocation, start)
    if report and outcome.session_id:
        from respira_tui.cli.reports import export_session

        export_session(invocation, outcome.session_id, report)
    finish_run(invocation, outcome, steps_shown=live)


def _say_progress(progress: Progress) -> None:
    say(step_line(progress.step))
    for change in progress.changes:
        say(f"    {change_line(change)}")
