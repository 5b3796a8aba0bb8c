import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from respira_tui.playbook.editing.outline import form_for, outline
from respira_tui.playbook.editing.references import broken_by
from respira_tui.playbook.editing.scope import Scopes
from respira_tui.playbook.format.fields import Field, build_fields, to_text, to_value, with_value
from respira_tui.playbook.format.pointers import MISSING, get

KEYS = st.sampled_from(
    [
        "steps",
        "args",
        "tool",
        "capture",
        "for_each",
        "input_schema",
        "properties",
        "returns",
        "type",
        "enum",
        "items",
        "0",
    ]
)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 2) | KEYS | st.sampled_from(["{{a.b}}", "{{", "array", ""]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
)


@pytest.mark.parametrize(
    ("schema", "text", "value"),
    [
        ({"type": "string"}, "007", "007"),
        ({"type": "string"}, "true", "true"),
        ({"type": "string"}, "", MISSING),
        ({"type": "integer"}, "12", 12),
        ({"type": "integer"}, "1.5", "1.5"),
        ({"type": "integer"}, "{{post.id}}", "{{post.id}}"),
        ({"type": "number"}, "NaN", "NaN"),
        ({"type": "number"}, "1e999", "1e999"),
        ({"type": ["integer", "string"]}, "7", 7),
        ({"type": ["integer", "string"]}, "007", "007"),
        ({"enum": [1, "two"]}, "1", 1),
        ({}, "12", 12),
        ({}, '"12"', "12"),
        ({}, "1.50", "1.50"),
        ({}, "words", "words"),
    ],
)
def test_text_and_values_turn_into_each_other(schema, text, value):
    field = Field(("a",), "text", "a", schema)
    assert repr(to_value(field, text)) == repr(value)
    assert to_text(field, value) == text


def test_rows_follow_the_schema_and_keep_unknown_keys():
    schema = {
        "properties": {
            "tags": {"type": "array", "x-picker": {"kind": "term"}, "items": {"type": "integer"}},
            "meta": {"type": "object"},
            "slug": {"type": "string", "x-advanced": True},
            "date": {"type": "string", "x-advanced": True},
        }
    }
    fields = build_fields(schema, {"tags": [4], "date": "x", "stray": {"a": 1}})
    assert [(field.path, field.kind) for field in fields] == [
        (("tags",), "list"),
        (("tags", 0), "picker"),
        (("tags", 1), "picker"),
        (("meta",), "object"),
        (("date",), "text"),
        (("stray",), "object"),
        (("stray", "a"), "text"),
        (("stray",), "key"),
        ((), "more"),
    ]


def test_an_optional_container_goes_with_its_last_entry():
    schema = {"required": ["args"], "properties": {"args": {}}}
    assert with_value(schema, {"args": {"meta": {"a": 1}}}, ("args", "meta", "a"), MISSING) == {"args": {}}


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(JSON, JSON, JSON)
def test_any_json_can_be_opened(steps, properties, returns):
    definition = {"input_schema": {"properties": properties}, "steps": steps, "returns": returns}
    assert broken_by(definition, definition) == []
    for node in outline(definition, lambda _: True):
        assert Scopes().at(definition, node.path if node.step is not None else ("returns",))
        schema, values = form_for(definition, node.owner, lambda step: None, saved=False)
        for field in build_fields(schema, values):
            assert isinstance(to_text(field, get(values, field.path)), str)
