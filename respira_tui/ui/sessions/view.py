"""Steps beside changes, each with the details of its selected row."""

from collections.abc import Sequence
from typing import Any

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content

from respira_tui.site.models import Change, Effect
from respira_tui.ui.sessions.steps import RunRow, StepRow, Values
from respira_tui.ui.sessions.wording import change_details, change_row, effect_row
from respira_tui.ui.text import MUTED, block, line
from respira_tui.ui.widgets.details import BLANK, Details
from respira_tui.ui.widgets.rows import Column, Rows

ChangeRow = Change | Effect


class StepsPane(Rows[RunRow]):
    HELP = """
    The run from top to bottom: its inputs, each step with its time and what it captured, then its result.

    ✓ done, ▸ running, ○ not reached, – skipped, ◇ previewed, ✗ failed, ! under way when the run was killed.
    When a step fails, the steps before it are undone.
    """


class ChangesPane(Rows[ChangeRow]):
    HELP = """
    Every object that the session changed, including what plugins did along the way.

    + created, ~ changed, − deleted, ↺ restored. ⚠ marks what no restore takes back, such as mail that was
    sent. In a diff, [-this-] was removed and {+this+} was added.
    """


class SessionView(Vertical):
    """A narrow screen has room for one pane of details, which follows the focus."""

    DEFAULT_CSS = """
    SessionView {
        #lists { height: 40%; min-height: 8; }
        #details { height: 1fr; }
        .pane { width: 5fr; height: 100%; }
        #steps, #step-details { width: 6fr; }
    }
    """

    def __init__(self) -> None:
        super().__init__()
        self.steps = StepsPane(
            Column("", lambda row: row.row()),
            Column("", lambda row: line(row.time(), MUTED), width=6, right=True),
            key=lambda row: row.key,
            empty="No steps.",
            id="steps",
            classes="pane",
        )
        self.changes = ChangesPane(
            Column("", _change_cell),
            key=lambda row: row.object if isinstance(row, Change) else row.description,
            id="changes",
            classes="pane",
        )
        self.steps.border_title = "Steps"
        self.changes.border_title = "Changes"
        self._step_details = Details(id="step-details", classes="pane")
        self._change_details = Details(id="change-details", classes="pane")
        self._described: ChangeRow | None = None
        self._previewing = False
        self.when_empty = "Nothing has changed."

    def compose(self) -> ComposeResult:
        yield Horizontal(self.steps, self.changes, id="lists")
        yield Horizontal(self._step_details, self._change_details, id="details")

    @property
    def at_changes(self) -> bool:
        return self.has_class("-on-changes")

    @property
    def selected_change(self) -> Change | None:
        row = self.changes.current
        return row if self.at_changes and isinstance(row, Change) else None

    def selected_data(self) -> Any:
        if self.at_changes:
            return self.changes.current and self.changes.current.model_dump()
        return self.steps.current and self.steps.current.data()

    def selected_result(self) -> Any:
        row = self.steps.current
        return row.step.result if isinstance(row, StepRow) else row.value if isinstance(row, Values) else None

    def show_changes(
        self,
        changes: Sequence[Change],
        effects: Sequence[Effect] = (),
        *,
        total: int = 0,
        preview: bool = False,
    ) -> None:
        title, total = "Would change" if preview else "Changes", total or len(changes)
        self._previewing = preview
        self.changes.border_title = f"{title} · {total:,}" if total else title
        self.changes.empty = "Nothing." if preview else self.when_empty
        self.changes.show([*effects, *changes])

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        self.set_class(event.widget in (self.changes, self._change_details), "-on-changes")
        self.screen.refresh_bindings()

    def on_rows_moved(self, event: Rows.Moved) -> None:
        if event.rows is self.changes:
            self._describe_change(self.changes.current)
            self.screen.refresh_bindings()
        elif row := self.steps.current:
            self._step_details.show(row.details(), row.title)
        else:
            self._step_details.show([], "Details")

    def _describe_change(self, row: ChangeRow | None) -> None:
        if row is None:
            self._change_details.show([], "Diff")
        elif row == self._described:
            return
        elif isinstance(row, Effect):
            note = block("This reached beyond what a session records, so a restore leaves it.", MUTED)
            self._change_details.show([effect_row(row), BLANK, note], "Cannot be taken back")
        else:
            state = f"would be {row.action}" if self._previewing else row.action
            title = f"{row.label} · {state}" + (", then restored" if row.restored else "")
            self._change_details.show(change_details(row), title)
        self._described = row


def _change_cell(row: ChangeRow) -> Content:
    return change_row(row) if isinstance(row, Change) else effect_row(row)
