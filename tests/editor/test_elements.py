"""Writing steps that edit a page's elements, by keyboard."""

import re

import httpx

from tests.editor.scenes import calm, edit_field, picture, value
from tests.editor.test_building import add_step
from tests.elements.pages import PRICES, add_page, content_of, paragraph
from tests.support.checked import playbook


async def fill(ui, *path, text):
    """Tabs forward to a field of the step, and types."""
    form = ui.editor.form
    await ui.press(*["tab"] * ([field.path for field in form.fields].index(path) - form.state.index))
    await ui.type(text)


async def test_a_call_to_action_for_every_post_in_a_category(wordpress, site, open_ui):
    news = wordpress.php("return wp_insert_term( 'News', 'category' )['term_id'];")
    posts = [
        add_page(wordpress, content, post_type="post", post_category=[news])
        for content in (paragraph("In blocks."), "From the classic editor.")
    ]
    other = content_of(wordpress, 1)
    async with open_ui(site) as ui:
        await ui.press("n")
        await ui.see("such as Announce an event")
        await ui.type("Call to action\n\n\n")

        await add_step(ui, "list_posts")
        ui.editor = ui.app.screen
        form = ui.editor.form
        await ui.press(
            *["tab"] * ([field.kind for field in form.fields].index("more") - form.state.index), "enter"
        )
        await fill(ui, "args", "term", text="new")
        await ui.see("News")
        await ui.press("enter", "ctrl+n")

        await add_step(ui, "insert_element")
        await fill(ui, "args", "content", text="Book a call")
        await fill(ui, "args", "as", text="button\n")
        await fill(ui, "args", "url", text="/contact/")
        await fill(ui, "args", "unless_present", text="y")
        await fill(ui, "for_each", text="{{found.posts\n")
        await edit_field(ui, 1, "args", "post_id")
        await ui.type("{{item.id\n")
        await calm(ui)
        await ui.see("✓ no problems")
        await ui.press("ctrl+s")
        await ui.see("Saved call-to-action as version 1")
        await ui.press("ctrl+r")
        await ui.see("^r run")
        await ui.press("ctrl+r")
        await ui.see("r Restore")

    assert "wp:" not in str(site.playbook("call-to-action").definition)
    assert site.run("call-to-action", {}).status == "succeeded"
    for post_id in posts:
        shown = httpx.get(f"{wordpress.url}/?p={post_id}", follow_redirects=True, trust_env=False).text
        assert (
            len(re.findall('<a class="wp-block-button__link[^>]* href="/contact/">Book a call</a>', shown))
            == 1
        )
    assert content_of(wordpress, 1) == other


async def test_an_element_is_chosen_from_the_live_page(wordpress, editing):
    post_id = add_page(wordpress, PRICES)
    stale = {"identifier_value": "Old", "nth": 2, "updates": {"text": "Order"}}
    definition = playbook(
        "pick",
        ("update_element", {"post_id": "{{item}}"} | stale, {"for_each": [post_id]}),
        ("find_element", {"post_id": "{{input.page}}", "identifier_value": "Old"}),
        inputs={"page": {"type": "integer"}},
    )
    async with editing(definition) as ui:
        await edit_field(ui, 0, "args", "identifier_value")
        await ui.press("space")
        await ui.see(re.compile("heading +Our prices"), re.compile("· · heading +Basic"))
        await ui.see(re.compile("image +old.png"))
        await picture(ui, "outline")
        await ui.type("buy")
        await ui.press("down")
        await ui.see("By text “Buy”, under “Pro”")
        await ui.press("enter")
        assert value(ui, "steps", 0, "args") == {
            "post_id": "{{item}}",
            "identifier_type": "text",
            "identifier_value": "Buy",
            "under_heading": "Pro",
            "updates": {"text": "Order"},
        }

        # No page is known for this step, so the list first offers one to take as an example.
        await edit_field(ui, 1, "args", "identifier_value")
        await ui.press("space")
        await ui.see("enter shows this page's elements")
        await ui.press("enter")
        await ui.see(re.compile("heading +Our prices"))
        await ui.press("down", "down", "enter")
        assert value(ui, "steps", 1, "args", "containing") == "Basic"
