"""Two rows above a job's table: its status, its buttons, and a line of detail or a progress bar."""

from textual.app import ComposeResult
from textual.containers import HorizontalGroup, VerticalGroup
from textual.content import Content
from textual.widgets import Button, Static

from respira_tui.ui.text import MUTED, line
from respira_tui.ui.widgets.controls import Buttons, button

Standing = tuple[Content, Content | str]  # a headline, and the row beneath it


class JobStatus(VerticalGroup):
    """A button runs the screen's action of the same name."""

    DEFAULT_CSS = """
    JobStatus {
        padding: 0 1;
        Static { height: 1; text-wrap: nowrap; text-overflow: ellipsis; }
        #headline { width: 1fr; }
        Buttons { width: auto; }
    }
    """

    def __init__(self, *actions: str) -> None:
        super().__init__()
        self._headline, self._detail = Static(id="headline"), Static()
        self._buttons = Buttons(
            *(button(a, a, "primary" if a == actions[-1] else "default") for a in actions)
        )

    def compose(self) -> ComposeResult:
        yield HorizontalGroup(self._headline, self._buttons)
        yield self._detail

    def show(self, headline: Content, detail: Content | str, **labels: str) -> None:
        """Of the buttons in `labels`, show only those whose actions the screen allows now."""
        self._headline.update(headline, layout=False)
        self._detail.update(line(detail, MUTED) if isinstance(detail, str) else detail, layout=False)
        self._buttons.offer(
            **{name: text for name, text in labels.items() if self.screen.check_action(name, ())}
        )
        self.screen.refresh_bindings()

    async def on_button_pressed(self, event: Button.Pressed) -> None:
        event.stop()
        self.screen.query("Rows").focus()
        await self.screen.run_action(event.button.id or "")


def progress_bar(done: int, total: int, width: int = 40) -> Content:
    filled = width * done // max(total, 1)
    return line("━" * filled, "$primary") + line("─" * (width - filled) + f"  {done:,} of {total:,}", MUTED)
