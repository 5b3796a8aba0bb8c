"""A block theme's navigation, judged by the home page."""

from tests.support.checked import playbook
from tests.support.visiting import header_links, use_classic_theme, visit


def test_items_are_added_moved_and_deleted_in_a_header_with_no_saved_navigation(wordpress, tools):
    def upsert(label, **args):
        return tools("upsert_navigation_item", label=label, **args)

    # A first view saves some theme mods, and the navigation, which goes again here.
    visit(wordpress.url)
    wordpress.sql("DELETE FROM wp_posts WHERE post_type = 'wp_navigation'")
    assert [item["label"] for item in tools("get_site_navigation")["items"]] == ["Sample Page"]
    assert not upsert("Sample Page", page_id=2)["updated"]
    assert upsert("Shop &amp; 日本", url="https://shop.test/?a=1&b=2")["position"] == 2
    about = tools("create_custom_post", type="page", title="About", status="publish")["id"]
    assert header_links(wordpress) == ["About", "Sample Page", "Shop & 日本"]

    upsert("Us", page_id=about, position=9)
    assert "fixed links" in tools.notes[0]
    upsert("Example", page_id=2, parent="us")
    upsert("Overview", page_id=about, parent="Us", position=1)
    upsert("Shop &amp; 日本", url="/shop")
    assert header_links(wordpress) == ["Shop & 日本", "Us", "-Overview", "-Example"]
    for item in tools("get_site_navigation")["items"]:
        assert not upsert(**item)["updated"]
    upsert("Us", page_id=about, parent="", position=1)
    tools("delete_navigation_item", label="Overview")
    assert header_links(wordpress) == ["Us", "-Example", "Shop & 日本"]
    assert [one["in_header"] for one in tools("list_site_navigations")["navigations"]] == [True]

    refusals = {
        "respira_navigation_item_not_found": {"url": "/a", "parent": "Nobody"},
        "respira_unsafe_url": {"url": "javascript:alert(1)"},
        "respira_invalid_args": {"url": "/a", "page_id": 2},
        "respira_ambiguous_match": {"url": "/a", "template": "footer"},
    }
    for code, args in refusals.items():
        assert tools.refused("upsert_navigation_item", label="A", **args).code == code
    upsert("We <3 you", url="/jobs", template="footer", nth=1, position=1)
    assert header_links(wordpress, "footer")[:2] == ["We <3 you", "Blog"]
    tools.finish()
    assert header_links(wordpress) == ["Sample Page"]


def test_the_navigation_that_the_header_names_is_edited_and_not_the_newest(wordpress, tools):
    code = """
        $link = '<!-- wp:navigation-link {"label":"A","url":"/a","opensInNewTab":true} /-->';
        $new  = array( 'post_type' => 'wp_navigation', 'post_status' => 'publish', 'post_content' => $link );
        $old  = $new + array( 'post_date' => '2020-01-01' );
        return array( wp_insert_post( $old ), wp_insert_post( $new ) );"""
    named, newest = wordpress.php(code)
    visit(wordpress.url)
    tools("update_site_template", id="header", content=f'<!-- wp:navigation {{"ref":{named}}} /-->')
    steps = [
        ("upsert_navigation_item", args)
        for args in ({"label": "B", "url": "#"}, {"label": "C", "url": "/a", "parent": "B"})
    ]

    tools.run(playbook("submenu", *steps))

    assert header_links(wordpress) == ["B", "-C"]
    assert "opensInNewTab" in tools("get_site_navigation", id=named)["content"]
    tools("upsert_navigation_item", label="D", url="/d", navigation_id=newest)
    assert tools.notes == [f"The header does not show navigation {newest}."]


def test_a_restored_menu_takes_along_the_copy_that_a_page_view_made(wordpress, site):
    page = ("create_custom_post", {"type": "page", "title": "New", "status": "publish"}, {"capture": "page"})
    menu = ("create_menu", {"name": "Main"}, {"capture": "menu"})
    item = ("create_menu_item", {"menu_id": "{{menu.id}}", "title": "Ours", "object_id": "{{page.id}}"})
    run = site.run(site.create(playbook("menu", page, menu, item)).id, {})
    assert "next page view copies" in run.steps[2].notes[0]
    assert header_links(wordpress) == ["Ours"]
    late = site.preview_call(
        "respira_create_menu_item", {"menu_id": run.result["menu"]["id"], "title": "B", "url": "/"}
    )
    assert late.notes[0].startswith("Visitors will not see this menu: a block theme")

    assert site.restore(run.session_id).status == "restored"

    assert header_links(wordpress) == ["Sample Page"]


def test_a_classic_theme_has_menus_and_css_but_no_navigation_or_styles(wordpress, tools):
    use_classic_theme(wordpress)
    menu = tools("create_menu", name="Main")["id"]
    tools("create_menu_item", menu_id=menu, title="A", url="/a")
    assert "until a location" in tools.notes[0]
    tools("assign_menu_location", location="top", menu_id=menu)
    tools("create_menu_item", menu_id=menu, title="B", url="/b")
    assert (tools.notes, header_links(wordpress)) == ([], ["A", "B"])

    tools("update_additional_css", css="a > b { color: teal }")
    tools("update_option", option="theme_mods", path="motto", value="Onwards")
    page = visit(wordpress.url)
    assert ("a > b { color: teal }" in page, "Onwards" in page, header_links(wordpress)) == (
        True,
        True,
        ["A", "B"],
    )
    for tool, args in {
        "upsert_navigation_item": {"label": "A", "url": "/"},
        "update_global_styles": {"styles": {"color": {"text": "red"}}},
        "get_site_template": {"id": "footer"},
    }.items():
        assert "classic theme" in tools.refused(tool, **args).message
