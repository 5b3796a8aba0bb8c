"""`schedule`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from respira_tui.cli.arguments import argument_options, named_files, read_arguments
from respira_tui.cli.bulk_options import bulk_options, canary_options, group_option
from respira_tui.cli.completers import playbook_ids
from respira_tui.cli.fleet import query_group
from respira_tui.cli.invocation import Group, Invocation
from respira_tui.cli.outcome import finish_preview
from respira_tui.cli.render.output import (
    Cell,
    accent,
    bad,
    bold,
    dim,
    good,
    note,
    paragraph,
    plain,
    say,
    table,
    warn,
)
from respira_tui.cli.render.report import say_values
from respira_tui.cli.until import warn_of_cron
from respira_tui.errors import RespiraError
from respira_tui.formats import due, relative
from respira_tui.jobs.group_queries import ListJob
from respira_tui.jobs.groups import saved_values
from respira_tui.jobs.schedules import (
    AddJob,
    ChangeJob,
    add_for_playbook,
    outlook,
    removal_warning,
    settings_of,
    site_time,
    trigger_of,
)
from respira_tui.site import schedules

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from respira_tui.site.api import Site
    from respira_tui.site.schedules import Schedule

_name = click.argument("name", metavar="SCHEDULE", shell_complete=playbook_ids)
_STATE_STYLES = {"active": good, "paused": warn, "done": dim}


@click.group(cls=Group)
def schedule() -> None:
    """Let the site run playbooks by itself. SCHEDULE is a schedule's id, or its playbook's."""


@schedule.command()
@click.argument("playbook_id", metavar="ID", shell_complete=playbook_ids)
@click.option("--cron", metavar="LINE", help='Repeat, in the site\'s time: "0 9 * * 1" is Mondays at 9:00.')
@click.option("--at", metavar="TIME", help='Run once: "2030-01-31 09:00" in the site\'s time, or "+2 hours".')
@click.option("--on", metavar="EVENT", help="Run each time that this happens, such as post.published.")
@click.option("--until", metavar="TIME", help='Restore the run then. With --cron or --on, a span: "+2 days".')
@argument_options
@click.option("--as", "user", metavar="LOGIN", help="Who it runs as. Default: the acting user.")
@click.option("--notify", metavar="EMAIL", help="Mail each run's report, or its failure.")
@click.option("--failures-only", is_flag=True, help="With --notify: mail only what goes wrong.")
@click.option("--preview", is_flag=True, help="Show when it would run and what a run would change now.")
@group_option
@canary_options
@click.pass_obj
def add(
    invocation: Invocation,
    /,
    playbook_id: str,
    pairs: Sequence[str],
    json_args: str | None,
    preview: bool,
    **settings: Any,
) -> None:
    """Schedule a playbook. It runs inside WordPress, so the site needs the bridge as a plugin."""
    if sum(settings[name] is not None for name in ("cron", "at", "on")) != 1:
        raise click.UsageError("Give one of --cron, --at and --on.")
    if settings["failures_only"] and not settings["notify"]:
        raise click.UsageError("--failures-only goes with --notify.")
    args, bulk = read_arguments(pairs, json_args), bulk_options()
    if paths := named_files(pairs):
        from respira_tui.cli import text_files

        args |= text_files.for_playbook(invocation.connect_to_first(bulk.group), playbook_id, paths)
    if bulk.group:
        job = AddJob(playbook_id, args, settings, writes=not preview)
        query_group(invocation, bulk, job, action=f"Schedule {playbook_id}")
        return
    site = invocation.connect()
    args = saved_values(site.name, lambda: site.playbook(playbook_id).definition["input_schema"]) | args
    added = add_for_playbook(site, playbook_id, args, dry_run=preview, **settings)
    if not preview:
        line = f"{good('✓')} Scheduled {bold(added.label)} as {accent(added.id)}."
        invocation.show(added, lambda: say(f"{line} {plain(outlook(added, site.info))}"))
        warn_of_cron(site.health().cron)
        return
    note(plain(outlook(added, site.info)) + dim(" This is a preview, so nothing was scheduled."))
    if added.on:
        invocation.show(added, lambda: say("What a run changes depends on the event's object."))
    else:
        finish_preview(invocation, site.preview(playbook_id, args))


@schedule.command("list")
@group_option
@click.pass_obj
def list_schedules(invocation: Invocation) -> None:
    """List schedules, with their next and last runs."""
    if (bulk := bulk_options()).group:
        query_group(
            invocation, bulk, ListJob(lambda site: schedules.listed(site).schedules, "schedule"), _say_list
        )
        return
    found = schedules.listed(invocation.connect())
    invocation.show(found.schedules, lambda: _say_list(found.schedules))
    warn_of_cron(found.cron)


@schedule.command()
@_name
@click.pass_obj
def show(invocation: Invocation, name: str) -> None:
    """Show a schedule's settings, and how its last runs ended."""
    site = invocation.connect()
    found = [
        one for one in schedules.listed(site).schedules if name == one.playbook or one.id.startswith(name)
    ]
    if not found:
        raise RespiraError("respira_schedule_not_found", f'There is no schedule "{name}".')
    invocation.show(found, lambda: _say_details(site, found))


