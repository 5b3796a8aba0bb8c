"""What fits an agent: the list, the replies, the names, and each mode."""

import json
import re

import pytest
from mcp import types

from respira_tui.mcp.cutting import fit, size
from respira_tui.site import proposals
from tests.agents.clients import in_process
from tests.agents.scenes import ANNOUNCE, playbook
from tests.support.playbooks import new_post, step
from tests.ui.scenes import titles

LONG = "".join(f"<p>Paragraph {n} says 日本語, and goes on for a while.</p>\n" for n in range(1000))
MANY_TOOLS = """add_filter( 'respira_tui_tools', fn ( $tools ) => array_merge( $tools, array_map(
    fn ( $n ) => new RespiraTui\\Tools\\Tool( array( 'name' => "zoo.feed_animal_$n", 'label' => "Feed $n",
        'group' => 'Zoo', 'description' => str_repeat( 'Words. ', 60 ), 'capability' => 'edit_posts',
        'args' => (object) array(), 'result' => (object) array(), 'read' => fn () => $n ) ),
    range( 1, 300 ) ) ) );"""


def keys(schema):
    if isinstance(schema, dict):
        yield from schema.get("properties", {})
    for part in schema.values() if isinstance(schema, dict) else schema if isinstance(schema, list) else ():
        yield from keys(part)


async def test_the_list_fits_however_many_tools_there_are(wordpress, site):
    wordpress.mu_plugin("zoo", MANY_TOOLS)
    async with in_process(site) as agent:
        tools = await agent.tools()
        listed = [tool.model_dump(by_alias=True, exclude_none=True) for tool in tools.values()]
        assert len(json.dumps(listed)) < 40_000
        assert {"respira_update_page", "respira_restore_session"} < tools.keys()
        assert tools["respira_update_page"].input_schema["properties"]["meta"]["properties"] == {}
        assert "Zoo" in tools["respira_search_tools"].description
        for query, name in [("feed 250", "zoo_feed_animal_250"), ("create menus", "respira_create_menu")]:
            found = (await agent.call("respira_search_tools", query=query))["tools"][0]
            assert found["name"].startswith(name)
        menu = {"name": found["name"], "args": {"name": "Main"}}
        assert (await agent.refusal("respira_call_read_tool", **menu))["code"] == "respira_tool_writes"
        assert (await agent.call(found["call_with"], **menu))["result"]["name"] == "Main"
        assert (await agent.call("zoo.feed_animal_300"))["result"] == 300
    async with in_process(site, all_tools=True) as agent:
        assert len(await agent.tools()) > len(site.catalogue.tools)


async def test_replies_about_a_long_page(wordpress, site):
    site.call("respira_update_post", {"id": 1, "content": LONG})
    async with in_process(site) as agent:
        written = await agent.call("respira_update_post", id=1, title="New")
        assert (size(written) < 2000, written["result"]["title"]) == (True, "New")
        assert size(await agent.call("respira_list_posts")) < 1000
        assert size(await agent.call("respira_list_posts", brief=False)) < 40_000

        read = await agent.call("respira_read_post", id=1)
        assert ("content" in read["result"], read["cut"]["parts"][0]["pointer"]) == (False, "/result/content")
        text, asked = "", {"reply_id": read["cut"]["reply_id"], "pointer": "/result/content", "offset": 0}
        while asked["offset"] is not None:
            part = await agent.call("respira_read_reply", **asked)
            assert size(part) < 40_000
            text, asked["offset"] = text + part["value"], part["next_offset"]
        assert text == LONG
        assert (await agent.call("respira_read_reply", **asked | {"offset": 0, "whole": True}))[
            "value"
        ] == LONG

        edit = {"id": 1, "content": LONG.replace("Paragraph 500 says", "Paragraph 500 sings")}
        dry = await agent.call("respira_update_post", dry_run=True, **edit)
        ((hunk,),) = [field["hunks"] for field in dry["changes"][0]["fields"]]
        assert (dry["status"], "500 says" in hunk["before"], "500 sings" in hunk["after"]) == (
            "previewed",
            1,
            1,
        )
        session_id = (await agent.call("respira_update_post", **edit))["session_id"]
        assert size(await agent.call("respira_get_session", session_id=session_id)) < 2000
        site.call("respira_update_post", {"id": 1, "content": edit["content"] + "More."})
        conflict = (
            await agent.client.call_tool("respira_restore_session", {"session_id": session_id})
        ).content
        assert (conflict[0].text.startswith('{"error":'), len(conflict[0].text) < 2000) == (True, True)
    async with in_process(site, full_replies=True) as agent:
        assert len((await agent.call("respira_list_posts"))["result"]["posts"][0]["content"]) > len(LONG)


@pytest.mark.parametrize("room", [0, 10, 100, 1000, 10_000])
def test_a_cut_value_fits_and_shortens_no_text(room):
    value = {
        "id": 1,
        "text": "é" * 3000,
        "meta": {f"a/{n}": n for n in range(500)},
        "list": [["x" * 99] * 20] * 9,
    }
    kept, gaps = fit(value, room)
    assert (kept is None or size(kept) <= room, bool(gaps)) == (True, True)
    assert {len(text) for text in re.findall("é+|x{2,}", str(kept))} <= {99, 3000}


