import json

import pytest

from respira_tui.errors import RespiraError
from respira_tui.playbook.format.files import format_playbook, parse_playbook, read_playbook
from respira_tui.playbook.format.schema import check_shape, check_value

PLAYBOOK = {
    "id": "cafe",
    "label": "Café ☕",
    "input_schema": {"type": "object", "properties": {}},
    "steps": [{"tool": "respira_list_posts", "args": {}}],
    "x-note": [[], {}, 'a "quoted": {text'],
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding, newline):
    path = tmp_path / "cafe.json"
    path.write_bytes(format_playbook(PLAYBOOK).replace("\n", newline).encode(encoding))
    assert format_playbook(read_playbook(path)) == format_playbook(PLAYBOOK)


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (b'{"id": "a",\n "id": "b"}', 'line 2, column 2: The key "id" appears twice'),
        (b'{"id": 1, "\\u0069d": 2}', "appears twice"),
        (b'{"a": [1,\n NaN]}', "line 2, column 2: NaN is not a number"),
        (b'{"a": -Infinity}', "-Infinity is not a number"),
        (b'{"a": 1e999}', "1e999 is not a number"),
        (b'{"a": ' + b"9" * 5000 + b"}", "is not a number"),
        (b'{"a": "\\ud800"}', "surrogate"),
        (b'{"a": 1,\n}', "no comma after the last entry"),
        (b'{\n// note\n"a": 1}', "no comments"),
        ("{“a”: 1}".encode(), "straight double quotes"),
        (b'{"a": "open', "line 1, column 7: Unterminated string."),
        ('{\n"label": "Café"}'.encode("cp1252"), "line 2, column 14: This is not UTF-8"),
        (b"[" * 100_000, "more than 64 levels"),
        (b" " * (1024 * 1024 + 1), "larger than 1 MB"),
        (b"```json\n{}\n```", "Remove the ``` lines"),
        (b"[]", "does not hold a playbook"),
        (b" \n", "is empty"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_file_is_refused_with_its_cause(data, said):
    with pytest.raises(RespiraError) as refusal:
        parse_playbook(data, "p.json")
    assert refusal.value.message.startswith("p.json")
    assert said in f"{refusal.value.message} {refusal.value.hint}"


def test_the_same_key_may_stand_in_different_objects():
    text = '{"a": {"a": 1, "b": {"a": "a"}}, "b": [{"a": 1}, {"a": 2}]}'
    assert parse_playbook(text.encode(), "p") == json.loads(text)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(RespiraError, match=r"Cannot read .*gone\.json: No such file"):
        read_playbook(tmp_path / "gone.json")


def test_shape_problems_point_at_their_place():
    assert check_shape(PLAYBOOK) == []
    broken = {**PLAYBOOK, "id": "Bad Id", "steps": [{"args": []}]}
    assert {problem.pointer: problem.message for problem in check_shape(broken)} == {
        "/id": "id is not in the right form. 1 to 48 lowercase letters, digits and hyphens. "
        "It never changes.",
        "/steps/0/tool": "tool is required.",
        "/steps/0/args": "args must be an object.",
    }


def test_a_problem_never_repeats_the_value():
    schema = {"properties": {"key": {"minLength": 20, "pattern": "^sk", "enum": ["a"], "not": {}}}}
    problems = check_value(schema, {"key": "hunter2"})
    assert len(problems) == 4
    assert not any("hunter2" in problem.message for problem in problems)


@pytest.mark.parametrize("member", [{"pattern": r"\p{L}"}, {"$ref": "#/nowhere"}, {"type": "word"}])
def test_a_schema_that_only_the_site_can_read_is_left_to_it(member):
    assert check_value({"properties": {"a": member}}, {"a": "x"}) == []
