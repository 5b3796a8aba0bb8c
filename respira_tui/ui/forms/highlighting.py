"""Colours for block markup, HTML and Markdown."""

import re
from collections.abc import Iterator

from respira_tui.playbook.format.fields import Field

Mark = tuple[int, int, str]

_HTML = re.compile(
    r"<!--\s*(?P<block>/?wp:[\w/-]+)(?P<settings>(?s:.)*?)-->|<!--(?s:.)*?-->|</?(?P<tag>[A-Za-z][\w:-]*)[^<>]*>"
)
_QUOTED = re.compile(r'(?<=[=:])"[^"]*"')
_MARKDOWN = re.compile(
    r"(?P<strong>^#{1,6} .*|\*\*[^*\n]+\*\*)|(?P<muted>\]\([^)\n]*\)|`[^`\n]+`)", re.MULTILINE
)
# Markup that starts this far outside the view is still found, at the same cost in a text of any length.
_REACH = 2000


def is_html(field: Field, text: str) -> bool:
    return field.schema.get("contentMediaType") == "text/html" or bool(_HTML.search(text, 0, _REACH))


def markup_marks(field: Field, text: str, start: int, end: int) -> Iterator[Mark]:
    """For the part of `text` between `start` and `end`."""
    html = is_html(field, text)
    for found in (_HTML if html else _MARKDOWN).finditer(text, max(start - _REACH, 0), end + _REACH):
        if found.end() <= start or found.start() >= end:
            continue
        if not html:
            yield *found.span(), found.lastgroup or ""
            continue
        yield *found.span(), "muted"
        if found["block"] or found["tag"]:
            yield (
                (*found.span("block"), "strong warning") if found["block"] else (*found.span("tag"), "accent")
            )
            yield from ((*value.span(), "success") for value in _QUOTED.finditer(text, *found.span()))
