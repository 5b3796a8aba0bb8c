"""Questions, which are asked only on a terminal. They go to stderr, so that stdout stays a result."""

import sys

import click

from respira_tui.cli.output import bold, note, plain
from respira_tui.errors import RespiraError


def can_ask() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def require_terminal(hint: str) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise RespiraError("respira_no_terminal", "The UI needs a terminal.", hint=hint)


def confirm(question: str) -> bool:
    return click.confirm(plain(question), err=True)


class TerminalPrompter:
    def trust_host_key(self, host: str, key_type: str, fingerprint: str) -> bool:
        note(f"{bold(host)} is not among your known hosts. Its {plain(key_type)} key is")
        note(f"  {bold(fingerprint)}")
        return confirm("Trust it from now on?")

    def secret(self, question: str) -> str | None:
        wording = plain(question.rstrip(": "))
        return str(click.prompt(wording, default="", show_default=False, hide_input=True, err=True)) or None


def terminal_prompter() -> TerminalPrompter | None:
    return TerminalPrompter() if can_ask() else None
