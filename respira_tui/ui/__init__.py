"""The terminal UI."""

from __future__ import annotations

from typing import TYPE_CHECKING

from respira_tui.memory import limit_malloc_heaps

if TYPE_CHECKING:
    from respira_tui.ui.link import Opener


def launch(open_site: Opener, *, notice: str = "") -> None:
    """Run the UI until the user quits. `open_site` is called in a thread, after the first frame."""
    from respira_tui.ui.app import RespiraApp

    limit_malloc_heaps()
    app = RespiraApp(open_site, notice)
    app.run()
    if app.return_code:
        raise SystemExit(app.return_code)
