"""Deleting a playbook, from the list or from the editor."""

from typing import Any

from respira_tui.jobs.callers import callers_of, callers_warning
from respira_tui.playbook.format.models import PlaybookSummary
from respira_tui.ui.dialogs import confirm
from respira_tui.ui.screen import BaseScreen


async def delete_playbook(screen: BaseScreen[Any], playbook: PlaybookSummary) -> bool:
    message = (
        f"“{playbook.label}” will be gone from the site, and agents can no longer call it.\n\n"
        "What its runs made stays, and their sessions can still be restored."
    )
    if callers := await screen.link.call(lambda site: callers_of(site, playbook.id)):
        message = f"{callers_warning(callers)}\n\n{message}"
    if not await confirm(screen, f"Delete {playbook.id}?", message, "Delete", danger=True):
        return False
    await screen.link.call(lambda site: site.delete(playbook.id))
    screen.notify(f"Deleted {playbook.id}.")
    return True
