"""The options for many rows or many sites. This module imports nothing slow, since every run loads it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from respira_tui.cli.completers import group_names, site_names
from respira_tui.cli.invocation import is_given

if TYPE_CHECKING:
    from respira_tui.sheets.options import Source

F = TypeVar("F", bound=Callable[..., Any])

_FILE = click.Path(dir_okay=False, path_type=Path)
_ROWS = click.Path(dir_okay=False, allow_dash=True, path_type=Path)
_NEEDS = {
    **dict.fromkeys(("sheet", "encoding", "dates", "decimal", "column"), ("each", "per_site")),
    "resume": ("each", "group"),
    **dict.fromkeys(("canary", "parallel", "yes", "per_site"), ("group",)),
    **dict.fromkeys(("restart", "allow_files", "diff"), ("each",)),
}


@dataclass
class BulkOptions:
    each: Path | None = None
    sheet: str = ""
    encoding: str = ""
    dates: str = ""
    decimal: str = ""
    column: list[str] = field(default_factory=list)
    allow_files: Path | None = None
    export: Path | None = None
    until: str = ""
    resume: str = ""
    restart: bool = False
    diff: bool = False
    group: str = ""
    per_site: Path | None = None
    canary: str = ""
    parallel: int = 0
    yes: bool = False

    def source(self, path: Path) -> "Source":
        from respira_tui.sheets.options import Source

        columns = {}
        for pair in self.column:
            heading, equals, name = pair.rpartition("=")
            if not (heading and equals):
                raise click.UsageError(f"--column {pair!r} is not of the form HEADING=INPUT.")
            columns[heading] = name.strip()
        is_piped = str(path) == "-"
        options = self.sheet, self.encoding, self.dates, self.decimal, columns, self.allow_files
        return Source(_standard_input() if is_piped else path, *options, folder=Path() if is_piped else None)


@cache
def _standard_input() -> Path:
    import sys
    from tempfile import TemporaryDirectory

    from respira_tui.sheets.piped import save_piped

    if sys.stdin.isatty():
        raise click.UsageError("- stands for rows on standard input, and none are piped in.")
    folder = click.get_current_context().with_resource(TemporaryDirectory(prefix="respira-tui-"))
    return save_piped(sys.stdin.buffer, Path(folder))


def bulk_options(**implied: Any) -> BulkOptions:
    """The bulk options that the current command was given."""
    context = click.get_current_context()
    given = context.meta.get(__name__, {}) | implied
    if "diff" in given and not context.params.get("preview"):
        raise click.UsageError("--diff goes with --preview. After a run, `diff SESSION` shows its changes.")
    for name in given:
        if name in _NEEDS and not given.keys() & set(_NEEDS[name]):
            flags = " or ".join(f"--{other}" for other in _NEEDS[name])
            raise click.UsageError(f"--{name} goes with {flags}.".replace("_", "-"))
    if "diff" in given and "group" in given:
        raise click.UsageError("--diff shows one site's rows, so it does not go with --group.")
    if "resume" in given and "restart" in given:
        raise click.UsageError("--resume leaves out what has run, and --restart repeats it. Choose one.")
    return BulkOptions(**given)


def _keep(ctx: click.Context, option: click.Parameter, value: Any) -> None:
    if is_given(value):
        ctx.meta.setdefault(__name__, {})[option.name] = value


def _options(**table: dict[str, Any]) -> Callable[[F], F]:
    def add(command: F) -> F:
        for name, settings in reversed(table.items()):
            flag = f"--{name.replace('_', '-')}"
            command = click.option(flag, expose_value=False, callback=_keep, **settings)(command)
        return command

    return add


_each_options = _options(
    each={
        "type": _ROWS,
        "help": "Run once for each row of a CSV, TSV, xlsx, JSON or JSON Lines file, or of -.",
    },
    allow_files={
        "type": click.Path(exists=True, file_okay=False, path_type=Path),
        "help": "Let rows name files in this folder too, not only beside the sheet.",
    },
)
import_options = _options(
    column={"metavar": "HEADING=INPUT", "multiple": True, "help": "Give a column to an input, or to none."},
    sheet={"metavar": "NAME", "help": "Which sheet of a workbook."},
    encoding={"metavar": "NAME", "help": "Of a file that is not UTF-8, such as windows-1252."},
    dates={"type": click.Choice(["day-first", "month-first"]), "help": "How to read 01/02/2030."},
    decimal={"type": click.Choice(["point", "comma"]), "help": "How to read 1.234."},
    export={"type": _FILE, "help": "Write a report (.html, .md, .csv), or each row's or site's outcome."},
    resume={"metavar": "SESSION", "help": "Run only the rows, or sites, that this session has not."},
    restart={"is_flag": True, "help": "Run every row, even if a batch of this file is unfinished."},
    diff={"is_flag": True, "help": "With --preview: show every row's diff."},
)
_run_options = _options(
    until={"metavar": "TIME", "help": 'Have the site restore it then: "2030-01-31 09:00", or "+2 days".'},
    per_site={"type": _FILE, "help": "With --group: a file with a row of values for each site."},
)


def each_options(command: F) -> F:
    return _each_options(import_options(command))


def row_options(command: F) -> F:
    return each_options(_run_options(command))


group_option = _options(
    group={"metavar": "NAME", "help": "On every saved site of this group.", "shell_complete": group_names},
    parallel={"type": click.IntRange(1, 100), "metavar": "N", "help": "How many sites at once. Default: 12."},
)
canary_options = _options(
    canary={
        "metavar": "SITE",
        "help": "The site that goes first. Default: the first that is ready.",
        "shell_complete": site_names,
    },
    yes={"is_flag": True, "help": "Do not ask before writing to the group."},
)
