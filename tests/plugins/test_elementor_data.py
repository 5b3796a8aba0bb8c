"""Raw writes to an Elementor page, judged by the page and the CSS that it links to."""

import json
import re

import pytest

from tests.plugins.agency import visit
from tests.plugins.life import TOGETHER, Calls, site_named

PAGE = "/sample-page/"
SAVE = """
    $page = Elementor\\Plugin::$instance->documents->get( 2 );
    $page->set_is_built_with_elementor( true );
    $page->save( array( 'elements' => $elements ) );"""


def tree(colour, font=None, widget="heading"):
    props = {"color": {"$$type": "color", "value": colour}}
    if font:  # as earlier versions stored it
        props["font-family"] = {"$$type": "string", "value": font}
    look = {"meta": {"breakpoint": "desktop", "state": None}, "props": props}
    settings = {"title": "Our words", "title_color": colour}
    box = {
        "id": "a1",
        "elType": "e-flexbox",
        "settings": {"classes": {"$$type": "classes", "value": ["e-a1"]}},
        "styles": {"e-a1": {"id": "e-a1", "label": "local", "type": "class", "variants": [look]}},
        "elements": [
            {"id": "a2", "elType": "widget", "widgetType": widget, "settings": settings, "elements": []}
        ],
    }
    return [box]


@pytest.fixture(params=["elementor", *TOGETHER])
def wordpress(request, with_plugins):
    site = site_named(with_plugins, request.param)
    site.php(SAVE, elements=tree("#111111"))
    return site


def served(wordpress, address=PAGE):
    """The colours in the page's atomic and classic CSS, and the widgets whose styles it loads."""
    page = visit(wordpress, address).text
    sheets = re.findall(r"href='([^']*/elementor/css/(local|post)-[^']*)'", page)
    colours = {
        (kind, colour)
        for link, kind in sheets
        for colour in re.findall(r"#(?:111111|222222)", visit(wordpress, link).text)
    }
    return colours, set(re.findall(r"id='widget-(heading|divider)-css'", page))


def everywhere(colour):
    return {("local", colour), ("post", colour)}


@pytest.mark.parametrize("kind", ["rest", "local"])
def test_css_and_assets_follow_a_run_and_its_restore(wordpress, kind):
    calls = Calls(wordpress, kind)
    before = served(wordpress)
    assert before == (everywhere("#111111"), {"heading"})
    calls("update_page", id=2, meta={"_elementor_data": tree("#222222")})
    assert served(wordpress) == (everywhere("#222222"), {"heading"})
    assert [label for label in calls.diff() if not label.startswith("Page")] == []
    calls("update_page", id=2, meta={"_elementor_data": json.dumps(tree("#222222", widget="divider"))})
    assert served(wordpress)[1] == {"divider"}
    calls.restore_after_a_day(PAGE, edited=[2])
    assert served(wordpress) == before


def test_css_follows_a_replace(wordpress):
    calls = Calls(wordpress)
    served(wordpress)
    calls("find_replace", find="#111111", replace="#222222")
    assert served(wordpress)[0] == everywhere("#222222")
    calls.restore_after_a_day(PAGE)
    assert served(wordpress)[0] == everywhere("#111111")


def test_a_write_that_would_show_nothing_is_refused_or_completed(wordpress):
    calls = Calls(wordpress)
    assert "respira_update_element" in calls.refused("update_page", id=2, content="New").hint
    for broken in ("[{", '{"id": 1}', [{"settings": {}}]):
        assert (
            calls.refused("update_page", id=2, meta={"_elementor_data": broken}).code == "respira_field_owned"
        )
    read = calls("read_page", id=2)
    assert calls.changes_nothing("update_page", id=2, content=read["content"], meta=read["meta"])

    new = calls(
        "create_custom_post",
        type="page",
        title="New",
        status="publish",
        meta={"_elementor_data": tree("#222222", "Verdana")},
    )
    assert "Our words" in new["content"]
    assert served(wordpress, "/new/") == (everywhere("#222222"), {"heading"})
    calls.restore_after_a_day("/new/")
    assert visit(wordpress, "/new/").status_code == 404
