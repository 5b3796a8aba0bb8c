"""`sessions`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from respira_tui.cli.bulk_options import BulkOptions, bulk_options, group_option
from respira_tui.cli.completers import playbook_ids
from respira_tui.cli.invocation import Command, Invocation
from respira_tui.cli.render.output import (
    Style,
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
from respira_tui.cli.render.report import say_effects, say_values, step_line
from respira_tui.formats import count, duration, moment, relative
from respira_tui.jobs.session_state import restore_state

if TYPE_CHECKING:
    from collections.abc import Sequence
    from datetime import datetime

    from respira_tui.jobs.history import SessionFilter
    from respira_tui.site.models import Run, Session, SessionDetail

_PAGE = 100
_USUAL_LIMIT = 50
_DAY = click.DateTime(["%Y-%m-%d"])
_STATUS_STYLES = {"succeeded": good, "failed": bad, "cancelled": dim, "running": accent}


@click.command(cls=Command)
@click.argument("session_id", metavar="[SESSION]", required=False)
@click.option(
    "--playbook", metavar="ID", shell_complete=playbook_ids, help="List only this playbook's sessions."
)
@click.option("--since", type=_DAY, metavar="DATE", help="From this day on, in the site's time: 2030-01-01.")
@click.option("--before", type=_DAY, metavar="DATE", help="Up to this day, without it.")
@click.option(
    "--limit",
    type=click.IntRange(1),
    metavar="N",
    help=f"How many sessions, or runs of one. Default: {_USUAL_LIMIT}, or with --since all.",
)
@click.option(
    "--export",
    "report",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write a report of SESSION, or of the work --since a day: .html, .md or .csv.",
)
@click.option("--all", "empty_too", is_flag=True, help="Also list calls that failed or changed nothing.")
@click.option("--pin/--unpin", default=None, help="Keep SESSION for good, or let it expire again.")
@group_option
@click.pass_obj
def sessions(
    invocation: Invocation,
    session_id: str | None,
    playbook: str | None,
    since: datetime | None,
    before: datetime | None,
    limit: int | None,
    report: Path | None,
    empty_too: bool,
    pin: bool | None,
) -> None:
    """List sessions, newest first, or show one's audit trail. The start of an id is enough."""
    from respira_tui.jobs.history import SessionFilter

    bulk = bulk_options()
    if pin is not None and not session_id:
        raise click.UsageError("Name the session to pin or unpin.")
    if session_id and (since or before or bulk.group):
        raise click.UsageError("--since, --before and --group list sessions, so they do not go with SESSION.")
    if report and (limit or pin is not None or not (session_id or since)):
        raise click.UsageError("--export takes SESSION or --since DATE, and no --limit or --pin.")
    if since and before and before <= since:
        raise click.UsageError("--before must be a later day than --since.")
    chosen = SessionFilter(playbook, since and since.date(), before and before.date(), empty_too)
    session_id = session_id and invocation.connect().last.resolve(session_id)
    if report:
        from respira_tui.cli.reports import export_sessions

        export_sessions(invocation, session_id or chosen, report, bulk)
    elif not session_id:
        _list(invocation, chosen, limit or (None if since else _USUAL_LIMIT), bulk)
    elif pin is not None:
        session = invocation.connect().pin(session_id, pin)
        invocation.show(session, lambda: say(f"{good('✓')} Session {bold(session.id)} {_expiry(session)}."))
    else:
        site, limit = invocation.connect(), limit or _USUAL_LIMIT
        detail = site.session(session_id, limit=min(limit, _PAGE))
        while (missing := min(limit, detail.run_count) - len(detail.runs)) > 0:
            if not (more := site.session(detail.id, offset=len(detail.runs), limit=min(missing, _PAGE)).runs):
                break
            detail.runs += more
        invocation.show(detail, lambda: _say_detail(detail))


