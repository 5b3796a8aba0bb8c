"""What is typed in the editor goes where it was meant to."""

from respira_tui.playbook.format.pointers import put
from tests.editor.scenes import calm, edit_field, picture, value
from tests.ui.scenes import playbook, update

STATUS = ("input_schema", "properties", "status")
LISTING = {"tool": "respira_list_posts", "capture": "found", "args": {}}


async def test_a_filters_operand_is_a_value_and_never_a_new_input(editing):
    definition = playbook("tidy", "Tidy", LISTING, update(title="A"), inputs=["status"])
    definition = put(definition, (*STATUS, "enum"), ["draft", "publish"])
    async with editing(definition) as ui:
        await edit_field(ui, 1, "when")
        await ui.type("{{input.status|eq\n")
        await ui.see('eq: ""', "›draft", "publish")
        await picture(ui, "operand")
        for keys, when in (
            ("publish\n", 'input.status|eq: "publish"'),
            ("input.stat\n|ne\npu\n", 'input.status|ne: "publish"'),
            ('{{input.status|eq\n"other"}}', 'input.status|eq: "other"'),
            ("{{site.name | eq: publish\n", 'site.name | eq: "publish"'),
            ('site.name\n|eq: "a"}}', 'site.name|eq: "a"'),
            ('site.name\n|eq: "a\n', 'site.name|eq: "a"'),
            ("{{site.name | eq: true\n", "site.name | eq: true"),
            ("{{site.name|eq\n{{input.st\n", "site.name|eq: input.status"),
            ("{{site.name|replace\na b\n\n", 'site.name|replace: "a b", "new"'),
            ("{{found.total|gt\n12\n", "found.total|gt: 12"),
            ("{{found.posts|where\nslu\nx\n", 'found.posts|where: "slug", "x"'),
        ):
            await ui.type(keys)
            assert value(ui, "steps", 1, "when") == f"{{{{{when}}}}}"
            await ui.press("ctrl+u")
        assert value(ui) == definition


async def test_meta_takes_a_typed_name_and_a_long_number_and_lists_take_a_paste(wordpress, site, editing):
    async with editing(playbook("tag", "Tag", update(create_missing_terms=True), inputs=["status"])) as ui:
        ui.editor.edit_at((*STATUS, "enum"))
        await ui.paste("a\nb\nc\n")
        assert value(ui, *STATUS, "enum") == ["a", "b", "c"]
        ui.editor.edit_at(("steps", 0, "args", "tags"))
        await ui.paste("Tea\nCake\nIce cream")
        ui.editor.edit_at(("steps", 0, "args", "meta"))
        await ui.type("seo_title\n12345678901234567890")
        await ui.press("ctrl+s")
        await ui.see("saved, version 2")
        await calm(ui)
        assert not ui.editor.document.unsaved
    site.run("tag", {"status": "a"})
    stored = "[get_post_meta( 1, 'seo_title', true ), wp_get_post_tags( 1, ['fields' => 'names'] )]"
    assert wordpress.php(f"return {stored};") == ["12345678901234567890", ["Cake", "Ice cream", "Tea"]]
    site.call("respira_update_post", {"id": 1, "meta": {"seo_title": 98765432109876543210}})
    assert wordpress.php("return get_post_meta( 1, 'seo_title', true );") == "98765432109876543210"


async def test_a_field_of_a_lists_entries_is_offered_as_a_loop_first(editing):
    step = {"tool": "respira_update_post", "args": {}}
    async with editing(playbook("all", "All", LISTING, step), saved=False) as ui:
        await edit_field(ui, 1, "args", "id")
        await ui.type("{{")
        await ui.see("›each of found.posts", "found.posts.0.id")
        await picture(ui, "each")
        await ui.burst("enter", "enter", *"{{item.tit", "enter")
        args = {"id": "{{item.id}}", "title": "{{item.title}}"}
        assert value(ui, "steps", 1) == step | {"args": args, "for_each": "{{found.posts}}"}
        assert value(ui, "steps", 0, "args") == {"all": True}
        await ui.press("ctrl+z", "ctrl+z")
        assert value(ui, "steps") == [LISTING, step]
        for keys, loops in (("{{found.posts.0.id\n", False), ("{{item.id\n", True)):
            await ui.press("ctrl+u")
            await ui.type(keys)
            assert ("for_each" in value(ui, "steps", 1)) == loops
        assert value(ui, "steps", 1, "args") == {"id": "{{item.id}}"}
