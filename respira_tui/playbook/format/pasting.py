"""What pasted text means for a list or an object."""

import json
import re
from typing import Any

from respira_tui.playbook.format.fields import Field, schema_at, to_value
from respira_tui.playbook.format.models import Schema
from respira_tui.playbook.format.numbers import read_json
from respira_tui.playbook.format.pointers import get_object
from respira_tui.playbook.format.schema import types_of

_PAIR = re.compile(r"([^\t]+)\t(.*)|([\w.-]+) *(?:=|: )(.*)")


def entries_in(text: str, schema: Schema) -> list[Any]:
    """A JSON list, or an entry for each line or spreadsheet cell. `schema` is the list's."""
    item = get_object(schema, "items")
    if types_of(item) in (("object",), ("array",)):
        found = _json(text, "JSON")
        return found if isinstance(found, list) else [found]
    try:
        found = read_json(text)
    except ValueError:
        found = None
    if isinstance(found, list):
        # A list of texts takes 2024 as "2024".
        as_text = types_of(item) == ("string",)
        return [str(each) if as_text and type(each) in (int, float) else each for each in found]
    return [_typed(cell, item) for cell in re.split("[\n\t]", text) if cell.strip()]


def members_in(text: str, schema: Schema) -> dict[str, Any]:
    """A JSON object, or lines of a name and a value. Raises ValueError, with the reason, for other text."""
    wanted = "a JSON object, or lines such as name: value"
    pairs = [_PAIR.fullmatch(line.strip(" ")) for line in text.split("\n") if line.strip()]
    if all(pairs) and not text.lstrip().startswith("{"):
        named = [((p[1] or p[3]).strip(), p[2] or p[4] or "") for p in pairs if p]
        return {name: _typed(value, schema_at(schema, (name,))) for name, value in named}
    if not isinstance(found := _json(text, wanted), dict):
        raise ValueError(f"Nothing was pasted: this takes {wanted}.")
    return found


def _typed(text: str, schema: Schema) -> Any:
    return to_value(Field((0,), "text", "", schema), text.strip())


def _json(text: str, wanted: str) -> Any:
    try:
        return read_json(text)
    except ValueError as error:
        broken = isinstance(error, json.JSONDecodeError) and text.lstrip().startswith(("{", "["))
        raise ValueError(
            f"Nothing was pasted: this takes {wanted}." + (f" {error}." if broken else "")
        ) from error
