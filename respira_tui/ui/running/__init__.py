"""Running and previewing a playbook."""

from typing import Any

from textual.dom import DOMNode

from respira_tui.playbook.format.models import Definition, Playbook
from respira_tui.ui.running.screen import Outcome, RunScreen

__all__ = ["Outcome", "open_run"]


async def open_run(
    node: DOMNode,
    subject: Playbook | Definition,
    *,
    preview: bool = False,
    args: dict[str, Any] | None = None,
    at_once: bool = False,
) -> Outcome:
    """Ask for the inputs, show the run or the preview, and return when the user comes back. For a `@task`.

    `args` fills the form, which `at_once` skips. An unsaved definition can only be previewed.
    """
    screen = RunScreen(subject, preview=preview, args=args or {}, at_once=at_once)
    return await node.app.push_screen_wait(screen)
