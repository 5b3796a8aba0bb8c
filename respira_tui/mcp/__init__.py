"""The MCP server. The SDK takes long to import, so nothing here loads it until the server starts."""

from __future__ import annotations

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from socket import socket

    from respira_tui.site.api import Site


@dataclass(frozen=True)
class Rights:
    """What the operator lets agents do, within what the WordPress user may."""

    only_playbooks: bool = False
    force: bool = False


def load() -> None:
    """Import the SDK now, such as while WordPress boots."""
    import_module("respira_tui.mcp.transports")


def serve_stdio(site: Site, rights: Rights) -> None:
    from respira_tui.mcp import transports

    transports.serve_stdio(site, rights)


def serve_http(site: Site, rights: Rights, listener: socket, token: str) -> None:
    from respira_tui.mcp import transports

    transports.serve_http(site, rights, listener, token)
