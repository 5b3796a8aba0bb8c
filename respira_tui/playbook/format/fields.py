"""The rows of a form, from a schema and its values, and how each row's text stands for a value."""

import json
from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from respira_tui.formats import in_words
from respira_tui.playbook.format.models import Schema
from respira_tui.playbook.format.numbers import read_json
from respira_tui.playbook.format.pointers import MISSING, Path, get, get_list, get_object, get_text, put
from respira_tui.playbook.format.schema import is_secret, types_of

# `object` and `list` head their entries. `key` names a new entry of an object, `entry` adds an object or a
# list to a list, and `more` unfolds the advanced fields.
Kind = Literal[
    "text", "lines", "choice", "switch", "picker", "file", "object", "list", "key", "entry", "more"
]


@dataclass(frozen=True, slots=True)
class Field:
    path: Path
    kind: Kind
    label: str
    schema: Schema
    depth: int = 0
    required: bool = False
    named_by_user: bool = False  # a key that the schema does not list

    @property
    def id(self) -> tuple[Path, str]:
        """Stays the same while the value changes."""
        return self.path, self.kind if self.kind in ("key", "more") else ""

    @property
    def holds_value(self) -> bool:
        return self.kind not in ("key", "entry", "more")

    @property
    def in_list(self) -> bool:
        return bool(self.path) and isinstance(self.path[-1], int)

    @property
    def secret(self) -> bool:
        return is_secret(self.schema)

    @property
    def picker(self) -> dict[str, Any]:
        return get_object(self.schema, "x-picker")

    @property
    def choices(self) -> list[Any]:
        allowed = [choice for choice in get_list(self.schema, "enum") if choice is not None]
        return allowed or ([] if self.secret else get_list(self.schema, "examples"))


def build_fields(schema: Schema, values: Any, unfolded: Container[Path] = ()) -> list[Field]:
    """`unfolded` holds the objects whose advanced fields show, and the empty containers that were opened."""
    return list(_members(_for_subject(schema, values), values, (), 0, unfolded))


def titled(schema: Schema) -> Schema:
    """With a title in words for each member that has none, for people who never see the names."""
    if members := get_object(schema, "properties"):
        titles = {
            name: {"title": in_words(name)} | titled(get_object(member)) for name, member in members.items()
        }
        schema = schema | {"properties": titles}
    return schema | {"items": titled(items)} if (items := get_object(schema, "items")) else schema


def to_text(field: Field, value: Any) -> str:
    if value is MISSING or (field.kind in ("object", "list") and isinstance(value, dict | list)):
        return ""
    if isinstance(value, str) and (not value or types_of(field.schema) or to_value(field, value) == value):
        return value
    return json.dumps(value, ensure_ascii=False)


def to_value(field: Field, text: str) -> Any:
    """Text that is not of the field's type stays text, for a check to point at."""
    if not text:
        return "" if field.in_list or field.named_by_user else MISSING
    for choice in get_list(field.schema, "enum"):
        if text == (choice if isinstance(choice, str) else json.dumps(choice)):
            return choice
    types = types_of(field.schema)
    if types == ("string",):
        return text
    try:
        value = read_json(text)
    except ValueError:
        return text
    if not types or "string" in types:
        # As a number, a price such as 1.50 would lose its zero.
        value = text if isinstance(value, int | float) and json.dumps(value) != text else value
    if not types:
        return value
    fits = {
        bool: "boolean" in types,
        int: "integer" in types or "number" in types,
        float: "number" in types,
        list: "array" in types,
        dict: "object" in types,
    }
    return value if fits.get(type(value)) else text


def with_value(schema: Schema, values: Any, path: Path, value: Any) -> Any:
    """An optional container goes with its last entry, so that trying a field leaves no trace."""
    values = put(values, path, value)
    while value is MISSING and len(path) > 1 and get(values, path[:-1]) in ({}, []):
        path = path[:-1]
        if isinstance(path[-1], int) or path[-1] in get_list(schema_at(schema, path[:-1]), "required"):
            break
        values = put(values, path, MISSING)
    return values


