"""How much of a session has been taken back."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from respira_tui.site.models import Session

# A restore makes a session `restored`. A run that failed or was cancelled has `undone` itself.
RestoreState = Literal["empty", "intact", "partly_restored", "restored", "partly_undone", "undone"]


def restore_state(session: Session) -> RestoreState:
    left = session.restorable_count
    if not session.changes_known:
        return "intact" if left else "restored"
    if not left:
        if session.restored_by:
            return "restored"
        # A session whose run undid itself may count no changes at all.
        return "undone" if session.change_count or session.status in ("failed", "cancelled") else "empty"
    if left >= session.change_count:
        return "intact"
    return "partly_restored" if session.restored_by else "partly_undone"


def can_restore(session: Session) -> bool:
    return session.status != "running" and session.restorable_count > 0
