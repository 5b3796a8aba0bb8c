"""Keeping typed secrets off the disk and off the screen."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from respira_tui.playbook.fields import schema_at
from respira_tui.playbook.models import Definition, Schema, Tool
from respira_tui.playbook.pointers import MISSING, Path, get, get_list, get_object, put, to_pointer
from respira_tui.playbook.schema import is_secret
from respira_tui.playbook.templates import is_whole_template

MASK = "••••••"

_SECRET_NAME = re.compile("pass|secret|token|api_?key", re.IGNORECASE)


def masked(schema: Schema, value: Any) -> Any:
    if is_secret(schema):
        return MASK
    if isinstance(value, dict):
        return {key: masked(schema_at(schema, (key,)), entry) for key, entry in value.items()}
    if isinstance(value, list):
        return [masked(get_object(schema, "items"), entry) for entry in value]
    return value


def without_secrets(
    definition: Definition, tool_of: Callable[[Any], Tool | None]
) -> tuple[Definition, list[str]]:
    """The definition with its secrets blanked, and pointers to where they were."""
    paths = list(_in_schema(get_object(definition, "input_schema"), ("input_schema",)))
    for index, step in enumerate(get_list(definition, "steps")):
        if tool := tool_of(step):
            schema = tool.args
        else:
            # Without the tool's schema, an argument's name is all there is to go by.
            names = filter(_SECRET_NAME.search, get_object(step, "args"))
            schema = {"properties": {name: {"writeOnly": True} for name in names}}
        paths += _in_value(schema, get(step, ("args",)), ("steps", index, "args"))
    for path in paths:
        definition = put(definition, path, "" if isinstance(path[-1], int) else MISSING)
    return definition, [to_pointer(path) for path in paths]


def _in_schema(schema: Schema, path: Path) -> Iterator[Path]:
    if is_secret(schema):
        yield from ((*path, key) for key in ("default", "examples") if key in schema)
    for name in get_object(schema, "properties"):
        yield from _in_schema(get_object(schema, "properties", name), (*path, "properties", name))
    if items := get_object(schema, "items"):
        yield from _in_schema(items, (*path, "items"))


def _in_value(schema: Schema, value: Any, path: Path) -> Iterator[Path]:
    if is_secret(schema):
        if value not in (MISSING, "") and not (isinstance(value, str) and is_whole_template(value)):
            yield path
    elif schema and isinstance(value, dict | list):
        for key, entry in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _in_value(schema_at(schema, (key,)), entry, (*path, key))
