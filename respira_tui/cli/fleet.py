"""A job on a group of sites, on a terminal: the questions, the live table and the report."""

import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import click

from respira_tui.cli.each import complain_of_rows, stop_on_interrupt
from respira_tui.cli.invocation import Invocation
from respira_tui.cli.output import (
    Style,
    accent,
    bad,
    bold,
    dim,
    good,
    note,
    plain,
    print_json,
    say,
    table,
    warn,
)
from respira_tui.cli.questions import TerminalPrompter, can_ask, confirm
from respira_tui.cli.report import say_values
from respira_tui.cli.wide_options import Wide
from respira_tui.errors import RespiraError
from respira_tui.formats import count
from respira_tui.runs import export, groups
from respira_tui.runs.fleet import MARKS, PARALLEL, UNDER_WAY, Fleet, Job, Member
from respira_tui.runs.jobs import RunJob
from respira_tui.site.saved import SavedSite

_LOOKS: dict[str, Style] = {"succeeded": good, "running": accent, "skipped": warn, "unknown": warn}
_LOOKS |= dict.fromkeys(("failed", "conflict", "unreachable"), bad)
_EXIT_CODES = {"succeeded": 0, "unchanged": 0, "conflict": 3, "unreachable": 4}


def members_of(invocation: Invocation, wide: Wide) -> list[SavedSite]:
    if invocation.site or invocation.url or invocation.user:
        raise click.UsageError(
            "With --group each site is reached as it was saved: drop --site, --url and --user."
        )
    return groups.members(wide.group)


def work_on(
    invocation: Invocation, sites: Sequence[SavedSite], wide: Wide, job: Job, *, writing: str = ""
) -> Fleet:
    """`writing` says what the job does to the sites, for the question; a job that only reads has none."""
    board = _Board(shown=sys.stderr.isatty() and not invocation.json)
    fleet = board.fleet = Fleet(
        sites,
        canary=wide.canary if writing else None,
        parallel=wide.parallel or PARALLEL,
        prompter=board if can_ask() else None,
        client="cli",
        ssh_config=invocation.ssh_config,
    )
    asks = bool(writing) and can_ask() and not wide.yes
    if asks:
        _confirm(sites, wide, writing)

    def go_on(canary: Member) -> bool:
        if not asks:
            return True
        with board.paused():
            note(f"{good('✓')} The canary {bold(canary.name)}: {plain(canary.summary)}  {dim(canary.url)}")
            if isinstance(job, RunJob) and not invocation.json:
                say_values(canary.result)
            rest = sum(member.state in UNDER_WAY for member in fleet.members)
            with suppress(click.Abort):
                return confirm(f"Go on with the other {count(rest, 'site')}?")
        return False

    with board.showing(), stop_on_interrupt(fleet.stop):
        fleet.run(job, go_on=go_on)
    return fleet


def say_fleet(fleet: Fleet) -> None:
    table(
        (
            [
                (f"{MARKS[member.state]} {member.name}", _LOOKS.get(member.state, plain)),
                (member.state + " (canary)" * member.is_canary, dim),
                member.summary,
            ]
            for member in fleet.members
        ),
        shrink=2,
    )
    complain_of_sites(fleet)
    say()
    say(bold(fleet.tally()))


def complain_of_sites(fleet: Fleet) -> None:
    for member in fleet.members:
        if member.error:
            note()
            complain_of_rows(member.error, f"{member.name}: ")


def finish(invocation: Invocation, fleet: Fleet, wide: Wide, *, session_id: str | None = None) -> None:
    entries = [member.as_json() for member in fleet.members]
    if wide.export:
        export.write_results(wide.export, lambda: entries)
    if invocation.json:
        error = None if fleet.status == "succeeded" else RespiraError("respira_sites_failed", fleet.tally())
        outcome = {"status": fleet.status, "session_id": session_id, "result": entries}
        print_json(outcome | {"error": error and error.as_json()})
    click.get_current_context().exit(exit_code(fleet))


def exit_code(fleet: Fleet) -> int:
    """3 or 4 where every failure is of that kind."""
    codes = {_EXIT_CODES.get(member.state, 1) for member in fleet.members} - {0}
    return min(codes) if len(codes) == 1 else int(bool(codes))


def _confirm(sites: Sequence[SavedSite], wide: Wide, writing: str) -> None:
    note(f"{bold(writing)} on {bold(count(len(sites), 'site'))} of the group {bold(wide.group)}:")
    width = max(len(site.name) for site in sites)
    for site in sites:
        note(f"  {accent(site.name.ljust(width))}  {plain(f'{site.target} {site.url}'.strip())}")
    if len(sites) > 1:
        canary = wide.canary or "The first site that is ready"
        note(dim(f"{canary} goes first. You are asked again before the others."))
    if not confirm(f"Write to {count(len(sites), 'site')}?"):
        raise RespiraError("respira_cancelled", "Cancelled. Nothing was written.")


class _Board(TerminalPrompter):
    """The live table. It leaves the screen while a question is asked."""

    fleet: Fleet

    def __init__(self, *, shown: bool) -> None:
        self._shown = shown
        self._live: Any = None
        self._asking = threading.Lock()

    @contextmanager
    def showing(self) -> Iterator[None]:
        self._start()
        try:
            yield
        finally:
            self._shown = False
            self._stop()

    @contextmanager
    def paused(self) -> Iterator[None]:
        with self._asking:
            self._stop()
            try:
                yield
            finally:
                self._start()

    def trust_host_key(self, host: str, key_type: str, fingerprint: str) -> bool:
        with self.paused():
            return super().trust_host_key(host, key_type, fingerprint)

    def secret(self, question: str) -> str | None:
        with self.paused():
            return super().secret(question)

    def _start(self) -> None:
        if self._shown:
            from rich.console import Console
            from rich.live import Live

            console = Console(stderr=True)
            self._live = Live(
                console=console,
                transient=True,
                refresh_per_second=5,
                get_renderable=lambda: self._draw(console.height),
            )
            self._live.start(refresh=True)

    def _stop(self) -> None:
        if self._live:
            self._live.stop()

    def _draw(self, height: int) -> Any:
        from rich.text import Text

        members = self.fleet.members
        if len(members) > height - 3:
            members = sorted(members, key=lambda member: member.state not in ("running", "connecting"))[
                : height - 3
            ]
        width = max((len(member.name) for member in members), default=0)
        lines = [
            _LOOKS.get(member.state, plain)(f"{MARKS[member.state]} {member.name.ljust(width)}")
            + dim(f"  {member.state.ljust(11)}  ")
            + plain(member.summary or "canary" * member.is_canary)
            for member in members
        ]
        return Text.from_ansi("\n".join([*lines, dim(self.fleet.tally())]), no_wrap=True, overflow="ellipsis")
