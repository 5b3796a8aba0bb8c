"""Keeping secrets off the disk and off the screen.

The bridge says where a playbook's secrets are. Where it has not spoken (of what is being typed, or on a site
with Respira's plugin), its own file of telling names and forms stands in.
"""

import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache
from typing import Any

from respira_tui.paths import shipped
from respira_tui.playbook.format.fields import schema_at
from respira_tui.playbook.format.models import Analysis, Definition, Playbook, Schema, Tool
from respira_tui.playbook.format.pointers import (
    MISSING,
    Path,
    get,
    get_list,
    get_object,
    get_text,
    put,
    strings,
    to_path,
    to_pointer,
)
from respira_tui.playbook.format.schema import is_secret, types_of
from respira_tui.playbook.format.templates import is_whole_template

MASK = "••••••"

_VALUE_KEYWORDS = ("default", "examples", "enum", "const")
_SHORTEST_IN_TEXT = 4

# A secret with its key, which finds it again after its step has moved.
Known = tuple[str | None, str]


def input_schema(subject: Playbook | Definition) -> Schema:
    """For asking for inputs and showing them: each secret one is marked, and has no value spelt out."""
    definition = subject.definition if isinstance(subject, Playbook) else subject
    schema = get_object(definition, "input_schema")
    if isinstance(subject, Playbook) and subject.secret_inputs is not None:
        inputs = [to_path(pointer, definition)[1:] for pointer in subject.secret_inputs]
        values = [to_path(pointer, definition)[1:] for pointer in subject.secret_values]
    else:
        inputs, values = list(_secret_schemas(schema, ())), []
    for path in inputs:
        schema = put(schema, (*path, "writeOnly"), True)
    for path, node in list(_schemas(schema, ())):
        for keyword in node.keys() & _VALUE_KEYWORDS:
            place = (*path, keyword)
            if is_secret(node) or any(value[: len(place)] == place for value in values):
                schema = _drop_keyword(schema, place)
    return schema


def masked(schema: Schema, value: Any) -> Any:
    for path in _in_value(schema, value, ()):
        value = put(value, path, MASK)
    return value


def masked_result(definition: Definition, args: dict[str, Any], result: Any) -> Any:
    """A result from a site with Respira's plugin, without the secrets of the playbook and its inputs."""
    values = [get(args, path) for path in _in_value(input_schema(definition), args, ())]
    values += [get(definition, path) for path in secret_paths(definition, lambda _: None)]
    given = sorted((text for _, text in strings(values) if text), key=len, reverse=True)
    result = masked({}, result)
    for path, text in strings(result) if given else ():
        shown = text
        for secret in given:
            if len(secret) >= _SHORTEST_IN_TEXT or secret == text:
                shown = shown.replace(secret, MASK)
        if shown != text:
            result = put(result, path, shown)
    return result


def mask_paths(definition: Definition) -> list[Path]:
    """Where it holds a mask, because someone read it who may not read its secrets."""
    return [path for path, text in strings(definition) if text == MASK]


def masked_at(definition: Definition, paths: Iterable[Path]) -> Definition:
    for path in paths:
        if get(definition, path) is not MISSING:
            definition = put(definition, path, MASK)
    return definition


def known_secrets(definition: Definition, said: Analysis | Playbook) -> set[Known]:
    paths = (to_path(pointer, definition) for pointer in said.secret_values)
    return {_known(path, text) for path in paths if isinstance(text := get(definition, path), str)}


def secret_paths(
    definition: Definition, tool_of: Callable[[Any], Tool | None], known: Collection[Known] = ()
) -> list[Path]:
    schema = get_object(definition, "input_schema")
    paths: list[Path] = [
        ("input_schema", *path, keyword)
        for path in _secret_schemas(schema, ())
        for keyword in _VALUE_KEYWORDS
        if keyword in get_object(schema, *path)
    ]
    for index, step in enumerate(get_list(definition, "steps")):
        args = tool.args if (tool := tool_of(step)) else {}
        paths += _in_value({"properties": {"args": args}}, step, ("steps", index))
    paths += _in_value({}, definition.get("returns"), ("returns",))
    for path, text in strings(definition) if known else ():
        if _known(path, text) in known and not any(path[: len(found)] == found for found in paths):
            paths.append(path)
    return paths


