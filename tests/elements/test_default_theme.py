"""What a visitor sees of the default theme, after steps that edit its parts."""

import json

from tests.elements.pages import PRICES, add_page, content_of
from tests.support.checked import playbook
from tests.support.manual import example
from tests.support.visiting import header_links, visit


def test_one_playbook_changes_the_footer_the_header_and_the_background(wordpress, tools):
    assert wordpress.php("return get_stylesheet();") == "twentytwentyfive"
    before = visit(wordpress.url)
    credit = {"identifier_value": "Twenty Twenty-Five", "updates": {"text": "© Acme & Sons"}}
    page = {"type": "page", "title": "Our work", "status": "publish"}
    steps = playbook(
        "new-look",
        ("update_element", {"template": "footer"} | credit),
        ("create_custom_post", page, {"capture": "page"}),
        ("upsert_navigation_item", {"label": "Work", "page_id": "{{page.id}}", "position": 2}),
        ("update_global_styles", {"styles": {"color": {"background": "#fff8e7"}}}),
    )

    tools.run(steps)

    home = visit(wordpress.url)
    footer = home.partition("<footer")[2].partition("</footer")[0]
    assert ("© Acme &amp; Sons" in footer, "Twenty Twenty-Five" in footer) == (True, False)
    assert header_links(wordpress) == ["Sample Page", "Work"]
    assert "body{background-color: #fff8e7" in home
    tools.finish()
    assert visit(wordpress.url) == before
    assert tools("list_site_templates", customized_only=True)["total"] == 0


def test_the_manual_s_step_passes_over_pages_without_the_element(wordpress, site):
    post_id, other = add_page(wordpress, PRICES), content_of(wordpress, 2)
    definition = playbook("order", ("list_pages", {}, {"capture": "found"}))
    definition["steps"].append(json.loads(example("docs/elements.md", "for_each")))

    assert site.run(site.create(definition).id, {}).error is None

    basic, pro = content_of(wordpress, post_id).split("Pro")
    assert ('"/buy">Buy<' in basic, '"/order/">Order<' in pro) == (True, True)
    assert content_of(wordpress, 2) == other
