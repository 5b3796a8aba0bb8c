"""What the readers of row files share: the user's options, and the errors that they raise."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from respira_tui.errors import RespiraError

MAX_ROWS = 100_000
MAX_FILE_BYTES = 256 * 1024 * 1024
MAX_NESTING = 64
MAX_ROW_BYTES = 4 * 1024 * 1024


class Correction(NamedTuple):
    """It holds only while the file's row is still `original`, so it never lands on another row."""

    original: dict[str, Any]
    cells: dict[str, Any] | None  # None skips the row


@dataclass(frozen=True)
class Source:
    """A file of rows, with the options for reading it where the file is ambiguous."""

    path: Path
    sheet: str = ""
    encoding: str = ""
    dates: str = ""  # day-first or month-first
    decimal: str = ""  # point or comma
    columns: dict[str, str] = field(default_factory=dict)  # heading: input; an empty input skips the column
    allow_files: Path | None = None  # where rows may name files, beside the file's own folder
    folder: Path | None = None  # where rows' paths start, if not in the file's own folder
    takes_hidden: bool = False  # whether a workbook's hidden rows count like any other
    corrections: dict[int, Correction] = field(default_factory=dict)  # by line


class Record(NamedTuple):
    line: int
    cells: dict[str, Any]  # by input


class Unreadable(NamedTuple):
    """Marks a cell that has no usable value. Under the name "" it marks the whole row."""

    reason: str
    hint: str = ""


@dataclass(frozen=True)
class RowProblem:
    row: int  # as the file counts: its line, its row in a workbook, or its entry in a JSON list
    column: str
    message: str
    hint: str = ""


def bad_file(source: Source, fault: str, hint: str = "", **data: Any) -> RespiraError:
    return RespiraError("respira_invalid_rows", f"{source.path.name}: {fault}", hint=hint, data=data)
