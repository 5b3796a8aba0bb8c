"""What can be done to a session, from whichever screen shows it."""

from typing import Any, TypeVar

from respira_tui import formats
from respira_tui.jobs.session_state import can_restore
from respira_tui.site.models import Change, Session
from respira_tui.ui.dialogs import confirm, prompt
from respira_tui.ui.screen import BaseScreen
from respira_tui.ui.sessions.restore_dialog import RestoreDialog
from respira_tui.ui.sessions.wording import first_notes
from respira_tui.ui.tasks import task

Result = TypeVar("Result")


class SessionOperations(BaseScreen[Result]):
    ADMIN_ACTIONS = ("undo_restore", "make")

    @property
    def subject(self) -> Session | None:
        """The session that the actions are for."""
        raise NotImplementedError

    def load(self) -> None:
        """Show what the site has now."""
        raise NotImplementedError

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if (session := self.subject) is None:
            return action not in (
                "restore",
                "restore_later",
                "undo_restore",
                "make",
                "promote",
                "pin",
                "copy_id",
                "report",
            )
        match action:
            case _ if self.why_refused(action):
                return None
            case "restore" | "restore_later":
                return session.kind != "restore" and can_restore(session)
            case "undo_restore" if session.kind == "restore":
                return can_restore(session)
            case "undo_restore":
                return bool(session.restored_by)
            case "promote":
                return can_restore(session)
            case "make":
                return session.kind == "call"
        return True

    @task
    async def action_restore(self) -> None:
        if (session := self.subject) and await restore(self, session):
            self.load()

    @task
    async def action_restore_later(self) -> None:
        from respira_tui.jobs.schedules import outlook
        from respira_tui.site import schedules

        about = "When? Such as 2030-01-31 09:00 in the site's time, or +2 days."
        if (session := self.subject) and (
            until := await prompt(self, f"Restore {session.label} later", about)
        ):
            booked = await self.link.call(lambda site: schedules.add(site, session=session.id, until=until))
            self.notify(outlook(booked, self.link.site.info), title=session.label)

    @task
    async def action_undo_restore(self) -> None:
        """Undo this restore, or the latest restore of this session."""
        if session := self.subject:
            restore_id = session.id if session.kind == "restore" else session.restored_by or ""
            if await restore(self, await self.link.call(lambda site: site.session(restore_id, limit=0))):
                self.load()

    @task
    async def action_make(self) -> None:
        if session := self.subject:
            await self.app.make_playbook_from_session(session.id)

    @task
    async def action_promote(self) -> None:
        from respira_tui.ui.sessions.promote_dialog import promote

        if session := self.subject:
            await promote(self, session)

    @task
    async def action_pin(self) -> None:
        if session := self.subject:
            pinned = (await self.link.call(lambda site: site.pin(session.id, not session.pinned))).pinned
            self.notify("Pinned: it will not expire." if pinned else "Unpinned: it will expire.", timeout=3)
            self.load()

    @task
    async def action_report(self) -> None:
        from respira_tui.ui.sessions.reports import export_session

        if session := self.subject:
            await export_session(self, session.id)

    def action_copy_id(self) -> None:
        if session := self.subject:
            self.app.copy(session.id, "the session's id")


async def restore(screen: BaseScreen[Any], session: Session, *, only: Change | None = None) -> bool:
    """Show what a restore would do, and do it if the user agrees. True if anything may have changed."""
    if screen.link.why_not("restore_options"):
        return await _restore_unchecked(screen, session)
    outcome = await screen.app.push_screen_wait(RestoreDialog(session, only))
    screen.link.check_now()
    if outcome is None:
        return False
    objects = formats.count(outcome.count, "object")
    if outcome.status == "nothing":
        screen.notify("There was nothing left to restore.")
    else:
        screen.notify(
            f"Undid the restore of {objects}." if session.kind == "restore" else f"Restored {objects}."
        )
        if outcome.notes:
            screen.notify(first_notes(outcome.notes), severity="warning")
    return True


async def _restore_unchecked(screen: BaseScreen[Any], session: Session) -> bool:
    message = f"{screen.link.why_not('restore_options')} It may overwrite later edits."
    if not await confirm(screen, f"Restore {session.label}?", message, "Restore", danger=True):
        return False
    await screen.link.call(lambda site: site.restore(session.id, force=True))
    screen.link.check_now()
    screen.notify("Restored the session.")
    return True
