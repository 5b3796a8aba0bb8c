"""A site's field groups as forms, by keyboard."""

from tests.editor.scenes import calm, edit_field, value
from tests.support.checked import PNG, playbook
from tests.support.stand_ins import stand_in


async def go(ui, *path):
    form = ui.editor.form
    index = [field.path for field in form.fields].index(("args", "fields", *path))
    await ui.press(*["tab"] * (index - form.state.index))


async def test_choices_images_groups_rows_and_layouts(wordpress, site, editing):
    stand_in(wordpress, "acf")
    upload = {"file": PNG, "filename": "lake.png"}
    image = wordpress.connect().call("respira_upload_media", upload).result["id"]
    async with editing(playbook("story", ("update_post", {"id": 1}))) as ui:
        await edit_field(ui, 0, "args", "fields")
        await ui.press("space")
        assert "seats" not in [field.label for field in ui.editor.form.fields]
        await go(ui, "size")
        await ui.see("s: Small, l: Large")
        await ui.type("l\n")
        await go(ui, "picture")
        await ui.type("lak")
        await ui.see("lake")
        await ui.press("enter")
        await go(ui, "place")
        await ui.press("space")
        await go(ui, "place", "city")
        await ui.type("Leeds")
        await go(ui, "faq")
        await ui.press("space", "enter")
        await go(ui, "faq", 0, "question")
        await ui.type("Why?")
        await go(ui, "sections")
        await ui.press("space", "enter")
        await go(ui, "sections", 0, "acf_fc_layout")
        await ui.type("prose\n")
        await go(ui, "sections", 0, "words")
        await ui.type("Hello")
        await calm(ui)
        await ui.see("✓ no problems")
        written = value(ui, "steps", 0, "args", "fields")
        await ui.press("ctrl+s")
        await ui.see("Saved story as version 2")

    assert written == {
        "size": "l",
        "picture": image,
        "place": {"city": "Leeds"},
        "faq": [{"question": "Why?"}],
        "sections": [{"acf_fc_layout": "prose", "words": "Hello"}],
    }
    assert site.run("story", {}).status == "succeeded"
    assert wordpress.php("return get_post_meta( 1, 'sections_0_words', true );") == "Hello"
