"""Questions. Await them in a `@task`."""

from respira_tui.ui.dialogs.base import Dialog
from respira_tui.ui.dialogs.picker import Option, pick
from respira_tui.ui.dialogs.questions import choose, confirm, prompt

__all__ = ["Dialog", "Option", "choose", "confirm", "pick", "prompt"]
