"""Respira's own client drives a real site."""

import base64

import pytest

from tests.agents.npm_client import ask, npm_client
from tests.agents.scenes import ANNOUNCE, playbook
from tests.support.checked import PNG
from tests.support.playbooks import step
from tests.ui.scenes import titles


@pytest.fixture
def home(tmp_path):
    (tmp_path / "home").mkdir()
    return tmp_path / "home"


async def test_playbooks_sessions_and_snapshots(wordpress, site, home):
    before = wordpress.dump()
    async with npm_client(wordpress, home) as agent:
        assert "respira_create_playbook" in await agent.tools()
        await ask(agent, "create_playbook", **ANNOUNCE)
        assert site.playbook("event-announce").definition == ANNOUNCE
        run = await ask(
            agent, "invoke_ability", ability="respira-playbooks/event-announce", args={"name": "A"}
        )
        assert run["result"] == {"post_id": 4, "title": "A is coming"}
        assert [(one.id, one.door) for one in site.sessions()] == [(run["session_id"], "wire")]
        await ask(agent, "update_playbook", id="event-announce", label="Announce it")
        (listed,) = (await ask(agent, "list_playbooks"))["playbooks"]
        assert (listed["label"], listed["invocation_count"], listed["version"]) == ("Announce it", 1, 2)
        assert (await ask(agent, "get_playbook", id="event-announce"))["steps"] == ANNOUNCE["steps"]
        (found,) = (await ask(agent, "search_abilities", q="event drafts"))["abilities"]
        assert found["name"] == listed["ability_id"]
        await ask(agent, "restore_session", session_id=run["session_id"])
        assert wordpress.dump() == before
        await ask(agent, "delete_playbook", id="event-announce")
        assert site.playbooks() == []

        error = await ask(agent, "create_playbook", fails=True, **playbook("bad", step("delete_post", id=1)))
        assert error["code"] == "respira_playbook_destructive_tool_refused"
        assert error["pointer"] == "/steps/0/tool"
        error = await ask(agent, "invoke_ability", fails=True, ability="core/get-site-info")
        assert "abilities enable core/get-site-info" in error["error"]

        first = await ask(agent, "update_post", id=1, title="First", edit_target="live")
        await ask(agent, "update_post", id=1, title="Second", excerpt="Short", force=True)
        newer, older = (await ask(agent, "list_snapshots", post_id=1))["snapshots"]
        assert (older["session_id"], older["kind"]) == (first["session_id"], "before_edit")
        newer, older = newer["snapshot_uuid"], older["snapshot_uuid"]
        read = await ask(agent, "get_snapshot", snapshot_uuid=older, include="content")
        assert read["fields"] == {"title": "Hello world!"}
        diff = await ask(agent, "diff_snapshots", snapshot_uuid_a=older, snapshot_uuid_b=newer)
        assert diff["changes"] == [{"field": "title", "a": "Hello world!", "b": "First"}]
        error = await ask(agent, "restore_snapshot", fails=True, snapshot_uuid=older)
        assert (error["code"], titles(wordpress)) == ("respira_restore_conflict", ["Second"])
        await ask(agent, "restore_snapshot", snapshot_uuid=newer)
        await ask(agent, "restore_snapshot", snapshot_uuid=older)
    assert wordpress.dump() == before