@schedule.command()
@click.pass_obj
def events(invocation: Invocation) -> None:
    """List the events that --on takes, and the inputs that each can give a run."""
    found = schedules.events(invocation.connect())
    rows: list[list[Cell]] = [[(one.name, accent), one.label, (", ".join(one.fields), dim)] for one in found]
    invocation.show(found, lambda: table(rows, ["EVENT", "WHEN", "INPUTS"], shrink=1))


def _changing(verb: str, change: Callable[[Site, str], Schedule], about: str) -> None:
    @schedule.command(verb, help=about)
    @_name
    @group_option
    @canary_options
    @click.pass_obj
    def command(invocation: Invocation, name: str) -> None:
        if (bulk := bulk_options()).group:
            query_group(
                invocation, bulk, ChangeJob(change, name), action=f"{verb.title()} the schedule of {name}"
            )
            return
        site = invocation.connect()
        done = change(site, name)
        said = f"Removed. {removal_warning(done)}".strip() if verb == "remove" else outlook(done, site.info)
        invocation.show(done, lambda: say(f"{good('✓')} {bold(done.label)}  {plain(said)}"))


_changing("pause", schedules.pause, "Stop its runs. A run that has happened is still restored on time.")
_changing("resume", schedules.resume, "Let it run again, from its next time on.")
_changing("remove", schedules.remove, "Remove it, with any restore that is still to come.")


def _say_list(found: Sequence[Schedule]) -> None:
    if not found:
        say("No schedules.")
        return
    table(map(_row, found), ["SCHEDULE", "WHAT", "WHEN", "STATE", "NEXT", "LAST", "AS"], shrink=1)
    for one in found:
        if fault := one.fault:
            say(paragraph(f"✗ {one.id}: {fault.summary}", bad))


def _row(one: Schedule) -> list[Cell]:
    last = one.history[0] if one.history else None
    coming = one.coming
    return [
        (one.id, accent),
        one.label,
        trigger_of(one),
        (one.state + (" (copy)" if one.is_copy else ""), _STATE_STYLES[one.state]),
        f"{'' if coming == one.next_at else 'restore '}{due(coming)}" if coming else "",
        (f"{last.status} {relative(last.ended_at)}", bad if last.needs_attention else dim) if last else "",
        one.user,
    ]


def _say_details(site: Site, found: Sequence[Schedule]) -> None:
    for one in found:
        say(f"{bold(one.label)}  {accent(one.id)}  {plain(outlook(one, site.info))}")
        table(([(name, dim), value] for name, value in settings_of(one, site.info).items()), indent="  ")
        if one.args:
            say(f"\n{bold('Inputs')}")
            say_values(one.args)
        if one.history:
            say(f"\n{bold('Last runs')}")
        for task in one.history:
            status = (bad if task.needs_attention else plain)(f"{task.kind} {task.status}")
            ended = dim(site_time(task.ended_at, site.info))
            say(f"  {ended}  {status}  {accent(task.session_id or '')}".rstrip())
            if task.message:
                say(paragraph(task.message, indent="    "))
        say()
