"""What the screens of long jobs share: a status above a table, and the details of its row."""

from typing import Any

from textual.app import ComposeResult

from respira_tui.ui.dialogs import choose
from respira_tui.ui.screen import BaseScreen
from respira_tui.ui.widgets.details import Details
from respira_tui.ui.widgets.rows import Rows
from respira_tui.ui.widgets.status import JobStatus


class JobScreen(BaseScreen[None]):
    AUTO_FOCUS = "Rows"
    DEFAULT_CSS = """
    JobScreen {
        JobStatus { margin-top: 1; }
        Details { height: 7; }
        &.-tall Details { height: 13; }
        &.-tall JobStatus { margin: 1 0; }
    }
    """

    def __init__(self, table: Rows[Any], *buttons: str) -> None:
        super().__init__()
        self.status = JobStatus(*buttons)
        self.details = Details(classes="pane")
        self._parts = self.status, table, self.details

    def compose_body(self) -> ComposeResult:
        yield from self._parts

    async def stop_to_leave(self, title: str, message: str) -> bool:
        answer = await choose(self, title, message, {"stop": "Stop", "leave": "Stop and leave"})
        if answer:
            await self.run_action("stop")
        return answer == "leave"
