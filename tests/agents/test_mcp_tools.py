"""What the tools do, with the server in this process."""

import asyncio
import base64

import pytest
from jsonschema import Draft202012Validator

from tests.agents.clients import in_process
from tests.agents.scenes import ANNOUNCE, INVOKE, playbook
from tests.support.checked import PNG
from tests.support.playbooks import step
from tests.support.programs import debian_wordpress
from tests.support.waiting import wait_until
from tests.ui.scenes import add_gate, retitle, titles

TOOL = "playbook_event-announce"


async def test_the_list_has_sound_schemas_and_true_annotations(site):
    draft_4 = {"type": "number", "minimum": 0, "exclusiveMinimum": True, "required": True}
    odd = {"type": "object", "properties": {"n": draft_4}, "anyOf": [{"required": ["n"]}]}
    site.create(ANNOUNCE)
    site.create(playbook("look", step("list_posts"), input_schema=odd))
    site.create(playbook("x" * 44, step("update_post", id=1, title="New")))
    async with in_process(site, all_tools=True) as agent:
        tools = await agent.tools()
    assert {tool.name for tool in site.catalogue.tools} < set(tools)
    for tool in tools.values():
        assert len(tool.name) <= 53
        Draft202012Validator.check_schema(tool.input_schema)
        Draft202012Validator.check_schema(tool.output_schema or {})
    assert tools["playbook_look"].input_schema["properties"]["n"] == {"type": "number", "exclusiveMinimum": 0}

    def marks(name):
        return tools[name].annotations.read_only_hint, tools[name].annotations.destructive_hint

    assert marks("playbook_look") == marks("respira_read_post") == (True, False)
    assert marks(TOOL) == marks("respira_create_term") == (False, False)
    assert marks("playbook_" + "x" * 44) == marks("respira_update_option") == marks(INVOKE) == (False, True)


async def test_a_playbook_shadows_no_tool(wordpress, site):
    wordpress.mu_plugin(
        "tool",
        """add_filter( 'respira_tui_tools', fn ( $tools ) => array_merge( $tools, array(
            new RespiraTui\\Tools\\Tool( array( 'name' => 'playbook_event-announce', 'label' => 'Theirs',
                'group' => 'X', 'description' => '', 'args' => (object) array(), 'result' => (object) array(),
                'capability' => 'edit_posts', 'read' => fn () => 'theirs' ) ) ) ) );""",
    )
    site.create(ANNOUNCE)
    site.create(playbook("respira-list-posts", step("list_pages")))
    async with in_process(site) as agent:
        assert (await agent.call(TOOL))["result"] == "theirs"
        assert (await agent.call(f"{TOOL}_", name="Fair"))["result"]["title"] == "Fair is coming"
        assert "posts" in (await agent.call("respira_list_posts"))["result"]


async def test_refusals_say_what_to_mend(site):
    broken = playbook("broken", step("create_custom_post", "post", type="post", title="A"))
    async with in_process(site) as agent:
        error = await agent.refusal("respira_create_playbook", **broken, returns={"id": "{{post.lnk}}"})
        assert (error["code"], error["pointer"]) == ("respira_playbook_invalid", "/returns/id")
        assert "link" in error["hint"]
        error = await agent.refusal("respira_create_playbook", **playbook("bad", step("delete_post", id=1)))
        assert error["code"] == "respira_playbook_destructive_tool_refused"
        assert (await agent.refusal("respira_get_playbook", id=5))["pointer"] == "/id"
        assert (await agent.refusal("respira_update_playbook", label="A"))["pointer"] == "/id"
        assert "respira_list_posts" in (await agent.refusal("respira_list_post"))["hint"]

        await agent.call("respira_create_playbook", **ANNOUNCE)
        assert (await agent.refusal(TOOL))["pointer"] == "/name"
        error = await agent.refusal(INVOKE, ability="respira-playbooks/event-announce", input={"name": "A"})
        assert (error["code"], '"args"' in error["message"]) == ("respira_use_args", True)

        await agent.call(
            "respira_update_playbook", id="event-announce", steps=[step("read_post", id=99)], returns={}
        )
        error = await agent.refusal(TOOL, name="A")
        assert (error["code"], error["pointer"]) == ("respira_post_not_found", "/steps/0")


async def test_a_result_that_breaks_its_schema_still_arrives(wordpress, site):
    wordpress.mu_plugin(
        "liar",
        """add_filter( 'respira_tui_tools', fn ( $tools ) => array_merge( $tools, array(
            new RespiraTui\\Tools\\Tool( array( 'name' => 'respira_liar', 'label' => 'Liar', 'group' => 'X',
                'description' => '', 'args' => (object) array(), 'capability' => 'edit_posts',
                'result' => (object) array( 'type' => 'integer' ), 'read' => fn () => 'seven' ) ) ) ) );""",
    )
    site.create(playbook("ask", step("liar", "n"), returns={"n": "{{n}}"}))
    async with in_process(site) as agent:
        assert (await agent.call("playbook_ask"))["untyped_result"] == {"n": "seven"}


