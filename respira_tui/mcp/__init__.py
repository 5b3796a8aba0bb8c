"""The MCP server. The SDK takes long to import, so nothing here loads it until the server starts."""

from __future__ import annotations

import threading
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from respira_tui.background import in_background
from respira_tui.site import replies
from respira_tui.site.imports import put_off

if TYPE_CHECKING:
    from collections.abc import Callable
    from socket import socket

    from respira_tui.site.api import Site


@dataclass(frozen=True)
class Rights:
    """What the operator lets agents do, within what the WordPress user may."""

    only_playbooks: bool = False
    force: bool = False


def prepare(site: Site, greet: Callable[[Site], None]) -> None:
    """The SDK loads while the site is greeted and asked for its tools."""
    loading = threading.Thread(target=_load)
    loading.start()
    try:
        greet(site)
        # The first request for the list meets any failure again, and reports it.
        in_background(lambda: site.catalogue)
    finally:
        loading.join()


def serve_stdio(site: Site, rights: Rights) -> None:
    from respira_tui.mcp import transports

    transports.serve_stdio(site, rights)


def serve_http(site: Site, rights: Rights, listener: socket, token: str) -> None:
    from respira_tui.mcp import transports

    transports.serve_http(site, rights, listener, token)


def _load() -> None:
    replies.load()

    from pydantic import BaseModel

    # The SDK declares hundreds of models, and its packages bring a client and a second server along.
    BaseModel.model_config["defer_build"] = True
    try:
        put_off("mcp", "mcp.server")
        import_module("respira_tui.mcp.transports")
    finally:
        del BaseModel.model_config["defer_build"]
