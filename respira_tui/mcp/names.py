"""Names that every client takes. One that Claude's API or Cursor refuses fails the whole conversation."""

import hashlib
import re
import unicodedata
from typing import Any

from respira_tui.playbook.format.models import Schema
from respira_tui.playbook.format.pointers import get_list, get_object

# Clients put the server's name in front, within 64 characters.
LONGEST_TOOL_NAME = 53
_LONGEST_KEY = 64
_KEY = re.compile(rf"[A-Za-z0-9_.-]{{1,{_LONGEST_KEY}}}")
_ALTERNATIVES = ("anyOf", "oneOf", "allOf")


def tool_name(name: str) -> str:
    if re.fullmatch(rf"[A-Za-z0-9_-]{{1,{LONGEST_TOOL_NAME}}}", name):
        return name
    return _with_hash(_ascii(name).replace(".", "_"), name, LONGEST_TOOL_NAME)


def is_key(key: str) -> bool:
    return bool(_KEY.fullmatch(key))


def with_plain_keys(schema: Any, aliases: dict[str, str] | None = None) -> Any:
    """The schema with an ASCII name for each property that lacks one. `with_own_keys` is the way back."""
    if not isinstance(schema, dict):
        return schema
    aliases = aliases or _aliases(schema)
    plain = dict(schema)
    for keyword, value in schema.items():
        if keyword == "properties":
            plain[keyword] = {
                aliases.get(key, key): _titled(with_plain_keys(rule), key if key in aliases else "")
                for key, rule in value.items()
            }
        elif keyword == "required":
            plain[keyword] = [aliases.get(key, key) for key in value]
        elif keyword in _ALTERNATIVES:
            plain[keyword] = [with_plain_keys(rule, aliases) for rule in value]
        elif keyword in ("items", "additionalProperties", "not"):
            plain[keyword] = with_plain_keys(value)
        elif keyword == "patternProperties":
            plain[keyword] = {pattern: with_plain_keys(rule) for pattern, rule in value.items()}
    return plain


def with_own_keys(schema: Any, value: Any) -> Any:
    """A value under the names of the site's own schema. Those are taken too."""
    forms = _forms(schema)
    if isinstance(value, list):
        items = next((form["items"] for form in forms if form.get("items")), None)
        return [with_own_keys(items, entry) for entry in value] if items else value
    if not (isinstance(value, dict) and forms):
        return value
    own = {alias: key for key, alias in _aliases(schema).items() if key not in value}
    renamed: dict[Any, Any] = {own.get(key, key): entry for key, entry in value.items()}
    return {key: with_own_keys(_rule_for(forms, key), entry) for key, entry in renamed.items()}


def _forms(schema: Any) -> list[Schema]:
    """The schema and its alternatives, which all describe the same value."""
    if not isinstance(schema, dict):
        return []
    return [
        schema,
        *(form for word in _ALTERNATIVES for one in get_list(schema, word) for form in _forms(one)),
    ]


def _rule_for(forms: list[Schema], key: str) -> Any:
    named = (get_object(form, "properties").get(key) for form in forms)
    patterned = (rule for form in forms for rule in get_object(form, "patternProperties").values())
    others = (get_object(form, "additionalProperties") for form in forms)
    return next(filter(None, (*named, *patterned, *others)), None)


def _aliases(schema: Schema) -> dict[str, str]:
    keys = [
        key
        for form in _forms(schema)
        for key in (*get_object(form, "properties"), *get_list(form, "required"))
    ]
    taken, aliases = set(keys), {}
    for key in dict.fromkeys(key for key in keys if not is_key(key)):
        alias = _ascii(key)
        aliases[key] = alias if is_key(alias) and alias not in taken else _with_hash(alias, key, _LONGEST_KEY)
        taken.add(aliases[key])
    return aliases


def _titled(rule: Any, key: str) -> Any:
    """The site's messages use the real name, so the agent is told it."""
    if not (key and isinstance(rule, dict)):
        return rule
    return rule | {"description": f'"{key}" on the site. {rule.get("description", "")}'.strip()}


def _ascii(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name.replace("ß", "ss"))
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return re.sub(r"[^A-Za-z0-9_.-]+", "_", bare).strip("_")


def _with_hash(start: str, name: str, longest: int) -> str:
    digest = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:6]
    return f"{start[: longest - len(digest) - 1] or 'field'}_{digest}"
