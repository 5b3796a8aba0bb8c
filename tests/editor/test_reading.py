"""Runs come back into the editor, and its screens are easy to read."""

import re

import pytest

from respira_tui.playbook.editing.edits import add_step, apply_fix, follow_capture, insert_step, list_all
from respira_tui.playbook.format.pointers import put
from respira_tui.ui.app import RespiraApp
from respira_tui.ui.sessions import links
from respira_tui.ui.themes import remember_theme
from tests.editor.scenes import LAUNCH, calm, edit_field, picture, select, value
from tests.ui.scenes import create, playbook, titles, update

ABOUT = create("About", "page", type="page")
LISTING = {"tool": "respira_list_posts", "capture": "found", "args": {}}


def read(tool, source="{{page.id}}", **args):
    return {"tool": f"respira_{tool}", "capture": "again", "args": {"id": source, **args}}


def test_an_id_of_another_post_type_is_caught_at_save_time_with_a_fix_that_runs(site):
    pages = LISTING | {"tool": "respira_list_pages"}
    cases = [
        (ABOUT, read("read_post")),
        (ABOUT, read("update_post", excerpt="x")),
        (ABOUT, read("get_custom_post", type="post")),
        (create("Pattern", "page", type="wp_block"), read("read_page")),
        (pages, read("read_post", "{{item.id}}") | {"for_each": "{{found.pages}}"}),
        (LISTING, {"tool": "respira_create_page_duplicate", "args": {"original_id": "{{found.posts.0.id}}"}}),
    ]
    for number, steps in enumerate(cases):
        definition = playbook(f"case-{number}", "Case", *steps)
        [problem] = site.validate(definition).problems
        assert re.fullmatch(r"/steps/1/args/(original_)?id", problem.pointer)
        site.create(apply_fix(definition, problem.fixes[0]))
        assert site.run(f"case-{number}", {}).status == "succeeded"
    for steps in (
        (create("A", "page", type="{{input.kind}}"), read("read_post")),
        (ABOUT | {"when": "{{input.kind}}"}, read("read_post", "{{page.id | default: 1}}")),
        (ABOUT, update(featured_media=0, excerpt="{{page.id}}")),
    ):
        assert site.validate(playbook("fine", "Fine", *steps, inputs=["kind"])).problems == []


async def test_a_run_comes_back_to_the_outline_and_one_key_repeats_it(wordpress, editing):
    broken = playbook("trip", "Trip", create("{{input.city}}", "post"), update(999, title="B"), LISTING)
    async with editing(
        broken | {"input_schema": {"type": "object", "properties": {"city": {"type": "string"}}}}
    ) as ui:
        await ui.press("r")
        await ui.see("^r run")
        await ui.type("Lisbon")
        await ui.press("ctrl+r")
        await ui.see("✗ Failed")
        await ui.press("escape")
        await ui.see("Create post: {city}", "↺ undone", "○ not reached", "There is no post with the id")
        assert ui.editor.place == ("steps", 1, "args", "id")
        assert ui.editor.form.has_focus
        await picture(ui, "failure")

        await ui.press("end", "ctrl+u")
        await ui.type("1")
        await ui.gone("There is no post with")
        await ui.press("f10")
        await ui.see("✓ Succeeded", "Audit trail")
        assert titles(wordpress) == ["B", "Lisbon"]
        await ui.press("R")
        await ui.until(lambda: len(titles(wordpress)) == 3)
        await ui.see("✓ Succeeded", "Audit trail")
        await ui.press("escape")
        await ui.see(re.compile(r"✓ #\d+ Lisbon"), "✓ #1 B")
        await ui.press("escape")
        await select(ui, "steps", 1)
        await ui.press("K")
        await ui.see(re.compile(r"1 Update post: B.*\n.*✓ #1 B"))
        await ui.press("Y")
        await ui.until(lambda: "hello-world" in ui.app.clipboard or "p=1" in ui.app.clipboard)


