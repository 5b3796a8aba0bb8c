"""The command line."""

import os
import sys
from io import TextIOWrapper

import click

from respira_tui.cli.invocation import Invocation
from respira_tui.cli.render.output import complain, print_json
from respira_tui.cli.root import root
from respira_tui.errors import RespiraError
from respira_tui.memory import defer_garbage_collection

INTERRUPTED = 130
# A reply passes through several threads. By default each waits 5 ms for a busy one, while the site idles.
_SWITCH_SECONDS = 0.0005


def main() -> None:
    if sys.platform == "win32":
        sys.exit(
            "respira-tui runs on Linux and macOS. On Windows, run it in WSL: `wsl --install` sets that up."
        )
    defer_garbage_collection()
    sys.setswitchinterval(_SWITCH_SECONDS)
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    # Looked for here too, since a usage error stops the parser before it gets that far.
    invocation = Invocation(json="--json" in sys.argv)
    try:
        sys.exit(root.main(prog_name="respira-tui", obj=invocation, standalone_mode=False))
    except RespiraError as error:
        _report(invocation, error)
        sys.exit(error.exit_code)
    except click.ClickException as error:
        if invocation.json:
            _report(invocation, RespiraError("respira_usage", error.format_message()))
        else:
            error.show()
        sys.exit(error.exit_code)
    except (click.Abort, KeyboardInterrupt):
        _report(
            invocation, RespiraError("respira_interrupted", "Interrupted.", hint=invocation.if_interrupted)
        )
        sys.exit(INTERRUPTED)
    except OSError as error:
        cause = error.strerror or str(error)
        place = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        _report(invocation, RespiraError("respira_system_error", f"{place}{cause}."))
        sys.exit(1)


def _report(invocation: Invocation, error: RespiraError) -> None:
    failure = {"status": "failed", "session_id": None, "result": None, "error": error.as_json()}
    try:
        if invocation.json:
            print_json(failure | invocation.known)
        else:
            complain(error.message, error.hint, error.data)
    except BrokenPipeError:
        # The reader has gone, and Python would complain again as it flushes on the way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
