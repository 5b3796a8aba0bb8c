from tests.support.checked import AWKWARD

LOCATIONS = (
    "add_action( 'init', fn () => register_nav_menus( array( 'main' => 'Main', 'foot' => 'Foot' ) ) );"
)


def titles(tools, menu):
    return "".join(item["title"] for item in tools("list_menu_items", menu_id=menu)["items"])


def test_menus_keep_their_words(any_tools):
    menu = any_tools("create_menu", name=AWKWARD, description="About")

    assert any_tools("list_menus", search="O'Brien &")["menus"] == [menu]
    assert any_tools.refused("create_menu", name=AWKWARD).code == "respira_menu_exists"
    assert any_tools("upsert_menu", name=AWKWARD) == menu | {"created": False, "updated": False}
    renamed = any_tools("update_menu", id=menu["id"], name="Main")
    assert (menu["name"], renamed["name"], renamed["description"]) == (AWKWARD, "Main", "About")


def test_items_lead_to_pages_terms_and_addresses(any_tools):
    menu = any_tools("create_menu", name="Main")["id"]
    page = any_tools("create_menu_item", menu_id=menu, title="Sample Page", object_type="page", object_id=2)
    term = any_tools("create_menu_item", menu_id=menu, title="News", object_type="taxonomy", object_id=1)
    details = {
        "title": AWKWARD,
        "attr_title": AWKWARD,
        "classes": "a b",
        "target": "_blank",
        "parent": page["id"],
    }
    link = any_tools("create_menu_item", menu_id=menu, url="https://example.com/?a=1&b=2", **details)

    assert link.items() >= {**details, "url": "https://example.com/?a=1&b=2", "position": 3}.items()
    assert (page["title"], page["object_id"], term["object_type"]) == ("Sample Page", 2, "category")
    assert any_tools("get_menu", id=menu)["items"] == [page, term, link]
    assert any_tools("update_menu_item", item_id=link["id"], description="More") == link | {
        "description": "More"
    }
    assert any_tools("update_menu_item", item_id=page["id"], title="Us") == page | {"title": "Us"}
    assert any_tools("get_menu_item", item_id=term["id"]) == term
    assert [choice.id for choice in any_tools.site.search("menu_item", "söhne")] == [link["id"]]
    assert "ancestor" in any_tools.refused("update_menu_item", item_id=page["id"], parent=link["id"]).message


def test_an_item_takes_its_position_and_the_others_make_room(tools):
    menu = tools("create_menu", name="Main")["id"]
    first, *_ = (tools("create_menu_item", menu_id=menu, title=title, url="/") for title in "ABC")

    tools("create_menu_item", menu_id=menu, title="D", url="/", position=2)
    assert (titles(tools, menu), len(tools.preview.changes)) == ("ADBC", 3)
    tools("update_menu_item", item_id=first["id"], position=3)
    assert titles(tools, menu) == "DBAC"
    tools("update_menu_item", item_id=first["id"], position=1)
    assert titles(tools, menu) == "ADBC"


def test_a_second_upsert_changes_nothing(tools):
    menu = tools("upsert_menu", name="Main")["id"]
    items = [
        {"title": "A", "object_id": 2},
        {"title": "B", "url": "example.com/a b"},
        {"title": "C", "url": "#"},
        {"title": "D", "url": "#"},
    ]
    assert all(tools("upsert_menu_item", menu_id=menu, **item)["created"] for item in items)

    for item in items:
        assert not tools("upsert_menu_item", menu_id=menu, **item)["updated"]
        assert tools.changes == []
    assert tools("upsert_menu_item", menu_id=menu, title="Z", object_id=2, keep_existing=True)["title"] == "A"
    assert tools("upsert_menu_item", menu_id=menu, title="Z", object_id=2)["updated"]
    assert tools("upsert_menu_item", menu_id=menu, title="B", url="/new", match="title")["url"] == "/new"
    assert titles(tools, menu) == "ZBCD"


def test_locations(tools, wordpress):
    wordpress.mu_plugin("locations", LOCATIONS)
    one, other = (tools("create_menu", name=name)["id"] for name in ("One", "Other"))

    tools("assign_menu_location", location="main", menu_id=one)
    tools("assign_menu_location", location="foot", menu_id=other)
    assert tools("assign_menu_location", location="main", menu_id=other, keep_existing=True)["menu_id"] == one
    assert [place["menu_name"] for place in tools("list_menu_locations")["locations"]] == ["One", "Other"]
    assert tools("assign_menu_location", location="foot", menu_id=0)["menu_id"] == 0
    assert tools.refused("assign_menu_location", location="top", menu_id=one).hint == "It has main, foot."


def test_bad_links_and_lesser_roles_are_refused(tools, as_role):
    editor = as_role("editor")
    item = {"menu_id": tools("create_menu", name="Main")["id"], "title": "A"}

    assert tools.refused("create_menu_item", **item, url="javascript:alert(1)").code == "respira_unsafe_url"
    assert (
        tools.refused("create_menu_item", **item, object_type="page", object_id=1).code
        == "respira_page_not_found"
    )
    assert "not to both" in tools.refused("create_menu_item", **item, url="/", object_id=2).message
    assert tools.refused("create_menu_item", **item, url="/", parent=1).code == "respira_menu_item_not_found"
    assert (
        tools.refused("create_menu_item", **item, url="/", site=editor).code
        == "respira_insufficient_permissions"
    )
