import pytest

from respira_tui.errors import RespiraError
from tests.support.checked import playbook

DRAFT = playbook(
    "draft",
    (
        "create_custom_post",
        {"type": "post", "title": "{{input.title}}", "content": "{{input.body}}"},
        {"capture": "p"},
    ),
    inputs={"title": {"type": "string"}, "body": {"type": "string", "contentMediaType": "text/html"}},
    returns={"id": "{{p.id}}", "content": "{{p.content}}"},
)


def calling(name, callee):
    return playbook(name, ("run_playbook", {"playbook": callee}))


def problems(site, definition):
    return [problem.code for problem in site.validate(definition).problems]


def test_a_failed_assertion_stops_the_run_and_undoes_it(tools):
    steps = [
        ("update_post", {"id": 1, "title": "x"}),
        ("assert", {"that": "{{input.ok}}", "message": "Not OK."}),
    ]
    tools.run(playbook("p", *steps, inputs={"ok": {"type": "boolean"}}), {"ok": True})
    tools.finish()
    before = tools.state()

    for args in ({"ok": False}, {}):
        error = tools.site.run("p", args).error
        assert (error.code, "Not OK." in error.message) == ("respira_assertion_failed", True)
    assert tools.state() == before


def test_an_assertion_that_could_never_fail_is_refused_at_save(site):
    assert problems(site, playbook("p", ("assert", {"message": "x"}))) == ["missing_argument"]
    comparison = {"that": "{{site.name}} == {{site.url}}", "message": "x"}
    assert problems(site, playbook("p", ("assert", comparison))) == ["invalid_value"]


def test_a_playbook_calls_another_in_one_session_and_one_preview(tools):
    tools.site.create(DRAFT)
    outer = playbook(
        "outer",
        (
            "run_playbook",
            {"playbook": "draft", "args": {"title": "One", "body": "{{input.text}}"}},
            {"capture": "one"},
        ),
        ("run_playbook", {"playbook": "draft", "args": {"title": "After {{one.id}}", "body": "x"}}),
        inputs={"text": {"type": "string"}},
    )

    result = tools.run(outer, {"text": "<script>"})

    assert result["one"]["content"] == "&lt;script&gt;"
    assert [change.action for change in tools.preview.changes] == ["created"] * 2
    assert f"After {result['one']['id']}" in tools.changes[1].label
    assert tools("run_playbook", playbook="draft", args={"title": "Direct", "body": "x"})["content"] == "x"


def test_a_call_is_checked_at_save(site):
    site.create(DRAFT)
    site.create(calling("b", "draft"))
    site.create(calling("c", "b"))
    call = ("run_playbook", {"playbook": "draft", "args": {"titel": "x"}}, {"capture": "made"})

    with pytest.raises(RespiraError, match="draft → c → b → draft"):
        site.replace(calling("draft", "c"), expected_version=None)
    assert problems(site, calling("own", "own")) == ["playbook_cycle"]
    assert problems(site, calling("p", "nowhere")) == ["unknown_playbook"]
    assert problems(site, calling("p", "{{site.name}}")) == ["invalid_value"]
    assert problems(site, playbook("p", call, returns={"x": "{{made.link}}"})) == [
        "unknown_input",
        "unknown_reference",
    ]


def test_calls_nest_only_so_deep(tools):
    tools.site.create(playbook("p0", ("update_post", {"id": 1, "title": "Deep"})))
    for depth in range(1, 6):
        tools.site.create(calling(f"p{depth}", f"p{depth - 1}"))

    tools.run("p5")
    assert tools.refused("run_playbook", playbook="p5").code == "respira_limit_exceeded"


def test_composed_rows_join_into_html(tools):
    rows = ("compose_html", {"html": "<li>{{item}}</li>"}, {"for_each": ["a<b", "c"], "capture": "rows"})
    update = {"id": 1, "content": '<ul>{{rows | pluck: "html" | join: ""}}</ul>'}

    result = tools.run(playbook("p", rows, ("update_post", update, {"capture": "post"})))

    assert result["post"]["content"] == "<ul><li>a&lt;b</li><li>c</li></ul>"