async def test_names_that_clients_refuse_are_mapped(wordpress, site):
    row = {"type": "object", "properties": {"名前": {"type": "string"}}, "required": ["名前"]}
    inputs = {
        "größe": {"type": "string"},
        "grosse": {"type": "string"},
        "rows": {"type": "array", "items": row},
        "dry_run": {"type": "string"},
    }
    for end in "ab":
        made = playbook("x" * 47 + end, new_post(), inputs=inputs, returns={"größe": "{{input}}"})
        site.create(made)
    async with in_process(site, all_tools=True) as agent:
        tools = await agent.tools()
        for name, tool in tools.items():
            assert re.fullmatch(r"[\w-]{1,53}", name, re.ASCII)
            for key in keys([tool.input_schema, tool.output_schema]):
                assert re.fullmatch(r"[\w.-]{1,64}", key, re.ASCII), (name, key)
        name, _ = [name for name in tools if name.startswith("playbook_")]
        mapped, *_, inner = (key for key in keys(tools[name].input_schema) if re.search("_[0-9a-f]{6}$", key))
        args = {mapped: "A", "grosse": "B", "rows": [{inner: "C"}], "dry_run": "D"}
        own = {"größe": "A", "grosse": "B", "rows": [{"名前": "C"}], "dry_run": "D"}
        assert (await agent.call(name, **args))["result"] == {"größe": own}
        assert (await agent.call(f"playbook_{made['id']}", **own))["result"] == {"größe": own}
        assert (await agent.call(name, respira_dry_run=True))["status"] == "previewed"


async def test_resources_and_what_clients_ask_at_the_start(site):
    site.create(ANNOUNCE)
    site.create(playbook("mail", step("update_option", option="smtp_password", value="hunter2-hunter2")))
    async with in_process(site) as agent:
        client = agent.client
        first, second = (await client.list_resources()).resources
        assert json.loads((await client.read_resource(first.uri)).contents[0].text) == ANNOUNCE
        assert "hunter2" not in (await client.read_resource(second.uri)).contents[0].text
        template = (await client.list_resource_templates()).resource_templates[0].uri_template
        found = await client.complete(
            types.ResourceTemplateReference(uri=template), {"name": "id", "value": "ev"}
        )
        assert (found.completion.values, (await client.list_prompts()).prompts) == (["event-announce"], [])
        level = types.SetLevelRequest(params=types.SetLevelRequestParams(level="info"))
        assert await client.session.send_request(level, types.EmptyResult) == types.EmptyResult()


async def test_each_mode_does_what_its_instructions_say(wordpress, site):
    site.create(ANNOUNCE)
    site.create(playbook("look", step("list_posts", "found")))
    site.create(playbook("gone", new_post()))
    site.create(playbook("caller", step("run_playbook", playbook="gone")))
    site.delete("gone")
    persons = site.call("respira_update_post", {"id": 1, "title": "A person's"}).session_id
    before, write = wordpress.dump(), {"name": "respira_update_post", "args": {"id": 1, "title": "New"}}
    closed = [
        ("respira_restore_session", {"session_id": persons}),
        ("respira_update_playbook", {"id": "look", "label": "Mine"}),
        ("respira_delete_playbook", {"id": "look"}),
        ("respira_begin_session", {}),
    ]
    for mode, writes in [
        ("read-only", [(write["name"], write["args"]), ("playbook_event-announce", {})]),
        ("propose", []),
    ]:
        async with in_process(site, mode=mode, all_tools=True) as agent:
            assert "session_id" not in agent.client.instructions
            tools = await agent.tools()
            assert (await agent.call("playbook_look"))["result"]["found"]["total"] == 1
            for name, args in closed + writes:
                assert name not in tools
                assert (await agent.refusal(name, **args))["code"] == "respira_not_in_this_mode"
            if writes:
                assert all(tool.annotations.read_only_hint for tool in tools.values())
            else:
                planted = await agent.refusal("respira_create_playbook", **playbook("gone", new_post()))
                assert planted["code"] == "respira_not_in_this_mode"
                assert (await agent.call("respira_call_tool", **write))["status"] == "proposed"
                assert (await agent.call("playbook_event-announce", name="A", reason="Why"))["proposal_id"]
    assert ([one.reason for one in proposals.listed(site)], wordpress.dump()) == (["", "Why"], before)

    approved = proposals.approve(site, proposals.listed(site)[1].id).session_id
    async with in_process(site) as agent:
        assert (await agent.call("respira_delete_playbook", id="look", dry_run=True))["deleted"] is False
        for session_id in (persons, approved):
            refused = await agent.refusal("respira_restore_session", session_id=session_id)
            assert refused["code"] == "respira_not_an_agents_session"
    async with in_process(site, restore_any=True) as agent:
        for session_id in (persons, approved):
            await agent.call("respira_restore_session", session_id=session_id)
    assert (titles(wordpress), len(site.playbooks())) == (["Hello world!"], 3)
