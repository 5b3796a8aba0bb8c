"""Where a group's playbooks differ."""

from collections.abc import Iterator

from textual.app import ComposeResult

from respira_tui.jobs.drift import CompareJob, Drift, read_folder
from respira_tui.playbook.format.models import Definition
from respira_tui.ui.actions import bindings
from respira_tui.ui.dialogs import prompt
from respira_tui.ui.dialogs.files import FileSuggester, typed_path
from respira_tui.ui.link import in_thread
from respira_tui.ui.screen import BaseScreen
from respira_tui.ui.tasks import task
from respira_tui.ui.text import MUTED, block, line
from respira_tui.ui.widgets.details import BLANK, Details, Entry
from respira_tui.ui.widgets.differences import describe
from respira_tui.ui.widgets.rows import Column, Rows


class DriftScreen(BaseScreen[list[Definition] | None]):
    """Closes with the definitions that the user wants on every site, if any."""

    BINDINGS = bindings("drift")
    HELP = """
    = is the same on every site, and ≠ is not. Each site is set against the file of that id, if you have
    named a folder, and otherwise against the form that most sites have.
    """
    DEFAULT_CSS = (
        "DriftScreen { Rows { height: auto; min-height: 4; max-height: 40%; } Details { height: 1fr; } }"
    )

    def __init__(self, group: str, comparison: CompareJob, unread: list[str]) -> None:
        super().__init__()
        self.title = f"{group} › Differences"
        self._comparison = comparison
        self._details = Details(classes="pane")
        self._rows: Rows[Drift] = Rows(
            Column(
                "",
                lambda drift: line("=", "$success") if drift.is_uniform else line("≠", "$warning"),
                width=1,
            ),
            Column("Playbook", lambda drift: drift.id),
            Column("Sites", lambda drift: line(drift.summary, MUTED), share=2),
            key=lambda drift: drift.id,
            empty="No site has a playbook.",
            classes="pane",
        )
        self._rows.border_title = "Playbooks"
        self._rows.border_subtitle = line(f"⚠ not read: {', '.join(unread)}" if unread else "", "$warning")

    def compose_body(self) -> ComposeResult:
        yield from (self._rows, self._details)

    def on_mount(self) -> None:
        self._show(self._comparison.drifts())

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "push_all":
            return bool(self._due_files())
        drift = self._rows.current
        return action != "push" or bool(drift and (drift.variants or drift.missing))

    def on_rows_moved(self) -> None:
        drift = self._rows.current
        self._details.show(_details(drift) if drift else [], drift.id if drift else "")
        self.refresh_bindings()

    @task
    async def action_folder(self) -> None:
        about = "A folder of playbook files, such as one kept in git."
        if typed := await prompt(self, "Compare with files", about, suggester=FileSuggester()):
            drifts = await in_thread(lambda: self._comparison.drifts(read_folder(typed_path(typed))))
            self._rows.border_title = line(f"Playbooks against {typed}")
            self._show(drifts)

    def action_push(self) -> None:
        if drift := self._rows.current:
            self.dismiss([drift.reference.definition])

    def action_push_all(self) -> None:
        self.dismiss(self._due_files())

    def _due_files(self) -> list[Definition]:
        return [d.reference.definition for d in self._rows.items if d.in_files and not d.is_uniform]

    def _show(self, drifts: list[Drift]) -> None:
        self._rows.show(sorted(drifts, key=lambda drift: drift.is_uniform), top=True)


def _details(drift: Drift) -> Iterator[Entry]:
    yield "Set against", drift.reference_name
    if drift.reference.sites:
        yield "The same on", ", ".join(drift.reference.sites)
    if drift.missing:
        yield "Missing from", block(", ".join(drift.missing), "$warning")
    for variant in drift.variants:
        yield BLANK
        yield block(f"Differs on {', '.join(variant.sites)}", "bold $warning")
        yield describe(variant.differences)
