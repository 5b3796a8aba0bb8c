"""The terminal UI."""

from __future__ import annotations

from typing import TYPE_CHECKING

from respira_tui.memory import limit_malloc_heaps
from respira_tui.site.imports import import_without

if TYPE_CHECKING:
    from respira_tui.ui.link import Opener


def launch(open_site: Opener, *, notice: str = "", options: dict[str, str] | None = None) -> None:
    """Run the UI until the user quits. `open_site` is called in a thread, after the first frame.

    `options` are the site settings from the command line, for sites that are connected later.
    """
    # Only httpx speaks TLS here, and it loads `ssl` for itself. Over SSH this saves 2 MB.
    import_without("asyncio", "ssl")
    from respira_tui.ui.app import RespiraApp

    limit_malloc_heaps()
    app = RespiraApp(open_site, notice)
    app.first.options = options or {}
    app.run()
    if app.return_code:
        raise SystemExit(app.return_code)
