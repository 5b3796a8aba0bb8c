"""An exported file, taken back: its edited and new rows as a batch."""

from typing import Any

from respira_tui.jobs.batch import Batch
from respira_tui.jobs.importing import Import
from respira_tui.playbook.format.models import Tool
from respira_tui.sheets.options import Source
from respira_tui.site.api import Site
from respira_tui.ui.batch import questions
from respira_tui.ui.batch.screen import BatchScreen

_OPTIONS = {
    "force": {"type": "boolean", "description": "Write an edited cell even if the site has changed it too."},
    "create_terms": {"type": "boolean", "description": "Create the categories and tags that do not exist."},
    "type": {"type": "string", "description": "For a file of new rows that no export wrote, such as post."},
}


class ImportScreen(BatchScreen):
    HELP = """
    Only the cells that were edited are written, all in one session. Rows without an id are created, and
    nothing is deleted.

    What was changed on the site meanwhile stays. If it is the same cell, that row fails and is left as it is,
    unless you set force in the options.
    """

    def __init__(self, tool: Tool, source: Source) -> None:
        super().__init__(tool, source)
        self._chosen: dict[str, Any] = {}

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "inputs" and super().check_action(action, parameters)

    async def ask_for_options(self) -> Source | None:
        return await questions.ask_for_options(self, self._source, _OPTIONS, self._chosen)

    def read(self, site: Site) -> Batch:
        switches = {name: bool(self._chosen.get(name)) for name in ("force", "create_terms")}
        return Import(site, self._source, self._chosen.get("type", ""), **switches)
