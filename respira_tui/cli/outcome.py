"""How a run, a direct call or a preview ends."""

from __future__ import annotations

import sys
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

import click

from respira_tui.cli.interrupts import stop_on_interrupt
from respira_tui.cli.invocation import Invocation, announce
from respira_tui.cli.proposing import say_proposed
from respira_tui.cli.render.output import accent, bold, complain, dim, good, note, print_json, say, warn
from respira_tui.cli.render.report import say_change, say_effects, say_values, step_line
from respira_tui.errors import ConnectError, ReplyLostError, RespiraError
from respira_tui.formats import count, duration
from respira_tui.jobs.cancelling import CancellableRun

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from respira_tui.site.api import Site
    from respira_tui.site.models import Preview, Run


def start_run(invocation: Invocation, start: Callable[[Site, str], Run]) -> Run:
    """Connect, and `start` a run with the id given. Ctrl+C cancels it."""
    # A person is told who acts beforehand. A log is told afterwards, which saves a round trip.
    watched = sys.stderr.isatty()
    site = invocation.connect(greet=watched)
    if watched:
        # Now, while Ctrl+C still simply leaves, and can end a question.
        _ = site.info

    from respira_tui.site.api import new_id

    cancellable = CancellableRun(site, new_id())
    try:
        with _reporting_unknown_outcome(invocation, cancellable.id):
            with stop_on_interrupt(cancellable.cancel, "Cancelling after this step") as pressed:
                cancellable.run(lambda run_id: start(site, run_id))
            if pressed.is_set():
                # The signal handler's thread may not have got that far.
                cancellable.cancel()
            run = cancellable.outcome()
    except RespiraError as error:
        if not (watched or isinstance(error, ConnectError)):
            with suppress(RespiraError):
                announce(site)
        raise
    if cancellable.warning:
        note(warn(cancellable.warning))
    if not watched:
        announce(site, run.user)
    return run


@contextmanager
def _reporting_unknown_outcome(invocation: Invocation, session_id: str) -> Iterator[None]:
    """A run whose end we did not see is `unknown`, so that no script takes it for one that never happened."""
    unknown = {"status": "unknown", "session_id": session_id}
    try:
        yield
    except KeyboardInterrupt:
        invocation.known |= unknown
        invocation.if_interrupted = f"See how it ended with `{invocation.command('sessions', session_id)}`."
        raise
    except ReplyLostError as lost:
        if getattr(lost.__cause__, "code", "") != "respira_run_not_found":
            invocation.known |= unknown
        raise


def finish_proposal(invocation: Invocation, reason: str | None, **job: Any) -> None:
    from respira_tui.site.proposals import propose

    finish_run(invocation, propose(invocation.connect(), reason=reason or "", **job), steps_shown=False)


def finish_run(invocation: Invocation, run: Run, *, steps_shown: bool, failure_code: int = 1) -> None:
    if invocation.json:
        is_kept = run.status in ("succeeded", "interrupted") and run.session_id is not None
        print_json(run.model_dump(mode="json") | {"changed": is_kept and run.restorable})
    elif run.status == "proposed":
        say_proposed(invocation, run)
    elif run.status == "previewed":
        _say_preview(run)
    else:
        for step in [] if steps_shown else run.steps:
            say(step_line(step))
        if run.steps and not run.tool:
            say()
        _say_ending(invocation, run)
    click.get_current_context().exit(
        0 if run.status in ("succeeded", "proposed", "previewed") else failure_code
    )


def _say_ending(invocation: Invocation, run: Run) -> None:
    session = run.session_id
    if run.status == "succeeded":
        is_idle = session and not run.restorable and not run.effects
        verdict = f"{bold('It changed nothing.')} Took" if is_idle else f"{bold('Done')} in"
        say(f"{good('✓')} {verdict} {duration(run.ms)}" + (dim(f" · session {session}") if session else ""))
        say_values(run.result)
    elif run.error:
        complain(run.error.message, run.error.hint, run.error.data)
        if run.error.data.get("undone"):
            note("  Whatever it had changed was undone.")
    else:
        complain(f"The run was {run.status}.")
    say_effects(run.effects)
    if session and (run.status == "interrupted" or (run.status == "succeeded" and run.restorable)):
        note()
        note(f"{dim('Undo it with')} {accent(invocation.command('restore', session))}")
    elif session:
        note(f"  {dim('The whole record:')} {accent(invocation.command('sessions', session))}")


def finish_preview(invocation: Invocation, preview: Preview) -> None:
    if invocation.json:
        print_json({"session_id": None, **preview.model_dump(mode="json"), "changed": bool(preview.changes)})
    else:
        _say_preview(preview)
    click.get_current_context().exit(0 if preview.status == "succeeded" else 1)


def _say_preview(preview: Preview | Run) -> None:
    for step in preview.steps:
        say(step_line(step))
    for change in preview.changes:
        say()
        say_change(change)
    say()
    if preview.error:
        complain(preview.error.message, preview.error.hint, preview.error.data)
    else:
        changes = count(len(preview.changes), "change")
        say(f"{bold('Preview')}: {changes} would be made. Nothing was written.")
        say_values(preview.result)