async def test_every_content_tool_in_one_session(wordpress, site, home):
    wordpress.mu_plugin("menus", "add_action( 'init', fn () => register_nav_menu( 'top', 'Top' ) );")
    wordpress.wp("rewrite", "structure", "/%postname%/")
    navigation = {
        "post_type": "wp_navigation",
        "post_status": "publish",
        "post_content": "<!-- wp:home-link /-->",
    }
    wordpress.php("wp_insert_post( $navigation );", navigation=navigation)
    (home / "dot.png").write_bytes(base64.b64decode(PNG))
    before = wordpress.dump()
    used = set()
    async with npm_client(wordpress, home) as agent:

        async def use(tool, /, **args):
            used.add(f"respira_{tool}")
            return await ask(agent, tool, **args)

        session_id = (await ask(agent, "begin_session"))["session_id"]
        assert (await use("get_site_context"))["site_name"] == "Test Site"
        assert (await use("list_posts", perPage=1, search="Hello"))["posts"][0]["id"] == 1
        assert (await use("list_pages", status="publish"))["pages"][0]["id"] == 2
        assert (await use("read_post", id=1, include="author"))["title"] == "Hello world!"
        assert (await use("read_page", id=999))["found"] is False
        await use("update_post", id=1, tags=["new"], createMissingTerms=True, appendTerms=True)
        assert (await use("update_page", id=2, title="About"))["title"] == "About"
        assert (await use("create_post_duplicate", post_id=1))["original_id"] == 1
        assert (await use("create_page_duplicate", original_id=2, suffix="Copy"))["original_id"] == 2
        post = await use("create_custom_post", type="post", title="New", meta={"mood": "good"})
        assert (await use("create_share_link", post_id=post["id"]))["url"].startswith(wordpress.url)
        await use("update_custom_post", type="post", id=post["id"], content="Text")
        assert (await use("get_custom_post", type="post", id=post["id"]))["content"] == "Text"
        assert (await use("list_custom_posts", type="page", page=1))["posts"]
        assert (await use("list_post_types"))["post_types"]
        assert (await use("get_post_type", type="page"))["type"] == "page"
        assert (await use("list_taxonomies"))["taxonomies"]
        assert (await use("get_taxonomy", taxonomy="category"))["name"] == "category"

        term = await use("create_term", taxonomy="category", name="News")
        await use("update_term", taxonomy="category", id=term["id"], name="Latest")
        assert (await use("get_term", taxonomy="category", id=term["id"]))["name"] == "Latest"
        assert len((await use("list_terms", taxonomy="category"))["terms"]) == 2

        image = await use("upload_media", file=str(home / "dot.png"), filename="dot.png", alt="A dot")
        await use("update_media", id=image["id"], caption="Small")
        await use("update_media_batch", items=[{"id": image["id"], "title": "Dot"}])
        read = await use("get_media", id=image["id"])
        assert (read["title"], read["alt"], read["caption"]) == ("Dot", "A dot", "Small")
        assert len((await use("list_media"))["media"]) == 1

        menu = (await use("create_menu", name="Main"))["id"]
        await use("update_menu", id=menu, name="Top")
        item = (await use("create_menu_item", menu_id=menu, title="Home", url=wordpress.url))["item_id"]
        await use("update_menu_item", item_id=item, title="Start")
        await use("assign_menu_location", location="top", menu_id=menu)
        assert (await use("get_menu_item", item_id=item))["title"] == "Start"
        assert (
            (await use("get_menu", id=menu))["name"] == (await use("list_menus"))["menus"][0]["name"] == "Top"
        )
        assert len((await use("list_menu_items", menu_id=menu))["items"]) == 1
        assert (await use("list_menu_locations"))["locations"][0]["menu_id"] == menu

        await use("update_option", option="my option", value={"a": [1]})
        assert (await use("get_option", name="my option"))["value"] == {"a": [1]}
        assert len((await use("list_options", search="my opt"))["options"]) == 1

        words = {"author": "A reader", "author_email": "reader@example.test", "content": "Hi"}
        comment = await use("create_comment", post_id=1, status=0, **words)
        await use("update_comment", id=comment["id"], status=1, content="Hello")
        assert (await use("get_comment", id=comment["id"]))["content"] == "Hello"
        assert len((await use("list_comments", post_id=1))["comments"]) == 2
        assert (await use("get_user", id=1))["username"] == (await use("list_users"))["users"][0]["username"]
        assert (await use("list_plugins"))["plugins"]
        await use("purge_cache", post_id=1)

        first = {"post_id": 2, "identifier_type": "path", "identifier_value": "0"}
        await use("duplicate_element", **first)
        await use("update_element", **first, updates={"text": "Last"}, edit_target="live")
        assert (await use("find_element", **first))["element"]["text"] == "Last"
        await use("move_element", **first, target_container_path="root", position=1)
        await use("remove_element", **first)
        assert (await use("get_page_outline", page_id=2))["elements"][0]["text"] == "Last"
        for kind in ("template", "pattern", "navigation"):
            (listed,) = (await use(f"list_site_{kind}s", per_page=1))[f"{kind}s"]
            assert (await use(f"get_site_{kind}", id=listed["id"]))["content"]

        user = await use("create_user", username="ann", email="ann@example.test", password="long enough")
        assert (await use("update_user", id=user["id"], role="author"))["role"] == "author"
        for tool, args in {
            "comment": {"id": comment["id"]},
            "menu_item": {"item_id": item},
            "menu": {"id": menu},
            "media": {"id": image["id"]},
            "term": {"taxonomy": "category", "id": term["id"]},
            "custom_post": {"type": "post", "id": post["id"]},
            "page": {"id": 2, "force": True},
            "post": {"id": 1},
        }.items():
            gone = await use(f"delete_{tool}", **args)
            assert gone["trashed"] or gone["deleted"]

        assert (await ask(agent, "end_session"))["session_id"] == session_id
        assert [session.id for session in site.sessions()] == [session_id]
        await ask(agent, "restore_session", session_id=session_id)
        # Sideloading would need a public address, and invoking has a test of its own.
        # The client's update of a template takes operations on blocks, which the bridge does not have.
        untried = {"respira_sideload_image", "respira_invoke_ability", "respira_update_site_template"}
        shared = set(await agent.tools()) & {tool.name for tool in site.catalogue.callable_tools}
        assert shared - used <= untried
    assert wordpress.dump() == before
