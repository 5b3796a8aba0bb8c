"""An input as a person sees it (a name, a kind, required or not), over its JSON Schema."""

import re
from typing import Any

from respira_tui.playbook.editing.edits import free_name
from respira_tui.playbook.editing.references import rewrite
from respira_tui.playbook.format.models import Definition, Schema
from respira_tui.playbook.format.pointers import MISSING, get, get_list, get_object, put, rename_key
from respira_tui.playbook.format.schema import is_secret, types_of
from respira_tui.playbook.format.templates import SEGMENT

INPUTS = ("input_schema", "properties")

KINDS: dict[str, Schema] = {
    "text": {"type": "string"},
    "long text": {"type": "string", "x-multiline": True},
    "HTML": {"type": "string", "contentMediaType": "text/html", "x-multiline": True},
    "whole number": {"type": "integer"},
    "number": {"type": "number"},
    "yes or no": {"type": "boolean"},
    "date": {"type": "string", "format": "date"},
    "URL": {"type": "string", "format": "uri"},
    "email": {"type": "string", "format": "email"},
    "secret": {"type": "string", "format": "password", "writeOnly": True},
    "file": {"type": "string", "format": "file"},
    **{
        kind: {"type": "integer", "x-picker": {"kind": kind}}
        for kind in ("post", "term", "media", "user", "menu")
    },
    "list": {"type": "array", "items": {"type": "string"}},
    "list of numbers": {"type": "array", "items": {"type": "integer"}},
    "object": {"type": "object"},
}
_KIND_KEYS = {key for schema in KINDS.values() for key in schema}
_LIMITS = {
    "string": {"minLength": "integer", "maxLength": "integer", "pattern": "string"},
    "integer": {"minimum": "number", "maximum": "number"},
    "number": {"minimum": "number", "maximum": "number"},
    "array": {"minItems": "integer", "maxItems": "integer"},
}


def kind_of(schema: Schema) -> str:
    types = types_of(schema)
    if is_secret(schema):
        return "secret"
    if types == ("array",):
        return "list of numbers" if types_of(get_object(schema, "items")) == ("integer",) else "list"
    for key in ("x-picker", "contentMediaType", "format", "x-multiline", "type"):
        path = (key, "kind") if key == "x-picker" else (key,)
        for kind, made in KINDS.items():
            if key in made and get(made, path) == get(schema, path):
                return kind
    return " or ".join(types) or "any"


def input_form(definition: Definition, name: str) -> tuple[Schema, dict[str, Any]]:
    """The schema and the values of the form that edits one input."""
    schema = get_object(definition, *INPUTS, name)
    kind, types = kind_of(schema), types_of(schema)
    typed = {key: schema[key] for key in (*_KIND_KEYS, "enum") if key in schema}
    fields: dict[str, Schema] = {
        "name": {"type": "string", "x-select": True, "description": "Renaming it rewrites every use."},
        "kind": {
            "enum": list(dict.fromkeys([*KINDS, kind])),
            "description": "Decides how a run asks for it.",
        },
        "required": {"type": "boolean", "description": "A run is refused without it."},
        "title": {"type": "string", "description": "Shown in the run form in place of the name."},
        "description": {"type": "string", "description": "Help for the people and agents who run it."},
    }
    if kind not in ("secret", "file"):
        fields["default"] = typed | {"description": "Used when a run leaves it out."}
    if kind in ("text", "whole number", "number"):
        about = "The only values that it may have."
        fields["enum"] = {"title": "choices", "type": "array", "items": KINDS[kind], "description": about}
    if "x-picker" in schema and kind in ("post", "term"):
        about = "Search only this post type." if kind == "post" else "Search only this taxonomy."
        fields["subtype"] = {"title": "within", "type": "string", "description": about}
    for key, json_type in _LIMITS.get(types[0] if types else "", {}).items():
        fields[key] = {"type": json_type, "x-advanced": True}
    values = {key: schema[key] for key in fields if key in schema}
    values |= {
        "name": name,
        "kind": kind,
        "required": name in get_list(definition, "input_schema", "required"),
    }
    values = put(values, ("subtype",), get(schema, ("x-picker", "subtype")))
    return {"properties": fields, "required": ["name", "kind"]}, values


def set_detail(definition: Definition, name: str, key: str, value: Any) -> Definition:
    """Apply one field of `input_form`, other than the name. The rest of the schema stays as it is."""
    schema = get_object(definition, *INPUTS, name)
    if key == "required":
        return _require(definition, name, value is True)
    if key != "kind":
        schema = put(schema, ("x-picker", key) if key == "subtype" else (key,), value)
    elif isinstance(value, str) and value in KINDS and value != kind_of(schema):
        stale = set(_KIND_KEYS)
        if KINDS[value]["type"] != schema.get("type") or value in ("secret", "file"):
            stale |= {"default", "enum", "examples", "properties", "required"}
        schema = KINDS[value] | {k: kept for k, kept in schema.items() if k not in stale}
    changed: Definition = put(definition, (*INPUTS, name), schema)
    return changed


def add_input(definition: Definition, name: str, like: Schema | None = None) -> tuple[Definition, str]:
    """`like` is the schema of the argument that it is meant for."""
    name = free_name(name, get_object(definition, *INPUTS))
    kind = kind_of(like or {})
    # An HTML input goes into pages unescaped, which only a deliberate choice may allow.
    schema = dict(KINDS[kind if kind in KINDS and kind != "HTML" else "text"])
    if like and get_list(like, "enum"):
        schema["enum"] = like["enum"]
    definition = put(definition, ("input_schema", "type"), "object")
    return _require(put(definition, (*INPUTS, name), schema), name, True), name


def name_fault(definition: Definition, old: str, name: str) -> str | None:
    if not re.fullmatch(SEGMENT, name):
        return "Use letters, digits, _ and -."
    return (
        f"There is already an input {name}."
        if name != old and name in get_object(definition, *INPUTS)
        else None
    )


def rename_input(definition: Definition, old: str, name: str) -> Definition:
    definition = rewrite(rename_key(definition, (*INPUTS, old), name), f"input.{old}", f"input.{name}")
    if old in (required := get_list(definition, "input_schema", "required")):
        definition = put(definition, ("input_schema", "required", required.index(old)), name)
    return definition


def move_input(definition: Definition, name: str, by: int) -> Definition:
    inputs = get_object(definition, *INPUTS)
    names = [other for other in inputs if other != name]
    names.insert(max(list(inputs).index(name) + by, 0), name)
    moved: Definition = put(definition, INPUTS, {other: inputs[other] for other in names})
    return moved


def delete_input(definition: Definition, name: str) -> Definition:
    return _require(put(definition, (*INPUTS, name), MISSING), name, False)


def _require(definition: Definition, name: str, required: bool) -> Definition:
    names = get_list(definition, "input_schema", "required")
    if (name in names) != required:
        names = [*names, name] if required else [other for other in names if other != name]
        definition = put(definition, ("input_schema", "required"), names or MISSING)
    return definition