def schema_at(schema: Schema, path: Path) -> Schema:
    for key in path:
        if isinstance(key, int):
            schema = get_object(schema, "items")
        else:
            schema = get_object(schema, "properties", key) or get_object(schema, "additionalProperties")
    return schema


def _for_subject(schema: Schema, values: Any) -> Schema:
    """Without the custom fields of other post types and taxonomies than the one that the arguments name."""

    def applies(member: Any) -> bool:
        named = [
            get_text(values, argument) or get_text(schema, "x-subject", argument)
            for argument in get_list(member, "x-only-for", "arguments")
        ]
        known = [name for name in named if name and "{{" not in name]
        return not known or known[0] in get_list(member, "x-only-for", "values")

    for name, argument in get_object(schema, "properties").items():
        members = get_object(argument, "properties")
        if others := [
            key for key in members if not applies(members[key]) and get(values, (name, key)) is MISSING
        ]:
            kept = {key: member for key, member in members.items() if key not in others}
            schema = put(schema, ("properties", name, "properties"), kept)
    return schema


def _variant(schema: Schema, value: Any) -> Schema:
    """The form that an object's `x-chosen-by` key names, such as a row's layout. That key stays a choice."""
    if key := get_text(schema, "x-chosen-by"):
        for form in get_list(schema, "anyOf"):
            if get(form, ("properties", key, "const")) == get_text(value, key):
                chosen: Schema = put(form, ("properties", key), get_object(schema, "properties", key))
                return chosen | {"required": [key]}
    return schema


def _kind(schema: Schema, value: Any) -> Kind:
    types = types_of(schema)
    if schema.get("format") == "file":
        return "file"
    if isinstance(value, dict | list):
        return "object" if isinstance(value, dict) else "list"
    if get_list(schema, "enum"):
        return "choice"
    if types in (("object",), ("array",)):
        return "object" if types == ("object",) else "list"
    if types == ("boolean",):
        return "switch"
    if get_object(schema, "x-picker"):
        return "picker"
    return "lines" if schema.get("x-multiline") or (isinstance(value, str) and "\n" in value) else "text"


def _members(
    schema: Schema, value: Any, path: Path, depth: int, unfolded: Container[Path]
) -> Iterator[Field]:
    schema = _variant(schema, value)
    declared, given = get_object(schema, "properties"), get_object(value)
    required = get_list(schema, "required")
    folded = []
    for key in declared | given:
        member = schema_at(schema, (key,))
        if member.get("x-hidden"):
            continue
        if member.get("x-advanced") and key not in given and key not in required and path not in unfolded:
            folded.append(key)
        elif member.get("x-inline") and not isinstance(given.get(key), str):
            inner = given.get(key)
            yield from _members(_for_subject(member, inner), inner, (*path, key), depth, unfolded)
        else:
            kind, label = _kind(member, given.get(key)), get_text(member, "title") or key
            field = Field((*path, key), kind, label, member, depth, key in required, key not in declared)
            yield from _with_entries(field, given.get(key, MISSING), unfolded)
    if folded:
        yield Field(path, "more", f"{len(folded)} more", {"description": ", ".join(folded)}, depth)
    others = schema.get("additionalProperties")
    if others or isinstance(others, dict) or (others is None and path and not declared):
        yield Field(path, "key", "+", {"description": get_text(schema, "description")}, depth)


def _with_entries(field: Field, value: Any, unfolded: Container[Path]) -> Iterator[Field]:
    yield field
    if isinstance(value, str) or not (value is not MISSING or field.required or field.path in unfolded):
        return
    if field.kind == "object":
        yield from _members(field.schema, value, field.path, field.depth + 1, unfolded)
    elif field.kind == "list":
        shared = {
            key: field.schema[key] for key in ("x-picker", "description", "writeOnly") if key in field.schema
        }
        schema, entries = shared | get_object(field.schema, "items"), get_list(value)
        for index, entry in enumerate(entries):
            row = Field((*field.path, index), _kind(schema, entry), str(index + 1), schema, field.depth + 1)
            yield from _with_entries(row, entry, unfolded)
        kind = _kind(schema, MISSING)
        kind = "entry" if kind in ("object", "list") else kind
        yield Field((*field.path, len(entries)), kind, "+", schema, field.depth + 1)
