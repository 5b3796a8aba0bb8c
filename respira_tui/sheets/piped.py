"""Rows that come through a pipe."""

import re
from pathlib import Path
from typing import IO

from respira_tui.sheets.options import MAX_FILE_BYTES

_JSON = re.compile(rb"(\xef\xbb\xbf)?\s*(\{|\[\s*[{\]])")


def save_piped(pipe: IO[bytes], folder: Path) -> Path:
    """As a file, since rows are read more than once. With no name to go by, its start tells its kind."""
    chunk = pipe.read(1 << 16)
    ending = "xlsx" if chunk.startswith(b"PK\3\4") else "json" if _JSON.match(chunk) else "csv"
    path = folder / f"stdin.{ending}"
    with path.open("wb") as file:
        while chunk and file.tell() <= MAX_FILE_BYTES:
            file.write(chunk)
            chunk = pipe.read(1 << 20)
    return path