async def test_a_preview_comes_back_and_a_failed_template_leads_to_its_field(editing):
    empty = LISTING | {"args": {"search": "nothing like it"}}
    steps = (ABOUT, empty, update(excerpt="A", title="{{found.posts.0.title}}"))
    async with editing(playbook("look", "Look", *steps)) as ui:
        await ui.press("ctrl+t")
        await ui.see("A run would fail")
        await ui.press("escape")
        await ui.see("Create page: About", re.compile("◇ .*About"), "✓ posts: 0")
        assert ui.editor.place == ("steps", 2, "args", "title")
        await ui.press("f10")
        await ui.see("A run would fail")


async def test_a_filter_that_fails_leads_to_its_field(editing):
    first = {"tool": "respira_read_post", "capture": "post", "args": {"id": 1}}
    step = update(title="{{post.id | times: 2}}", excerpt="{{post.excerpt | times: 2}}")
    async with editing(playbook("twice", "Twice", first, step)) as ui:
        await ui.press("ctrl+t")
        await ui.see("A run would fail", "Where the value may be empty")
        await ui.press("escape")
        await ui.until(lambda: ui.editor.place == ("steps", 1, "args", "excerpt"))


async def test_on_production_repeating_a_run_asks_before_it_saves_or_writes(make_wordpress, open_ui):
    wordpress = make_wordpress(constants={"WP_ENVIRONMENT_TYPE": "production"})
    site = wordpress.connect("local")
    site.create(playbook("one", "One post", create("One")))
    async with open_ui(site) as ui:
        await ui.see("One post")
        await ui.press("e")
        await ui.see("no problems")
        ui.editor = ui.app.screen
        await ui.press("r")
        await ui.see("Run on production")
        await ui.press("ctrl+r")
        await ui.see("✓ Succeeded", "Audit trail")
        await ui.press("R")
        await ui.see("Run on production")
        await ui.press("escape")
        await ui.gone("Run on production")
        await ui.press("escape")
        await ui.see("saved, version 1")

        await edit_field(ui, 0, "args", "title")
        await ui.press("end", "s", "f10")
        await ui.see("Save before running?")
        assert site.playbook("one").version == 1
        await ui.press("enter")
        await ui.see("Run on production")
        assert len(site.sessions()) == 1
        await ui.press("ctrl+r")
        await ui.see("✓ Succeeded", "Audit trail")
    assert titles(wordpress) == ["Hello world!", "One", "Ones"]


def test_a_loop_takes_every_match_or_is_refused(wordpress, site):
    wordpress.php("foreach ( range( 1, 21 ) as $n ) { wp_insert_post( array( 'post_title' => $n ) ); }")
    tools = {tool.name: tool for tool in site.catalogue.tools}
    loop = read("read_post", "{{item.id}}") | {"for_each": "{{found.posts}}"}

    def listing(**args):
        return playbook("each", "Each", LISTING | {"args": args}, loop)

    site.create(listing())
    for error in (site.preview("each", {}).error, site.run("each", {}).error):
        assert error.code == "respira_list_incomplete"
        assert "Step 1 listed only the first 20 of 22 matches." in error.message
    for count, status in ((3, "succeeded"), (21, "failed")):
        newest = loop | {"for_each": f"{{{{found.posts | first: {count}}}}}"}
        site.update("each", {"steps": [LISTING, newest]})
        assert site.run("each", {}).status == status
    for args, done in (({}, 22), ({"per_page": 3}, 3), ({"page": 2}, 2)):
        site.update("each", {"steps": list_all(listing(**args), 1, tools)["steps"]})
        run = site.run("each", {})
        assert (len(run.result["again"]), run.notes) == (done, [])


