"""The form by itself, as the run screen uses it."""

from contextlib import asynccontextmanager

import pytest
from textual import events

from respira_tui.playbook.format.fields import Field, to_value
from respira_tui.playbook.format.models import Problem
from respira_tui.site.models import Choice
from respira_tui.ui.base_app import BaseApp
from respira_tui.ui.editor.values import around_template
from respira_tui.ui.forms import SchemaForm
from respira_tui.ui.forms.buffer import Buffer, wrap
from respira_tui.ui.widgets.controls import TextBox
from tests.ui.driver import Driver

TEXT = {"type": "string"}


class Host(BaseApp):
    def __init__(self, form):
        super().__init__(None, {})
        self.form = form
        self.submitted = 0

    def compose(self):
        yield self.form

    def on_schema_form_submitted(self):
        self.submitted += 1


@asynccontextmanager
async def form_of(properties, values=None, *, required=(), search=None):
    form = SchemaForm({"properties": properties, "required": list(required)}, values, search=search)
    async with Host(form).run_test(size=(70, 30)) as pilot:
        await pilot.pause()
        yield Driver(pilot), form


async def test_each_field_gives_its_own_type_and_enter_on_the_last_submits():
    properties = {
        "zip": TEXT,
        "count": {"type": "integer"},
        "status": {"enum": ["draft", "publish"]},
        "sticky": {"type": "boolean"},
        "skipped": TEXT | {"default": "as it was"},
    }
    async with form_of(properties) as (ui, form):
        await ui.type("007\n12\npub\n \n")
        await ui.see("[✓] yes", "as it was (default)")
        assert ui.app.submitted == 0
        await ui.press("enter")
        assert ui.app.submitted == 1
        assert form.values == {"zip": "007", "count": 12, "status": "publish", "sticky": True}


async def test_enter_after_a_choice_moves_on_also_ahead_of_a_slow_search():
    def search(kind, query="", subtype=None):
        return [Choice(id=n, label=name) for n, name in enumerate(("Porto", "Port Said"), 1) if query in name]

    place = {"type": "integer", "x-picker": {"kind": "post"}}
    properties = {
        "status": {"enum": ["draft", "publish"]},
        "city": TEXT,
        "a": place,
        "b": place,
        "note": TEXT,
    }
    async with form_of(properties, search=search) as (ui, form):
        await ui.burst(*"pub", "enter", *"Lisbon", "enter", *"Said", "enter", *"Port", "enter", *"hi")
        await ui.see("Porto")
        await ui.settle()
        # Two places match the second search, so the keys after it went nowhere.
        assert form.values == {"status": "publish", "city": "Lisbon", "a": 2, "b": "Port"}


async def test_a_new_terms_name_is_not_replaced_by_a_loose_match():
    def search(kind, query="", subtype=None):
        return [Choice(id=3, label="Steam", slug="steam")] if query.lower() in "steam" else []

    tags = {"type": "array", "items": {"type": ["integer", "string"]}, "x-picker": {"kind": "term"}}
    async with form_of({"tags": tags}, search=search) as (ui, form):
        await ui.burst(*"Tea", "enter", *"Cake", "enter", *"ste", "enter")
        await ui.until(lambda: form.values == {"tags": ["Tea", "Cake", "steam"]})


async def test_typing_on_a_heading_never_goes_into_an_entry_that_is_there():
    properties = {
        "tags": {"type": "array", "items": TEXT},
        "meta": {"properties": {"footnotes": TEXT}, "additionalProperties": True},
        "seo": {"properties": {"title": TEXT, "description": TEXT}},
        "slug": TEXT | {"x-advanced": True},
        "date": TEXT | {"x-advanced": True},
    }
    async with form_of(properties, {"tags": ["old"]}) as (ui, form):
        await ui.type("new")
        form.go_to(("meta",))
        await ui.type("foot")
        await ui.press("tab", "1", "tab", *"footnotes", "enter", "2")
        form.go_to(("seo",))
        await ui.type("desc\nAbout us\nda\ntoday")
        assert form.values == {
            "tags": ["old", "new"],
            "meta": {"foot": 1, "footnotes": "2"},
            "seo": {"description": "About us"},
            "date": "today",
        }
        assert "go to" not in ui.text


