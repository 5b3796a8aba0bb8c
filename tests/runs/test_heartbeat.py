import asyncio

from respira_tui.errors import ConnectError
from respira_tui.jobs import heartbeat
from respira_tui.jobs.heartbeat import Heartbeat
from respira_tui.mcp.rights import Rights
from respira_tui.mcp.server import PlaybookServer
from tests.agents.clients import connected
from tests.support.waiting import wait_until
from tests.ui.scenes import create, playbook

DOWN = ConnectError("respira_timeout", "No answer.")
REFUSED = ConnectError("respira_bad_credentials", "Wrong password.")


def test_failures_double_the_pause_and_an_answer_resets_it():
    beat, pauses = Heartbeat("rest", longest_pause=30), []
    for _ in range(4):
        beat.failed(DOWN)
        pauses.append(beat.pause)
    beat.succeeded()
    assert (pauses, beat.pause) == ([8, 16, 30, 30], 4)


async def test_mcp_stops_polling_after_a_refused_login_until_a_call_works(site, monkeypatch):
    monkeypatch.setattr(heartbeat, "BEAT_SECONDS", dict.fromkeys(heartbeat.BEAT_SECONDS, 0.05))

    def refuse():
        raise REFUSED

    server = PlaybookServer(site, Rights())
    async with connected(server, "legacy") as agent:
        await agent.tools()
        with monkeypatch.context() as patch:
            patch.setattr(site, "pulse", refuse)
            await asyncio.to_thread(wait_until, lambda: server._heartbeat.is_stopped)
        site.create(playbook("new", "New", create("One")))
        await agent.call("respira_list_sessions")
        await agent.told_of_a_change()
