"""Each way of setting a client up gives it a working server."""

import json
import os
import shlex

import pytest
from mcp import StdioServerParameters

from respira_tui.demo.daemon import Daemon, free_port
from respira_tui.site.saved import sites as saved
from respira_tui.site.saved.credentials import Credentials
from tests.agents.clients import connected, over_http
from tests.support.manual import PROGRAMS, example, run_script

# Stands in for Claude Code, and prints what that is told.
CLAUDE = "claude() { printf '%s\\n' \"$@\"; }\n"


@pytest.fixture(autouse=True)
def _acme(wordpress, tmp_path):
    os.environ.update(HOME=str(tmp_path), XDG_CONFIG_HOME=str(tmp_path / ".config"))
    saved.add_site(saved.SavedSite("acme", wordpress.url, user="admin"), Credentials(wordpress.password()))


async def test_over_stdio(tmp_path):
    entry = json.loads(example("docs/agents.md", '"command": "respira-tui"'))["mcpServers"]["acme"]
    told = run_script(CLAUDE + example("docs/agents.md", "claude mcp add acme"), tmp_path, os.environ)
    assert told.split() == ["mcp", "add", "acme", "--", entry["command"], *entry["args"]]

    command = str(PROGRAMS / entry["command"])
    server = StdioServerParameters(command=command, args=entry["args"], env=dict(os.environ))
    async with connected(server) as agent:
        assert "respira_create_playbook" in await agent.tools()


async def test_over_http(tmp_path):
    port = free_port()
    serving, adding = example("docs/agents.md", "--transport http").replace("8931", str(port)).split("\n", 1)
    program, *args = shlex.split(serving, comments=True)
    daemon = Daemon([PROGRAMS / program, *args], port, tmp_path / "log")
    try:
        *_, url, _, header = run_script(CLAUDE + adding, tmp_path, os.environ).splitlines()
        async with over_http(url, token=header.removeprefix("Authorization: Bearer ")) as agent:
            assert "respira_create_playbook" in await agent.tools()
    finally:
        daemon.stop()
