"""The tools that delete. `Checked` restores each, and compares the site and its files with the start."""

import base64

import httpx

from tests.support.checked import png
from tests.support.visiting import visit


def test_things_are_trashed_or_deleted_and_come_back(wordpress, site, tools):
    def made(tool, **args):
        return site.call(f"respira_{tool}", args).result

    visit(wordpress.url)
    image = made("upload_media", file=base64.b64encode(png(400, 200)).decode(), filename="wide.png")
    sizes = {name: (size["width"], size["height"]) for name, size in image["sizes"].items()}
    assert sizes.items() >= {"thumbnail": (150, 150), "medium": (300, 150), "large": (400, 200)}.items()
    assert httpx.get(image["sizes"]["medium"]["url"]).headers["content-type"] == "image/png"
    term = made("create_term", taxonomy="category", name="Old")["id"]
    post = made("update_post", id=1, categories=[term], featured_media=image["id"])
    menu = made("create_menu", name="Main")["id"]
    top = made("create_menu_item", menu_id=menu, title="Top", url="/a")["id"]
    under = made("create_menu_item", menu_id=menu, title="Under", url="/b", parent=top)["id"]

    assert tools("delete_media", id=image["id"])["deleted"]
    assert ("Hello world" in tools.notes[0], tools.state()[1]) == (True, {})
    tools("delete_term", taxonomy="category", id=term)
    assert tools("read_post", id=1)["categories"] == [1]
    assert "default" in tools.refused("delete_term", taxonomy="category", id=1).message
    tools("delete_menu_item", item_id=top)
    assert tools("get_menu_item", item_id=under)["parent"] == 0
    tools("delete_menu", id=menu)
    assert tools("list_menus")["menus"] == []
    assert tools("delete_comment", id=1)["trashed"]
    assert tools("delete_post", id=1, force=True)["trashed"]
    assert httpx.get(post["link"]).status_code == 404
    assert (tools("delete_post", id=1)["trashed"], tools.changes) == (True, [])
    assert tools("delete_custom_post", type="post", id=1, skip_trash=True)["deleted"]
    assert tools("delete_page", id=2)["trashed"]

    tools.finish()
    assert "A WordPress Commenter" in httpx.get(post["link"]).text


def test_deleting_takes_wordpresss_own_rights(wordpress, as_role):
    author, before = as_role("author"), wordpress.dump()

    for tool, args in (("post", {"id": 1}), ("comment", {"id": 1})):
        assert author.call(f"respira_delete_{tool}", args).error.code == "respira_insufficient_permissions"

    assert wordpress.dump() == before


def test_a_comment_goes_to_spam_and_back_without_mail(wordpress, tools):
    assert "A WordPress Commenter" in visit(f"{wordpress.url}/?p=1")
    assert tools("update_comment", id=1, status="spam")["status"] == "spam"
    assert "A WordPress Commenter" not in visit(f"{wordpress.url}/?p=1")
    assert wordpress.php("return get_comment_meta( 1, '_wp_trash_meta_status', true );") == "1"
    assert (tools("update_comment", id=1, status="spam")["status"], tools.changes) == ("spam", [])
    assert (tools("update_comment", id=1, status="1")["status"], wordpress.mail()) == ("approved", [])
    assert wordpress.php("return get_comment_meta( 1 );") == []
    assert "A WordPress Commenter" in visit(f"{wordpress.url}/?p=1")
