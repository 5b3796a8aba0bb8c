"""The official MCP client, on a real `respira-tui mcp` or on its server in this process."""

import asyncio
import os
from contextlib import asynccontextmanager, contextmanager
from copy import copy

import httpx2
from mcp import Client, StdioServerParameters, types
from mcp.client.streamable_http import streamable_http_client

from respira_tui.demo.daemon import Daemon, free_port
from respira_tui.mcp.rights import Rights
from respira_tui.mcp.server import PlaybookServer
from tests.support.cli import COMMAND

TOKEN = "a-token-for-these-tests"


class Agent:
    def __init__(self):
        self.client = None
        self.notices = asyncio.Queue()

    async def tools(self):
        return {tool.name: tool for tool in (await self.client.list_tools()).tools}

    async def call(self, tool, /, **args):
        result = await self.client.call_tool(tool, args)
        assert not result.is_error, result.structured_content
        return result.structured_content

    async def refusal(self, tool, /, **args):
        result = await self.client.call_tool(tool, args)
        assert result.is_error, result.structured_content
        return result.structured_content["error"]

    async def told_of_a_change(self):
        await asyncio.wait_for(self.notices.get(), 60)

    async def hear(self, message):
        if isinstance(message, types.ToolListChangedNotification):
            self.notices.put_nowait(message)


@asynccontextmanager
async def connected(server, mode="auto"):
    """`mode="legacy"` shakes hands, as clients did before the protocol of 2026."""
    agent = Agent()
    async with Client(server, mode=mode, message_handler=agent.hear) as agent.client:
        if mode == "legacy":
            yield agent
        else:
            async with agent.client.listen(tools_list_changed=True):
                yield agent


def in_process(site, **rights):
    agents_site = copy(site)
    agents_site.client = "mcp"
    return connected(PlaybookServer(agents_site, Rights(**rights)), "legacy")


def over_stdio(wordpress, kind, mode="auto", *options):
    args = [*COMMAND[1:], "mcp", *options, *wordpress.cli_args(kind)]
    return connected(
        StdioServerParameters(command=COMMAND[0], args=args, env=os.environ | wordpress.env), mode
    )


@contextmanager
def http_server(wordpress, kind, folder, env):
    port = free_port()
    command = [*COMMAND, "mcp", "--http", str(port), *wordpress.cli_args(kind)]
    daemon = Daemon(command, port, folder / "mcp.log", wordpress.env | env)
    try:
        yield f"http://127.0.0.1:{port}/mcp"
    finally:
        daemon.stop()


@asynccontextmanager
async def over_http(url, mode="auto", token=TOKEN):
    headers = {"Authorization": f"Bearer {token}"}
    async with (
        httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60) as http,
        connected(streamable_http_client(url, http_client=http), mode) as agent,
    ):
        yield agent
