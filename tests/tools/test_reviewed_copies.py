"""Putting a reviewed copy live, and showing a draft to a client."""

import httpx

from tests.support.checked import PNG


def visit(url):
    return httpx.get(url, trust_env=False)


def test_a_copy_goes_live_in_its_originals_place(wordpress, tools):
    visit(wordpress.url)  # the first view saves a navigation
    old = {"color": "red", "size": "S", "gone": "1"}
    post = tools(
        "create_custom_post", type="post", title="Contact", content="Old", status="publish", meta=old
    )
    image = tools("upload_media", file=PNG, filename="a.png")["id"]
    copy = tools("create_post_duplicate", original_id=post["id"])["id"]
    meta = {"color": "blue", "gone": None, "_elementor_data": [{"id": "a", "text": 'C:\\new "x"'}]}
    edits = {"tags": ["Help"], "create_missing_terms": True, "featured_media": image, "meta": meta}
    tools("update_post", id=copy, content="<p>New words</p>", **edits)
    edited = tools("read_post", id=copy)
    tools("update_post", id=post["id"], title="Contact us", meta={"size": "L", "color": "green"})

    assert tools.refused("apply_duplicate", id=copy).data["fields"] == ["meta color"]
    tools("update_post", id=post["id"], meta={"color": "red"})
    tools("apply_duplicate", id=copy)

    page = visit(post["link"]).text
    assert "New words" in page
    assert "Contact us" in page
    now = tools("read_post", id=post["id"])
    assert (now["slug"], now["status"], now["featured_media"]) == ("contact", "publish", image)
    assert now["tags"] == edited["tags"]
    assert [now["meta"].get(key) for key in old] == ["blue", "L", None]
    assert now["meta"]["_elementor_data"] == edited["meta"]["_elementor_data"]
    assert wordpress.php("return get_post_status( $id );", id=copy) == "trash"
    assert tools.refused("apply_duplicate", id=copy).code == "respira_duplicate_retired"
    assert tools.refused("apply_duplicate", id=post["id"]).code == "respira_not_a_duplicate"


def test_published_and_older_copies_and_rights(wordpress, site, as_role):
    def call(tool, **args):
        run = site.call(f"respira_{tool}", args)
        return run.error or run.result

    def older_copy(**edits):
        copy = call("update_page", id=2, edit_target="duplicate", **edits)["duplicate_id"]
        wordpress.php("delete_post_meta( $id, '_respira_tui_start' );", id=copy)
        return copy

    copy = call("update_page", id=2, edit_target="duplicate", content="One")["duplicate_id"]
    wordpress.php("wp_update_post( array( 'ID' => $id, 'post_status' => 'publish' ) );", id=copy)
    refused = as_role("author").call("respira_apply_duplicate", {"id": copy})
    assert refused.error.code == "respira_insufficient_permissions"
    applied = call("apply_duplicate", id=copy)
    assert (applied["slug"], applied["applied"]) == ("sample-page", ["content"])

    assert call("apply_duplicate", id=older_copy(content="Two"))["applied"] == ["content"]
    copy = older_copy(content="Three")
    call("update_page", id=2, excerpt="Later", meta={"added": "later"})
    assert call("apply_duplicate", id=copy).data["fields"] == ["content", "excerpt"]
    call("apply_duplicate", id=copy, overwrite_newer=True)
    page = call("read_page", id=2)
    assert (page["content"], page["meta"]["added"]) == ("Three", "later")


def test_a_share_link_shows_one_draft_until_it_ends(wordpress, site, as_role):
    def call(tool, on=site, **args):
        run = on.call(f"respira_{tool}", args)
        return run.error or run.result

    draft = call("create_custom_post", type="page", title="Plan", content="Secret plan")
    other = call("create_custom_post", type="post", title="Other", content="Not shared")
    first, second = (call("create_share_link", post_id=draft["id"], ttl_days=days) for days in (1, 30))

    page = visit(first["url"])
    assert (page.status_code, "Secret plan" in page.text) == (200, True)
    assert "noindex" in page.headers["x-robots-tag"]
    assert "no-store" in page.headers["cache-control"]
    assert visit(draft["link"]).status_code == 404
    assert "Not shared" not in visit(f"{first['url']}&p={other['id']}&post_type=post").text
    copy = call("create_page_duplicate", original_id=draft["id"])["id"]
    for wrong in (first["url"][:-1] + "x", first["url"].replace(f"={draft['id']}-", f"={copy}-")):
        assert visit(wrong).status_code == 404
    assert first["url"][-40:] not in str(wordpress.dump())

    listed = call("list_share_links")["links"]
    assert [link["link_id"] for link in listed] == [first["link_id"], second["link_id"]]
    author = as_role("author")
    assert call("list_share_links", author)["links"] == []
    for tool in ("create_share_link", "revoke_share_link"):
        assert call(tool, author, post_id=draft["id"]).code == "respira_insufficient_permissions"
    assert call("create_share_link", post_id=1).code == "respira_not_a_draft"

    call("revoke_share_link", link_id=first["link_id"])
    assert [visit(link["url"]).status_code for link in (first, second)] == [404, 200]
    row = wordpress.php("return get_post_meta( $id, '_respira_tui_share', true );", id=draft["id"]).split(":")
    expired = f"{row[0]}:1000:{row[2]}"
    wordpress.php("update_post_meta( $id, '_respira_tui_share', $row );", id=draft["id"], row=expired)
    assert visit(second["url"]).status_code == 404

    third = call("create_share_link", post_id=other["id"])
    link = call("update_post", id=other["id"], status="publish")["link"]
    assert visit(third["url"]).headers["location"] == link
