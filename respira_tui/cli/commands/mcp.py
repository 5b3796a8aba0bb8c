"""`mcp`."""

import os
import secrets
import socket
from pathlib import Path
from typing import TYPE_CHECKING

import click

from respira_tui.cli.invocation import Command, Invocation, announce
from respira_tui.cli.render.output import accent, dim, note, warn
from respira_tui.cli.render.questions import terminal_prompter
from respira_tui.errors import RespiraError
from respira_tui.paths import config_dir

if TYPE_CHECKING:
    from respira_tui.mcp import Mode

_SHORTEST_TOKEN = 16


@click.command(cls=Command)
@click.option(
    "--mode",
    type=click.Choice(["read-only", "propose", "live"]),
    default="live",
    show_default=True,
    help="What becomes of a write: it is refused, waits for a person's approval, or takes effect.",
)
@click.option("--http", "port", metavar="PORT", type=click.IntRange(0, 65535), help="Serve HTTP, not stdio.")
@click.option("--host", metavar="ADDRESS", help="With --http, listen here instead of on 127.0.0.1.")
@click.option("--only-playbooks", is_flag=True, help="Offer each playbook as a tool, and nothing else.")
@click.option("--allow-force", is_flag=True, help="Let an agent restore over someone's later work.")
@click.option("--allow-any-restore", is_flag=True, help="Let an agent restore people's sessions too.")
@click.option(
    "--tools",
    type=click.Choice(["common", "all"]),
    default="common",
    help="List every tool, not only those that fit 40 KB. The others can be searched for either way.",
)
@click.option("--full-replies", is_flag=True, help="Cut no reply, and give diffs and lists whole.")
@click.pass_obj
def mcp(
    invocation: Invocation,
    mode: "Mode",
    port: int | None,
    host: str | None,
    only_playbooks: bool,
    allow_force: bool,
    allow_any_restore: bool,
    tools: str,
    full_replies: bool,
) -> None:
    """Serve the site to AI agents over MCP.

    Over HTTP, clients send a bearer token: RESPIRA_MCP_TOKEN, or else one that is made once and kept in a
    file that only you can read.
    """
    from respira_tui.mcp import Rights, prepare, serve_http, serve_stdio

    if host and port is None:
        raise click.UsageError("--host goes with --http.")
    if mode != "live" and (allow_force or allow_any_restore):
        raise click.UsageError("Only --mode live restores, so the options that allow more go with that.")
    token, source = ("", "") if port is None else _token()
    rights = Rights(
        mode,
        only_playbooks,
        allow_force,
        allow_any_restore,
        all_tools=tools == "all",
        full_replies=full_replies,
    )
    context = click.get_current_context()
    site = context.with_resource(invocation.open_site(terminal_prompter(), client="mcp"))
    if mode == "propose":
        site.require("proposals")
    prepare(site, announce)
    if port is None:
        serve_stdio(site, rights)
        return

    from respira_tui.site.saved.addresses import is_loopback

    host = host or "127.0.0.1"
    family, shown = (socket.AF_INET6, f"[{host}]") if ":" in host else (socket.AF_INET, host)
    listener = context.with_resource(socket.create_server((host, port), family=family))
    note(f"Serving MCP at {accent(f'http://{shown}:{listener.getsockname()[1]}/mcp')}")
    note(dim(f"The bearer token is in {source}"))
    if not is_loopback(host):
        note(warn("! This is plain HTTP, so the network can read the token. Put TLS in front of it."))
    serve_http(site, rights, listener, token)


def _token() -> tuple[str, str | Path]:
    """It is never printed, since a service's output is logged."""
    from respira_tui.private_file import write_private

    source: str | Path = "RESPIRA_MCP_TOKEN"
    if (token := os.environ.get("RESPIRA_MCP_TOKEN")) is None:
        source = config_dir() / "mcp-token"
        if not source.exists():
            write_private(source, secrets.token_urlsafe(32))
        token = source.read_text(errors="replace")
    token = token.strip()
    if len(token) < _SHORTEST_TOKEN or not token.isascii():
        message = f"The token in {source} must have {_SHORTEST_TOKEN} or more ASCII characters."
        raise RespiraError("respira_bad_token", message, hint="`openssl rand -hex 24` makes one.")
    return token, source