def test_captures_are_named_for_their_content():
    def typed(definition, index, **args):
        for name, text in args.items():
            after = put(definition, ("steps", index, "args", name), text)
            definition = follow_capture(definition, after, index)
        return definition

    book = {"steps": []}
    for index, title in enumerate(("About", "Contact us", "{{input.city}} office")):
        book = typed(add_step(book, index, "respira_create_custom_post"), index, type="page", title=title)
    for tool in ("read_post", "update_post", "list_posts", "list_pages"):
        book = add_step(book, len(book["steps"]), f"respira_{tool}")
    book = insert_step(book, 7, book["steps"][0])
    assert [step["capture"] for step in book["steps"]] == [
        *("page", "contact_us_page", "city_page", "post", "updated_post"),
        *("found", "found_pages", "about_page"),
    ]
    used = book | {"returns": {"link": "{{contact_us_page.link}}"}}
    assert typed(used, 1, title="Team")["steps"][1]["capture"] == "contact_us_page"
    own = put(book, ("steps", 1, "capture"), "mine")
    assert typed(own, 1, title="Team")["steps"][1]["capture"] == "mine"


async def test_the_tool_picker_is_grouped_and_toasts_keep_clear_of_help(editing):
    async with editing(LAUNCH) as ui:
        await select(ui, "steps", 2)
        await ui.press("a")
        await ui.see(re.compile("▌Posts +Create a post or page"), "Pages  Elements")
        await ui.press("tab", "tab", "shift+tab")
        await ui.see(re.compile("▌Pages +List pages"))
        await picture(ui, "groups")
        ui.app.notify("A toast")
        await ui.see("A toast", "Finds pages that the user may edit", "enter choose · esc cancel")
        await ui.type("create_custom_post\n")
        await ui.see("4 · Create a post")
        await ui.type("page")
        await calm(ui)
        assert value(ui, "steps", 3, "capture") == "page"

        ui.app.notify("A toast with many words in it. " * 3)
        await ui.see("many words")
        assert ui.text.index("many words") < ui.text.index("╌╌") < ui.text.index("The post type, such as")
        await ui.press("f1")
        await ui.gone("many words")


async def test_versions_say_what_changed(site, open_ui):
    site.create(playbook("one", "One", create("A")))
    site.update("one", {"steps": [create("B")]})
    site.update("one", {"steps": [create("B"), update(title="C")], "label": "Two"})
    async with open_ui(site) as ui:
        await ui.press("e", "H")
        await ui.see("label changed, Step 2 added", "Step 1 › title changed", "Created")


async def test_a_list_is_a_table_whose_links_open_and_copy(site, open_ui, monkeypatch):
    opened = []
    monkeypatch.setattr(RespiraApp, "open_url", lambda _, address: opened.append(address))
    site.create(playbook("list", "List", create("Fish & chips"), LISTING))
    async with open_ui(site) as ui:
        await ui.press("r")
        await ui.see("^r run")
        await ui.press("ctrl+r")
        await ui.see("Audit trail")
        await ui.press("g", "j", "j")
        await ui.see(
            "found.posts · 2 items", re.compile("id +title +status"), re.compile("Fish & chips +draft")
        )
        await ui.snapshot("table")
        await ui.press("L")
        await ui.see("Copy a link")
        await ui.type("Hello\n")
        await ui.see("Copied the link")
        assert re.search("hello-world|p=1$", ui.app.clipboard)

        monkeypatch.setenv("DISPLAY", ":0")
        monkeypatch.setenv("SSH_CONNECTION", "a b c d")
        await ui.press("k", "O")
        await ui.see("no browser can open here")
        monkeypatch.delenv("SSH_CONNECTION")
        await ui.press("O")
        await ui.until(lambda: opened == [ui.app.clipboard])
    assert not links.links_in(["javascript:alert(1)", "file:///etc/passwd", "https://a.example/cut…"])


@pytest.mark.parametrize(
    ("term", "theme"), [("xterm", "ansi"), ("linux", "ansi"), ("xterm-256color", "light")]
)
def test_16_colours_get_their_theme(monkeypatch, term, theme):
    for name in ("NO_COLOR", "COLORTERM"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TERM", term)
    remember_theme("light", few_colours=False)
    assert RespiraApp(lambda _: None).theme == theme
