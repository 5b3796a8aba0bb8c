"""Saving playbooks: what is refused, where, and with what advice."""

import random

import pytest

from respira_tui.errors import RespiraError
from respira_tui.starters import starters
from tests.support.playbooks import new_post, playbook, run, step

CASE_STUDY = starters()["case-study-create"]


def refusal(call, *args, **options):
    with pytest.raises(RespiraError) as caught:
        call(*args, **options)
    return caught.value


def test_the_life_of_a_playbook(every_site):
    site = every_site
    odd = CASE_STUDY | {"x-notes": {"empty": {}, "none": [], "text": "é😀 \\u003c %s", "n": 1.0}}
    assert site.create(odd).definition == odd
    assert refusal(site.create, odd).code == "respira_playbook_exists"
    session_id = site.run(odd["id"], {"client_name": "A"}).session_id

    (listed,) = site.playbooks()
    assert (listed.ability_id, listed.step_count, listed.invocation_count) == (
        "respira-playbooks/case-study-create",
        1,
        1,
    )
    assert listed.last_invoked_at
    assert site.replace(odd, expected_version=1).version == 1
    saved = site.update(odd["id"], {"label": "Second", "description": None})
    assert (saved.version, saved.label, saved.description, saved.updated_by) == (2, "Second", "", "admin")
    assert [version.definition["label"] for version in site.versions(odd["id"])] == ["Second", odd["label"]]

    assert refusal(site.replace, odd, expected_version=1).code == "respira_version_conflict"
    assert refusal(site.update, odd["id"], {"id": "other"}).code == "respira_playbook_id_fixed"
    assert refusal(site.update, odd["id"], {"steps": []}).code == "respira_playbook_invalid"

    site.delete(odd["id"])
    assert site.playbooks() == []
    assert site.restore(session_id).status == "restored"
    assert site.create(odd).version == 3


def test_reading_makes_no_tables(make_wordpress):
    wp = make_wordpress(plugin=False)
    site = wp.connect("local")
    assert (site.playbooks(), site.sessions(), site.validate(CASE_STUDY).problems) == ([], [], [])
    assert site.preview(CASE_STUDY, {"client_name": "A"}).status == "succeeded"
    assert not [name for name in wp.db.tables() if "respira" in name]


def test_destructive_tools_are_refused_in_any_spelling(site):
    site.create(CASE_STUDY)
    names = [
        "respira_delete_post",
        "delete_page",
        "wordpress_delete_user",
        "RESPIRA-Delete-Term",
        " respira_restore_snapshot",
    ]
    for name in [*names, "respira_restoreSession", "respira_apply_builder_patch", "respira_%64elete_post"]:
        steps = [new_post(), {"tool": name, "args": {}}]
        for error in (
            refusal(site.create, playbook(*steps)),
            refusal(site.update, CASE_STUDY["id"], {"steps": steps}),
            *([] if name == names[0] else [refusal(site.call, name, {})]),
        ):
            assert error.code == "respira_playbook_destructive_tool_refused"
            assert error.data["destructive_tools"] == [name]


def test_a_destructive_tool_is_refused_again_at_run_time(wordpress, site):
    saved = site.create(playbook(new_post(), step("update_post", id=1, title="x")))
    wordpress.sql("UPDATE wp_respira_tui_versions SET saved = REPLACE(saved, 'update_post', 'delete_post')")
    before = wordpress.dump()
    assert refusal(site.run, saved.id, {}).code == "respira_playbook_destructive_tool_refused"
    assert wordpress.dump() == before


