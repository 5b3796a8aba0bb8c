"""The live table of a group's sites, and the questions that interrupt it."""

import queue
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

import click
from rich.console import Console
from rich.live import Live
from rich.text import Text

from respira_tui.cli.render.output import Style, accent, bad, dim, good, note, plain, warn
from respira_tui.cli.render.questions import TerminalPrompter
from respira_tui.jobs.fleet import MARKS, Fleet

T = TypeVar("T")

STATE_STYLES: dict[str, Style] = {"succeeded": good, "running": accent, "skipped": warn, "unknown": warn}
STATE_STYLES |= dict.fromkeys(("failed", "conflict", "unreachable"), bad)


class GroupProgress:
    """The sites' threads ask, and the main thread reads the answer, since only it receives Ctrl+C."""

    def __init__(self, *, shown: bool) -> None:
        self._shown = shown
        self._questions: queue.Queue[tuple[Callable[[], Any], Future[Any]]] = queue.Queue()

    def trust_host_key(self, host: str, key_type: str, fingerprint: str) -> bool:
        return bool(self.ask(partial(TerminalPrompter().trust_host_key, host, key_type, fingerprint)))

    def secret(self, question: str) -> str | None:
        return self.ask(partial(TerminalPrompter().secret, question))

    def ask(self, question: Callable[[], T]) -> T | None:
        """None after Ctrl+C, which stops the fleet too."""
        answer: Future[T | None] = Future()
        self._questions.put((question, answer))
        return answer.result()

    def follow(self, fleet: Fleet, work: Callable[[], None]) -> None:
        worker = threading.Thread(target=work, daemon=True)
        worker.start()
        while asked := self._show_until_asked(fleet, worker):
            question, answer = asked
            usual = signal.signal(signal.SIGINT, signal.default_int_handler)
            try:
                answer.set_result(question())
            except (click.Abort, KeyboardInterrupt):
                note()
                fleet.stop()
                answer.set_result(None)
            finally:
                signal.signal(signal.SIGINT, usual)

    def _show_until_asked(
        self, fleet: Fleet, worker: threading.Thread
    ) -> tuple[Callable[[], Any], Future[Any]] | None:
        console = Console(stderr=True, quiet=not self._shown)
        draw = partial(_draw, fleet, console.height - 3)
        with Live(console=console, transient=True, refresh_per_second=5, get_renderable=draw):
            while worker.is_alive():
                with suppress(queue.Empty):
                    return self._questions.get(timeout=0.03)
        return None


def _draw(fleet: Fleet, room: int) -> Text:
    members = fleet.members
    if len(members) > room:
        members = sorted(members, key=lambda member: member.state not in ("running", "connecting"))[:room]
    width = max((len(member.name) for member in members), default=0)
    lines = [
        STATE_STYLES.get(member.state, plain)(f"{MARKS[member.state]} {member.name.ljust(width)}")
        + dim(f"  {member.state.ljust(11)}  ")
        + plain(member.summary or ("canary" if member.is_canary else ""))
        for member in members
    ]
    return Text.from_ansi("\n".join([*lines, dim(fleet.tally())]), no_wrap=True, overflow="ellipsis")
