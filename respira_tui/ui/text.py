"""A site's text, made safe to show. Never give a widget such text as a plain `str`: it would read markup."""

import json
from typing import Any

from textual.content import Content
from textual.strip import Strip
from textual.style import Style
from textual.visual import Visual
from textual.widget import Widget

from respira_tui.text import one_line, printable

MUTED = "$text-muted"

# No pane is wider, and measuring a megabyte to show one row of it is slow.
_LONGEST_LINE = 500


def line(text: str, style: str = "") -> Content:
    """Text for one row."""
    return _styled(one_line(text[:_LONGEST_LINE]), style)


def block(text: str, style: str = "") -> Content:
    """Text that keeps its line breaks."""
    return _styled(printable(text).expandtabs(4), style)


def value_text(value: Any) -> str:
    """A string as it is, anything else as JSON."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def dotted(*parts: Content | str | None) -> Content:
    """The parts that are not empty, with dots between."""
    shown = [line(part) if isinstance(part, str) else part for part in parts if part]
    return Content.styled(" · ", MUTED).join(shown)


def to_strip(widget: Widget, row: Content, width: int, style: Style) -> Strip:
    """One row for `render_line`, with the theme's colours filled in."""
    strips = Visual.to_strips(widget, row.truncate(width, pad=True), width, 1, style, apply_selection=False)
    return strips[0] if strips else Strip.blank(width)


def _styled(text: str, style: str) -> Content:
    return Content.styled(text, style) if style else Content(text)
