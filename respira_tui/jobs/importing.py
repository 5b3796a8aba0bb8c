"""Importing an exported sheet: a batch of its edited and new rows."""

from typing import Any

from respira_tui.formats import count
from respira_tui.jobs.batch import Batch
from respira_tui.jobs.resume import UnclearResumeError
from respira_tui.playbook.format.models import Tool
from respira_tui.sheets.imported_rows import ImportedRows, exported_type
from respira_tui.sheets.options import Source
from respira_tui.sheets.rows import Row
from respira_tui.site import sheets
from respira_tui.site.api import Site
from respira_tui.site.models import Preview

_MOST_LINES = 10


def import_tool(site: Site) -> Tool:
    site.require("sheets")
    return site.catalogue.find("respira_import_row")


def _listed(unit: str, lines: list[int]) -> str:
    more = f" and {len(lines) - _MOST_LINES:,} more" if len(lines) > _MOST_LINES else ""
    return f"{unit}{'s' * (len(lines) > 1)} {', '.join(map(str, lines[:_MOST_LINES]))}{more}"


class Import(Batch):
    def __init__(
        self,
        site: Site,
        source: Source,
        type_name: str = "",
        *,
        force: bool = False,
        create_terms: bool = False,
    ) -> None:
        """`type_name` is needed only for a file that no export wrote."""
        tool = import_tool(site)
        sheet = sheets.describe(site, type_name or exported_type(source))
        options = {"overwrite_newer": force, "create_missing_terms": create_terms}
        self._imported = ImportedRows(
            source, sheet, site.info.url, {name: True for name, on in options.items() if on}
        )
        if self._imported.new_rows:
            self._imported.refuse_retitled(sheets.made_from(site, sheet.type, self._imported.file_mark))
        self._previewed: set[int] = set()  # the lines of the rows that would run
        super().__init__(site, tool, self._imported, {})

    def missing_inputs(self) -> list[str]:
        return []

    def plan(self, *, resume: str = "", restart: bool = False) -> None:
        """A row that is imported twice changes nothing, so where going on is unclear, all rows run anew."""
        try:
            super().plan(resume=resume, restart=restart)
        except UnclearResumeError:
            if resume:
                raise
            super().plan(restart=True)

    def left_out(self) -> str:
        rows = self._imported
        unedited = f"{count(rows.unedited, 'row')} not edited." if rows.unedited else ""
        if not rows.respelt:
            return unedited
        cells = count(sum(map(len, rows.respelt.values())), "cell")
        places = "; ".join(f"{name} in {_listed(rows.unit, lines)}" for name, lines in rows.respelt.items())
        return (
            f"{unedited} {cells} left alone, as a spreadsheet's respelling: {places}. "
            "To make such a change on purpose, edit a .jsonl or .xlsx export."
        ).strip()

    def counts_left_out(self) -> dict[str, Any]:
        lines = self._imported.respelt
        respelt = {"respelt": sum(map(len, lines.values())), "respelt_rows": lines}
        return {"unedited": self._imported.unedited} | respelt

    def _in_file(self, row: Row, preview: Preview) -> Preview:
        """The site previews each row alone, so it misses a parent that another row would make."""
        parents = self._previewed.intersection(self._imported.parents.get(row.line, ()))
        if parents and preview.error and preview.error.code == "respira_term_not_found":
            shown = self.rows.shown(row)
            is_new = (term := shown.pop("id")) == "new"
            change = {
                "object": f"term:{term}",
                "label": f'New term "{shown["name"]}"' if is_new else f"Term {term}",
                "action": "created" if is_new else "updated",
                "fields": [{"name": name, "after": str(value or "")} for name, value in shown.items()],
            }
            note = "A row whose parent comes from another row is checked only in the run."
            preview = Preview.model_validate({"status": "succeeded", "changes": [change], "notes": [note]})
        (self._previewed.discard if preview.error else self._previewed.add)(row.line)
        return preview
