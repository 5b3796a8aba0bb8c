import copy

import pytest

from respira_tui.playbook.editing import edits, inputs
from respira_tui.playbook.editing.differences import differences
from respira_tui.playbook.editing.history import History
from respira_tui.playbook.editing.merge import merge, same
from respira_tui.playbook.editing.references import broken_by, captures, rename_capture, uses
from respira_tui.playbook.format.models import Fix
from respira_tui.playbook.format.pointers import MISSING, get, put, to_path

ORIGINAL = {
    "id": "news",
    "label": "News {{post.id}}",
    "input_schema": {
        "type": "object",
        "properties": {"city": {"type": "string", "x-own": 1}, "city_size": {"type": "integer"}},
        "required": ["city"],
    },
    "steps": [
        {"tool": "create", "capture": "post", "args": {"title": "{{input.city}} {{ input.city_size }}"}},
        {"tool": "list", "capture": "post_list", "args": {}},
        {
            "tool": "update",
            "when": "{{post.id}}",
            "args": {"meta": {"a": ['post.id {{"post.id" | default: post.slug}} {{post_list.post}}']}},
        },
    ],
    "returns": {"url": "{{post.link}}", "all": "{{post}}"},
}


@pytest.fixture
def playbook():
    given = copy.deepcopy(ORIGINAL)
    yield given
    assert same(given, ORIGINAL), "an edit changed the definition that it was given"


def described(references):
    return [reference.describe() for reference in references]


def test_renaming_a_capture_rewrites_its_references_and_nothing_like_them(playbook):
    renamed = rename_capture(playbook, 0, "story")
    assert renamed["steps"][2] == {
        "tool": "update",
        "when": "{{story.id}}",
        "args": {"meta": {"a": ['post.id {{"post.id" | default: story.slug}} {{post_list.post}}']}},
    }
    assert renamed["returns"] == {"url": "{{story.link}}", "all": "{{story}}"}
    assert renamed["label"] == "News {{post.id}}"
    assert same(rename_capture(renamed, 0, "post"), playbook)


def test_of_two_steps_with_one_name_only_the_nearer_references_follow():
    steps = [{"capture": "a"}, {"capture": "a", "args": {"x": "{{a}}"}}, {"args": {"x": "{{a}}"}}]
    renamed = rename_capture({"steps": steps, "returns": {"x": "{{a}}"}}, 1, "b")
    assert [get(step, ("args", "x"), None) for step in renamed["steps"]] == [None, "{{a}}", "{{b}}"]
    assert renamed["returns"] == {"x": "{{b}}"}


@pytest.mark.parametrize(
    ("name", "said"),
    [("post_list", "Step 2 already"), ("input", "already use"), ("1st", "start with a letter")],
)
def test_a_capture_cannot_take_a_name_that_would_change_meanings(playbook, name, said):
    assert said in edits.capture_fault(playbook, 0, name)
    assert edits.capture_fault(playbook, 0, "post") is None


def test_renaming_an_input_keeps_its_place_its_schema_and_its_uses(playbook):
    renamed = inputs.rename_input(playbook, "city", "town")
    assert next(iter(renamed["input_schema"]["properties"].items())) == (
        "town",
        {"type": "string", "x-own": 1},
    )
    assert renamed["input_schema"]["required"] == ["town"]
    assert renamed["steps"][0]["args"]["title"] == "{{input.town}} {{ input.city_size }}"
    assert len(uses(renamed, "input.town")) == 1


def test_a_move_or_a_delete_names_what_it_breaks(playbook):
    assert broken_by(playbook, edits.move_step(playbook, 0, 1)) == []
    assert described(broken_by(playbook, edits.move_step(playbook, 2, 1))) == [
        "Step 2, meta.a.0: {{post_list.post}}"
    ]
    assert described(broken_by(playbook, edits.delete_step(playbook, 0))) == [
        "Step 2, meta.a.0: {{post.slug}}",
        "Step 2, when: {{post.id}}",
        "Returns, url: {{post.link}}",
        "Returns, all: {{post}}",
    ]
    assert described(broken_by(playbook, inputs.delete_input(playbook, "city"))) == [
        "Step 1, title: {{input.city}}"
    ]


def test_what_was_broken_already_is_not_blamed_on_a_move(playbook):
    broken = edits.move_step(playbook, 2, 0)
    assert broken_by(broken, edits.move_step(broken, 0, 1)) == []


def test_new_steps_get_captures_that_are_free(playbook):
    for tool in (
        "respira_create_custom_post",
        "respira_update_post",
        "respira_list_terms",
        "respira_get_menu_item",
    ):
        playbook = edits.add_step(playbook, len(playbook["steps"]), tool)
    assert captures(playbook)[3:] == ["new_post", "updated_post", "found", "menu_item"]


