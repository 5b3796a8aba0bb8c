"""What holds for every tool, and the reference that is made from them."""

import os
import re
from itertools import groupby
from pathlib import Path

from respira_tui.starters import starters

HERE = Path(__file__).parent
MANUAL = HERE.parents[1] / "docs" / "tools.md"
MARK = "<!-- `make docs` writes the rest from the catalogue. -->\n"
# `has_id` is a number to compare with, not an object to choose.
HOLDS_AN_ID = re.compile(r"(^|(?<!^has)_)ids?$|parent$|^featured_media$")


def kind(schema):
    if "enum" in schema:
        return ", ".join(f"`{choice}`" for choice in schema["enum"] if choice != "")
    if schema.get("type") == "array":
        return f"list of {kind(schema['items'])}"
    if schema.get("contentMediaType") == "text/html":
        return "HTML"
    types = schema.get("type", "any")
    return schema.get("format") or (types if isinstance(types, str) else " or ".join(types))


def fields(schema):
    def one(name, field):
        inner = field.get("items", {}).get("properties")
        return f"`{name}`" + (f" (each: {', '.join(inner)})" if inner and len(inner) < 16 else "")

    return ", ".join(one(*entry) for entry in schema.get("properties", {}).items())


def section(tool, described):
    """`described` has the arguments of the tools above, so that each is spelt out once."""
    marks = ["Writes" if tool.writes else "Reads", f"needs `{tool.capability}`"]
    lines = [
        f"### `{tool.name}`",
        "",
        f"{tool.description} {'; '.join(marks)}{'' if tool.plain else '; ours'}.",
        "",
    ]
    rows, repeated, arguments = [], {}, tool.args.get("properties", {})
    for name, field in arguments.items():
        required = "*" * (name in tool.args.get("required", []))
        meaning = field.get("description", "").replace("|", "\\|")
        row = f"| `{name}`{required} | {kind(field)} | {meaning} |"
        first = described.setdefault(row, tool.name)
        if required or first == tool.name:
            rows.append(row)
        else:
            repeated.setdefault(first, []).append(f"`{name}`")
    if rows:
        lines += ["| Argument | Type | Meaning |", "|---|---|---|", *rows, ""]
    lines += [f"- As in `{first}`: {', '.join(names)}" for first, names in repeated.items()]
    aliases = [
        f"`{a}` for `{name}`" for a, name in tool.aliases.items() if name in arguments and a not in arguments
    ]
    lines += [f"- Also takes {', '.join(aliases)}"] * bool(aliases)
    result = fields(tool.result) or tool.result["description"]
    first = described.setdefault(result, tool.name)
    return [*lines, f"- Result: {result if first == tool.name else f'as `{first}`'}", ""]


def reference(tools):
    groups = list(dict.fromkeys(tool.group for tool in tools))
    lines, described = [""], {}
    for group, members in groupby(sorted(tools, key=lambda t: groups.index(t.group)), lambda t: t.group):
        lines += [f"## {group}", ""]
        for tool in members:
            lines += section(tool, described)
    return "\n".join(lines)


def test_the_reference_is_current(site):
    introduction = MANUAL.read_text(encoding="utf-8").partition(MARK)[0]
    current = introduction + MARK + reference(site.catalogue.callable_tools)
    if os.environ.get("WRITE_DOCS"):
        MANUAL.write_text(current, encoding="utf-8")

    assert MANUAL.read_text(encoding="utf-8") == current, "Run `make docs`."
    assert [name for name in starters() if f"`{name}`" not in introduction] == []


def test_every_id_can_be_picked(site):
    def pickers(schema, name=""):
        if "integer" in schema.get("type", "") and HOLDS_AN_ID.search(name):
            yield schema["x-picker"]["kind"]
        for key, field in schema.get("properties", {}).items():
            yield from pickers(field, key)
        if "items" in schema:
            yield from pickers(schema["items"], name)

    kinds = {kind for tool in site.catalogue.callable_tools for kind in pickers(tool.args)}

    assert kinds == {"post", "term", "media", "user", "menu", "menu_item", "comment"}
    found = {kind for kind in kinds if [choice.id for choice in site.search(kind, "1")][:1] == [1]}
    assert found == {"post", "term", "user", "comment"}
