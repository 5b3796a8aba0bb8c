"""`tools` and `call`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from respira_tui.cli.arguments import argument_options, named_files, read_arguments, send_files
from respira_tui.cli.bulk_options import bulk_options, canary_options, each_options, group_option
from respira_tui.cli.completers import note_listed, tool_names
from respira_tui.cli.invocation import Command, Invocation
from respira_tui.cli.outcome import finish_preview, finish_proposal, finish_run, start_run
from respira_tui.cli.proposing import check_propose, propose_options
from respira_tui.cli.render.output import Cell, accent, bold, dim, paragraph, say, table, warn
from respira_tui.cli.render.report import say_fields

if TYPE_CHECKING:
    from collections.abc import Sequence

    from respira_tui.playbook.format.models import Catalogue, Tool


@click.command(cls=Command)
@click.argument("name", metavar="[TOOL]", required=False, shell_complete=tool_names)
@click.pass_obj
def tools(invocation: Invocation, name: str | None) -> None:
    """List the tools that steps and `call` can use, or show one's arguments and result."""
    site = invocation.connect()
    catalogue = site.catalogue
    note_listed("tools", site.connection.address, (tool.name for tool in catalogue.callable_tools))
    if name is None:
        invocation.show(catalogue.callable_tools, lambda: _say_catalogue(catalogue))
    else:
        tool = catalogue.find(name)
        invocation.show(tool, lambda: _say_tool(tool))


@click.command(cls=Command)
@click.argument("tool", shell_complete=tool_names)
@argument_options
@click.option("--preview", is_flag=True, help="Show what would change, and write nothing.")
@propose_options
@click.option("--session", metavar="ID", help="Begin this session, or add to it, to restore calls as one.")
@each_options
@group_option
@canary_options
@click.pass_obj
def call(
    invocation: Invocation,
    tool: str,
    pairs: Sequence[str],
    json_args: str | None,
    preview: bool,
    propose: bool,
    reason: str | None,
    session: str | None,
) -> None:
    """Call one tool directly, or once for each row of a file. A write is a session, like a run."""
    args = read_arguments(pairs, json_args)
    bulk = bulk_options()
    check_propose(propose, reason, bulk, preview=preview, session=session)
    if bulk.each and (bulk.group or session):
        raise click.UsageError("--each makes one session on one site, so it takes no --group or --session.")
    if not bulk.each and (bulk.export or bulk.resume):
        raise click.UsageError("--export and --resume go with --each.")
    if paths := named_files(pairs):
        from respira_tui.cli import text_files

        site = invocation.connect_to_first(bulk.group)
        args |= text_files.for_tool(site, site.catalogue.find(tool).args, paths)
    if bulk.each:
        site = invocation.connect()  # WordPress boots while the rest is imported
        from respira_tui.cli.batch import run_each
        from respira_tui.jobs.batch import Batch

        deleting = {one.name: one for one in site.catalogue.direct}
        subject = deleting.get(tool) or site.catalogue.find(tool)
        run_each(
            invocation,
            lambda source: Batch(site, subject, source, args),
            bulk,
            preview=preview,
            propose=propose,
            reason=reason,
        )
        return
    if bulk.group:
        from respira_tui.cli.group_jobs import call_on_group, propose_call_on_group

        if propose:
            propose_call_on_group(invocation, tool, args, bulk, reason or "")
        else:
            call_on_group(invocation, tool, args, bulk, preview=preview, session_id=session)
        return
    args = send_files(invocation, args, lambda site: site.catalogue.find(tool).args, preview=preview)
    if preview:
        finish_preview(invocation, invocation.connect().preview_call(tool, args))
        return
    if propose:
        finish_proposal(invocation, reason, tool=tool, args=args)
        return
    if session is None:
        outcome = start_run(invocation, lambda site, new: site.call(tool, args, run_id=new))
    else:
        # Not cancelled by Ctrl+C, which could take back the session's earlier calls too.
        invocation.if_interrupted = f"See how it ended with `{invocation.command('sessions', session)}`."
        outcome = invocation.connect().call(tool, args, session_id=session)
    finish_run(invocation, outcome, steps_shown=not any(step.notes for step in outcome.steps))


def _say_catalogue(catalogue: Catalogue) -> None:
    rows: list[list[Cell]] = []
    for group in dict.fromkeys(tool.group for tool in catalogue.callable_tools):
        rows.append(["", "", ""])
        rows.append([(group, bold), "", ""])
        for tool in catalogue.callable_tools:
            if tool.group == group:
                kind = ("writes", warn) if tool.writes else ("reads", dim)
                if tool in catalogue.direct:
                    kind = ("call only", warn)
                rows.append([(f"  {tool.name}", accent), kind, tool.description])
    table(rows[1:], shrink=2)


def _say_tool(tool: Tool) -> None:
    about = f"{'writes' if tool.writes else 'only reads'} · needs {tool.capability}"
    say(f"{bold(tool.label)}  {accent(tool.name)}  {dim(about)}")
    say(paragraph(tool.description))
    say_fields("Arguments", tool.args)
    say_fields("Result", {**tool.result, "required": []})
