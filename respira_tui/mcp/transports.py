"""Serving over stdio and over streamable HTTP."""

import asyncio
import hmac
import signal
from dataclasses import replace
from socket import socket

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from respira_tui.mcp.rights import Rights
from respira_tui.mcp.server import PlaybookServer
from respira_tui.site.api import Site
from respira_tui.site.saved.addresses import is_loopback

_LOOPBACK = ("127.0.0.1", "localhost", "[::1]")
# The bridge takes 16 MB of input, which JSON's escapes can double.
_BODY_BYTES = 32 * 2**20


def serve_stdio(site: Site, rights: Rights) -> None:
    from mcp.server.stdio import stdio_server

    async def serve() -> None:
        server = PlaybookServer(site, rights)
        async with stdio_server() as (reader, writer):
            await server.run(reader, writer, server.create_initialization_options())

    # The thread that reads standard input would hold up Ctrl+C. A run goes on without us, to its end.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    asyncio.run(serve())


def serve_http(site: Site, rights: Rights, listener: socket, token: str) -> None:
    import uvicorn
    from mcp.server.transport_security import TransportSecuritySettings

    security = TransportSecuritySettings(
        allowed_hosts=[f"{host}{port}" for host in _LOOPBACK for port in ("", ":*")],
        allowed_origins=[f"http://{host}:{listener.getsockname()[1]}" for host in _LOOPBACK],
        # On another address we cannot know which host names are valid.
        validate_host=is_loopback(listener.getsockname()[0]),
    )
    server = PlaybookServer(site, replace(rights, is_shared=True))
    app = server.streamable_http_app(transport_security=security, max_request_body_size=_BODY_BYTES)
    config = uvicorn.Config(
        _require_token(token, app), log_level="warning", timeout_graceful_shutdown=1, ws="none"
    )
    uvicorn.Server(config).run([listener])


def _require_token(token: str, app: ASGIApp) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan":
            scheme, _, given = Headers(scope=scope).get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not hmac.compare_digest(given.strip().encode(), token.encode()):
                body = {"error": "invalid_token", "error_description": "Send Authorization: Bearer TOKEN."}
                await JSONResponse(body, 401, {"WWW-Authenticate": "Bearer"})(scope, receive, send)
                return
        await app(scope, receive, send)

    return guarded
