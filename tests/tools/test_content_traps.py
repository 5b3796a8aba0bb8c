"""What WordPress does to content when nobody is careful."""

import json

from tests.support.checked import Checked

BLOCK = '<!-- wp:x/y {"html":"\\u003cb\\u003e\\u0022\\\\"} /-->'
IFRAME = '<iframe src="https://example.com/map"></iframe>'
CACHES = ("_elementor_css", "_elementor_element_cache")


def test_backslashes_survive_every_writer(any_tools):
    post = any_tools("create_custom_post", type="post", title="x", content=BLOCK, meta={"k": BLOCK})
    later = any_tools("update_post", id=post["id"], title="y")
    term = any_tools("update_term", taxonomy="category", id=1, description="\\u003c", meta={"k": BLOCK})

    assert (later["content"], later["meta"]["k"], term["meta"]["k"]) == (BLOCK, BLOCK, BLOCK)
    assert term["description"] == any_tools("update_comment", id=1, content="\\u003c")["content"] == "\\u003c"
    assert any_tools("update_option", option="k", value=BLOCK)["value"] == BLOCK


def test_filtering_spares_what_is_not_edited_and_is_reported_where_it_is(tools, as_role):
    author = as_role("author")
    post = tools("create_custom_post", type="post", title="x", content=IFRAME, author="author")["id"]

    assert tools("update_post", id=post, title="y", site=author)["content"] == IFRAME
    assert tools.notes == []
    assert (
        tools("update_post", id=post, content=f"a{IFRAME}", skip_security_check=True, site=author)["content"]
        == "a"
    )
    assert "may not save unfiltered HTML" in tools.notes[-1]


def test_a_page_whose_template_is_gone_can_be_edited(tools, wordpress):
    wordpress.php("update_post_meta( 2, '_wp_page_template', 'gone.php' );")

    assert tools("update_page", id=2, title="New")["meta"]["_wp_page_template"] == "gone.php"


def test_elementors_caches_go_on_a_write_and_on_its_undo(wordpress, site):
    data = [{"settings": {"url": "https://example.com/old", "text": '"é"'}}]
    writes = {
        "respira_update_page": {"id": 2, "meta": {"_elementor_data": data}},
        "respira_find_replace": {"find": "example.com/old", "replace": "example.com/new"},
    }

    def caches_survive(action):
        wordpress.php("foreach ( $keys as $key ) { update_post_meta( 2, $key, 'stale' ); }", keys=CACHES)
        return action(), any(
            key in site.call("respira_read_page", {"id": 2}).result["meta"] for key in CACHES
        )

    runs = [caches_survive(lambda job=job: site.call(*job)) for job in writes.items()]
    text = wordpress.php("return get_post_meta( 2, '_elementor_data', true );")
    restore, survived = caches_survive(lambda: site.restore(runs[1][0].session_id))

    assert "example.com\\/new" in text
    assert json.loads(text)[0]["settings"]["text"] == '"é"'
    assert (restore.status, survived, runs[0][1], runs[1][1]) == ("restored", False, False, False)


def test_tables_that_cannot_hold_emoji_lose_nothing_silently(make_wordpress):
    wordpress = make_wordpress("mariadb", fresh=True)
    for table in ("posts", "postmeta", "terms", "term_taxonomy", "options", "comments"):
        wordpress.sql(f"ALTER TABLE wp_{table} CONVERT TO CHARACTER SET utf8mb3")
    tools = Checked(wordpress)
    post = {"type": "post", "title": "Party 🎉", "slug": "party"}

    assert tools("upsert_post", **post)["title"] == "Party &#x1f389;"
    assert not tools("upsert_post", **post)["updated"]
    menu = tools("create_menu", name="Main")["id"]
    for tool, args in [
        ("update_post", {"id": 1, "title": "New", "meta": {"k": "🎉"}}),
        ("update_term", {"taxonomy": "category", "id": 1, "name": "🎉"}),
        ("create_term", {"taxonomy": "category", "name": "A", "description": "🎉"}),
        ("update_menu", {"id": menu, "name": "🎉"}),
        ("update_option", {"option": "k", "value": "🎉"}),
        ("update_comment", {"id": 1, "content": "🎉"}),
        ("create_comment", {"post_id": 1, "author": "A", "author_email": "a@example.test", "content": "🎉"}),
        ("find_replace", {"find": "Hello", "replace": "🎉"}),
    ]:
        assert "utf8mb4" in tools.refused(tool, **args, foreseen=False).hint, tool
    tools.finish()
