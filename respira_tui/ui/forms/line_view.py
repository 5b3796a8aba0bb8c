"""A pane that draws its own lines.

A widget for each row would cost tens of milliseconds whenever the rows change, and repaint whole rows at
each key. This sends the terminal only the lines that differ, up to their last changed cell.
"""

from itertools import zip_longest

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.geometry import Offset, Region, Size
from textual.strip import Strip
from textual.widget import Widget

from respira_tui.ui.forms.lines import Line, fit, width_of


class LineView(Widget, can_focus=True):
    ALLOW_SELECT = False
    COMPONENT_CLASSES = {
        f"line--{name}"
        for name in (
            *("muted", "faint", "rule", "strong", "accent", "template", "error", "warning", "success"),
            *("field", "menu", "current", "resting", "cursor", "selection", "match", "invalid"),
        )
    }
    DEFAULT_CSS = """
    LineView {
        & > .line--muted { color: $text-muted; }
        & > .line--faint { color: $text-muted 80%; }
        & > .line--rule { color: $border-blurred; }
        & > .line--strong { text-style: bold; }
        & > .line--accent { color: $text-primary; }
        & > .line--template { color: $text-accent; }
        & > .line--error { color: $text-error; }
        & > .line--warning { color: $text-warning; }
        & > .line--success { color: $text-success; }
        & > .line--field { background: $foreground 10%; }
        & > .line--menu { background: $surface; }
        & > .line--current { background: $primary 30%; }
        & > .line--resting { background: $foreground 8%; }
        & > .line--cursor { text-style: reverse; }
        & > .line--selection { background: $primary 45%; text-style: underline; }
        & > .line--match { text-style: bold underline; }
        & > .line--invalid { color: $text-error; text-style: underline; }
        &:ansi > .line--muted, &:ansi > .line--faint { color: ansi_default; text-style: dim; }
        &:ansi > .line--field, &:ansi > .line--menu, &:ansi > .line--resting { background: ansi_default; }
        &:ansi > .line--template { text-style: not dim; }
        &:ansi > .line--selection { background: ansi_default; }
        &:ansi > .line--current { background: ansi_default; text-style: bold; }
    }
    """

    def __init__(self, *, id: str | None = None, classes: str | None = None) -> None:
        self._named_styles: dict[str, Style] = {}
        super().__init__(id=id, classes=classes)
        self.top = 0
        self._painted: list[Line] = []
        self._painted_size = Size()

    def draw(self, width: int, height: int, follow: bool) -> list[Line]:
        """What is in view. With `follow`, scroll to the cursor first."""
        raise NotImplementedError

    def repaint(self, *, follow: bool = True) -> None:
        width, height = self.size
        if not width:
            return
        self._painted_size = self.size
        before, self._painted = self._painted, self.draw(width, height, follow)
        for y, (old, new) in enumerate(zip_longest(before, self._painted, fillvalue=())):
            if old != new:
                self.refresh(Region(0, y, _changed_width(old, new, width), 1))

    def place_cursor(self, x: int, y: int) -> None:
        """Put the terminal's own cursor there, where an input method shows what is being composed."""
        if self.has_focus:
            self.app.cursor_position = self.content_region.offset + Offset(x, y)

    def scroll_within(self, total: int, height: int, keep: tuple[int, int] | None) -> None:
        """Scroll to the range of lines in `keep`, or to its start if it does not fit."""
        if keep:
            self.top = min(max(self.top, keep[1] - height), keep[0])
        self.top = max(0, min(self.top, total - height))

    def with_scrollbar(self, lines: list[Line], total: int, width: int, height: int) -> list[Line]:
        """Fill the view with `lines`, which are `width` less one cell wide at most."""
        lines = lines + [()] * (height - len(lines))
        if total <= height:
            return lines
        length = max(1, height * height // total)
        start = round(self.top / (total - height) * (height - length))
        return [
            (*fit(line, width - 1, ellipsis=""), ("▐", "rule")) if start <= y < start + length else line
            for y, line in enumerate(lines)
        ]

    def render_line(self, y: int) -> Strip:
        if self._painted_size != self.size:
            # A dialog's first layout does not always come with a resize event.
            self._painted_size, self._painted = self.size, self.draw(*self.size, follow=True)
        line = self._painted[y] if y < len(self._painted) else ()
        pieces = fit(line, self.size.width, ellipsis="")
        return Strip(
            [Segment(text, self._named_style(style)) for text, style in pieces], self.size.width
        ).simplify()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._named_styles.clear()

    def on_resize(self) -> None:
        self.repaint()

    def watch_has_focus(self, has_focus: bool) -> None:
        super().watch_has_focus(has_focus)
        self.repaint(follow=has_focus)

    def on_mouse_scroll_down(self, event: events.MouseEvent) -> None:
        self._wheel(event, 2)

    def on_mouse_scroll_up(self, event: events.MouseEvent) -> None:
        self._wheel(event, -2)

    def _wheel(self, event: events.MouseEvent, lines: int) -> None:
        event.stop()
        self.top += lines
        self.repaint(follow=False)

    def _named_style(self, names: str) -> Style:
        if names not in self._named_styles:
            style = self.rich_style
            for name in names.split():
                rules = self.get_component_styles(f"line--{name}")
                blended = self.get_component_rich_style(f"line--{name}")
                style += rules.text_style + Style(
                    color=blended.color if rules.has_rule("color") else None,
                    bgcolor=blended.bgcolor if rules.has_rule("background") else None,
                )
            self._named_styles[names] = style
        return self._named_styles[names]


def _changed_width(old: Line, new: Line, width: int) -> int:
    old, new = fit(old, width, ellipsis=""), fit(new, width, ellipsis="")
    for (old_text, old_style), (new_text, new_style) in zip(reversed(old), reversed(new), strict=False):
        if (old_text, old_style) != (new_text, new_style):
            if old_style == new_style:
                width -= min(len(text) - len(text.rstrip(" ")) for text in (old_text, new_text))
            break
        width -= width_of([(new_text, new_style)])
    return max(width, 1)
