"""What openpyxl does not tell of a sheet that it streams, and the rows that it need not read."""

import re
import shutil
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import IO, Any

from respira_tui.sheets import grid

_CHUNK = 1 << 20
_EMPTY_ROW = re.compile(rb"<(?:\w+:)?row\s[^<>]*+(?:(?<=/)>|>(?:\s*+<[^<>]*+(?<=/)>)*+\s*+</(?:\w+:)?row>)")
_UNNUMBERED_ROW = re.compile(rb"<(?:\w+:)?row(?=[\s/>])(?![^<>]*?\sr=)")
_SHEET_PART = re.compile(r"xl/worksheets/[^/]+\.xml")


def copy_without_empty_rows(archive: zipfile.ZipFile, target: IO[bytes]) -> None:
    """Formatting a whole column can save a million empty rows, and openpyxl makes objects of them all."""
    with zipfile.ZipFile(target, "w") as copy:
        for name in dict.fromkeys(archive.namelist()):
            # A row without a number counts on those before it.
            is_thinned = _SHEET_PART.fullmatch(name) and not any(
                map(_UNNUMBERED_ROW.search, _chunks(archive, name))
            )
            with copy.open(name, "w") as written:
                if is_thinned:
                    written.writelines(_EMPTY_ROW.sub(b"", chunk) for chunk in _chunks(archive, name))
                else:
                    with archive.open(name) as part:
                        shutil.copyfileobj(part, written)


def _chunks(archive: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    """Each ends before a tag. An empty row that is cut in two is just left in."""
    rest = b""
    with archive.open(name) as part:
        while chunk := part.read(_CHUNK):
            cut = chunk.rfind(b"<") if b"<" in chunk else len(chunk)
            yield rest + chunk[:cut]
            rest = chunk[cut:]
    yield rest


class Layout:
    """A sheet's hidden rows and merged cells."""

    def __init__(self, sheet: Any) -> None:
        from defusedxml.ElementTree import iterparse
        from openpyxl.utils import range_boundaries

        self.hidden: set[int] = set()
        # By first row: the first column's index, and the last row.
        self._merged: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
        with sheet._get_source() as xml:
            for _, element in iterparse(xml):
                if element.tag.endswith("}row"):
                    if element.get("hidden") in ("1", "true"):
                        self.hidden.add(int(element.get("r", 0)))
                    element.clear()
                elif element.tag.endswith("}mergeCell"):
                    column, top, _, bottom = range_boundaries(element.get("ref", ""))
                    if column and top and bottom and bottom > top:
                        self._merged[top].append((column - 1, bottom))

    def filled_down(self, lines: Iterable[grid.Line], header: grid.Header) -> Iterator[grid.Line]:
        """A merged cell's value goes to each of its rows, unless the row has nothing of its own."""
        above: dict[int, tuple[Any, int]] = {}
        for number, cells in lines:
            if above := {at: merge for at, merge in above.items() if merge[1] >= number}:
                row = {at: cell for at, cell in enumerate(cells) if at not in above}
                if not any(map(grid.is_filled, row.values())):
                    continue
                row |= {at: value for at, (value, _) in above.items()}
                cells = [row.get(at) for at in range(max(row) + 1)]
            if number > header.line:
                above |= {at: (cells[at], end) for at, end in self._merged.get(number, ()) if at < len(cells)}
            yield number, cells
