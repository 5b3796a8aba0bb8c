"""Checking every row of a file against a playbook's inputs or a tool's arguments, before the first is run."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

from respira_tui.errors import ConnectError, RespiraError
from respira_tui.formats import count
from respira_tui.playbook.format.models import Problem, Tool
from respira_tui.playbook.format.pointers import get, to_path
from respira_tui.sheets.chunks import MOST_ROWS, PendingRow, max_request_bytes, send_in_chunks
from respira_tui.sheets.options import bad_file
from respira_tui.sheets.row_files import RowFiles
from respira_tui.sheets.rows import MOST_PROBLEMS, Row, Rows
from respira_tui.site.api import Site


def check_rows(site: Site, subject: str | Tool, rows: Rows, files: RowFiles) -> None:
    """Raises `respira_invalid_rows`, with a problem for each cell at fault."""

    def send(chunk: Sequence[PendingRow[Row]]) -> list[list[Problem]]:
        found: list[list[Problem]] = [[] for _ in chunk]
        for problem in site.check_rows(subject, [pending.args for pending in chunk]):
            found[problem.row or 0].append(problem)
        return found

    for checked in send_in_chunks(
        _with_good_files(rows, files), send, first=MOST_ROWS, max_bytes=max_request_bytes(site)
    ):
        for row, problems in checked:
            for problem in problems:
                _add_problem(rows, row, problem, "tool" if isinstance(subject, Tool) else "playbook")
        if rows.problem_count > MOST_PROBLEMS:
            break
    raise_if_problems(rows)


def raise_if_problems(rows: Rows) -> None:
    if rows.problem_count:
        many = rows.problem_count > MOST_PROBLEMS
        found = f"more than {MOST_PROBLEMS} problems" if many else count(rows.problem_count, "problem")
        listed = [asdict(problem) for problem in sorted(rows.problems, key=lambda problem: problem.row)]
        raise bad_file(rows.source, f"{found}. Nothing was written.", problems=listed, unit=rows.unit)


def _with_good_files(rows: Rows, files: RowFiles) -> Iterator[PendingRow[Row]]:
    for row in rows.each():
        args, faults = row.args, rows.problem_count
        for name in files.inputs:
            try:
                files.attach(name, args, preview=True)
            except RespiraError as error:
                if name in rows.common or isinstance(error, ConnectError):
                    raise
                rows.add_problem(row.line, name, error.message, error.hint)
        if rows.problem_count == faults:
            yield PendingRow(row, args, len(row.args_json.encode()))


def _add_problem(rows: Rows, row: Row, problem: Problem, noun: str) -> None:
    args = row.args
    path = to_path(problem.pointer, args)
    name = str(path[0]) if path else ""
    if name in rows.common:
        message = f"The value for all rows is refused: {problem.message}"
        raise RespiraError("respira_invalid_input", message, hint=problem.hint)
    value = get(args, path, None)
    is_shown = isinstance(value, str | int | float) and not rows.hides(name)
    held = f' It is "{str(value)[:60]}".' if is_shown else ""
    if name and name not in args:
        rows.add_problem(row.line, name, f"It is empty, and the {noun} needs it.")
    else:
        rows.add_problem(row.line, name, problem.message + held, problem.hint)
