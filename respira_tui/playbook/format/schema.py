"""The checks that need no site: JSON Schema alone, put into plain words."""

import json
import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

from respira_tui.paths import shipped
from respira_tui.playbook.format.models import Definition, Problem, Schema
from respira_tui.playbook.format.pointers import get_list, get_object, get_text, to_pointer

if TYPE_CHECKING:
    from jsonschema import ValidationError

TYPE_WORDS = {
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "array": "a list",
    "object": "an object",
    "null": "null",
}
_LIMITS = {
    "minLength": "needs {} or more characters",
    "maxLength": "may have at most {} characters",
    "minItems": "needs {} or more entries",
    "maxItems": "may have at most {} entries",
    "minimum": "must be {} or more",
    "maximum": "must be {} or less",
    "exclusiveMinimum": "must be more than {}",
    "exclusiveMaximum": "must be less than {}",
    "multipleOf": "must be a multiple of {}",
    "pattern": "must match {}",
    "const": "must be {}",
    "uniqueItems": "holds the same entry twice",
}


@cache
def playbook_schema() -> Schema:
    schema: Schema = json.loads((shipped("bridge") / "schema" / "playbook.schema.json").read_bytes())
    return schema


def check_shape(definition: Definition) -> list[Problem]:
    return check_value(playbook_schema(), definition)


def check_value(schema: Schema, value: Any) -> list[Problem]:
    """No message repeats the value, which may be a secret."""
    # These take 60 ms to import, and most screens never need them.
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import UnknownType
    from referencing import Registry
    from referencing.exceptions import Unresolvable

    # With a registry of its own, the validator fetches no address that a `$ref` names.
    validator = Draft202012Validator(schema, registry=Registry())
    try:
        faults = [fault for error in validator.iter_errors(value) for fault in _faults(error)]
    except (re.error, TypeError, AttributeError, RecursionError, UnknownType, Unresolvable):
        return []  # a schema in WordPress's dialect, which the bridge judges
    return [Problem(code=code, pointer=at, message=message) for code, at, message in dict.fromkeys(faults)]


def types_of(schema: Any) -> tuple[str, ...]:
    """The JSON types that a schema allows besides null; empty for any."""
    named = get_list(schema, "type") or [get_text(schema, "type")]
    for option in get_list(schema, "anyOf") + get_list(schema, "oneOf"):
        named = [*named, *types_of(option)]
    found = tuple(dict.fromkeys(n for n in named if isinstance(n, str) and n in TYPE_WORDS and n != "null"))
    return found or (("object",) if get_object(schema, "properties") else ())


def is_secret(schema: Schema) -> bool:
    return schema.get("writeOnly") is True or schema.get("format") == "password"


def _faults(error: "ValidationError") -> Iterator[tuple[str, str, str]]:
    path, rule = list(error.absolute_path), str(error.validator)
    limit: Any = error.validator_value
    if rule == "required":
        for key in limit:
            if key not in get_object(error.instance):
                yield "respira_missing_value", to_pointer([*path, key]), f"{key} is required."
        return
    name = "The value" if not path else f"Entry {path[-1] + 1}" if isinstance(path[-1], int) else path[-1]
    if rule == "type":
        fault = "must be " + " or ".join(TYPE_WORDS[kind] for kind in types_of(error.schema) or ["null"])
    elif rule == "enum":
        fault = "must be one of: " + ", ".join(str(choice) for choice in limit)
    elif rule == "pattern" and (described := get_text(error.schema, "description")):
        fault = f"is not in the right form. {described.removesuffix('.')}"
    elif rule == "additionalProperties":
        unknown = [
            key for key in get_object(error.instance) if key not in get_object(error.schema, "properties")
        ]
        fault = "has no place for " + ", ".join(unknown)
    else:
        fault = _LIMITS[rule].format(limit) if rule in _LIMITS else f"breaks the schema's {rule} rule"
    yield "respira_invalid_value", to_pointer(path), f"{name} {fault}."
