"""Every tool of the catalogue, and the MCP server's own, through the official client."""

import base64
import json
import time
from contextlib import ExitStack
from functools import partial
from subprocess import DEVNULL, PIPE, Popen

from anyio.from_thread import start_blocking_portal

from respira_tui.site.api import new_id
from tests.agents.clients import over_stdio
from tests.benchmarks import samples
from tests.benchmarks.measuring import seconds
from tests.benchmarks.stage import PROGRAM
from tests.support.checked import PNG, png

INPUTS = {"name": "Spring", "city": "Lyon"}
# WordPress counts every match to give a list's total, and a search reads every row.
COUNTING = ("list_posts", "list_pages", "list_custom_posts", "list_media", "list_terms", "list_comments")


# WordPress counts the posts of a category, here 8,000 or 80,000, when one joins or leaves it.
RECOUNTING = ("create_custom_post", "create_post_duplicate", "run_playbook", "invoke_ability")
# The server learns of a change from the list of playbooks.
LISTING = ("list_playbooks", "create_playbook", "update_playbook")


def fill(table):
    with start_blocking_portal() as portal, ExitStack() as stack:

        def start(grown):
            return portal.wrap_async_context_manager(
                over_stdio(grown.wordpress, "local", "legacy", "--tools=all", "--allow-any-restore")
            )

        table.same("mcp, from its start to its first answer", partial(_start, "initialize"))
        table.grows("mcp, from its start to the list of tools", partial(_start, "tools/list"))
        agents = {grown: stack.enter_context(start(grown)) for grown in table.sites}
        table.grows("tools/list", partial(_start, "tools/list", again=True))
        for agent in agents.values():
            portal.call(agent.tools)

        def call(tool, arguments):
            def work(grown):
                args = arguments(grown)
                return seconds(portal.call, lambda: agents[grown].call(tool, **args))

            return work

        things = {grown: _Things(grown) for grown in table.sites}
        for tool in _usual(things[table.sites[0]]):
            add = table.grows if tool in (*COUNTING, "find_replace", *RECOUNTING, *LISTING) else table.same
            add(tool, call(f"respira_{tool}", lambda grown, tool=tool: _usual(things[grown])[tool]))
        table.grows("playbook_…", call("playbook_job-0007", lambda grown: INPUTS))
        for name, (add, tool, arguments) in _special(table).items():
            add(name, call(f"respira_{tool}", arguments))
        table.covers(tool_names(portal.call(agents[table.sites[0]].tools)))


def tool_names(listed):
    return [name.removeprefix("respira_") for name in listed if not name.startswith("playbook_")]


def _start(method, grown, *, again=False):
    """With no client library, whose own work would count too. `again` times a second request alone."""

    def ask(name, params):
        server.stdin.write(json.dumps({"jsonrpc": "2.0", "id": 1, "method": name, "params": params}) + "\n")
        server.stdin.flush()
        assert '"result"' in server.stdout.readline()[:40]

    client = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "", "version": ""}}
    command, started = [PROGRAM, "mcp", "--site", grown.wordpress.path], time.perf_counter()
    with Popen(command, env=grown.far.env, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, text=True) as server:
        ask("initialize", client)
        if method != "initialize":
            ask(method, {})
        if not again:
            return time.perf_counter() - started
        time.sleep(1)  # its spare WordPress boots
        return seconds(ask, method, {})


class _Things:
    """One of everything that a tool can name."""

    def __init__(self, grown):
        self.post, self.session = grown.post, grown.run_session
        self.page = grown.call("create_custom_post", type="page", title="Short").result["id"]
        self.media = grown.call("upload_media", file=PNG, filename="dot.png").result["id"]
        (grown.wordpress.path / "photo.png").write_bytes(png(640, 360))
        self.image = f"{grown.wordpress.url}/photo.png"
        self.menu = grown.call("upsert_menu", name="Main").result["id"]
        self.item = grown.call("create_menu_item", menu_id=self.menu, title="Home", url="/").result["id"]
        grown.wordpress.mu_plugin("menus", "add_action( 'init', fn() => register_nav_menu( 'top', 'Top' ) );")


