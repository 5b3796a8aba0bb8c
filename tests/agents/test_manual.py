import json
import os
import re
import subprocess
import sys
from pathlib import Path

from mcp import StdioServerParameters

from respira_tui.site import saved
from respira_tui.site.credentials import Credentials
from respira_tui.starters import starters
from tests.agents.clients import connected

MANUAL = (Path(__file__).parents[2] / "docs" / "agents.md").read_text()
PROGRAMS = Path(sys.executable).parent


def examples(language):
    return re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)


def test_the_shell_examples_run(wordpress, site):
    site.create(starters()["case-study-create"])
    env = os.environ | wordpress.env | {"RESPIRA_SITE": wordpress.url, "no_proxy": "*"}
    env["PATH"] = f"{PROGRAMS}:{env['PATH']}"
    done = subprocess.run(["bash", "-euc", "\n".join(examples("sh"))], env=env, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    assert [session.kind for session in site.sessions()] == ["call", "run"]


async def test_the_clients_configuration_starts_the_server(wordpress):
    saved.add_site(saved.SavedSite("acme", wordpress.url, user="admin"), Credentials(wordpress.password()))
    entry = json.loads(examples("json")[0])["mcpServers"]["acme"]
    command = str(PROGRAMS / entry["command"])
    async with connected(
        StdioServerParameters(command=command, args=entry["args"], env=dict(os.environ))
    ) as agent:
        assert "respira_create_playbook" in await agent.tools()
