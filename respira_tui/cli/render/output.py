"""Printing. All text reaches the terminal through a style here, which makes it harmless first."""

import os
import sys
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any

import click

from respira_tui.text import one_line, printable

Style = Callable[[object], str]
Cell = str | tuple[str, Style]


def style(**look: Any) -> Style:
    is_shown = look and not os.environ.get("NO_COLOR") and (os.isatty(1) or os.isatty(2))
    start, end = click.style("|", **look).split("|") if is_shown else ("", "")
    return lambda text: (safe := one_line(str(text))) and start + safe + end


plain, bold, dim = style(), style(bold=True), style(dim=True)
good, bad, warn, accent = style(fg="green"), style(fg="red"), style(fg="yellow"), style(fg="cyan")


def say(line: str = "") -> None:
    click.echo(line)


def say_lines(lines: Iterable[str]) -> None:
    """In one write."""
    click.echo("".join(f"{line}\n" for line in lines), nl=False)


def note(line: str = "") -> None:
    """For what is not the command's result."""
    click.echo(line, err=True)


def paragraph(text: str, look: Style = plain, indent: str = "") -> str:
    return "\n".join(indent + look(line) for line in printable(text).split("\n"))


def print_json(value: Any) -> None:
    import json

    # ASCII only, so that no control or direction character can act on a terminal.
    say(json.dumps(value, indent=2, default=lambda model: model.model_dump(mode="json")))


def value_text(value: Any) -> str:
    import json

    return value if isinstance(value, str) and value else json.dumps(value, ensure_ascii=False)


def columns() -> int:
    """The width to fit. What goes to a pipe is never cut."""
    return (os.get_terminal_size().columns or 80) if sys.stdout.isatty() else sys.maxsize


def table(
    rows: Iterable[Sequence[Cell]],
    headings: Sequence[str] = (),
    *,
    shrink: int | None = None,
    right: Collection[int] = (),
    indent: str = "",
) -> None:
    """Column `shrink` is cut where the terminal is too narrow. Those in `right` hold numbers."""
    from rich.cells import cell_len, set_cell_size

    lines = [[(heading, dim) for heading in headings]] if headings else []
    lines += [[(plain(c), plain) if isinstance(c, str) else (plain(c[0]), c[1]) for c in row] for row in rows]
    widths = [max(cell_len(text) for text, _ in column) for column in zip(*lines, strict=True)]
    if lines and shrink is not None:
        excess = len(indent) + sum(widths) + 2 * (len(widths) - 1) - columns()
        widths[shrink] = max(min(widths[shrink], 12), widths[shrink] - max(excess, 0))

    def fit(text: str, look: Style, column: int) -> str:
        room = widths[column] - cell_len(text)
        if room < 0:
            return look(set_cell_size(text, widths[column] - 1) + "…")
        return " " * room + look(text) if column in right else look(text) + " " * room

    shown = ("  ".join(fit(*cell, column) for column, cell in enumerate(line)) for line in lines)
    say_lines((indent + line).rstrip() for line in shown)


def complain(message: str, hint: str = "", data: Mapping[str, Any] | None = None, *, about: str = "") -> None:
    data = data or {}
    # Those of a file's rows have a row and a column in the place of a pointer.
    unit = data.get("unit")
    problems = [] if unit else data.get("problems") or []
    if about:
        # The message would only quote the first problem, which the list below repeats.
        message = f"{about} has {len(problems)} problems." if len(problems) > 1 else f"{about}: {message}"
    note(bad("✗ ") + paragraph(message, bold, "  ").removeprefix("  "))
    if len(problems) == 1 and problems[0].get("message", "") in message:
        hint, problems = hint or problems[0].get("hint", ""), []
    for line in problem_lines(problems):
        note(line)
    if hint and hint not in (problem.get("hint") for problem in problems):
        note(paragraph(hint, indent="  "))
    if unit:
        _note_row_problems(unit, data.get("problems") or [])


def _note_row_problems(unit: str, problems: Iterable[Mapping[str, Any]]) -> None:
    hints = {""}
    for problem in problems:
        column = f', column "{problem["column"]}"' if problem["column"] else ""
        place = accent(f"{unit} {problem['row']}{column}:")
        note(f"  {place} {plain(problem['message'])}")
        if problem["hint"] not in hints:
            hints.add(problem["hint"])
            note(f"    {dim(problem['hint'])}")


def problem_lines(problems: Iterable[Mapping[str, Any]]) -> Iterable[str]:
    for problem in problems:
        parts = (
            accent(problem.get("pointer", "")),
            plain(problem.get("message", "")),
            dim(problem.get("hint", "")),
        )
        yield "  " + "  ".join(filter(None, parts))
