"""The real command, with the official client."""

import stat
from contextlib import AsyncExitStack

import httpx
import pytest

from respira_tui.paths import config_dir
from tests.agents.clients import TOKEN, http_server, over_http, over_stdio
from tests.agents.scenes import ANNOUNCE

TOOL = "playbook_event-announce"


@pytest.mark.parametrize(
    ("transport", "kind", "mode"),
    [
        ("stdio", "rest", "legacy"),
        ("stdio", "ssh", "auto"),
        ("stdio", "local", "legacy"),
        ("http", "rest", "auto"),
        ("http", "ssh", "legacy"),
        ("http", "local", "auto"),
    ],
)
async def test_a_playbook_from_creation_to_deletion(wordpress, site, tmp_path, transport, kind, mode):
    before = wordpress.dump()
    async with AsyncExitStack() as stack:
        if transport == "http":
            url = stack.enter_context(http_server(wordpress, kind, tmp_path, {"RESPIRA_MCP_TOKEN": TOKEN}))
        client = over_http(url, mode) if transport == "http" else over_stdio(wordpress, kind, mode)
        agent = await stack.enter_async_context(client)
        assert agent.client.server_capabilities.tools.list_changed
        assert TOOL not in await agent.tools()

        await agent.call("respira_create_playbook", **ANNOUNCE)
        await agent.told_of_a_change()
        tool = (await agent.tools())[TOOL]
        assert tool.input_schema["properties"].pop("dry_run")["type"] == "boolean"
        assert bool(tool.input_schema["properties"].pop("session_id", None)) == (transport == "http")
        assert tool.input_schema == ANNOUNCE["input_schema"]
        assert tool.output_schema["properties"]["result"]["properties"]["post_id"]["type"] == "integer"

        run = await agent.call(TOOL, name="Fête")
        assert run["result"] == {"post_id": 4, "title": "Fête is coming"}
        (session,) = site.sessions()
        assert (session.id, session.door, session.client) == (run["session_id"], kind, "mcp")

        await agent.call("respira_update_playbook", id=ANNOUNCE["id"], label="Announce it")
        await agent.told_of_a_change()
        assert (await agent.tools())[TOOL].title == "Announce it"

        restore = await agent.call("respira_restore_session", session_id=run["session_id"])
        assert restore["status"] == "restored"
        assert wordpress.dump() == before

        await agent.call("respira_delete_playbook", id=ANNOUNCE["id"])
        await agent.told_of_a_change()
        assert TOOL not in await agent.tools()


async def test_only_playbooks_and_news_of_other_peoples_changes(wordpress, site):
    async with over_stdio(wordpress, "local", "auto", "--only-playbooks") as agent:
        assert await agent.tools() == {}
        site.create(ANNOUNCE)
        await agent.told_of_a_change()
        assert list(await agent.tools()) == [TOOL]
        assert (await agent.call(TOOL, name="Fair"))["session_id"]
        for hidden in ("respira_update_post", "respira_invoke_ability", "respira_delete_playbook"):
            assert (await agent.refusal(hidden, id=1))["code"] == "respira_tool_not_found"


async def test_http_wants_its_token_and_its_own_origin(wordpress, site, tmp_path):
    site.create(ANNOUNCE)
    with http_server(wordpress, "rest", tmp_path, {}) as url:
        file = config_dir() / "mcp-token"
        token = file.read_text()
        assert stat.S_IMODE(file.stat().st_mode) == 0o600

        def status(**headers):
            return httpx.post(url, json={}, headers=headers, trust_env=False, timeout=60).status_code

        assert status() == status(Authorization="Bearer wrong") == status(Authorization=token) == 401
        assert status(Authorization=f"Bearer {token}", Origin="https://example.test") == 403
        assert status(Authorization=f"Bearer {token}", Origin="http://localhost:1") == 403
        assert status(Authorization=f"Bearer {token}", Host="example.test") == 421

        async with over_http(url, "legacy", token) as one, over_http(url, "legacy", token) as other:
            begun = await one.call("respira_begin_session")
            assert (await other.call(TOOL, name="A"))["session_id"] != begun["session_id"]
            assert (await one.call(TOOL, name="B"))["session_id"] == begun["session_id"]
    assert token not in (tmp_path / "mcp.log").read_text()


async def test_two_clients_of_one_name_keep_their_sessions_apart(wordpress, site, tmp_path):
    site.create(ANNOUNCE)
    with http_server(wordpress, "local", tmp_path, {"RESPIRA_MCP_TOKEN": TOKEN}) as url:
        async with over_http(url) as one, over_http(url) as other:
            mine = (await one.call("respira_begin_session"))["session_id"]
            await one.call(TOOL, name="Mine", session_id=mine)
            assert (await other.call(TOOL, name="Alone"))["session_id"] != mine
            theirs = (await other.call("respira_begin_session"))["session_id"]
            await other.call(TOOL, name="Theirs", session_id=theirs)
            edit = {"id": 1, "title": "Mine too", "session_id": mine}
            await one.call("respira_call_tool", name="respira_update_post", args=edit)
            assert "session_id" in (await other.refusal("respira_end_session"))["hint"]
            assert (await one.call("respira_end_session", session_id=mine))["session_id"] == mine
            assert (await one.refusal(TOOL, name="X", session_id=mine))["code"] == "respira_session_not_open"

            await one.call("respira_restore_session", session_id=mine)

    titles = wordpress.php("return array_column( get_posts( 'post_status=any' ), 'post_title' );")
    assert sorted(titles) == ["Alone is coming", "Hello world!", "Theirs is coming"]


def test_it_does_not_start_for_those_who_may_not_run(wordpress, cli):
    wordpress.add_user("sue", "subscriber")
    refused = cli("mcp", on=wordpress, env=wordpress.env_for("sue"), expect=1)
    assert (refused.stdout, "sue may not use playbooks" in refused.stderr) == ("", True)
    assert "application password" in cli("mcp", on=wordpress, env={"RESPIRA_PASSWORD": ""}, expect=4).stderr
    assert (
        "16 or more" in cli("mcp", "--http", 0, on=wordpress, env={"RESPIRA_MCP_TOKEN": ""}, expect=1).stderr
    )