async def test_a_paste_fills_lists_and_objects_or_says_why_not():
    properties = {
        "tags": {"type": "array", "items": TEXT},
        "ids": {"type": "array", "items": {"type": "integer"}},
        "meta": {"type": "object"},
        "rows": {"type": "array", "items": {"type": "object"}},
    }
    async with form_of(properties) as (ui, form):
        for path, text in (
            (("tags",), "a, b\r\n\r\n c \r\n007\r\n"),
            (("tags", 3), '["d", 2024]'),
            (("tags", 0), "e\nf"),
            (("ids",), "1\t2"),
            (("meta",), '{\n  "isbn": 12345678901234567890, "sizes": [1]\n}'),
            (("meta",), "price: 1.50\nurl=https://example.com/?a=b\nstock level\t3"),
            (("meta",), '{"cut": '),
            (("rows",), '[{"a": 1}, {"a": 2}]'),
        ):
            form.go_to(path)
            await ui.paste(text)
        meta = {"isbn": "12345678901234567890", "sizes": [1], "price": "1.50"}
        assert form.values == {
            "tags": ["a, b", "e", "f", "c", "007", "d", "2024"],
            "ids": [1, 2],
            "meta": meta | {"url": "https://example.com/?a=b", "stock level": 3},
            "rows": [{"a": 1}, {"a": 2}],
        }
        assert ["Nothing was pasted" in each.message for each in ui.app._notifications] == [True]


@pytest.mark.parametrize(
    "text", ["12345678901234567890", "-0", "1e5", "12 ", "0.12345678901234567890", "1.50"]
)
def test_a_number_that_would_change_is_kept_as_typed(text):
    assert to_value(Field(("isbn",), "text", "", {}), text) == text


async def test_the_cursor_steps_over_whole_symbols_and_the_terminals_cursor_follows():
    symbols = ["a", "👨‍👩‍👧", "🇵🇹", "🇧🇷", "e\u0301", "👍🏽", "❤️"]
    async with form_of({"first": TEXT, "title": TEXT}) as (ui, form):
        await ui.type("\n" + "".join(symbols))
        await ui.press(*["left"] * 5)
        assert ui.app.cursor_position == (form.value_box(1)[0] + 3, 1)
        await ui.press("right", "backspace", "delete", "right", "right", "|")
        assert form.values["title"] == "a👨‍👩‍👧e\u0301👍🏽|❤️"
        box = TextBox()
        await ui.app.screen.mount(box)
        ui.app.screen.set_focus(box)
        await ui.type("".join(symbols))
        await ui.press(*["left"] * 5, "right", "backspace", "delete", "right", "right", "|")
        assert box.value == form.values["title"]


async def test_examples_are_offered_but_enter_keeps_what_was_typed():
    async with form_of({"city": TEXT | {"examples": ["Paris", "Parma"]}}) as (ui, form):
        await ui.type("Par")
        await ui.see("Parma")
        await ui.press("enter")
        assert (form.values, ui.app.submitted) == ({"city": "Par"}, 1)


async def test_check_shows_each_fault_and_goes_to_the_first():
    properties = {
        "ok": {"type": "boolean"},
        "count": {"type": "integer"},
        "name": TEXT,
        "lang": {"default": "en"},
    }
    async with form_of(properties, {"count": "x"}, required=["ok", "name", "lang"]) as (ui, form):
        assert not form.check()
        await ui.see("✗ count must be a whole number.", "✗ name is required.")
        await ui.press("backspace", "3", "tab", "A")
        await ui.gone("✗")
        assert form.check()
        assert form.values == {"ok": False, "count": 3, "name": "A"}
        form.show_problems([Problem(code="x", pointer="/elsewhere", message="No field has this.")])
        await ui.see("No field has this.")


async def test_lists_and_objects_grow_and_shrink():
    properties = {
        "tags": {"type": "array", "items": TEXT},
        "meta": {"type": "object"},
        "rows": {"type": "array", "items": {"properties": {"id": {"type": "integer"}}}},
    }
    async with form_of(properties) as (ui, form):
        await ui.type("a\nb\nc\n\nprice\n12\n\n \n7")
        assert form.values == {"tags": ["a", "b", "c"], "meta": {"price": 12}, "rows": [{"id": 7}]}
        await ui.press("up", "delete")
        form.go_to(("tags", 1))
        await ui.press("backspace", "down", "!")
        form.go_to(("meta", "price"))
        await ui.press("ctrl+u", "delete")
        assert form.values == {"tags": ["a", "c!"]}


async def test_advanced_fields_wait_until_they_are_asked_for():
    async with form_of({"a": TEXT, "slug": TEXT | {"x-advanced": True}}) as (ui, form):
        await ui.see("▸ 1 more")
        await ui.type("\n\nx")
        await ui.press("backspace", "y")
        assert form.values == {"slug": "y"}


