"""`--arg content=@post.md`: a text file as the value of an argument that is not an upload."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import TYPE_CHECKING

from respira_tui.errors import RespiraError
from respira_tui.playbook.format.markdown_uses import Use, use_of_argument, uses_of_input
from respira_tui.playbook.format.pointers import get_object

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    from respira_tui.playbook.format.models import Schema
    from respira_tui.site.api import Args, Site

_MARKDOWN = (".md", ".markdown", ".mdown", ".mkd")
_NOT_TEXT = (".doc", ".docx", ".odt", ".pages", ".pdf", ".rtf")
# As the site's limit on a run's input.
_MOST_BYTES = 16 << 20


def for_tool(site: Site, schema: Schema, paths: Mapping[str, str]) -> Args:
    return _values(
        site, schema, paths, lambda name: {use_of_argument(get_object(schema, "properties", name))}
    )


def for_playbook(site: Site, playbook_id: str, paths: Mapping[str, str]) -> Args:
    definition = site.playbook(playbook_id).definition

    def uses(name: str) -> set[Use]:
        return uses_of_input(definition, name, {tool.name: tool for tool in site.catalogue.tools})

    return _values(site, get_object(definition, "input_schema"), paths, uses)


def _values(site: Site, schema: Schema, paths: Mapping[str, str], uses: Callable[[str], set[Use]]) -> Args:
    values = {}
    for name, given in paths.items():
        field, path = get_object(schema, "properties", name), Path(given).expanduser()
        if "file" in (field.get("format"), get_object(field, "items").get("format")):
            continue
        values[name] = text = _read(name, path)
        found = uses(name) if path.suffix.lower() in _MARKDOWN else set()
        if found == {"blocks"}:
            values[name] = site.request("POST", "/markdown", text=text)["content"]
        elif found - {"text"}:
            raise RespiraError(
                "respira_invalid_markdown",
                f"{path} is Markdown, and {name!r} goes where visitors would see its marks as text.",
                hint=f"In a playbook, write {{{{input.{name} | markdown}}}} in a post's content."
                " To send the text as it is, name the file .txt.",
            )
    return values


def _read(name: str, path: Path) -> str:
    def refusal(cause: str, hint: str = "Save it as Markdown, HTML or plain text, in UTF-8.") -> RespiraError:
        return RespiraError(
            "respira_file_unreadable", f"Cannot read {path} for {name!r}: {cause}.", hint=hint
        )

    try:
        with path.open("rb") as file:
            content = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise refusal(str(error.strerror), "To give text that begins with @, use --args with JSON.") from None
    if len(content) > _MOST_BYTES:
        raise refusal(f"it is past the limit of {_MOST_BYTES >> 20} MB", "")
    if path.suffix.lower() in _NOT_TEXT:
        raise refusal("it is not a text file")
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeError:
        raise refusal("it is not UTF-8 text") from None
    if "\0" in text:
        raise refusal("it is not a text file")
    if not text.strip():
        raise refusal("it is empty", f"To clear the value, write --arg {name}=")
    return re.sub(r"\r\n?", "\n", text).rstrip("\n")
