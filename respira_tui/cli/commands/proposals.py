"""`proposals`, `approve` and `reject`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from respira_tui.cli.bulk_options import bulk_options, group_option
from respira_tui.cli.invocation import Command, Invocation
from respira_tui.cli.outcome import finish_run
from respira_tui.cli.render.output import (
    Cell,
    accent,
    bad,
    bold,
    dim,
    good,
    note,
    paragraph,
    say,
    table,
    warn,
)
from respira_tui.cli.render.report import say_change, say_notes, say_values
from respira_tui.errors import RespiraError
from respira_tui.formats import moment, relative

if TYPE_CHECKING:
    from collections.abc import Sequence

    from respira_tui.cli.render.output import Cell
    from respira_tui.site.models import FieldChange
    from respira_tui.site.proposals import Proposal, ProposalDetail

_LONG = 200
_STATUS_STYLES = {"waiting": warn, "running": accent, "approved": good, "failed": bad}


@click.command("proposals", cls=Command)
@click.argument("proposal_id", metavar="[PROPOSAL]", required=False)
@click.option("--all", "decided_too", is_flag=True, help="Also list those that are decided or have expired.")
@click.option("--full", is_flag=True, help="Show unchanged text too.")
@group_option
@click.pass_obj
def list_proposals(invocation: Invocation, proposal_id: str | None, decided_too: bool, full: bool) -> None:
    """List the proposals that wait for review, or show one with its diff. The start of an id is enough."""
    from respira_tui.site import proposals

    if (bulk := bulk_options()).group:
        if proposal_id:
            raise click.UsageError("A proposal is on one site: name that with --site, in place of --group.")

        from respira_tui.cli.fleet import query_group
        from respira_tui.jobs.group_queries import ListJob

        job = ListJob(lambda site: proposals.listed(site, all=decided_too), "proposal")
        query_group(invocation, bulk, job, lambda found: _say_list(found, decided_too))
        return
    site = invocation.connect()
    if proposal_id is None:
        found = proposals.listed(site, all=decided_too)
        invocation.show(found, lambda: _say_list(found, decided_too))
    else:
        detail = proposals.get(site, proposal_id)
        invocation.show(detail, lambda: _say_detail(invocation, detail, full=full))


@click.command(cls=Command)
@click.argument("proposal_id", metavar="PROPOSAL")
@click.option(
    "--revision",
    type=click.IntRange(1),
    default=1,
    metavar="N",
    help="The diff that you have read, where it has changed since it was proposed.",
)
@click.pass_obj
def approve(invocation: Invocation, proposal_id: str, revision: int) -> None:
    """Run a proposal exactly as it was shown, as one session. If its diff has changed, nothing is written."""
    from respira_tui.site import proposals

    site = invocation.connect()
    invocation.if_interrupted = f"See how it ended with `{invocation.command('proposals', proposal_id)}`."
    try:
        run = proposals.approve(site, proposal_id, revision)
    except RespiraError as error:
        if fresh := proposals.new_diff(error):
            error.hint = f"If the new diff is right, run `{_approval(invocation, fresh)}`."
            if not invocation.json:
                _say_diff(fresh, full=False)
                say()
        raise
    finish_run(invocation, run, steps_shown=False)


@click.command(cls=Command)
@click.argument("proposal_id", metavar="PROPOSAL")
@click.option("--reason", metavar="TEXT", default="", help="Why, for whoever proposed it.")
@click.pass_obj
def reject(invocation: Invocation, proposal_id: str, reason: str) -> None:
    """Turn a proposal down, or withdraw your own."""
    from respira_tui.site import proposals

    done = proposals.reject(invocation.connect(), proposal_id, reason)
    invocation.show(done, lambda: say(f"{good('✓')} Rejected {bold(done.label)}  {dim(done.id)}"))


def _approval(invocation: Invocation, proposal: Proposal) -> str:
    revision = ("--revision", str(proposal.revision)) if proposal.revision > 1 else ()
    return invocation.command("approve", proposal.id, *revision)


def _say_list(found: Sequence[Proposal], decided_too: bool) -> None:
    if not found:
        say("No proposals yet." if decided_too else "No proposal waits for review.")
        return
    rows: list[list[Cell]] = [
        [
            (one.id, accent),
            (relative(one.created_at), dim),
            f"{one.label}: {one.summary}",
            one.author,
            (one.status, _STATUS_STYLES.get(one.status, dim)),
        ]
        for one in found
    ]
    table(rows, ["PROPOSAL", "WHEN", "WHAT", "BY", "STATUS"], shrink=2)


def _say_detail(invocation: Invocation, proposal: ProposalDetail, *, full: bool) -> None:
    is_waiting = proposal.status == "waiting"
    status = _STATUS_STYLES.get(proposal.status, dim)(proposal.status)
    say(f"{bold(proposal.label)}  {accent(proposal.id)}  {status}")
    facts = {
        "Proposed": f"by {proposal.author}, {moment(proposal.created_at)}",
        "Reason": proposal.reason,
        "Playbook": proposal.playbook and f"{proposal.playbook}, version {proposal.version}",
        "Revision": proposal.revision > 1 and f"{proposal.revision}: it has changed since it was proposed",
        "Expires": is_waiting and f"{relative(proposal.expires_at)}, on {moment(proposal.expires_at)}",
        "Decided": proposal.decided_at and f"by {proposal.decided_by}, {moment(proposal.decided_at)}",
        "Because": proposal.decision_reason,
        "Session": proposal.session_id,
    }
    table(([(name, dim), value] for name, value in facts.items() if value), indent="  ")
    if proposal.error:
        say(paragraph(proposal.error.message, bad, "  "))
    if proposal.playbook and proposal.inputs:
        say(f"\n{bold('Inputs')}")
        say_values(proposal.inputs)
    _say_diff(proposal, full=full)
    if is_waiting:
        note()
        note(f"{dim('Approve it with')} {accent(_approval(invocation, proposal))}")


def _is_new_and_long(field: FieldChange) -> bool:
    return field.before is None and len(field.after or "") > _LONG


def _say_diff(proposal: ProposalDetail, *, full: bool) -> None:
    for change in proposal.changes:
        say()
        # As an addition, new text is not cut short. All of it is being approved.
        fields = [
            field.model_copy(update={"before": ""}) if _is_new_and_long(field) else field
            for field in change.fields
        ]
        say_change(change.model_copy(update={"fields": fields}), full=full)
    if not proposal.changes:
        say(f"\n{dim('Its preview shows no change.')}")
    say_notes(proposal.notes)
