"""Titles are HTML, but people type them as text."""

from tests.support.visiting import header_links, visit


def test_what_only_looks_like_a_tag_shows_as_typed(wordpress, site):
    def call(tool, **args):
        outcome = site.call(f"respira_{tool}", args)
        assert outcome.status == "succeeded", outcome.error
        return outcome.result

    page = {"type": "page", "status": "publish"}
    made = [call("upsert_post", title=f"Size <{size}> <em>now</em>", **page) for size in "MLM"]
    assert [one["created"] for one in made] == [True, True, False]
    assert "Size &lt;M> <em>now</em>" in wordpress.php("return get_the_title( $id );", id=made[0]["id"])
    assert "&lt;L" in visit(made[1]["link"])

    call("upsert_navigation_item", label="Q&A <new>", url="/faq/", replace_page_list=True)
    assert header_links(wordpress) == ["Q&A <new>"]

    menu = call("upsert_menu", name="Main")["id"]
    items = [call("upsert_menu_item", menu_id=menu, title="A<B", url="/a/", match="title") for _ in range(2)]
    assert [(item["title"], item["created"]) for item in items] == [("A&lt;B", True), ("A&lt;B", False)]

    wordpress.sql("UPDATE wp_posts SET post_title = 'Size <S>' WHERE ID = 1")
    assert call("update_post", id=1, title="Size <S>")["title"] == "Size <S>"