def without_secrets(
    definition: Definition, tool_of: Callable[[Any], Tool | None], known: Collection[Known] = ()
) -> tuple[Definition, list[str]]:
    """The definition with its secrets blanked, and pointers to where they were."""
    paths = secret_paths(definition, tool_of, known)
    return blanked(definition, paths), [to_pointer(path) for path in paths]


def blanked(definition: Definition, paths: Iterable[Path]) -> Definition:
    for path in paths:
        if get(definition, path) is not MISSING:
            definition = put(definition, path, "" if isinstance(path[-1], int) else MISSING)
    return definition


def _known(path: Path, text: str) -> Known:
    return path[-1] if isinstance(path[-1], str) else None, text


def _drop_keyword(schema: Schema, place: Path) -> Schema:
    # Nobody needs to give an input that has a default, though they no longer see that it has.
    if place[-3:-2] == ("properties",) and place[-1] == "default":
        required = (*place[:-3], "required")
        if place[-2] in (names := get_list(schema, *required)):
            schema = put(schema, required, [name for name in names if name != place[-2]])
    dropped: Schema = put(schema, place, MISSING)
    return dropped


def _children(schema: Schema) -> Iterator[Path]:
    yield from ((key,) for key in ("items", "not", "additionalProperties") if get_object(schema, key))
    for keyword in ("properties", "patternProperties"):
        yield from ((keyword, name) for name in get_object(schema, keyword))
    for keyword in ("anyOf", "oneOf", "allOf"):
        yield from ((keyword, index) for index in range(len(get_list(schema, keyword))))


def _schemas(schema: Schema, path: Path) -> Iterator[tuple[Path, Schema]]:
    yield path, schema
    for place in _children(schema):
        yield from _schemas(get_object(schema, *place), (*path, *place))


def _secret_schemas(schema: Schema, path: Path, named: bool = False) -> Iterator[Path]:
    if secret := is_secret(schema) or (named and types_of(schema) != ("boolean",)):
        yield path
    for place in _children(schema):
        telling = place[0] == "properties" and is_telling(str(place[1]))
        if isinstance(child := get(schema, place), dict):
            yield from _secret_schemas(child, (*path, *place), secret or telling)


def _in_value(schema: Schema, value: Any, path: Path, secret: bool = False) -> Iterator[Path]:
    secret = secret or is_secret(schema)
    if isinstance(value, dict | list):
        for key, entry in value.items() if isinstance(value, dict) else enumerate(value):
            named = _names(value, key) and not (isinstance(entry, str | int) and _is_switch(entry))
            yield from _in_value(schema_at(schema, (key,)), entry, (*path, key), secret or named)
    elif (secret and _spells_out(value)) or (isinstance(value, str) and _credentials().search(value)):
        yield path


def _spells_out(value: Any) -> bool:
    if isinstance(value, str):
        return bool(value) and not is_whole_template(value)
    return type(value) in (int, float)


@cache
def _rule() -> dict[str, Any]:
    return dict(json.loads((shipped("bridge") / "schema" / "secret-names.json").read_bytes()))


@cache
def _credentials() -> re.Pattern[str]:
    return re.compile("|".join(_rule()["credentials"]), re.ASCII)


def is_telling(name: str) -> bool:
    return bool(re.search(_rule()["names"], name, re.IGNORECASE))


def _is_switch(value: str | int) -> bool:
    return str(value) in _rule()["switches"]


def _names(container: Any, key: str | int) -> bool:
    beside = _rule()["name_keys"] if key in _rule()["value_keys"] else ()
    return isinstance(key, str) and any(map(is_telling, (key, *(get_text(container, n) for n in beside))))
