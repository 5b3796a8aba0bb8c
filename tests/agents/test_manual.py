import json
import os

from mcp import StdioServerParameters

from respira_tui.site import saved
from respira_tui.site.credentials import Credentials
from tests.agents.clients import connected
from tests.support.manual import PROGRAMS, examples


async def test_the_clients_configuration_starts_the_server(wordpress):
    saved.add_site(saved.SavedSite("acme", wordpress.url, user="admin"), Credentials(wordpress.password()))
    entry = json.loads(examples("docs/agents.md", "json")[0])["mcpServers"]["acme"]
    command = str(PROGRAMS / entry["command"])
    async with connected(
        StdioServerParameters(command=command, args=entry["args"], env=dict(os.environ))
    ) as agent:
        assert "respira_create_playbook" in await agent.tools()