async def test_several_lines_take_enter_arrows_and_a_paste():
    async with form_of({"body": TEXT | {"x-multiline": True}, "next": TEXT}) as (ui, form):
        await ui.type("one\nthree")
        await ui.press("up", "end")
        ui.app.post_message(events.Paste("\r\ntwo"))
        await ui.see("two")
        await ui.press("down", "down", "x")
        assert form.values == {"body": "one\ntwo\nthree", "next": "x"}


async def test_a_secret_is_masked_and_never_copied():
    async with form_of({"key": TEXT | {"format": "password"}}) as (ui, form):
        await ui.type("hunter2")
        await ui.press("shift+home", "ctrl+x")
        await ui.see("•••••••")
        assert "hunter" not in ui.text + ui.app.clipboard
        assert form.values == {"key": "hunter2"}


async def test_a_file_is_picked_from_the_operators_disk(tmp_path, monkeypatch):
    (tmp_path / "My photos").mkdir()
    (tmp_path / "My photos" / "hero [1].jpg").write_bytes(b"x" * 2000)
    monkeypatch.setenv("HOME", str(tmp_path))
    async with form_of({"hero": TEXT | {"format": "file"}}) as (ui, form):
        await ui.type("~/pho\n")
        await ui.see("hero [1].jpg", "2.0 kB")
        assert not form.check()
        await ui.type("h\n")
        assert form.check()
        assert form.values == {"hero": str(tmp_path / "My photos" / "hero [1].jpg")}


async def test_a_picker_searches_the_site_and_names_the_id(site):
    picker = {"type": "integer", "x-picker": {"kind": "post", "subtype_from": "type"}}
    properties = {"id": picker, "type": TEXT, "by": {"type": "integer", "x-picker": {"kind": "user"}}}
    async with form_of(properties, {"type": "page", "by": 1}, search=site.search) as (ui, form):
        await ui.see("1  admin")
        await ui.type("sample")
        await ui.see("Sample Page", "#2")
        await ui.press("enter")
        assert form.values["id"] == 2


async def test_markup_and_escape_codes_are_shown_and_kept():
    text = "[gallery] [/vc_row] \x1b[2J\r"
    async with form_of({"[b]a": TEXT | {"description": "[/x]"}}, {"[b]a": text}) as (ui, form):
        await ui.see("[b]a", "[gallery] [/vc_row] ␛[2J␍", "[/x]")
        await ui.press("!")
        assert form.values == {"[b]a": text + "!"}


async def test_the_mouse_places_the_cursor_flips_a_switch_and_picks():
    async with form_of({"a": TEXT, "b": {"type": "boolean"}, "c": {"enum": [1, 2]}}, {"a": "ac"}) as (
        ui,
        form,
    ):
        column = form.value_box(0)[0]
        await ui.pilot.click(form, offset=(column + 1, 0))
        await ui.press("b")
        for y in (1, 2, 5):
            await ui.pilot.click(form, offset=(column + 1, y))
            await ui.pilot.pause()
        assert form.values == {"a": "abc", "b": True, "c": 2}


@pytest.mark.parametrize(
    ("keys", "text"),
    [
        (["ctrl+w"], "one two\nthree "),
        (["ctrl+u"], "one two\n"),
        (["ctrl+home", "ctrl+right", "ctrl+k"], "one\nthree four"),
        (["shift+left", "shift+left", "backspace"], "one two\nthree fo"),
        (["ctrl+home", "backspace", "delete"], "ne two\nthree four"),
    ],
)
def test_the_usual_editing_keys(keys, text):
    buffer = Buffer("one two\nthree four")
    assert all(buffer.press(key) for key in keys)
    assert buffer.text == text


def test_wrapping_counts_cells_and_loses_nothing():
    text = "one two three\n\n日本語のテキスト"
    assert [text[start:end] for start, end in wrap(text, 9)] == [
        "one two ",
        "three",
        "",
        "日本語の",
        "テキスト",
    ]


def test_a_long_value_is_shown_from_the_template_at_the_cursor():
    text, outcome = (
        "<h2>About</h2>\n<p>{{a}}</p>\n<p>By {{b}}</p>",
        "<h2>About</h2>\n<p>One</p>\n<p>By Ann</p>",
    )
    assert around_template(text, 0, outcome) == "…<p>One</p>\n<p>By Ann</p>"
    assert around_template(text, len(text), outcome) == "…<p>By Ann</p>"
    assert around_template(text, len(text), "(empty)") == "(empty)"
