"""A job on a group of sites, on a terminal: the questions, the live table and the report."""

import sys
from collections.abc import Callable, Sequence
from typing import Any

import click

from respira_tui.cli.bulk_options import BulkOptions
from respira_tui.cli.interrupts import stop_on_interrupt
from respira_tui.cli.invocation import Invocation
from respira_tui.cli.render.group_progress import STATE_STYLES, GroupProgress
from respira_tui.cli.render.output import (
    accent,
    bold,
    complain,
    dim,
    good,
    note,
    plain,
    print_json,
    say,
    table,
)
from respira_tui.cli.render.questions import can_ask, confirm
from respira_tui.cli.render.report import say_values
from respira_tui.errors import RespiraError
from respira_tui.formats import count
from respira_tui.jobs import groups
from respira_tui.jobs.fleet import MARKS, PARALLEL, UNDER_WAY, Fleet, Member
from respira_tui.jobs.group_jobs import GroupJob, RunJob
from respira_tui.sheets import export
from respira_tui.site.saved.sites import SavedSite

_EXIT_CODES = {"succeeded": 0, "unchanged": 0, "proposed": 0, "conflict": 3, "unreachable": 4}


def members_of(invocation: Invocation, bulk: BulkOptions) -> list[SavedSite]:
    if invocation.site or invocation.url or invocation.user:
        raise click.UsageError(
            "With --group each site is reached as it was saved: drop --site, --url and --user."
        )
    return groups.members(bulk.group)


def run_group_job(
    invocation: Invocation,
    sites: Sequence[SavedSite],
    bulk: BulkOptions,
    job: GroupJob,
    *,
    action: str = "",
    greet: bool = True,
) -> Fleet:
    """`action` says what the job does to the sites, for the question before it writes."""
    progress = GroupProgress(shown=sys.stderr.isatty() and not invocation.json)
    fleet = Fleet(
        sites,
        canary=bulk.canary if job.writes else None,
        parallel=bulk.parallel or PARALLEL,
        prompter=progress if can_ask() else None,
        client="cli",
        ssh_config=invocation.ssh_config,
        greet=greet,
    )
    asks = job.writes and can_ask() and not bulk.yes
    if asks:
        _confirm(sites, bulk, action)

    def ask_about(canary: Member) -> bool:
        note(f"{good('✓')} The canary {bold(canary.name)}: {plain(canary.summary)}  {dim(canary.url)}")
        if isinstance(job, RunJob) and not invocation.json:
            say_values(canary.result)
        rest = sum(member.state in UNDER_WAY for member in fleet.members)
        return confirm(f"Go on with the other {count(rest, 'site')}?")

    def go_on(canary: Member) -> bool:
        return not asks or bool(progress.ask(lambda: ask_about(canary)))

    with stop_on_interrupt(fleet.stop):
        progress.follow(fleet, lambda: fleet.run(job, go_on=go_on))
    return fleet


def query_group(
    invocation: Invocation,
    bulk: BulkOptions,
    job: GroupJob,
    say_result: Callable[[Any], None] | None = None,
    **options: Any,
) -> None:
    """A whole command. `say_result` shows what one site answered, and `options` are `run_group_job`'s."""
    fleet = run_group_job(invocation, members_of(invocation, bulk), bulk, job, **options)
    if not invocation.json:
        say_results(fleet, say_result)
    finish(invocation, fleet, bulk)


def say_results(fleet: Fleet, say_result: Callable[[Any], None] | None) -> None:
    for member in fleet.members:
        if say_result and member.result and not member.error:
            say(f"{bold(member.name)}  {dim(member.url)}")
            say_result(member.result)
            say()
    say_fleet(fleet)


def say_fleet(fleet: Fleet) -> None:
    table(
        (
            [
                (f"{MARKS[member.state]} {member.name}", STATE_STYLES.get(member.state, plain)),
                (member.state + (" (canary)" if member.is_canary else ""), dim),
                member.summary,
            ]
            for member in fleet.members
        ),
        shrink=2,
    )
    report_site_errors(fleet)
    say()
    say(bold(fleet.tally()))


def report_site_errors(fleet: Fleet) -> None:
    for member in fleet.members:
        if member.error:
            note()
            complain(f"{member.name}: {member.error['message']}", member.error["hint"], member.error["data"])


def finish(invocation: Invocation, fleet: Fleet, bulk: BulkOptions, *, session_id: str | None = None) -> None:
    entries = [member.as_json() for member in fleet.members]
    if bulk.export:
        export.write_results(bulk.export, lambda: entries)
    if invocation.json:
        error = None if fleet.went_well else RespiraError("respira_sites_failed", fleet.tally())
        outcome = {"status": fleet.status, "session_id": session_id, "result": entries}
        print_json(outcome | {"error": error and error.as_json()})
    click.get_current_context().exit(exit_code(fleet))


def exit_code(fleet: Fleet) -> int:
    """3 or 4 where every failure is of that kind."""
    codes = {_EXIT_CODES.get(member.state, 1) for member in fleet.members} - {0}
    return min(codes) if len(codes) == 1 else int(bool(codes))


def _confirm(sites: Sequence[SavedSite], bulk: BulkOptions, action: str) -> None:
    note(f"{bold(action)} on {bold(count(len(sites), 'site'))} of the group {bold(bulk.group)}:")
    width = max(len(site.name) for site in sites)
    for site in sites:
        note(f"  {accent(site.name.ljust(width))}  {plain(site.address)}")
    if len(sites) > 1:
        canary = bulk.canary or "The first site that is ready"
        note(dim(f"{canary} goes first. You are asked again before the others."))
    if not confirm(f"Write to {count(len(sites), 'site')}?"):
        raise RespiraError("respira_cancelled", "Cancelled. Nothing was written.")
