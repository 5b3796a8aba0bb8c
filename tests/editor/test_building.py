"""Writing a playbook by keyboard, on a real site."""

import re

from respira_tui.playbook.editing.drafts import Drafts
from respira_tui.playbook.format.pointers import MISSING
from tests.agents.scenes import SHOP
from tests.editor.scenes import LAUNCH, calm, command, edit_field, picture, select, value
from tests.ui.scenes import create, playbook, titles


async def add_step(ui, tool):
    await ui.see("Type to search")
    await ui.type(tool + "\n")
    await ui.gone("Type to search")


async def test_three_steps_from_nothing_then_save_preview_run_and_restore(wordpress, site, open_ui):
    before = wordpress.dump()
    async with open_ui(site) as ui:
        await ui.press("n")
        await ui.see("such as Announce an event")
        await picture(ui, "new")
        await ui.type("Announce it\n\n\n")

        await add_step(ui, "read_post")
        await ui.type("hello")
        await ui.see("Hello world!")
        await ui.press("enter", "ctrl+n")

        await add_step(ui, "create_custom_post")
        await ui.type("post\n{{input.event\n is coming\nSee {{post.tit\n.")
        await ui.press("ctrl+n")

        await add_step(ui, "update_post")
        await ui.type("{{")
        await ui.see(re.compile(r"›event_post\.id +number"))
        await ui.type("\n\n{{event_post.tit\n soon")
        await calm(ui)
        await ui.see("✓ no problems")

        await ui.press("ctrl+s")
        await ui.see("Saved announce-it as version 1")
        saved = site.playbook("announce-it").definition
        assert saved["input_schema"] == {
            "type": "object",
            "properties": {"event": {"type": "string"}},
            "required": ["event"],
        }
        assert [step["args"] for step in saved["steps"]] == [
            {"id": 1},
            {"type": "post", "title": "{{input.event}} is coming", "content": "See {{post.title}}."},
            {"id": "{{event_post.id}}", "title": "{{event_post.title}} soon"},
        ]

        await ui.press("ctrl+t")
        await ui.see("Event*", "^t preview")
        await ui.type("WordCamp\n")
        await ui.see("a run would change")
        assert wordpress.dump() == before
        await ui.press("escape")
        await ui.see("3 · Update")

        await ui.press("ctrl+r")
        await ui.see("WordCamp", "^r run")
        await ui.press("ctrl+r")
        await ui.see("r Restore")
        assert titles(wordpress) == ["Hello world!", "WordCamp is coming soon"]

        await ui.press("r")
        await ui.see("Cancel")
        await ui.settle()
        await ui.press("right", "enter")
        await ui.see("Undo restore")
        assert wordpress.dump() == before

        await ui.press("escape", "ctrl+u")
        await ui.type("{{event_post.tit")
        await ui.see(re.compile(r"event_post\.title +text +WordCamp is"))


async def test_completion_in_mid_text_shows_types_steps_and_real_values(editing):
    async with editing(LAUNCH) as ui:
        await picture(ui, "details")
        await edit_field(ui, 1, "args", "content")
        await ui.see("→ Read Hello world! first.", "→ ‹product› is here")
        await picture(ui, "step")
        await ui.press("home", "ctrl+right", "space")
        await ui.type("{{welcome.s")
        await ui.see(re.compile(r"welcome\.slug +text +hello-world +step 1"))
        await picture(ui, "completion")
        await ui.type("lu\n,")
        assert value(ui, "steps", 1, "args", "content") == "Read {{welcome.slug}}, {{welcome.title}} first."
        await ui.see("→ Read hello-world, Hello")


async def test_a_steps_own_capture_and_later_ones_are_not_offered(editing):
    async with editing(LAUNCH) as ui:
        await edit_field(ui, 1, "args", "title")
        await ui.type(" {{post.id")
        await ui.see("Nothing like that is in scope")
        await ui.press("escape")
        await ui.gone("Nothing like that")
        assert ui.editor.form.has_focus


async def test_filters_site_and_now_complete(editing):
    async with editing(LAUNCH) as ui:
        await edit_field(ui, 1, "args", "title")
        await ui.press("ctrl+u")
        await ui.type("{{welcome.title | trunc")
        await ui.see("truncate:")
        await ui.type("\n5")
        await ui.press("end")
        await ui.type(" {{site.nam")
        await ui.press("down", "up", "|")
        await ui.type("slug\n {{now\n")
        title = "{{welcome.title | truncate: 5}} {{site.name | slug}} {{now}}"
        assert value(ui, "steps", 1, "args", "title") == title
        await calm(ui)
        await ui.see("✓ no problems")


