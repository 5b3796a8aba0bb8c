"""Exporting the site's objects as a sheet that `import` takes back."""

import secrets
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import IO

from respira_tui.errors import RespiraError
from respira_tui.formats import count
from respira_tui.sheets.options import MAX_ROWS
from respira_tui.sheets.writers import SheetWriter
from respira_tui.site import sheets
from respira_tui.site.api import Args, Site

_FIRST_PAGE = 500  # so that writing begins soon
_PAGE = 2000  # the site answers for fewer where they are large or slow


class Export:
    """Making it asks the site what matches. The rows are read as they are written."""

    def __init__(self, site: Site, type_name: str, fields: Sequence[str], filters: Args) -> None:
        """Each of `fields` may name several, with commas between them."""
        site.require("sheets")
        self._site = site
        self.sheet = sheets.describe(site, type_name)
        named = [name.strip() for listed in fields for name in listed.split(",") if name.strip()]
        chosen = list(dict.fromkeys(named or self.sheet.defaults))
        self.fields = chosen if "id" in chosen else ["id", *chosen]
        self._ids = sheets.matching_ids(site, self.sheet.type, self.fields, filters)
        self.total = len(self._ids)
        self.written = 0
        self.notes: list[str] = []

    def save(self, path: Path, report: Callable[[int], None]) -> None:
        """The file appears whole, or stays as it was. `report` hears of each page, and may raise to stop."""
        partial = path.with_name(f".{path.name[:100]}.{secrets.token_hex(4)}")
        try:
            with partial.open("xb") as file:
                if path.exists():
                    partial.chmod(path.stat().st_mode)
                self.write(file, path.suffix.lower(), report)
            partial.replace(path)
        except OSError as error:
            raise RespiraError("respira_bad_export", f"Cannot write {path}: {error.strerror}.") from error
        finally:
            partial.unlink(missing_ok=True)

    def write(self, file: IO[bytes], ending: str, report: Callable[[int], None]) -> None:
        writer = SheetWriter(ending, self.sheet, self.fields, self._site.info.url, secrets.randbits(32))
        writer.write(file, self._pages(report))
        if writer.too_long and ending == ".xlsx":
            self.notes.append(
                f"Too long for Excel, so cut short and not editable: {count(writer.too_long, 'cell')}."
            )
        elif writer.too_long and ending in (".csv", ".tsv"):
            advice = "It may break their rows. For Excel, export to .xlsx."
            self.notes.append(f"Too long for Excel: {count(writer.too_long, 'cell')}. {advice}")
        if self.written > MAX_ROWS:
            self.notes.append(f"An import takes {MAX_ROWS:,} rows at a time, so split this file for one.")

    def _pages(self, report: Callable[[int], None]) -> Iterator[list[sheets.SiteRow]]:
        def read(start: int) -> tuple[int, list[sheets.SiteRow]]:
            return sheets.read_rows(
                self._site,
                self.sheet.type,
                self.fields,
                self._ids[start : start + (_PAGE if start else _FIRST_PAGE)],
            )

        # The site reads the next page while this one is written.
        with ThreadPoolExecutor(1) as pool:
            done, page = 0, pool.submit(read, 0)
            while done < self.total:
                answered, rows = page.result()
                if (done := done + answered) < self.total:
                    page = pool.submit(read, done)
                yield rows
                self.written += len(rows)
                report(answered)