NAME = {"name": {"type": "string"}}
FAULTS = [
    (playbook(new_post()) | {"id": "Not OK"}, "/id", "lowercase"),
    (playbook(), "/steps", "must not be empty"),
    (playbook(step("create_post", title="x")), "/steps/0/tool", 'Did you mean "respira_create_custom_post"?'),
    (playbook(step("updat_page")), "/steps/0/tool", 'Did you mean "respira_update_page"?'),
    (playbook(step("create_playbook")), "/steps/0/tool", "no step may do"),
    (playbook({"tool": "{{input.name}}", "args": {}}, inputs=NAME), "/steps/0/tool", "literal"),
    (playbook(step("create_custom_post", post_type="post", title="x")), "/steps/0/args/type", '"post_type" was given'),
    (playbook(new_post(contnet="x")), "/steps/0/args/contnet", 'Did you mean "content"?'),
    (playbook(new_post(status="published")), "/steps/0/args/status", 'Did you mean "publish"?'),
    (playbook(step("read_post", id="first")), "/steps/0/args/id", "a whole number"),
    (playbook(new_post("{{input.nmae}}"), inputs=NAME), "/steps/0/args/title", "Did you mean {{input.name}}?"),
    (playbook(new_post("{{input.name")), "/steps/0/args/title", "unfinished"),
    (playbook(new_post("{{now | uper}}")), "/steps/0/args/title", 'Did you mean "upper"?'),
    (playbook(new_post('{{now | date_add: "soon"}}')), "/steps/0/args/title", "amount of time"),
    (playbook(new_post("{{b.id}}"), new_post(capture="b")), "/steps/0/args/title", "before step 2"),
    (playbook(new_post("{{item}}")), "/steps/0/args/title", "for_each"),
    (playbook(new_post(capture="a"), returns={"a/b": "{{a.lnk}}"}), "/returns/a~1b", "Did you mean {{a.link}}?"),
    (playbook(new_post(capture="a"), step("read_post", id="{{a}}")), "/steps/1/args/id", "not an object"),
    (playbook(new_post(capture="a"), new_post(capture="a")), "/steps/1/capture", "taken"),
    (playbook(new_post(capture="input")), "/steps/0/capture", "taken"),
    (playbook(step("list_posts", "a"), new_post("{{a.posts.id}}")), "/steps/1/args/title", "a.posts.0.id"),
    (playbook(new_post() | {"for_each": "{{now}}"}), "/steps/0/for_each", "must be a list"),
    (playbook(new_post() | {"when": "{{now}} == 1"}), "/steps/0/when", "exactly one template"),
    (playbook(new_post() | {"foreach": []}), "/steps/0/foreach", 'Did you mean "for_each"?'),
    (playbook(new_post("Hi {input.n}"), inputs={"n": {"type": "string"}}), "/steps/0/args/title", "{{input.n}}"),
    (playbook(new_post() | {"whne": True}), "/steps/0/whne", 'Did you mean "when"?'),
    (playbook(new_post() | {"condition": True}), "/steps/0/condition", 'Did you mean "when"?'),
    (playbook(new_post() | {"unless": True}), "/steps/0/unless", "| not"),
    (playbook(new_post() | {"owner": "me"}), "/steps/0/owner", "start with x-"),
    (playbook(new_post(), schedule="daily"), "/schedule", "does not start itself"),
    (playbook(new_post(), trigger={}), "/trigger", "does not start itself"),
    (playbook(new_post(), onError="continue"), "/onError", "stops the run"),
    (playbook(new_post(), retry=3), "/retry", "runs once"),
    (playbook(new_post(), retruns={}), "/retruns", 'Did you mean "returns"?'),
    (playbook(new_post(), inputs={"a": {"maxlength": 3}}), "/input_schema/properties/a/maxlength", '"maxLength"?'),
    (playbook(new_post(), inputs={"a": {"format": "emial"}}), "/input_schema/properties/a/format", '"email"?'),
    (playbook(new_post(content="<!-- wp:group -->")), "/steps/0/args/content", "never closed"),
    (playbook(new_post(), inputs={"a": {"type": "strnig"}}), "/input_schema/properties/a/type", 'Did you mean "string"?'),
    (playbook(new_post(), inputs={"a": {"$ref": "#/x"}}), "/input_schema/properties/a/$ref", "not supported"),
    (playbook(new_post(), inputs={"a": {"pattern": "("}}), "/input_schema/properties/a/pattern", "regular expression"),
    (playbook(new_post(), inputs={"a": {"type": "integer", "default": "x"}}), "/input_schema/properties/a/default", "whole number"),
]  # fmt: skip


def test_each_fault_has_a_pointer_and_advice(site):
    for definition, pointer, words in FAULTS:
        problems = refusal(site.create, definition).data["problems"]
        said = [f"{one['message']} {one['hint']}" for one in problems if one["pointer"] == pointer]
        assert any(words in text for text in said), (pointer, problems)
    assert site.playbooks() == []


def test_a_playbook_that_was_stored_with_stray_keys_opens_but_runs_no_step_unguarded(wordpress, site):
    saved = site.create(playbook(step("list_posts") | {"x-owner": "me"}, author="me", version=2))

    wordpress.sql("UPDATE wp_respira_tui_versions SET saved = REPLACE(saved, 'x-owner', 'owner')")
    assert site.run(saved.id, {}).status == "succeeded"
    wordpress.sql("UPDATE wp_respira_tui_versions SET saved = REPLACE(saved, 'owner', 'unless')")
    assert site.playbook(saved.id).definition["steps"][0]["unless"] == "me"
    assert "would always run" in refusal(site.run, saved.id, {}).message


def test_an_input_may_say_itself_that_it_is_required(site):
    saved = site.create(playbook(step("list_posts"), inputs={"a": {"type": "string", "required": True}}))
    assert refusal(site.run, saved.id, {}).message == 'The input "a" is required.'