def test_a_step_pasted_into_another_playbook_brings_its_inputs(playbook):
    pasted = edits.paste_steps(edits.new_playbook(), 0, edits.copy_step(playbook, 0))
    assert pasted["steps"] == playbook["steps"][:1]
    assert pasted["input_schema"] == playbook["input_schema"]


def test_pasted_steps_go_on_referring_to_each_other(playbook):
    pasted = edits.paste_steps(playbook, 3, playbook)
    assert captures(pasted) == ["post", "post_list", "", "post_2", "post_list_2", ""]
    assert [pasted["steps"][index]["when"] for index in (2, 5)] == ["{{post.id}}", "{{post_2.id}}"]


def test_fixes_are_json_patch_operations(playbook):
    def fixed(**fix):
        return edits.apply_fix(playbook, Fix(label="", **fix))

    assert captures(fixed(op="move", source="/steps/1", path="/steps/0")) == ["post_list", "post", ""]
    assert fixed(op="add", path="/returns/a~1b", value=None)["returns"]["a/b"] is None
    assert fixed(op="add", path="/input_schema/required/-", value="x")["input_schema"]["required"] == [
        "city",
        "x",
    ]
    assert fixed(op="replace", path="/steps/1/tool", value="t")["steps"][1]["tool"] == "t"
    assert "when" not in fixed(op="remove", path="/steps/2/when")["steps"][2]
    assert to_path("/a/0/0", {"a": [{"0": 1}]}) == ("a", 0, "0")


@pytest.mark.parametrize("kind", inputs.KINDS)
def test_an_input_takes_any_kind_and_keeps_what_the_form_does_not_show(playbook, kind):
    changed = inputs.set_detail(inputs.set_detail(playbook, "city", "kind", "post"), "city", "kind", kind)
    assert changed["input_schema"]["properties"]["city"] == inputs.KINDS[kind] | {"x-own": 1}
    assert inputs.input_form(changed, "city")[1]["kind"] == kind


def test_an_input_that_becomes_a_secret_drops_its_default(playbook):
    changed = inputs.set_detail(inputs.set_detail(playbook, "city", "default", "x"), "city", "kind", "secret")
    assert "default" not in changed["input_schema"]["properties"]["city"]


def test_ids_follow_names_and_copies_stay_within_the_limit():
    assert edits.suggest_id("  Café's Größe: 100%! ") == "cafes-grosse-100"
    first = edits.copy_of({"id": "x" * 48, "label": "X"}, [])
    second = edits.copy_of({"id": "x" * 48, "label": "X"}, [first["id"]])
    assert len(first["id"]) < len(second["id"]) <= 48
    assert second["label"] == "X (copy 2)"


def test_the_keys_typed_in_one_field_undo_together():
    history = History({"a": ""})
    for text in ("x", "xy"):
        history.record({"a": text}, "typing", (), run="a")
    assert history.before("a") == {"a": ""}
    history.end_run()
    history.record({"a": "xyz"}, "typing", (), run="a")
    assert [history.undo() and history.definition for _ in range(3)] == [{"a": "xy"}, {"a": ""}, None]
    history.redo()
    history.record({"a": "other"}, "an edit", ())
    assert history.redo() is None


def test_edits_of_different_things_merge(playbook):
    mine = put(put(playbook, ("steps", 0, "args", "title"), "Mine"), ("returns", "all"), MISSING)
    theirs = put(playbook, ("steps", 0, "args", "status"), "draft")
    merged = merge(playbook, mine, theirs)
    assert merged["steps"][0]["args"] == {"title": "Mine", "status": "draft"}
    assert list(merged["returns"]) == ["url"]


def test_edits_that_overlap_or_meet_a_move_do_not_merge(playbook):
    mine = put(playbook, ("steps", 0, "args", "title"), "Mine")
    assert merge(playbook, mine, put(playbook, ("steps", 0, "args", "title"), "Theirs")) is None
    assert merge(playbook, mine, edits.move_step(playbook, 0, 1)) is None
    assert not same({"a": 1}, {"a": True})


def test_differences_speak_of_steps_and_inputs(playbook):
    changed = put(inputs.move_input(playbook, "city", 1), ("steps", 2, "when"), True)
    changed = edits.delete_step(edits.add_step(changed, 0, "purge"), 2)
    assert [
        (where, old is MISSING, new is MISSING) for where, old, new in differences(playbook, changed)
    ] == [
        ("Input › (order)", False, False),
        ("Step 1", True, False),
        ("Step 3 › when", False, False),
        ("Step 2", False, True),
    ]
