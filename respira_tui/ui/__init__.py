"""The terminal UI."""

from __future__ import annotations

import gc
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from respira_tui.site.api import Site
    from respira_tui.site.connection import Prompter
    from respira_tui.ui.link import Opener


def launch(open_site: Opener, *, notice: str = "") -> None:
    """Run the UI until the user quits. `open_site` is called in a thread, after the first frame."""
    # Starting makes many lasting objects and little garbage. Looking through them delays the first frame.
    gc.disable()
    from respira_tui.ui.app import RespiraApp

    def open_after_start(prompter: Prompter) -> Site:
        if not gc.isenabled():
            gc.freeze()
            # Closed screens are garbage, so look as often as Python does when left alone.
            gc.set_threshold(700)
            gc.enable()
        return open_site(prompter)

    app = RespiraApp(open_after_start, notice)
    app.run()
    if app.return_code:
        raise SystemExit(app.return_code)
