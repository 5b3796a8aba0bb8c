"""The list of playbooks. It is the first frame, so whatever it opens is imported only then."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from textual import events, on
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import Input, Static

from respira_tui.errors import ConnectError, RespiraError
from respira_tui.playbook.editing.matching import rank
from respira_tui.ui.actions import bindings
from respira_tui.ui.link import News
from respira_tui.ui.playbooks import operations
from respira_tui.ui.playbooks.details import PlaybookDetails
from respira_tui.ui.playbooks.library import Library
from respira_tui.ui.playbooks.panes import DraftRows, FilterBox, PlaybookRows, StarterRows, greeting
from respira_tui.ui.screen import BaseScreen, Command
from respira_tui.ui.tasks import latest_task, task
from respira_tui.ui.widgets.rows import Rows

if TYPE_CHECKING:
    from respira_tui.playbook.format.models import PlaybookSummary

_NEED_A_PLAYBOOK = {
    "run",
    "schedule",
    "each",
    "preview",
    "edit",
    "duplicate",
    "delete",
    "export",
    "copy",
    "runs",
}
_NEED_TO_MANAGE = {"edit", "duplicate", "delete", "new", "from_page", "import", "starters", "add", "recover"}
_SHEETS = {"call_each", "export_sheet", "import_sheet"}
_NEED_A_SITE = (
    _NEED_A_PLAYBOOK
    | _NEED_TO_MANAGE
    | _SHEETS
    | {"history", "group", "reload", "review", "schedules", "abilities"}
)


class PlaybooksScreen(BaseScreen[None]):
    BINDINGS = bindings("playbooks")
    ADMIN_ACTIONS = _NEED_TO_MANAGE
    AUTO_FOCUS = "#playbooks"
    DEFAULT_CSS = """
    PlaybooksScreen {
        #lists { height: 1fr; }
        #drafts { display: none; height: auto; max-height: 5; }
        #welcome { display: none; padding: 0 1; margin-bottom: 1; }
        #starters, FilterBox { display: none; }
        Details { height: 9; }
        .-empty #playbooks { display: none; }
        .-empty #welcome, .-empty.-manager #starters { display: block; }
        &.-tall Details { height: 1fr; }
        &.-tall #welcome { margin: 1 0; }
    }
    """

    def __init__(self) -> None:
        super().__init__()
        self.library = Library(self)
        self._rows = PlaybookRows()
        self._starters = StarterRows()
        self._drafts = DraftRows()
        self._filter = FilterBox(placeholder="Filter", select_on_focus=False)
        self._welcome = Static(id="welcome")
        self._pane = Vertical(self._filter, self._welcome, self._rows, self._starters, classes="pane")
        self._pane.border_title = "Playbooks"
        self._details = PlaybookDetails()
        self._active: Rows[Any] = self._rows  # the list that the details describe
        self._loaded = False
        self._just_saved: str | None = None  # kept here, since the site's news may restart the load

    def compose_body(self) -> ComposeResult:
        yield from (Vertical(self._drafts, self._pane, id="lists"), self._details)

    @property
    def selected(self) -> PlaybookSummary | None:
        return self._rows.current if self._active is self._rows else None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in _NEED_A_SITE and self.link.info is None:
            return False
        if self.why_refused(action):
            return None
        if action in _NEED_A_PLAYBOOK:
            return self.selected is not None
        if action == "back":
            return False
        if action == "filter":
            return bool(self.library.summaries) and self.focused is not self._filter
        return self._filter.display if action == "clear_filter" else True

    def commands(self) -> Iterable[Command]:
        for playbook in self.library.summaries:
            run = partial(self._run, playbook, preview=False)
            yield Command(f"Run {playbook.label or playbook.id}", playbook.description, run)

    # Following the site

    def site_changed(self, news: News) -> None:
        if news == "site":
            self.library, self._loaded = Library(self), False
            self._rows.empty = "Loading…"
            self.action_clear_filter()
        if news in ("site", "playbooks"):
            self._load()

    def on_screen_resume(self) -> None:
        if self._loaded:
            self._show_drafts()

    @latest_task
    async def _load(self) -> None:
        try:
            await self.library.load()
        except RespiraError as error:
            if not self._loaded:
                self._rows.empty = f"✗ {error.message}"
                self._rows.refresh()
            if not isinstance(error, ConnectError):  # the header shows the outage, and reconnecting loads it
                raise
            return
        first, self._loaded = not self._loaded, True
        self._show(select=self._just_saved)
        self._just_saved = None
        if first:
            self._show_drafts()
            if len(self._drafts.items) > len(self._drafts.open_elsewhere):
                self._drafts.focus()
        # Fetching a playbook brings the tools' names along, but drafts and starters are not fetched.
        if self._drafts.items or not self.selected:
            with suppress(RespiraError):
                await self.link.load_catalogue()
            self.on_rows_moved()

    def _show(self, *, select: str | None = None, top: bool = False) -> None:
        everything, query = self.library.summaries, self._filter.value
        found = rank(query, everything, lambda p: (p.label, f"{p.id} {p.description}"))
        if self._loaded:
            self._rows.empty = "No playbook matches."
        self._rows.show(found, select=select, top=top)
        total = f"{len(found):,} of {len(everything):,}" if query else f"{len(everything):,}"
        self._pane.border_subtitle = total if everything else ""
        empty = self._loaded and not everything
        self._pane.set_class(empty, "-empty").set_class(self.link.can_manage, "-manager")
        if empty:
            self._welcome.update(greeting(self.link.can_manage, self.app.key_for))
            self._starters.show(self.library.starters())
        if self._active is not self._drafts and self._active is not self._main_list():
            self._active = self._main_list()
            self._active.focus()

    def _main_list(self) -> Rows[Any]:
        return self._starters if self._pane.has_class("-empty") and self.link.can_manage else self._rows

    def _show_drafts(self) -> None:
        drafts = self.library.drafts().all() if self.link.can_manage else []
        self._drafts.display = bool(drafts)
        self._drafts.open_elsewhere = {draft.id for draft in drafts if self.library.drafts().is_open(draft)}
        self._drafts.show(drafts)
        if not drafts and self._active is self._drafts:
            self._active = self._main_list()
            self._active.focus()

    # The details

    def on_resize(self) -> None:
        self.call_next(self.on_rows_moved)

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if isinstance(event.widget, Rows) or event.widget is self._filter:
            self._active = event.widget if isinstance(event.widget, Rows) else self._rows
            self._rows.set_class(event.widget is self._filter, "-driven")
            self.on_rows_moved()

    def on_rows_moved(self) -> None:
        self.refresh_bindings()
        if playbook := self.selected:
            self._details.describe(playbook, self.library)
        elif self._active is self._drafts and (draft := self._drafts.current):
            self._details.describe_unsaved(draft.definition, f"Draft of {draft.label}")
        elif self._active is self._starters and (starter := self._starters.current):
            self._details.describe_unsaved(starter, starter["label"])
        else:
            self._details.describe_unsaved(None, "")

    # Filtering

    def action_filter(self) -> None:
        self._filter.display = True
        self.set_focus(self._filter)

    def action_clear_filter(self) -> None:
        with self._filter.prevent(Input.Changed):
            self._filter.value = ""
        self._filter.display = False
        self._show()
        self.set_focus(self._main_list())

    async def action_rows(self, action: str) -> None:
        await self._rows.run_action(action)

    def on_input_changed(self) -> None:
        self._show(top=True)

    # Acting

    @on(Rows.Chosen)
    async def _double_click(self, event: Rows.Chosen) -> None:
        await self.run_action(
            {"playbooks": "run", "starters": "add", "drafts": "recover"}[event.rows.id or ""]
        )

    def action_run(self) -> None:
        self._run(self.selected, preview=False)

    def action_preview(self) -> None:
        self._run(self.selected, preview=True)

    def _run(self, summary: PlaybookSummary | None, *, preview: bool) -> None:
        if summary:
            self.set_focus(self._rows)
            self._open_run(summary, preview)

    @task
    async def _open_run(self, summary: PlaybookSummary, preview: bool) -> None:
        with self.app.typeahead.holding():
            await operations.run(self.library, summary, preview=preview)

    @task
    async def _manage(self, operation: Callable[..., Awaitable[str | None]], *subjects: Any) -> None:
        """Do something from `operations`, and put the cursor on the playbook that it saved."""
        with self.app.typeahead.holding():
            saved = await operation(self.library, *subjects)
        if saved:
            self.action_clear_filter()
        self._show_drafts()
        self._just_saved = saved
        self._load()

    def action_new(self) -> None:
        self._manage(operations.write)

    def action_from_page(self) -> None:
        self._manage(operations.from_page)

    def action_each(self) -> None:
        self._manage(operations.run_each, self.selected)

    def action_call_each(self) -> None:
        self._manage(operations.call_each)

    def action_export_sheet(self) -> None:
        self._manage(operations.export_sheet)

    def action_import_sheet(self) -> None:
        self._manage(operations.import_sheet)

    def action_group(self) -> None:
        self._manage(operations.open_group, self.selected)

    def action_edit(self) -> None:
        self._manage(operations.edit, self.selected)

    def action_duplicate(self) -> None:
        self._manage(operations.duplicate, self.selected)

    def action_delete(self) -> None:
        self._manage(operations.delete, self.selected)

    def action_import(self) -> None:
        self._manage(operations.import_file)

    def action_export(self) -> None:
        self._manage(operations.export, self.selected)

    def action_copy(self) -> None:
        self._manage(operations.copy, self.selected)

    def action_starters(self) -> None:
        self._manage(operations.pick_starter)

    def action_add(self) -> None:
        self._manage(operations.add_starter, self._starters.current)

    def action_recover(self) -> None:
        self._manage(operations.recover, self._drafts.current)

    def action_discard(self) -> None:
        self._manage(operations.discard, self._drafts.current)

    def action_reload(self) -> None:
        self.link.check_now()
        if self.link.state == "online":
            self._load()

    def action_history(self, playbook: str | None = None) -> None:
        from respira_tui.ui.sessions.history import HistoryScreen

        self.app.push_screen(HistoryScreen(playbook))

    def action_runs(self) -> None:
        self.action_history(self.selected.id if self.selected else None)

    def action_review(self) -> None:
        from respira_tui.ui.review.screen import ReviewScreen

        self.app.push_screen(ReviewScreen())

    def action_schedules(self) -> None:
        from respira_tui.ui.schedules.screen import SchedulesScreen

        self.app.push_screen(SchedulesScreen())

    def action_schedule(self) -> None:
        self._manage(operations.schedule, self.selected)

    def action_abilities(self) -> None:
        from respira_tui.ui.agents.abilities import AbilitiesScreen

        self.app.push_screen(AbilitiesScreen())

    def action_sites(self) -> None:
        from respira_tui.ui.sites.screen import SitesScreen

        self.app.push_screen(SitesScreen())

    async def action_quit(self) -> None:
        await self.app.run_action("quit")
