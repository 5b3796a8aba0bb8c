"""The site's schemas as MCP clients take them. One that a strict client rejects would cost the whole list."""

from collections.abc import Callable
from typing import Any

from respira_tui.mcp.names import is_key
from respira_tui.playbook.format.models import Schema

_ALTERNATIVES = ("anyOf", "oneOf", "allOf")
_FILE = "Give base64, a data URL or a web address. This server reads no path."


def record(properties: dict[str, Schema], *required: str) -> Schema:
    schema = {"type": "object", "properties": properties, "additionalProperties": False}
    return schema | ({"required": list(required)} if required else {})


def input_schema(schema: Schema) -> Schema:
    """Models' APIs refuse alternatives at the top. The site still enforces them."""
    plain = {
        keyword: value for keyword, value in _to_draft_2020(schema).items() if keyword not in _ALTERNATIVES
    }
    return {"properties": {}} | plain | {"type": "object"}


def tool_schema(schema: Schema) -> Schema:
    """Without the keys that only a form suggests, such as each plugin's meta: they can double its size."""
    plain = input_schema(schema)
    return plain | {"properties": {name: _unsuggested(rule) for name, rule in plain["properties"].items()}}


def outcome_schema(result: Schema) -> Schema:
    return {
        "type": "object",
        "properties": {
            "status": {"type": "string", "description": "succeeded, proposed, previewed or failed."},
            "session_id": {"type": ["string", "null"], "description": "Its session, if it has one."},
            "result": _types_only(result),
            "error": {"type": "object", "description": "Its code, message, pointer and hint."},
        },
        "required": ["status", "session_id"],
    }


def _to_draft_2020(schema: Schema) -> Schema:
    """Draft 2020-12, from what may be WordPress's draft 4, and without the hints for forms."""
    kept = {k: v for k, v in schema.items() if not k.startswith("x-") and k not in ("$schema", "$id")}
    if not isinstance(kept.get("required", []), list):
        del kept["required"]
    for bound in ("minimum", "maximum"):
        exclusive = f"exclusive{bound.title()}"
        if isinstance(kept.get(exclusive), bool) and kept.pop(exclusive) and bound in kept:
            kept[exclusive] = kept.pop(bound)
    if kept.get("format") == "file":
        del kept["format"]
        kept["description"] = f"{kept.get('description', '')} {_FILE}".strip()
    if kept.get("type") == "array":
        kept.setdefault("items", {})
    return _map_children(kept, _to_draft_2020)


def _unsuggested(rule: Any) -> Any:
    if not (isinstance(rule, dict) and "properties" in rule and "additionalProperties" in rule):
        return rule
    any_key = {} if rule["additionalProperties"] is True else rule["additionalProperties"]
    return rule | {"properties": {key: own for key, own in rule["properties"].items() if own != any_key}}


def _types_only(schema: Schema) -> Schema:
    """Clients check a result after its writes, so its schema keeps the types and demands nothing else."""
    kept: Schema = {k: schema[k] for k in ("type", "description", "properties", "items") if k in schema}
    if "properties" in kept:
        # A result keeps its own keys. Those that a client would refuse are only left undescribed.
        kept["properties"] = {key: rule for key, rule in dict(kept["properties"]).items() if is_key(key)}
    if kept.get("type") == "array":
        kept.setdefault("items", {})
    return _map_children(kept, _types_only)


def _map_children(schema: Schema, convert: Callable[[Schema], Schema]) -> Schema:
    def child(value: Any) -> Any:
        return convert(value) if isinstance(value, dict) else value

    mapped = dict(schema)
    for keyword, value in schema.items():
        if keyword in ("items", "additionalProperties", "not"):
            mapped[keyword] = child(value)
        elif keyword in ("properties", "patternProperties"):
            mapped[keyword] = {name: child(rule) for name, rule in dict(value).items()}
        elif keyword in _ALTERNATIVES:
            mapped[keyword] = [child(rule) for rule in value]
    return mapped
