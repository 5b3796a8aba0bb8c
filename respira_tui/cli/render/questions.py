"""Questions, which are asked only on a terminal. They go to stderr, so that stdout stays a result."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import click

from respira_tui.cli.render.output import bold, note, plain
from respira_tui.errors import RespiraError


def can_ask() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def require_terminal(hint: str) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise RespiraError("respira_no_terminal", "The UI needs a terminal.", hint=hint)


@contextmanager
def _responsive_to_ctrl_c() -> Iterator[None]:
    """Python acts on a signal only once a read is interrupted. So a Ctrl+C that lands just before the
    answer is read, or in another thread, would wait for Enter. A tick interrupts the read."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    signal.signal(signal.SIGALRM, lambda *_: None)
    signal.setitimer(signal.ITIMER_REAL, 0.2, 0.2)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


@_responsive_to_ctrl_c()
def confirm(question: str) -> bool:
    return click.confirm(plain(question), err=True)


@_responsive_to_ctrl_c()
def ask(question: str) -> str:
    return str(click.prompt(plain(question), err=True))


class TerminalPrompter:
    def trust_host_key(self, host: str, key_type: str, fingerprint: str) -> bool:
        note(f"{bold(host)} is not among your known hosts. Its {plain(key_type)} key is")
        note(f"  {bold(fingerprint)}")
        return confirm("Trust it from now on?")

    @_responsive_to_ctrl_c()
    def secret(self, question: str) -> str | None:
        wording = plain(question.rstrip(": "))
        return str(click.prompt(wording, default="", show_default=False, hide_input=True, err=True)) or None


def terminal_prompter() -> TerminalPrompter | None:
    return TerminalPrompter() if can_ask() else None
