"""Common moves take few keys, and long text has room."""

import re
import sys

from respira_tui.playbook.format.pointers import MISSING
from tests.editor.scenes import LAUNCH, calm, edit_field, picture, select, value
from tests.ui.scenes import create, playbook, update

CONTENT = ("steps", 0, "args", "content")
BLOCK = '<!-- wp:paragraph {{"align":"left"}} -->\n<p class="n">Part {}. {}</p>\n<!-- /wp:paragraph -->\n'
LONG = "\n".join(
    BLOCK.format(number, "Words to wrap. " * 7).replace("Part 7.", "{{site.name}}") for number in range(160)
)


async def test_for_each_draft_in_a_category_set_a_custom_field_in_40_keys(wordpress, site, open_ui):
    ids = wordpress.php("""
        $news = wp_insert_term( 'News', 'category' )['term_id'];
        $add = fn( $status, $terms ) => wp_insert_post(
            ['post_title' => 'A', 'post_status' => $status, 'post_category' => $terms] );
        return [$add( 'draft', [$news] ), $add( 'draft', [$news] ),
            $add( 'publish', [$news] ), $add( 'draft', [] )];
    """)
    pressed = []
    async with open_ui(site, (80, 24)) as ui:

        async def do(keys, typed="", then=None):
            pressed.extend(keys.split())
            await ui.press(*keys.split())
            if then:
                await ui.see(then)
            await ui.type(typed)

        await do("n", "Mark drafts", "such as Announce")
        await do("ctrl+n", "list_posts", "Type to search")
        await do("enter", "draft")
        await do("escape escape /", "term", "Jump to")
        await do("enter", "News")
        await ui.see("#")
        await do("enter ctrl+n", "update_post", "Type to search")
        await do("enter { {", then="›each of found.posts")
        await do("enter ctrl+underscore", "meta", "Jump to")
        await do("enter", "reviewed")
        await do("enter", "yes")
        await do("ctrl+r", then="Save before running?")
        await do("enter", then="^r run")
        await do("enter", then="r Restore")
    assert len(pressed) <= 40, pressed
    marks = [wordpress.php(f"return get_post_meta( {each}, 'reviewed', true );") for each in ids]
    assert marks == ["yes", "yes", "", ""]
    assert site.playbook("mark-drafts").definition["steps"][1]["for_each"] == "{{found.posts}}"


async def test_slash_and_the_keys_for_loop_condition_and_capture(editing):
    async with editing(LAUNCH) as ui:
        form = ui.editor.form
        await ui.press("L")
        await ui.see("Select a step first")
        await ui.type("/3 meta")
        await picture(ui, "jump")
        await ui.press("enter")
        assert (form.place, form.has_focus) == (("steps", 2, "args", "meta"), True)
        await ui.press("escape", *"/create", "enter")
        assert (ui.editor.outline.node.path, form.has_focus) == (("steps", 1), False)

        await ui.press("L")
        await ui.see("›welcome.categories")
        await picture(ui, "loop")
        await ui.press("escape")
        await ui.see("space lists welcome.categories")
        assert value(ui) == LAUNCH
        await ui.press("f7", "down", "enter", "f8", *"item", "enter", "f12", *"copy")
        step = value(ui, "steps", 1)
        assert (step["for_each"], step["when"], step["capture"]) == ("{{welcome.tags}}", "{{item}}", "copy")


async def test_a_long_text_opens_full_screen_with_find_line_numbers_and_its_cursor(editing):
    assert len(LONG) > 30_000
    async with editing(playbook("long", "Long", create("Long", content=LONG), update(title="A"))) as ui:
        await edit_field(ui, 0, "args", "content")
        await ui.see("line 640 of 640", "^x full screen")
        await ui.press("ctrl+x", "ctrl+g", *"30", "enter")
        await ui.see("line 30 of 640", re.compile(r" 30 <p class=.n.>\{\{site.name"))
        assert "Playbook" not in ui.text
        await picture(ui, "full")
        await ui.press("ctrl+f", *"part 8")
        await ui.see("1 of 11")
        await ui.press("enter")
        await ui.see(re.compile(r"322 <p class=.n.>Part 80"), "2 of 11")
        await picture(ui, "find")
        await ui.press("escape", *"{{site.nam")
        await picture(ui, "full-completion")
        await ui.press("enter", "space", "x", "ctrl+z")
        edited = LONG.replace("Part 80.", "{{site.name}} Part 80.")
        assert value(ui, *CONTENT) == edited
        await ui.see("^f find")

        await ui.press("escape")
        await ui.see("Playbook", "line 322 of 640")
        await select(ui, "steps", 1)
        await edit_field(ui, 0, "args", "content")
        await ui.press("ctrl+x", "!", "ctrl+home", "up", "ctrl+n", *"read_post", "enter")
        await ui.see("Playbook", "2 · Read")
        assert value(ui, *CONTENT) == edited.replace(" Part 80.", " !Part 80.")
        assert value(ui, "steps", 1, "args", "id") is MISSING
        await calm(ui)


def test_a_long_field_goes_alone_to_the_users_own_editor(wordpress, site, cli, tmp_path):
    definition = playbook("notes", "Notes", create("A", content="<p>Old</p>", excerpt="{{input.notes}}"))
    definition["input_schema"]["properties"]["notes"] = {"type": "string", "x-multiline": True}
    site.create(definition)
    script = tmp_path / "editor.py"
    script.write_text(
        "import pathlib, sys\npath = pathlib.Path(sys.argv[1])\n"
        "path.write_text(f'{path.read_text()}{path.name}\\n')"
    )
    with cli.on_terminal(on=wordpress, env={"VISUAL": f"{sys.executable} {script}"}) as terminal:
        for seen, keys in (
            ("Notes", "e"),
            ("no problems", "/content\r\x0f"),
            ("content.html", "\x13"),
            ("Saved notes", "\x12"),
            ("^r run", "\x18"),
            ("^f find", "\x0f"),
            ("notes.md", "\x12"),
        ):
            terminal.wait_for(seen)
            terminal.type(keys)
        terminal.wait_for("Restore")
    post = wordpress.php("return get_posts( ['post_status' => 'draft', 'post_type' => 'post'] )[0];")
    assert ("<p>Old</p>content.html" in post["post_content"], post["post_excerpt"]) == (True, "notes.md")
