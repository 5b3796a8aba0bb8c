"""`sessions`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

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

    from respira_tui.site.api import Site
    from respira_tui.site.models import Run, Session, SessionDetail

_PAGE = 100
_STATUS_STYLES = {"succeeded": good, "failed": bad, "cancelled": dim, "running": accent}


@click.command(cls=Command)
@click.argument("session_id", metavar="[SESSION]", required=False)
@click.option(
    "--playbook", metavar="ID", shell_complete=playbook_ids, help="List only this playbook's sessions."
)
@click.option(
    "--limit",
    type=click.IntRange(1),
    default=50,
    metavar="N",
    help="How many sessions, or runs of one.",
    show_default=True,
)
@click.option("--pin/--unpin", default=None, help="Keep SESSION for good, or let it expire again.")
@click.pass_obj
def sessions(
    invocation: Invocation, session_id: str | None, playbook: str | None, limit: int, pin: bool | None
) -> None:
    """List sessions, newest first, or show one's audit trail. The start of an id is enough."""
    if pin is not None and not session_id:
        raise click.UsageError("Name the session to pin or unpin.")
    site = invocation.connect()
    if not session_id:
        found = _newest(site, limit + 1, playbook)
        if why := site.why_not("sessions"):
            note(dim(why))
        invocation.show(found[:limit], lambda: _say_list(found[:limit], playbook))
        if len(found) > limit:
            note(dim(f"There are more than these {limit:,}. --limit shows more."))
    elif pin is not None:
        session = site.pin(session_id, pin)
        invocation.show(session, lambda: say(f"{good('✓')} Session {bold(session.id)} {_expiry(session)}."))
    else:
        detail = site.session(session_id, limit=min(limit, _PAGE))
        while (missing := min(limit, detail.run_count) - len(detail.runs)) > 0:
            if not (more := site.session(detail.id, offset=len(detail.runs), limit=min(missing, _PAGE)).runs):
                break
            detail.runs += more
        invocation.show(detail, lambda: _say_detail(detail))


def _newest(site: Site, limit: int, playbook: str | None) -> list[Session]:
    found: list[Session] = []
    while (size := min(limit - len(found), _PAGE)) > 0:
        page = site.sessions(limit=size, before=found[-1].id if found else None, playbook=playbook)
        found += page
        if len(page) < size:
            break
    return found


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


def _say_list(found: Sequence[Session], playbook: str | None) -> None:
    if not found:
        say(f"No session has run {bold(playbook)}." if playbook else "No sessions yet. Each run makes one.")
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
