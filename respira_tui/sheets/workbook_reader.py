"""Opening a workbook. This module loads openpyxl, which is slow to import."""

from typing import IO, Any

from defusedxml.ElementTree import iterparse
from openpyxl.reader.excel import ExcelReader
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

_ENTRY, _TEXT, _RUN = (f"{{{SHEET_MAIN_NS}}}{name}" for name in ("si", "t", "r"))


class _Reader(ExcelReader):
    def read_strings(self) -> None:
        """Leaves escapes as they are. openpyxl undoes one kind, after which _x0041_ looks like an escape."""
        texts: Any = []
        package: Any = self.package
        if (part := package.find(SHARED_STRINGS)) is not None:
            with self.archive.open(part.PartName[1:]) as xml:
                for _, node in iterparse(xml):
                    if node.tag == _ENTRY:
                        pieces = [node, *node.findall(_RUN)]
                        texts.append("".join(piece.findtext(_TEXT, "") for piece in pieces))
                        node.clear()
        self.shared_strings = texts


def open_workbook(file: IO[bytes], *, values: bool) -> Any:
    reader = _Reader(file, read_only=True, data_only=values, keep_links=False)
    reader.read()
    return reader.wb
