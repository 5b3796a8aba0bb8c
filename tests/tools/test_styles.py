"""Global styles and Additional CSS, judged by the home page."""

import pytest

from tests.support.visiting import visit


def test_styles_and_css_are_merged_and_a_restore_takes_them_off(wordpress, tools):
    before = visit(wordpress.url)
    palette = [{"slug": "accent-1", "color": "#123456"}, {"slug": "brand", "color": "#abcdef"}]
    count = len(tools("get_global_styles")["palette"])

    tools("update_global_styles", styles={"color": {"background": "#fff8e7", "text": "navy"}})
    link = {"elements": {"link": {"color": {"text": "var:preset|color|brand"}}}}
    tools(
        "update_global_styles",
        settings={"color": {"palette": palette}},
        styles=link | {"color": {"text": None}},
    )
    tools("update_additional_css", css='.own > a::after { content: "\\2192 &" }')
    for colour in ("red", "teal"):
        tools("update_additional_css", css=f".sale {{ color: {colour} }}", section="Sale")

    page = visit(wordpress.url)
    shown = ["background-color: #fff8e7", "--accent-1: #123456", "color: var(--wp--preset--color--brand)"]
    shown += ["--accent-2: #", '.own > a::after { content: "\\2192 &" }', ".sale { color: teal }"]
    assert [text for text in shown if text not in page] == []
    assert ("navy" in page, "color: red" in page) == (False, False)
    read = tools("get_global_styles", include_theme=True)
    assert (len(read["palette"]), read["merged"]["styles"]["color"]["background"]) == (count + 1, "#fff8e7")
    assert not tools("update_global_styles", settings=read["settings"], styles=read["styles"])["updated"]
    assert not tools("update_additional_css", **tools("get_additional_css"))["updated"]

    for styles, cause in (
        ({"colour": {"text": "red"}}, "no styles.colour.text"),
        ({"color": "red"}, "no styles.color"),
        ({"color": {"text": "fff8e7"}}, "needs a colour"),
        ({"color": {"text": "bleu"}}, "needs a colour"),
        ({"color": {"text": {"dark": "red"}}}, "one text"),
        ({"typography": {"fontSize": 18}}, "needs a unit"),
        ({"color": {"text": "var:preset|color|none"}}, "lacks"),
        ({"typography": {"fontSize": "1em;}a{b:c"}}, "one CSS value"),
        ({"css": "a { b: c"}, "never closed"),
        ({"css": "</style><script>"}, "without <style>"),
    ):
        assert cause in tools.site.call("respira_update_global_styles", {"styles": styles}).error.message
    by_name = {"color": {"palette": {"base": "#fff"}}}
    assert "takes a list" in tools.refused("update_global_styles", settings=by_name).message
    tools.finish()
    assert visit(wordpress.url) == before


def test_the_first_of_two_design_changes_can_be_restored_alone(wordpress, site):
    first = site.call("respira_update_site_template", {"id": "footer", "content": "<p>Ours</p>"})
    site.call("respira_update_global_styles", {"styles": {"color": {"background": "#fff8e7"}}})

    assert site.restore(first.session_id).status == "restored"

    page = visit(wordpress.url)
    assert ("Ours" in page, "#fff8e7" in page) == (False, True)


@pytest.mark.parametrize("place", ["site_editor", "customizer"])
def test_the_css_that_is_there_is_lost_only_by_saying_so(wordpress, tools, place):
    # The first visit writes a few rows of its own.
    visit(wordpress.url)
    tools("update_additional_css", css=".theirs { top: 0 }\r\n", place=place)
    assert "replace_all" in tools.refused("update_additional_css", css=".new { top: 1px }", place=place).hint
    assert tools.refused("update_additional_css", css="", place=place).code == "respira_would_lose_css"
    if place == "site_editor":
        assert (
            tools.refused("update_global_styles", styles={"css": "a { top: 0 }"}).code
            == "respira_would_lose_css"
        )
    tools("update_additional_css", css=".theirs { top: 0 }\n.more { top: 2px }", place=place)
    assert ".theirs {" in visit(wordpress.url)
    tools("update_additional_css", css=".new { top: 1px }", place=place, replace_all=True)
    assert (".theirs {" in visit(wordpress.url), ".new {" in visit(wordpress.url)) == (False, True)
