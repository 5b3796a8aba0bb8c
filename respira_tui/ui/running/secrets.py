"""Keeping secret inputs off the screen."""

from typing import Any

from respira_tui.playbook.pointers import get_object

MASK = "••••••"


def masked(schema: Any, value: Any) -> Any:
    schema = get_object(schema)
    if schema.get("writeOnly") is True or schema.get("format") == "password":
        return MASK
    if isinstance(value, dict):
        others = schema.get("additionalProperties")
        return {k: masked(get_object(schema, "properties", k) or others, v) for k, v in value.items()}
    if isinstance(value, list):
        return [masked(schema.get("items"), entry) for entry in value]
    return value
