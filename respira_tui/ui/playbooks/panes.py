"""The three lists of the first screen."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from textual.binding import Binding
from textual.content import Content

from respira_tui import formats
from respira_tui.playbook.format.pointers import get_list, get_text
from respira_tui.ui.actions import bindings
from respira_tui.ui.text import MUTED, block, line
from respira_tui.ui.widgets.controls import TextBox
from respira_tui.ui.widgets.rows import Column, Rows

if TYPE_CHECKING:
    from respira_tui.playbook.editing.drafts import Draft
    from respira_tui.playbook.format.models import PlaybookSummary


class PlaybookRows(Rows["PlaybookSummary"]):
    HELP = """
    A playbook is a job of several steps, stored on the site. Each run is one session, which you can restore.

    The list follows the site: what a colleague or an agent adds appears by itself.
    """

    def __init__(self) -> None:
        super().__init__(
            Column("Label", lambda playbook: playbook.label or playbook.id, share=3),
            Column("Id", lambda playbook: line(playbook.id, MUTED), share=2),
            Column("Steps", lambda playbook: str(playbook.step_count), width=5, right=True),
            Column("Runs", lambda playbook: f"{playbook.invocation_count:,}", width=5, right=True),
            Column("Last run", _last_run, width=12),
            key=lambda playbook: playbook.id,
            empty="Connecting…",
            id="playbooks",
        )


def _last_run(playbook: PlaybookSummary) -> Content:
    return line(formats.clock(playbook.last_invoked_at) if playbook.last_invoked_at else "never", MUTED)


class FilterBox(TextBox):
    HELP = "Type parts of a label, an id or a description. The arrow keys still move in the list."
    BINDINGS = [
        Binding("up", "screen.rows('up')", show=False),
        Binding("down", "screen.rows('down')", show=False),
        Binding("pageup", "screen.rows('page_up')", show=False),
        Binding("pagedown", "screen.rows('page_down')", show=False),
    ]


class StarterRows(Rows[dict[str, Any]]):
    HELP = "Starters are ready playbooks. Adding one saves it on the site; nothing runs until you run it."
    BINDINGS = bindings("starters", on="screen.")

    def __init__(self) -> None:
        super().__init__(
            Column("Starter", lambda starter: get_text(starter, "label"), share=2),
            Column("", lambda starter: line(get_text(starter, "description"), MUTED), share=3),
            Column("Steps", lambda starter: str(len(get_list(starter, "steps"))), width=5, right=True),
            key=lambda starter: starter["id"],
            id="starters",
        )


def greeting(can_manage: bool, key_for: Callable[[str], str]) -> Content:
    title = line("No playbooks on this site yet", "bold")
    if not can_manage:
        return title + block("\nAn administrator can add some, and you can then run them here.", MUTED)
    new, read = (line(key_for(f"playbooks.{name}"), "bold $primary") for name in ("new", "import"))
    return Content.assemble(
        title,
        ("\nA playbook is a job of several steps that you run, and undo, as one.", MUTED),
        *("\nAdd a starter, press ", new, " to write your own, or ", read, " to import a file."),
    )


class DraftRows(Rows["Draft"]):
    HELP = "Work that was in the editor when it last stopped. It is on this computer only, until you save it."
    BINDINGS = bindings("drafts", on="screen.")

    def __init__(self) -> None:
        super().__init__(
            Column("", self._label),
            Column("", lambda draft: line("edited" if draft.playbook_id else "new", MUTED), width=6),
            Column("", lambda draft: line(formats.clock(draft.saved_at), MUTED), width=12),
            key=lambda draft: draft.id,
            id="drafts",
            classes="pane",
        )
        self.border_title = "Unsaved drafts"
        self.open_elsewhere: set[str] = set()

    def _label(self, draft: Draft) -> Content:
        remark = "  Open in another window" if draft.id in self.open_elsewhere else ""
        return line("✎ ", "$warning") + line(draft.label) + line(remark, MUTED)
