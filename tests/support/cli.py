"""Running `respira-tui` as a person or a script would."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass

from tests.support.terminal import Terminal

COMMAND = [sys.executable, "-m", "respira_tui"]


@dataclass
class Outcome:
    returncode: int
    stdout: str
    stderr: str

    @property
    def json(self):
        return json.loads(self.stdout)


class Cli:
    """`cli("list", "--json", on=wordpress, kind="ssh")` runs in a new process, with no terminal."""

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *args, on=None, kind="rest", env=None, cwd=None, stdin="", expect=None):
        """`expect` asserts the exit code."""
        done = subprocess.run(
            [*COMMAND, *map(str, args), *(on.cli_args(kind) if on else [])],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            cwd=cwd or self.folder,
            env={**os.environ, **(on.env if on else {}), **(env or {})},
        )
        assert "Traceback (most recent call last)" not in done.stderr, done.stderr
        assert expect in (None, done.returncode), f"exit {done.returncode}\n{done.stdout}\n{done.stderr}"
        return Outcome(done.returncode, done.stdout, done.stderr)

    def on_terminal(self, *args, on=None, kind="rest", env=None, **options):
        """Use in a `with`."""
        command = [*COMMAND, *args, *(on.cli_args(kind) if on else [])]
        return Terminal(command, env={**(on.env if on else {}), **(env or {})}, cwd=self.folder, **options)