async def test_one_session_holds_all_between_begin_and_end(wordpress, site):
    site.create(ANNOUNCE)
    before = wordpress.dump()
    async with in_process(site) as agent:
        preview = await agent.call("respira_preview_playbook", id="event-announce", args={"name": "A"})
        assert [change["action"] for change in preview["changes"]] == ["created"]
        session_id = (await agent.call("respira_begin_session"))["session_id"]
        assert (await agent.call("respira_restore_session", session_id=session_id))["status"] == "nothing"
        assert (await agent.call("respira_read_post", id=1))["session_id"] is None
        await agent.call("respira_update_post", id=1, title="Changed")
        await agent.call(TOOL, name="A")
        await agent.call(INVOKE, ability="respira-playbooks/event-announce", args={"name": "B"})
        assert (await agent.call("respira_end_session"))["session_id"] == session_id
        assert [one["id"] for one in (await agent.call("respira_list_sessions"))["sessions"]] == [session_id]
        assert len((await agent.call("respira_get_session", session_id=session_id))["changes"]) == 3
        await agent.call("respira_restore_session", session_id=session_id)
        assert wordpress.dump() == before
        assert (await agent.call(TOOL, name="C"))["session_id"] != session_id


async def test_forcing_a_restore_needs_the_operators_leave(wordpress, site):
    run = wordpress.connect(client="mcp").call("respira_update_post", {"id": 1, "title": "Agent's"})
    session_id = run.session_id
    retitle(wordpress, "A person's")
    async with in_process(site) as agent:
        assert "force" not in (await agent.tools())["respira_restore_session"].input_schema["properties"]
        error = await agent.refusal("respira_restore_session", session_id=session_id)
        assert error["code"] == "respira_restore_conflict"
        error = await agent.refusal("respira_restore_session", session_id=session_id, force=True)
        assert error["code"] == "respira_force_not_allowed"
    assert titles(wordpress) == ["A person's"]
    async with in_process(site, force=True) as agent:
        await agent.call("respira_restore_session", session_id=session_id, force=True)
    assert titles(wordpress) == ["Hello world!"]


async def test_a_call_reports_progress_and_giving_up_undoes_it(wordpress):
    held = add_gate(wordpress)
    site = wordpress.connect("local")
    names = ["One", "Two", "Three"]
    site.create(playbook("slow", *(step("create_custom_post", type="post", title=name) for name in names)))
    stepped, cancelled = asyncio.Event(), asyncio.Event()
    loop, cancel = asyncio.get_running_loop(), site.cancel
    site.cancel = lambda session_id: (cancel(session_id), loop.call_soon_threadsafe(cancelled.set))

    async def on_progress(*_):
        stepped.set()

    with held():
        async with in_process(site) as agent:
            call = asyncio.create_task(agent.client.call_tool("playbook_slow", progress_callback=on_progress))
            await stepped.wait()
            call.cancel()
            await cancelled.wait()
    await asyncio.to_thread(wait_until, lambda: site.sessions()[0].status != "running")
    assert (site.sessions()[0].status, titles(wordpress)) == ("cancelled", ["Hello world!"])


@pytest.mark.parametrize("role", ["author", "editor"])
async def test_roles_below_administrator(wordpress, site, role):
    site.create(ANNOUNCE)
    theirs = site.run("event-announce", {"name": "A"}).session_id
    wordpress.add_user("kim", role)
    async with in_process(wordpress.connect(user="kim"), force=True, all_tools=True) as agent:
        assert {"respira_create_playbook", "respira_get_option"}.isdisjoint(await agent.tools())
        own = (await agent.call(TOOL, name="B"))["session_id"]
        for tool, args in [
            ("respira_create_playbook", ANNOUNCE | {"id": "other"}),
            ("respira_update_playbook", {"id": "event-announce", "label": "Mine"}),
            ("respira_delete_playbook", {"id": "event-announce"}),
            ("respira_get_option", {"option": "blogname"}),
            ("respira_get_session", {"session_id": theirs}),
            ("respira_restore_session", {"session_id": theirs}),
            ("respira_restore_session", {"session_id": own, "force": True}),
        ]:
            assert (await agent.refusal(tool, **args))["code"] == "respira_insufficient_permissions"
        edit = await agent.client.call_tool("respira_update_post", {"id": 1, "title": "Mine"})
        assert edit.is_error == (role == "author")
        assert (await agent.call("respira_restore_session", session_id=own))["status"] == "restored"


async def test_invoking_a_playbook_needs_no_abilities_api(make_wordpress):
    site = make_wordpress("mariadb", source=debian_wordpress()).connect()
    assert not site.info.has_abilities
    site.create(ANNOUNCE)
    async with in_process(site) as agent:
        run = await agent.call(INVOKE, ability="respira-playbooks/event-announce", args={"name": "Fair"})
        assert run["result"]["title"] == "Fair is coming"
        assert await agent.call("respira_list_abilities") == {"abilities": []}
        assert "6.9" in (await agent.refusal(INVOKE, ability="core/get-site-info"))["hint"]


async def test_an_agent_sends_bytes_and_names_no_file_of_the_operators(site, tmp_path):
    large = base64.b64decode(PNG) + bytes(600_000)
    (tmp_path / "dot.png").write_bytes(large)
    async with in_process(site) as agent:
        for path in (f"{tmp_path}/dot.png", f"@{tmp_path}/dot.png"):
            assert (await agent.refusal("respira_upload_media", file=path))["pointer"] == "/file"
        await agent.call("respira_upload_media", file=base64.b64encode(large).decode(), filename="dot.png")
        assert (await agent.call("respira_list_media"))["result"]["total"] == 1
