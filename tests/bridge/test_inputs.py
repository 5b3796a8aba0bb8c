"""Inputs are checked, converted and completed before anything is written."""

import pytest

from respira_tui.errors import RespiraError
from tests.support.playbooks import attempt, playbook, run, step

READ = step("read_post", id=1)
INPUTS = {
    "count": {"type": "integer", "minimum": 1},
    "price": {"type": "number", "exclusiveMaximum": 10},
    "live": {"type": "boolean", "default": False},
    "zip": {"type": "string", "pattern": "^[0-9]{5}$"},
    "tags": {"type": "array", "items": {"type": "string"}, "maxItems": 2},
    "size": {"enum": ["small", "large"]},
    "day": {"type": "string", "format": "date"},
    "who": {"type": "object", "properties": {"mail": {"type": "string", "format": "email"}}},
}


@pytest.fixture
def echo(site):
    saved = site.create(playbook(READ, inputs=INPUTS, returns={"input": "{{input}}"}))
    return lambda args: site.run(saved.id, args).result["input"]


def test_text_becomes_the_type_that_the_schema_wants(echo):
    given = {
        "count": " 3 ",
        "price": "1.5",
        "live": "Yes",
        "zip": "00501",
        "tags": "New York, Paris",
        "who": "{}",
    }
    assert echo(given) == {
        "count": 3,
        "price": 1.5,
        "live": True,
        "zip": "00501",
        "tags": ["New York", "Paris"],
        "who": {},
    }
    assert echo({"count": "", "zip": None, "tags": "[]"}) == {"tags": [], "live": False}


def test_each_fault_is_named(site, echo):
    faults = [
        ({"count": "1.5"}, '"count" must be a whole number, not text.'),
        ({"count": 0}, '"count" must be at least 1.'),
        ({"price": 10}, '"price" must be less than 10.'),
        ({"live": "maybe"}, '"live" must be true or false, not text.'),
        ({"zip": 501}, '"zip" must be text, not a whole number.'),
        ({"zip": "00501\n"}, '"zip" must match ^[0-9]{5}$.'),
        ({"tags": ["a", 1]}, 'Entry 2 of "tags" must be text, not a whole number.'),
        ({"size": "huge"}, '"size" must be one of "small", "large".'),
        ({"day": "01/02/2030"}, '"day" must be a date written as 2030-12-31.'),
        ({"day": "2030-02-30"}, '"day" must be a date written as 2030-12-31.'),
        ({"who": {"mail": "x"}}, '"mail" must be an email address.'),
        ({"cuont": 1}, 'There is no input "cuont".'),
    ]
    for args, message in faults:
        with pytest.raises(RespiraError) as caught:
            echo(args)
        assert (caught.value.code, caught.value.message) == ("respira_invalid_input", message)
    assert site.sessions() == []


def test_values_go_in_args_not_input(site):
    with pytest.raises(RespiraError, match='go in "args", not "input"'):
        site.request("POST", "/runs", playbook=run(site, READ).playbook, input={"a": 1})


def test_limits_on_a_run(site):
    inputs = {"text": {"type": "string"}, "list": {"type": "array"}}
    with pytest.raises(RespiraError, match="input is past the limit of 16 MB"):
        attempt(site, READ, inputs=inputs, args={"text": "x" * (2**24 + 1)})
    loop = attempt(site, READ | {"for_each": "{{input.list}}"}, inputs=inputs, args={"list": [0] * 10001})
    assert "loop items is past the limit of 10000" in loop.error.message
    big = {"text": "x" * 2**20}
    text = attempt(site, READ, inputs=inputs, args=big, returns={"a": "{{input.text}}" * 17})
    assert "limit of 16 MB" in text.error.message
    result = attempt(site, READ, inputs=inputs, args=big, returns={"a": ["{{input.text}}"] * 33})
    assert "result is past the limit of 32 MB" in result.error.message
