"""What a session would change on another site, what stands in its way, and the decision."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from textual.content import Content

from respira_tui.background import in_background
from respira_tui.errors import ReplyLostError, RespiraError
from respira_tui.formats import count
from respira_tui.jobs.promotion import CONFLICTS, NOT_PORTABLE, Check, Promotion
from respira_tui.site.models import Change, Conflict, Run, Session
from respira_tui.site.saved.sites import SavedSite, list_sites
from respira_tui.site.targets import open_site
from respira_tui.ui.dialogs import Option, pick
from respira_tui.ui.dialogs.prompter import DialogPrompter
from respira_tui.ui.link import in_thread
from respira_tui.ui.screen import BaseScreen
from respira_tui.ui.sessions.objects_dialog import MOST_LISTED, ObjectsDialog
from respira_tui.ui.sessions.wording import ACTION_MARKS, change_details, field_diff, first_notes
from respira_tui.ui.tasks import task
from respira_tui.ui.text import MUTED, block, line
from respira_tui.ui.widgets.controls import button
from respira_tui.ui.widgets.details import Entry

if TYPE_CHECKING:
    from respira_tui.site.api import Site

_VERBS = {"created": "add", "updated": "change", "deleted": "remove"}


async def promote(screen: BaseScreen[Any], session: Session) -> None:
    """Ask for the target, show what would change there, and do it if the user agrees."""
    if why := screen.link.why_not("promotion"):
        screen.notify(why, severity="warning")
        return
    others = [site for site in list_sites() if site.name != screen.link.site.name]
    if not others:
        screen.notify("This needs another saved site. Save one under Sites.", severity="warning")
        return
    options = [Option(site, site.name, site.url or site.target) for site in others]
    if not (target := await pick(screen, "Promote to which site?", options)):
        return
    if not (run := await screen.app.push_screen_wait(PromoteDialog(session, target))):
        return
    if run.status == "proposed":
        screen.notify(f"Proposed on {target.name}. Nothing is written until someone approves it there.")
    else:
        screen.notify(f"Promoted to {target.name}. Its own History can restore that.")
    if run.notes:
        screen.notify(first_notes(run.notes), severity="warning")


@dataclass
class _Object:
    label: str
    mark: Content
    change: Change | None = None
    obstacles: list[Conflict] = field(default_factory=list)

    @cached_property
    def details(self) -> list[Entry]:
        return list(change_details(self.change) if self.change else self._causes())

    def _causes(self) -> Iterator[Entry]:
        for obstacle in self.obstacles:
            yield block(obstacle.message, "$warning")
            if obstacle.later:
                yield obstacle.later.name, field_diff(obstacle.later)


def _objects(check: Check) -> list[_Object]:
    blocked: dict[str, _Object] = {}
    for mark, obstacles in (("⚠ conflict", check.conflicts), ("✗ not carried", check.refused)):
        for obstacle in obstacles:
            entry = blocked.setdefault(obstacle.object, _Object(obstacle.label, line(mark, "bold $warning")))
            entry.obstacles.append(obstacle)
    objects = list(blocked.values())
    for change in check.changes:
        mark, style = ACTION_MARKS[change.action]
        objects.append(_Object(change.label, line(f"{mark} {_VERBS[change.action]}", style), change))
    return objects


class PromoteDialog(ObjectsDialog[Run]):
    HELP = """
    A promotion makes this session's changes on another site, as a session there, which that site's History
    restores. Objects are matched by path, name or SKU. Images are carried over, and links follow.

    A conflict is a field that differs on the target from what the session found. Nothing is written while
    one remains, or something that cannot be carried. You can leave those objects out, and promote the rest.

    A number that may be an id, and would mean something else on the target, is not carried until you say
    what it is. You can have it translated as a post's id, or copied as it is.
    """

    def __init__(self, session: Session, target: SavedSite) -> None:
        buttons = (
            button("Promote", "promote", "primary"),
            button("Translate", "translate"),
            button("Keep", "keep"),
            button("Leave out", "skip", "primary"),
        )
        super().__init__(
            f"Promote · {session.label}", f"Comparing with {target.name}…", *buttons, mark_width=14
        )
        self._session = session
        self._saved = target
        self._target: Site | None = None
        self._promotion: Promotion | None = None
        self._skipped: list[str] = []
        self._blocked: list[str] = []
        self._unclear = ""  # the name of the numbers that the user is asked about
        self._numbers: dict[str, list[str]] = {"keep": [], "translate": []}

    def on_mount(self) -> None:
        self._check()

    def on_unmount(self) -> None:
        if self._target:
            in_background(self._target.close)

    def choose(self, answer: str) -> None:
        if answer == "skip":
            self._skipped += self._blocked
            self._check()
        elif answer in self._numbers:
            self._numbers[answer].append(self._unclear)
            self._check()
        else:
            self._promote()

    @task
    async def _check(self, news: str = "") -> None:
        self.wait(f"Comparing with {self._saved.name}…")
        source, prompter = self.link.site, DialogPrompter(self.app)
        try:
            target = self._target = self._target or await in_thread(
                lambda: open_site(self._saved, prompter=prompter, client="ui"),
                dispose=lambda late: late.close(),
            )
            promotion = await in_thread(
                lambda: Promotion(source, target, self._session.id, self._skipped, **self._numbers)
            )
            check = await in_thread(promotion.check)
            info = await in_thread(lambda: target.info)
        except RespiraError as error:
            self.fail(error)
            return
        self._promotion = promotion
        self._blocked = check.blocked
        where = line(f"As {info.user.login} on {info.url}", MUTED)
        where += line(" · production", "bold $warning") if info.environment == "production" else ""
        headline = block(news, "$warning") + self._verdict(check) + block("\n") + where
        if self._skipped:
            headline += block(f"\nLeft out, as you chose: {count(len(self._skipped), 'object')}.", MUTED)
        objects = _objects(check)
        self.show(headline, objects[:MOST_LISTED], total=len(objects), notes=check.notes)

    def _verdict(self, check: Check) -> Content:
        name = self._saved.name
        if check.unclear:
            self._unclear = check.unclear[0]
            for names in self._numbers.values():
                names[:] = [one for one in names if one != self._unclear]
            self.offer(cancel="Cancel", translate="Yes, translate", keep="Copy as is", skip="Leave out")
            return line(f"Is the number in {self._unclear} the id of a post?", "bold $warning")
        if self._blocked:
            them = "it" if len(self._blocked) == 1 else f"these {len(self._blocked):,}"
            self.offer(cancel="Cancel", skip=f"Leave {them} out, and look again")
            return line(
                f"{count(len(self._blocked), 'object')} cannot be promoted to {name}.", "bold $warning"
            )
        if not check.changes:
            self.offer(cancel="Close")
            return line(f"There is nothing to promote to {name}.", "bold")
        self.offer(cancel="Cancel", promote=f"Promote to {name}")
        return line(f"This changes {count(len(check.changes), 'object')} on {name}.", "bold")

    @task
    async def _promote(self) -> None:
        promotion = self._promotion
        assert promotion
        try:
            with self.writing(f"Promoting to {self._saved.name}…"):
                run = await in_thread(lambda: promotion.run(promotion.arguments()))
        except RespiraError as error:
            if isinstance(error, ReplyLostError):
                error.hint = f"It may have been made. Look in the History of {self._saved.name}."
            self.fail(error)
            return
        if run.error and run.error.code in (*CONFLICTS, NOT_PORTABLE):
            self._check("The target changed while this was open.\n")
        elif run.error:
            self.fail(RespiraError(run.error.code, run.error.message, hint=run.error.hint))
        else:
            self.answer(run)