def _usual(things):
    new, post, page, menu = new_id(), things.post, things.page, things.menu
    tag, author = {"taxonomy": "post_tag"}, {"author": "A reader", "author_email": "reader@example.test"}
    plain = """list_posts list_pages list_media list_menus list_menu_locations list_comments list_options
        list_users get_site_context list_post_types list_taxonomies list_plugins list_themes list_updates
        purge_cache list_playbooks list_abilities list_sessions begin_session end_session"""
    return {tool: {} for tool in plain.split()} | {
        "create_custom_post": {"type": "post", "title": new, "content": samples.BODY},
        "upsert_post": {"type": "post", "slug": "post-5", "title": new},
        "list_custom_posts": {"type": "post"},
        "read_post": {"id": post},
        "read_page": {"id": page},
        "get_custom_post": {"type": "post", "id": post},
        "update_post": {"id": post, "title": new},
        "update_page": {"id": page, "title": new},
        "update_custom_post": {"type": "post", "id": post, "title": new},
        "create_post_duplicate": {"original_id": post},
        "create_page_duplicate": {"original_id": page},
        "find_replace": {"find": "Hello world", "replace": f"Hello world {new}"},
        "list_terms": tag,
        "get_term": tag | {"id": 1001},
        "create_term": tag | {"name": new},
        "update_term": tag | {"id": 1001, "description": new},
        "upsert_term": tag | {"name": "Tag 2", "description": new},
        "get_media": {"id": things.media},
        "upload_media": {"file": PNG, "filename": f"{new}.png"},
        "sideload_image": {"url": things.image},
        "update_media": {"id": things.media, "alt": new},
        "update_media_batch": {"items": [{"id": things.media, "alt": new}]},
        "get_menu": {"id": menu},
        "create_menu": {"name": new},
        "update_menu": {"id": menu, "description": new},
        "upsert_menu": {"name": "Main", "description": new},
        "assign_menu_location": {"location": "top", "menu_id": menu},
        "list_menu_items": {"menu_id": menu},
        "get_menu_item": {"item_id": things.item},
        "create_menu_item": {"menu_id": menu, "title": new, "url": f"/{new}"},
        "update_menu_item": {"item_id": things.item, "title": new},
        "upsert_menu_item": {"menu_id": menu, "title": new, "url": "/"},
        "get_comment": {"id": 1},
        "create_comment": author | {"post_id": 1, "content": new},
        "update_comment": {"id": 1, "content": new},
        "get_option": {"option": "blogname"},
        "update_option": {"option": "blogdescription", "value": new},
        "get_user": {"id": 1},
        "get_post_type": {"type": "post"},
        "get_taxonomy": tag,
        "assert": {"that": True, "message": "Never shown."},
        "compose_html": {"html": samples.BODY},
        "run_playbook": {"playbook": "job-0007", "args": INPUTS},
        "invoke_ability": {"ability": "respira-playbooks/job-0007", "args": INPUTS},
        "get_playbook": {"id": "job-0007"},
        "preview_playbook": {"id": "job-0007", "args": INPUTS},
        "create_playbook": samples.ONE_POST | {"id": new},
        "update_playbook": {"id": "job-0008", "description": new},
        "get_session": {"session_id": things.session},
    }


def _special(table):
    def saved(grown):
        return {"id": grown.site.create(samples.ONE_POST | {"id": new_id()}).id}

    def ran(grown):
        return {"session_id": grown.site.run("job-0007", INPUTS).session_id}

    same, grows = table.same, table.grows
    return {
        "delete_playbook": (same, "delete_playbook", saved),
        "restore_session": (grows, "restore_session", ran),
        "get_session, of 500 or 5,000 runs": (same, "get_session", lambda g: {"session_id": g.batch_session}),
        "get_session, of a long page": (grows, "get_session", lambda g: {"session_id": g.page_session}),
        "list_posts, a search": (grows, "list_posts", lambda g: {"search": "Post 77"}),
        "list_posts, by meta": (grows, "list_posts", lambda g: {"meta_key": "sku", "meta_value": "sku-77"}),
        "list_pages, all 1,000 or 10,000": (
            grows,
            "list_pages",
            lambda g: {"all": True, "brief": True, "status": "publish", "before": "2026-05-01"},
        ),
        "update_post, a published one": (grows, "update_post", lambda g: {"id": 1005, "title": new_id()}),
        "upload_media, 2 or 20 MB": (
            grows,
            "upload_media",
            lambda g: {"file": base64.b64encode(g.upload.read_bytes()).decode(), "filename": "report.pdf"},
        ),
        "read_page, 0.5 or 5 MB": (grows, "read_page", lambda g: {"id": g.page}),
        "update_page, 0.5 or 5 MB": (
            grows,
            "update_page",
            lambda g: {"id": g.page, "content": g.edited_page()},
        ),
    }
