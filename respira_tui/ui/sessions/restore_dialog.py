"""What a restore would take back, what stands in its way, and the decision."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from textual.content import Content

from respira_tui.errors import RespiraError
from respira_tui.formats import count
from respira_tui.site.models import Change, Conflict, Restore, Session
from respira_tui.ui.sessions.objects_dialog import MOST_LISTED, ObjectsDialog
from respira_tui.ui.sessions.wording import change_details, effect_row, field_diff
from respira_tui.ui.tasks import task
from respira_tui.ui.text import MUTED, block, line
from respira_tui.ui.widgets.controls import button
from respira_tui.ui.widgets.details import BLANK, Entry

if TYPE_CHECKING:
    from respira_tui.site.api import Site

_MOST_EFFECTS = 2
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

    @property
    def mark(self) -> Content:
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


class RestoreDialog(ObjectsDialog[Restore]):
    HELP = """
    A restore puts back exactly what the session changed, and leaves later edits to other fields alone. It is
    a session itself, so it can be undone.

    A conflict is an object that someone changed or used afterwards. Skip it to keep their work and restore
    the rest, or overwrite it.
    """

    def __init__(self, session: Session, only: Change | None = None) -> None:
        verb = "Undo" if session.kind == "restore" else "Restore"
        super().__init__(
            f"{verb} · {session.label}",
            "Checking what has changed since…",
            button(verb, "restore", "primary"),
            button("Skip", "skip", "primary"),
            button("Overwrite", "force", "error"),
        )
        self._session = session
        self._only = only
        self._scope = [only.object] if only else []
        self._verb = verb
        self._conflicts: list[Conflict] = []

    def on_mount(self) -> None:
        self._check()

    def choose(self, answer: str) -> None:
        self._restore(force=answer == "force", skip=answer == "skip")

    @task
    async def _check(self, news: str = "") -> None:
        try:
            plan, changes = await self.link.call(self._read_plan)
        except RespiraError as error:
            self.fail(error)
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
            self.offer(cancel="Close")
        elif blocked:
            headline = self._conflict_words(blocked, total)
            skip = f"Skip {blocked:,}, restore the rest" if total > blocked else None
            self.offer(cancel="Cancel", skip=skip, force="Overwrite" if self.link.can_manage else None)
        else:
            headline = line(f"This takes back the changes to {count(total, 'object')}", "bold")
            headline += line(" on the production site." if self.link.is_production else ".", "bold")
            headline += block(
                "\nLater edits stay, and you can undo it." if self.link.can_manage else "", MUTED
            )
            self.offer(cancel="Cancel", restore=self._verb)
        listed = sorted(targets.values(), key=lambda target: not target.conflicts)
        headline = block(news, "$warning") + headline
        self.show(headline, listed, total=total, notes=plan.notes, footnotes=self._effects(plan))

    def _conflict_words(self, blocked: int, total: int) -> Content:
        subject = "This object" if total == 1 else f"{blocked:,} of {count(total, 'object')}"
        words = line(f"{subject} changed after the session.", "bold $warning")
        advice = "Overwrite discards" if self.link.can_manage else "Only an administrator can overwrite"
        return words + block(f"\nNothing has been restored. {advice} that later work.", MUTED)

    def _effects(self, plan: Restore) -> list[Content]:
        rows = [line("Stays: ", MUTED) + effect_row(effect) for effect in plan.effects[:_MOST_EFFECTS]]
        if len(plan.effects) > _MOST_EFFECTS:
            rows.append(
                line(f"… and {len(plan.effects) - _MOST_EFFECTS} more, listed in the session.", MUTED)
            )
        return rows

    @task
    async def _restore(self, *, force: bool, skip: bool) -> None:
        def write(site: Site) -> Restore | None:
            # Overwriting was agreed for the conflicts on show, not for any that have come up since.
            if force and any(found not in self._conflicts for found in self._dry_run(site).conflicts):
                return None
            return site.restore(self._session.id, only=self._scope, force=force, skip_conflicts=skip)

        try:
            with self.writing("Restoring…"):
                outcome = await self.link.call(write)
        except RespiraError as error:
            self.fail(error)
            return
        if outcome is None or outcome.status == "conflict":
            self.offer(cancel="Cancel")
            self._check("The site changed while this was open.\n")
        else:
            self.answer(outcome)
