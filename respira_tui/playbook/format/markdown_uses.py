"""What a playbook or a tool does with a value, so that Markdown never reaches a page as its marks."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal

from respira_tui.playbook.format.models import Definition, Schema, Tool
from respira_tui.playbook.format.pointers import get_list, get_object, get_text, strings
from respira_tui.playbook.format.templates import find_templates, is_whole_template

# As it is; as blocks; or in HTML where neither would show properly.
Use = Literal["text", "blocks", "inline"]


def use_of_argument(schema: Schema) -> Use:
    if schema.get("x-document"):
        return "blocks"
    return "inline" if schema.get("contentMediaType") == "text/html" else "text"


def uses_of_input(definition: Definition, name: str, tools: Mapping[str, Tool]) -> set[Use]:
    is_html = get_text(definition, "input_schema", "properties", name, "contentMediaType") == "text/html"
    uses: set[Use] = set()
    for text, schema in _arguments(definition, tools):
        for template in find_templates(text):
            if f"input.{name}" not in (path.text for path in template.paths):
                continue
            filters = {word.text for word in template.filters}
            use = "text" if "markdown" in filters else use_of_argument(schema)
            is_escaped = not (is_html or "raw" in filters or is_whole_template(text))
            uses.add("inline" if use == "blocks" and is_escaped else use)
    return uses


def _arguments(definition: Definition, tools: Mapping[str, Tool]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each text in a step's arguments, with the schema of its place."""
    for step in get_list(definition, "steps"):
        tool = tools.get(get_text(step, "tool"))
        for path, text in strings(get_object(step, "args")):
            schema = tool.args if tool else {}
            for key in path:
                schema = get_object(schema, "items") or get_object(schema, "properties", key)
            yield text, schema
