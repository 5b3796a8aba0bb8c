"""What can be done to a session, from whichever screen shows it."""

from typing import Any

from respira_tui import formats
from respira_tui.site.models import Change, Session
from respira_tui.ui.dialogs import confirm
from respira_tui.ui.link import SiteLink
from respira_tui.ui.screen import BaseScreen
from respira_tui.ui.sessions.restore_dialog import RestoreDialog


def can_restore(session: Session | None) -> bool:
    return session is not None and session.kind != "restore" and _has_something_to_take_back(session)


def can_undo_restore(link: SiteLink, session: Session | None) -> bool:
    if session is None or not link.can_manage:
        return False
    return _has_something_to_take_back(session) if session.kind == "restore" else bool(session.restored_by)


def _has_something_to_take_back(session: Session) -> bool:
    return session.status != "running" and session.restorable_count > 0


async def restore(screen: BaseScreen[Any], session: Session, *, only: Change | None = None) -> bool:
    """Show what a restore would do, and do it if the user agrees. True if anything may have changed."""
    if not session.changes_known:
        return await _restore_unseen(screen, session)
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
    return True


async def _restore_unseen(screen: BaseScreen[Any], session: Session) -> bool:
    message = f"{screen.link.why_not('restore_options')} It may overwrite later edits."
    if not await confirm(screen, f"Restore {session.label}?", message, "Restore", danger=True):
        return False
    await screen.link.call(lambda site: site.restore(session.id))
    screen.link.check_now()
    screen.notify("Restored the session.")
    return True


async def undo_restore(screen: BaseScreen[Any], session: Session) -> bool:
    """Undo this restore, or the latest restore of this session."""
    restore_id = session.id if session.kind == "restore" else session.restored_by or ""
    return await restore(screen, await screen.link.call(lambda site: site.session(restore_id, limit=1)))


async def toggle_pin(screen: BaseScreen[Any], session: Session) -> Session:
    changed = await screen.link.call(lambda site: site.pin(session.id, not session.pinned))
    screen.notify("Pinned: it will not expire." if changed.pinned else "Unpinned: it will expire.", timeout=3)
    return changed


def can_make_playbook(link: SiteLink, session: Session | None) -> bool:
    return link.can_manage and session is not None and session.kind == "call"


async def make_playbook(screen: BaseScreen[Any], session: Session) -> None:
    from respira_tui.ui.making.screen import make_from_session

    await make_from_session(screen, session.id)