def _list(invocation: Invocation, chosen: SessionFilter, limit: int | None, bulk: BulkOptions) -> None:
    if bulk.group:
        from respira_tui.cli.fleet import query_group
        from respira_tui.jobs.group_queries import ListJob

        job = ListJob(lambda site: chosen.newest(site, limit), "session")
        query_group(invocation, bulk, job, lambda found: _say_list(found, chosen))
        return
    site = invocation.connect()
    found = chosen.newest(site, limit and limit + 1)
    if why := site.why_not("sessions"):
        note(dim(why))
    invocation.show(found[:limit], lambda: _say_list(found[:limit], chosen))
    if limit and len(found) > limit:
        note(dim(f"There are more than these {limit:,}. --limit shows more."))


def _state(session: Session) -> tuple[str, Style]:
    if (state := restore_state(session)) in ("restored", "partly_restored"):
        return state.replace("_", " "), dim
    return session.status, _STATUS_STYLES.get(session.status, warn)


def _expiry(session: Session) -> str:
    if not session.changes_known:
        return "expires when the site's plugin decides"
    if not session.expires_at:
        return "is pinned, and never expires" if session.pinned else "never expires"
    return f"expires {relative(session.expires_at)}, on {moment(session.expires_at)}"


def _say_list(found: Sequence[Session], chosen: SessionFilter) -> None:
    if not found:
        if chosen.since or chosen.before:
            say("No sessions in those days.")
        else:
            name = chosen.playbook
            say(f"No session has run {bold(name)}." if name else "No sessions yet. Each run makes one.")
        return
    table(
        (
            [
                (session.id, accent),
                (relative(session.started_at), dim),
                session.label,
                _state(session),
                f"{session.change_count:,}" if session.changes_known else "?",
                session.user,
                (
                    "pinned"
                    if session.pinned
                    else relative(session.expires_at)
                    if session.expires_at
                    else "never"
                    if session.changes_known
                    else "?",
                    dim,
                ),
            ]
            for session in found
        ),
        ["SESSION", "WHEN", "WHAT", "STATUS", "CHANGES", "BY", "EXPIRES"],
        shrink=2,
        right=(4,),
    )


def _say_detail(session: SessionDetail) -> None:
    state, look = _state(session)
    say(f"{bold(session.label)}  {accent(session.id)}  {look(state)}")
    facts = {
        "Who": f"{session.user}, through {session.door}" + (f" ({session.client})" if session.client else ""),
        "Approved": session.proposal_id
        and f"proposal {session.proposal_id}, by {session.proposed_by}"
        + (f" ({session.agent})" if session.agent else ""),
        "When": f"{moment(session.started_at)}, {relative(session.started_at)}",
        "Playbook": session.playbook
        and session.playbook + (f", version {session.version}" if session.version else ""),
        "Changes": session.changes_known
        and f"{session.change_count:,}, of which {session.restorable_count:,} can be restored",
        "Takes back": session.restores,
        "Restored by": session.restored_by,
        "Kept": f"It {_expiry(session)}",
    }
    table(([(name, dim), value] for name, value in facts.items() if value), indent="  ")
    for run in session.runs:
        _say_run(run, numbered=session.run_count > 1)
    if session.run_count > len(session.runs):
        say(dim(f"⋯ {count(session.run_count - len(session.runs), 'more run')}. --limit shows more."))
    say_effects(session.effects)


def _say_run(run: Run, *, numbered: bool) -> None:
    if numbered:
        say()
        say(f"{bold('Run')} {accent(run.id)}  {plain(run.status)}  {dim(duration(run.ms))}")
    if run.inputs:
        say(f"\n{bold('Inputs')}")
        say_values(run.inputs)
    if run.steps:
        say(f"\n{bold('Steps')}")
    for step in run.steps:
        say(f"  {step_line(step)}")
    if run.error:
        say(paragraph(run.error.message, bad, "  "))
    if run.result:
        say(f"\n{bold('Result')}")
        say_values(run.result)
