"""The MCP server. The SDK takes long to import, so nothing here loads it until the server starts."""

from __future__ import annotations

import threading
from importlib import import_module
from typing import TYPE_CHECKING

from respira_tui.background import in_background
from respira_tui.mcp.rights import Mode, Rights

if TYPE_CHECKING:
    from collections.abc import Callable
    from socket import socket

    from respira_tui.site.api import Site

__all__ = ["Mode", "Rights", "prepare", "serve_http", "serve_stdio"]


def prepare(site: Site, announce: Callable[[Site], None]) -> None:
    """Load the SDK in a thread, while this one connects to the site and asks for its tools."""
    loading = threading.Thread(target=import_module, args=["respira_tui.mcp.transports"])
    loading.start()
    try:
        announce(site)
        # If this fails, the client's first `tools/list` tries again and reports the error.
        in_background(lambda: site.catalogue)
    finally:
        loading.join()


def serve_stdio(site: Site, rights: Rights) -> None:
    from respira_tui.mcp import transports

    transports.serve_stdio(site, rights)


def serve_http(site: Site, rights: Rights, listener: socket, token: str) -> None:
    from respira_tui.mcp import transports

    transports.serve_http(site, rights, listener, token)