def test_a_missing_argument_has_respiras_code(site):
    error = refusal(site.create, playbook(step("create_custom_post", post_type="post", title="x")))
    assert error.code == "respira_playbook_step_arg_missing"
    assert [(one["name"], one["guess_from"]) for one in error.data["missing_args"]] == [("type", "post_type")]


def test_analysis_gives_types_spans_and_fixes(site):
    loop = new_post("é {{item.titel}}", "made") | {"for_each": "{{found.posts}}"}
    returns = {"ids": '{{made | pluck: "id"}}', "total": "{{found.total}}"}
    analysis = site.validate(playbook(step("list_posts", "found"), loop, returns=returns))
    (problem,) = analysis.problems
    assert (problem.span, problem.fixes[0].value) == ((2, 16), "é {{item.title}}")
    assert analysis.schemas[analysis.steps[1].item]["properties"]["id"]["type"] == "integer"
    mended = loop | {"args": loop["args"] | {"title": problem.fixes[0].value}}
    saved = site.create(playbook(step("list_posts", "found"), mended, returns=returns))
    output = saved.output_schema["properties"]
    assert (output["ids"]["items"]["type"], output["total"]["type"]) == ("integer", "integer")
    assert [one.pointer for one in analysis.extensions] == ["/steps/1/for_each", "/returns/ids"]
    assert site.validate(CASE_STUDY).extensions == []


def test_the_editor_is_sent_nothing_twice_and_every_capture(site):
    definition = playbook(*(new_post(f"Part {n}", f"part{n}") for n in range(120)))
    analysis = site.validate(definition)
    assert (len(analysis.schemas), len(analysis.steps)) == (1, 120)
    preview = site.request("POST", "/preview", definition=definition, lenient=True)
    assert preview["values"]["part119"]["title"] == preview["steps"][119]["args"]["title"] == "Part 119"
    assert "known after the run" not in str(preview)
    assert site.preview(definition, {}).values["part119"]["title"] == "Part 119"


def test_any_json_gets_an_answer(wordpress, site):
    rng = random.Random(7)
    junk = [
        None,
        True,
        0,
        -1.5,
        "",
        "{{",
        "{{input}}",
        "{{a.0.b}}",
        [],
        [None],
        [[]],
        {},
        {"": {}},
        {"0": 1},
        {"type": []},
    ]

    def mangled(value):
        if rng.random() < 0.12:
            return rng.choice(junk)
        if isinstance(value, dict):
            return {key: mangled(entry) for key, entry in value.items() if rng.random() > 0.05}
        return [mangled(entry) for entry in value] if isinstance(value, list) else value

    inputs = {
        "a": {"type": "array", "items": {"type": "string", "enum": ["x"]}, "default": ["x"]},
        "b": {"anyOf": [{}]},
    }
    loop = new_post("{{item}}", "made", meta={"k": "{{input.b}}"}) | {
        "for_each": "{{input.a}}",
        "when": "{{index}}",
    }
    whole = playbook(step("list_posts", "found"), loop, inputs=inputs, returns={"x": ["{{made.0.id}}"]})
    whole["input_schema"]["required"] = ["a"]
    local = wordpress.connect("local")
    for _ in range(300):
        definition = mangled(whole)
        if isinstance(definition, dict):
            local.validate(definition)
            preview = local.request("POST", "/preview", definition=definition, lenient=True)
            assert "respira_php_error" not in str(preview), definition
    assert wordpress.debug_log() == ""


def nested(depth):
    return {"deeper": nested(depth - 1)} if depth else {}


@pytest.mark.parametrize(
    ("definition", "words"),
    [
        (playbook(*[new_post()] * 501), "steps is past the limit of 500"),
        (playbook(new_post(content="x" * 2**20)), "limit of 1 MB"),
        (playbook(new_post(meta=nested(40))), "limit of 32"),
    ],
    ids=["steps", "size", "nesting"],
)
def test_limits_on_a_playbook(site, definition, words):
    assert words in refusal(site.create, definition).message


def test_a_plugin_adds_a_tool(wordpress, site):
    wordpress.mu_plugin(
        "tool",
        """use RespiraTui\\Schema\\Schema;
        add_filter( 'respira_tui_tools', fn( $tools ) => array( ...$tools, new RespiraTui\\Tools\\Tool( array(
            'name' => 'acme_stock', 'label' => 'Stock', 'group' => 'Acme', 'description' => 'Counts.',
            'args' => Schema::record( array() ), 'result' => Schema::integer(), 'read' => fn() => 7,
            'capability' => 'edit_posts',
        ) ) ) );""",
    )
    assert run(site, {"tool": "acme_stock", "args": {}, "capture": "stock"}).result == {"stock": 7}