async def test_a_loop_binds_item_and_index_for_its_arguments_and_condition(editing):
    listing = {"tool": "respira_list_posts", "capture": "found", "args": {}}
    async with editing(playbook("loop", "Loop", listing, create("Copy of "))) as ui:
        await edit_field(ui, 1, "for_each")
        await ui.type("{{\n")
        await ui.see("→ 1 item")
        await ui.type("\n{{item.id\n")
        await ui.see("→ runs")
        await edit_field(ui, 1, "args", "title")
        await ui.type("{{item.tit")
        await ui.see(re.compile(r"item\.title +text +Hello"))
        await ui.type("\n {{inde\n")
        await ui.see("→ Copy of Hello world! 0", "↻ ?")
        step = value(ui, "steps", 1)
        assert (step["for_each"], step["when"]) == ("{{found.posts}}", "{{item.id}}")


async def test_a_broken_reference_is_marked_and_repaired(editing, site):
    broken = playbook("mend", "Mend", create("One", "post"), create("After {{psot.title}}"))
    async with editing(broken, saved=False) as ui:
        await ui.see("✗ 1 problem", re.compile(r"2 Create .*✗"))
        await ui.press("ctrl+s")
        await ui.see("Fix 1 problem before you save", "^f Use post.title")
        assert site.playbooks() == []
        await picture(ui, "problem")
        await ui.press("ctrl+f")
        await ui.see("✓ no problems")
        await ui.press("ctrl+s")
        await ui.see("Saved mend")
    assert site.playbook("mend").definition["steps"][1]["args"]["title"] == "After {{post.title}}"


async def test_problems_are_visited_in_order_and_their_fixes_accepted(editing):
    steps = (
        create("{{later.title}}"),
        create("{{input.town}}", "later"),
        {"tool": "respira_read_post", "args": {}},
    )
    async with editing(playbook("mend", "Mend", *steps), saved=False) as ui:
        await ui.see("✗ 3 problems")
        for said in ("Move step 2 above", 'Create the input "town"', "✗ required", "Move step 2 above"):
            await ui.press("ctrl+g")
            await ui.see(said)
        await ui.press("ctrl+f")
        await ui.see("✗ 2 problems", 'Create the input "town"')
        await ui.press("ctrl+f")
        await ui.see("✗ 1 problem")
        assert value(ui, "steps", 0, "capture") == "later"
        assert value(ui, "input_schema", "properties") == {"town": {"type": "string"}}
        assert value(ui, "input_schema", "required") == ["town"]


async def test_of_several_fixes_one_is_picked(editing):
    async with editing(playbook("mend", "Mend", create("One", contnet="Words")), saved=False) as ui:
        await ui.press("n")
        await ui.see("^f Choose from 2 fixes")
        await ui.press("ctrl+f")
        await ui.see('Remove "contnet"')
        await picture(ui, "fixes")
        await ui.press("enter")
        await ui.see("✓ no problems")
        assert value(ui, "steps", 0, "args", "content") == "Words"


async def test_renaming_a_capture_rewrites_references_and_never_takes_anothers(editing):
    async with editing(LAUNCH) as ui:
        await edit_field(ui, 1, "capture")
        await ui.type("welcome")
        await ui.see("Step 1 already captures")
        await ui.type(" post")
        assert value(ui, "steps", 1, "capture") == "welcome_post"
        assert value(ui, "steps", 1, "args", "content") == "Read {{welcome.title}} first."
        assert value(ui, "steps", 2, "args", "id") == "{{welcome_post.id}}"
        assert value(ui, "returns") == {"link": "{{welcome_post.link}}"}
        await ui.press("ctrl+z")
        assert value(ui) == LAUNCH


async def test_inputs_are_edited_as_a_form(editing):
    async with editing(LAUNCH) as ui:
        await select(ui, "input_schema", "properties", "product")
        await ui.see("is used in 2 places")
        await ui.type("\nitem name\n")
        assert value(ui, "steps", 1, "args", "title") == "{{input.item_name}} is here"
        await ui.press("escape", "i")
        await ui.type("count\nwhole\n \n\nHow many\n3")
        await picture(ui, "input")
        await ui.press("escape", "K")
        assert list(value(ui, "input_schema", "properties").items()) == [
            ("count", {"type": "integer", "description": "How many", "default": 3}),
            ("item_name", {"type": "string"}),
        ]
        assert value(ui, "input_schema", "required") == ["item_name"]
        await ui.press("k")
        await picture(ui, "inputs")


async def test_returns_take_new_names(editing):
    async with editing(LAUNCH) as ui:
        await select(ui, "returns")
        await ui.type("\n\nfirst\n{{welcome.id\n")
        await ui.see("→ 1")
        await picture(ui, "returns")
        assert value(ui, "returns") == {"link": "{{post.link}}", "first": "{{welcome.id}}"}
        await ui.press("f4")
        await ui.see("Rename")
        await picture(ui, "rename")
        await ui.type("oldest\n")
        await ui.until(lambda: list(value(ui, "returns")) == ["link", "oldest"])
        await select(ui, "returns", "link")
        await ui.press("d")
        await ui.until(lambda: value(ui, "returns", "link") is MISSING)


