"""What a restore would take back, what stands in its way, and the decision."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.widgets import Button, Static

from respira_tui.errors import RespiraError
from respira_tui.formats import count
from respira_tui.site.models import Change, Conflict, Restore, Session
from respira_tui.ui.dialogs import Dialog
from respira_tui.ui.sessions.wording import change_details, effect_row, field_diff
from respira_tui.ui.tasks import task
from respira_tui.ui.text import MUTED, block, line
from respira_tui.ui.widgets.controls import Buttons, button
from respira_tui.ui.widgets.details import BLANK, Details, Entry, wrapped
from respira_tui.ui.widgets.rows import Column, Rows

if TYPE_CHECKING:
    from respira_tui.site.api import Site

MOST_LISTED = 200
_MOST_EFFECTS = 2
_MOST_NOTES = 2
_UNDO_ACTIONS = {
    "created": ("−", "remove", "$error"),
    "updated": ("~", "revert", "$warning"),
    "deleted": ("+", "bring back", "$success"),
}


@dataclass
class Target:
    label: str
    change: Change | None = None
    conflicts: list[Conflict] = field(default_factory=list)

    def planned_action(self) -> Content:
        if self.conflicts or not self.change:
            return line("⚠ conflict", "bold $warning")
        mark, verb, style = _UNDO_ACTIONS[self.change.action]
        return line(f"{mark} {verb}", style)

    @cached_property
    def details(self) -> list[Entry]:
        return list(self._details())

    def _details(self) -> Iterator[Entry]:
        for conflict in self.conflicts:
            yield block(f"⚠ {conflict.message}", "$warning")
            if later := conflict.later:
                yield later.name, field_diff(later, whole=later.before is None)
        if self.conflicts and self.change:
            yield BLANK
            yield line(
                "What the session wrote, and what would come back:"
                if self.change.action == "updated"
                else f"As the session {self.change.action} it:",
                MUTED,
            )
        if self.change:
            yield from change_details(self.change, backwards=True)


class RestoreDialog(Dialog[Restore]):
    """Cancel has the focus whenever the dialog shows something new, so a reflex Enter restores nothing."""

    HELP = """
    A restore puts back exactly what the session changed, and leaves later edits to other fields alone. It is
    a session itself, so it can be undone.

    A conflict is an object that someone changed or used afterwards. Skip it to keep their work and restore
    the rest, or overwrite it.
    """
    AUTO_FOCUS = "#cancel"
    BINDINGS = [
        Binding("up,k", "rows('up')", show=False),
        Binding("down,j", "rows('down')", show=False),
        Binding("pageup", "details('page_up')", show=False),
        Binding("pagedown", "details('page_down')", show=False),
    ]
    DEFAULT_CSS = """
    RestoreDialog {
        #dialog { width: 92; height: 11; padding: 0 1; }
        #headline, #effects { padding: 0 1; }
        Rows { margin-top: 1; max-height: 25vh; }
        Details { height: 1fr; border-top: solid $border-blurred; }
        Buttons { padding: 0 1; }
        &.-tall #dialog { padding: 1 1; }
    }
    """

    def __init__(self, session: Session, only: Change | None = None) -> None:
        verb = "Undo" if session.kind == "restore" else "Restore"
        super().__init__(
            f"{verb} · {session.label}", hint="↑↓ objects · tab choose · enter confirm · esc cancel"
        )
        self._session = session
        self._only = only
        self._scope = [only.object] if only else []
        self._verb = verb
        self._conflicts: list[Conflict] = []
        self._writing = False
        self._headline = Static(line("Checking what has changed since…", MUTED), id="headline")
        self._effects = Static(id="effects")
        self._details = Details()
        self._rows: Rows[Target] = Rows(
            Column("", Target.planned_action, width=12),
            Column("", lambda target: target.label),
            classes="-driven",
        )
        self._rows.can_focus = self._details.can_focus = False
        self._buttons = Buttons(
            button("Cancel", "cancel"),
            button(verb, "restore", "primary"),
            button("Skip", "skip", "primary"),
            button("Overwrite", "force", "error"),
        )

    def compose_body(self) -> ComposeResult:
        yield from (self._headline, self._rows, self._details, self._effects, self._buttons)

    def on_mount(self) -> None:
        self._effects.display = False
        self._buttons.offer(cancel="Cancel")
        self._check()

    def on_rows_moved(self) -> None:
        self._details.scroll_home(animate=False)
        self._details.show(self._rows.current.details if self._rows.current else [])

    async def action_rows(self, action: str) -> None:
        await self._rows.run_action(action)

    async def action_details(self, action: str) -> None:
        await self._details.run_action(action)

    def action_close(self) -> None:
        if not self._writing:
            self.answer(None)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id == "cancel":
            self.action_close()
        else:
            self._restore(force=event.button.id == "force", skip=event.button.id == "skip")

    @task
    async def _check(self, news: str = "") -> None:
        try:
            plan, changes = await self.link.call(self._read_plan)
        except RespiraError as error:
            self._fail(error)
        else:
            self._show(plan, changes, news)

    def _dry_run(self, site: Site) -> Restore:
        return site.restore(self._session.id, only=self._scope, dry_run=True)

    def _read_plan(self, site: Site) -> tuple[Restore, list[Change]]:
        plan = self._dry_run(site)
        if self._only:
            return plan, [self._only]
        waiting: list[Change] = []
        offset = 0
        while len(waiting) < MOST_LISTED:
            page = site.changes(self._session.id, offset=offset, limit=MOST_LISTED)
            waiting += [change for change in page.changes if not change.restored]
            offset += len(page.changes)
            if not page.changes or offset >= page.total:
                break
        return plan, waiting[:MOST_LISTED]

    def _show(self, plan: Restore, changes: list[Change], news: str) -> None:
        self._conflicts = plan.conflicts
        targets = {change.object: Target(change.label, change) for change in changes}
        for conflict in plan.conflicts:
            targets.setdefault(conflict.object, Target(conflict.label)).conflicts.append(conflict)
        blocked = sum(bool(target.conflicts) for target in targets.values())
        total = 1 if self._only else len(targets)
        if len(changes) == MOST_LISTED:
            total = max(total, self._session.restorable_count)
        if plan.status == "nothing":
            headline, targets = line("There is nothing left to restore."), {}
            self._buttons.offer(cancel="Close")
        elif blocked:
            headline = self._conflict_words(blocked, total)
            skip = f"Skip {blocked:,}, restore the rest" if total > blocked else None
            self._buttons.offer(
                cancel="Cancel", skip=skip, force="Overwrite" if self.link.can_manage else None
            )
        else:
            headline = line(f"This takes back the changes to {count(total, 'object')}", "bold")
            headline += line(" on the production site." if self.link.is_production else ".", "bold")
            headline += block(
                "\nLater edits stay, and you can undo it." if self.link.can_manage else "", MUTED
            )
            self._buttons.offer(cancel="Cancel", restore=self._verb)
        if total > len(targets) > 0:
            headline += block(f"\nThe first {len(targets):,} are listed.", MUTED)
        for note in plan.notes[:_MOST_NOTES]:
            headline += block(f"\n⚠ {note}", "$warning")
        if len(plan.notes) > _MOST_NOTES:
            headline += block(f"\n… and {len(plan.notes) - _MOST_NOTES:,} more like these.", MUTED)
        headline = block(news, "$warning") + headline
        self._headline.update(headline)
        self._rows.styles.height = max(len(targets), 1)
        self._rows.show(sorted(targets.values(), key=lambda target: not target.conflicts), top=True)
        self._show_effects(plan)
        # Tall enough for any of the first objects, so that the buttons stay put while one looks through them.
        longest = max((len(wrapped(target.details, 70)) for target in self._rows.items[:10]), default=0)
        words = len(wrapped([headline], 70)) + min(len(plan.effects), _MOST_EFFECTS + 1)
        self.frame.styles.height = 8 + words + min(len(targets) or 1, 8) + min(longest, 16)
        self.set_focus(self.query_one("#cancel"))

    def _conflict_words(self, blocked: int, total: int) -> Content:
        subject = "This object" if total == 1 else f"{blocked:,} of {count(total, 'object')}"
        words = line(f"{subject} changed after the session.", "bold $warning")
        advice = "Overwrite discards" if self.link.can_manage else "Only an administrator can overwrite"
        return words + block(f"\nNothing has been restored. {advice} that later work.", MUTED)

    def _show_effects(self, plan: Restore) -> None:
        rows = [line("Stays: ", MUTED) + effect_row(effect) for effect in plan.effects[:_MOST_EFFECTS]]
        if len(plan.effects) > _MOST_EFFECTS:
            rows.append(
                line(f"… and {len(plan.effects) - _MOST_EFFECTS} more, listed in the session.", MUTED)
            )
        self._effects.update(Content("\n").join(rows))
        self._effects.display = bool(rows)

    @task
    async def _restore(self, *, force: bool, skip: bool) -> None:
        def write(site: Site) -> Restore | None:
            # Overwriting was agreed for the conflicts on show, not for any that have come up since.
            if force and any(found not in self._conflicts for found in self._dry_run(site).conflicts):
                return None
            return site.restore(self._session.id, only=self._scope, force=force, skip_conflicts=skip)

        self._writing = True
        self._buttons.offer()
        self._headline.update(line("Restoring…", "bold"))
        try:
            outcome = await self.link.call(write)
        except RespiraError as error:
            self._fail(error)
            return
        finally:
            self._writing = False
        if outcome is None or outcome.status == "conflict":
            self._buttons.offer(cancel="Cancel")
            self._check("The site changed while this was open.\n")
        else:
            self.answer(outcome)

    def _fail(self, error: RespiraError) -> None:
        self._headline.update(block(f"✗ {error.message}", "$error") + block(f"\n{error.hint}".rstrip()))
        self._buttons.offer(cancel="Close")
        self.frame.styles.height = max(self.frame.outer_size.height, 14)
        self.set_focus(self.query_one("#cancel"))