async def test_undo_in_a_long_text_takes_back_a_word_and_keeps_the_place(editing):
    async with editing(LAUNCH) as ui:
        await edit_field(ui, 1, "args", "content")
        await ui.press("home")
        await ui.type("Now go")
        await ui.press("ctrl+z")
        await ui.type("do: ")
        assert value(ui, "steps", 1, "args", "content") == "Now do: Read {{welcome.title}} first."


async def test_a_list_takes_picked_terms_or_one_template(editing):
    async with editing(LAUNCH) as ui:
        await edit_field(ui, 1, "args", "categories")
        await ui.type("uncat")
        await ui.see("Uncategorized")
        await ui.type("\n\n{{welcome.tags\n")
        args = value(ui, "steps", 1, "args")
        assert (args["categories"], args["tags"]) == (["uncategorized"], "{{welcome.tags}}")


async def test_the_latest_runs_inputs_give_values_but_are_not_run_again(site, open_ui):
    site.create(LAUNCH)
    site.run("launch", {"product": "Coffee"})
    async with open_ui(site) as ui:
        await ui.see("launch")
        await ui.press("e")
        await ui.see("no problems")
        ui.editor = ui.app.screen
        await edit_field(ui, 2, "args", "excerpt")
        await ui.see("→ About Coffee")
        await ui.type(" {{post.titl")
        await ui.see(re.compile(r"post\.title +text +Coffee is here"))
        await ui.press("ctrl+z", "ctrl+r")
        await ui.see("^r run")
        assert not re.search(r"product\* +Coffee", ui.text)


async def test_sample_inputs_show_under_the_fields(editing):
    async with editing(LAUNCH) as ui:
        await edit_field(ui, 1, "args", "title")
        await ui.press("ctrl+l")
        await ui.see("Sample inputs")
        await ui.type("Tea")
        await picture(ui, "samples")
        await ui.press("enter")
        await ui.see("→ Tea is here")


async def test_a_file_input_is_offered_as_a_file_and_first_where_one_is_wanted(editing):
    definition = playbook("photo", "Photo", {"tool": "respira_upload_media", "args": {}}, inputs=["name"])
    definition["input_schema"]["properties"]["photo"] = {"type": "string", "format": "file"}
    async with editing(definition, saved=False) as ui:
        await edit_field(ui, 0, "args", "file")
        await ui.type("{{")
        await ui.see(re.compile(r"›input\.photo +file +input"))


async def test_a_step_takes_its_file_from_an_input_and_never_browses_this_machine(editing):
    definition = playbook("photo", "Photo", {"tool": "respira_upload_media", "args": {}})
    async with editing(definition, saved=False) as ui:
        await edit_field(ui, 0, "args", "file")
        await ui.see("{{ a file input, or a web address")
        await ui.press("space")
        await ui.see("+ new")
        await ui.type("\nhero\n")
        await calm(ui)
        await ui.see("✓ no problems")
        assert value(ui, "steps", 0, "args", "file") == "{{input.hero}}"
        assert value(ui, "input_schema", "properties", "hero", "format") == "file"


async def test_the_inputs_of_a_called_playbook_are_fields(site, editing):
    site.create(LAUNCH)
    async with editing(playbook("outer", "Outer", {"tool": "respira_run_playbook"}), saved=False) as ui:
        await edit_field(ui, 0, "args", "playbook")
        await ui.type("lau\n")
        await ui.see("product*")
        await ui.press("tab")
        await ui.type("Tea")
        await calm(ui)
        await ui.see("✓ no problems")
        assert value(ui, "steps", 0, "args") == {"playbook": "launch", "args": {"product": "Tea"}}


async def test_the_inputs_of_an_ability_are_fields_and_its_secrets_stay_hidden(wordpress, site, editing):
    wordpress.mu_plugin("shop", SHOP)
    site.set_abilities(["shop/coupon"], enabled=True)
    step = {"tool": "respira_invoke_ability", "args": {"ability": "shop/coupon", "args": {"code": "A"}}}
    async with editing(playbook("sale", "Sale", step)) as ui:
        await ui.resize(200, 40)
        await edit_field(ui, 0, "args", "ability")
        await ui.see("code*", "10 (default)")
        await edit_field(ui, 0, "args", "args", "pin")
        await ui.type("hunter2")
        await calm(ui)
        assert "hunter2" not in ui.text
        ui.editor.drafts.flush()
        drafts = Drafts(ui.app.link.info.url).all()
        assert [draft.withheld for draft in drafts] == [["/steps/0/args/args/pin"]]


async def test_what_goes_beyond_plain_respira_is_listed(editing):
    async with editing(LAUNCH) as ui:
        await command(ui, "plain respira")
        await ui.see("It keeps to plain Respira.")
        await edit_field(ui, 2, "when")
        await ui.type("{{post.id\n")
        await select(ui)
        await command(ui, "plain respira")
        await ui.see("Beyond plain Respira in 1 place", "step 3")
        await ui.press("enter")
        await ui.until(lambda: ui.editor.form.place == ("steps", 2, "when"))
