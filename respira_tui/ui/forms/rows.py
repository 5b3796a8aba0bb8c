"""How one field of a form looks."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from rich.cells import cell_len

from respira_tui.playbook.format.fields import Field, to_text
from respira_tui.playbook.format.pointers import MISSING, get_text
from respira_tui.playbook.format.schema import TYPE_WORDS, types_of
from respira_tui.playbook.format.templates import templates_near
from respira_tui.ui.forms.buffer import Buffer, row_of, visible, wrap
from respira_tui.ui.forms.lines import Line, Piece, brief, fit, marked, spread, styled, width_of
from respira_tui.ui.graphemes import symbol_at

RESTING_ROWS = 3
_FORMATS = {"date": "2030-12-31", "date-time": "2030-12-31T09:00:00", "uri": "https://…", "email": "name@…"}


@dataclass
class Row:
    """A field with its current value. `buffer` is set while it has the cursor."""

    field: Field
    value: Any
    templates: bool
    buffer: Buffer | None = None
    current: bool = False
    opened: bool = False  # a container with rows beneath it
    name: str = ""  # what a picked id stands for
    expand_key: str = ""
    error_spans: Sequence[tuple[int, int]] = ()

    @property
    def text(self) -> str:
        if self.buffer:
            return self.buffer.text
        return to_text(self.field, self.value) if self.field.holds_value else ""

    @property
    def is_switch(self) -> bool:
        return self.field.kind == "switch" and (self.value is MISSING or isinstance(self.value, bool))

    def label(self, width: int) -> Line:
        field = self.field
        style = (
            "strong accent" if self.buffer else "strong" if self.current else "muted" if self._blank else ""
        )
        name = "" if field.kind == "more" else brief(field.label)
        mark = [("*", "warning")] if field.required else []
        pieces = [("  " * field.depth, ""), (name, style)]
        if width_of(pieces) + len(mark) > width - 2:
            pieces = list(fit(pieces, width - 2 - len(mark)))
        line = fit([("▌" if self.current else " ", "faint"), *pieces, *mark], width)
        # The terminal gets this line again at each key, and every change of style costs 40 bytes.
        return (("".join(text for text, _ in line), style),) if self.buffer else line

    def box(self, width: int, first: int, most: int) -> list[Line]:
        """The value's lines: at most `most`, from the wrapped row `first`."""
        if self.is_switch or not self.text:
            lines = [self._without_text(width)]
        else:
            lines = self._text_lines(width, first, most)
        if not self.buffer:
            return lines
        lines += [()] * (RESTING_ROWS - len(lines) if self.field.kind == "lines" else 0)
        return [styled(fit(line, width), "field") for line in lines]

    @property
    def _blank(self) -> bool:
        return self.value is MISSING or not self.field.holds_value

    def _text_lines(self, width: int, first: int, most: int) -> list[Line]:
        text, buffer = self.text, self.buffer
        masked = self.field.secret and not (self.templates and text.startswith("{{"))
        rows = wrap(text, width)
        shown = rows[first : first + most]
        marks = [(start, end, "invalid") for start, end in self.error_spans]
        if self.templates and not masked and "{{" in text:
            near = templates_near(text, shown[0][0], shown[-1][1])
            marks = [(t.start, t.end, "template") for t in near] + marks
        if buffer:
            marks.append((*buffer.selection, "selection"))
        lines = []
        for index, (start, end) in enumerate(shown, first):
            here = [(a - start, b - start, style) for a, b, style in marks if b > start and a < end]
            row = "•" * (end - start) if masked else visible(text[start:end])
            if buffer and row_of(rows, buffer.cursor) == index:
                row += " " if buffer.cursor == end else ""
                here.append((buffer.cursor - start, symbol_at(text, buffer.cursor)[1] - start, "cursor"))
            lines.append(marked(row, here))
        if hidden := len(rows) - len(shown):
            place = f"{buffer.place} · {self.expand_key} full screen" if buffer else f"+{hidden} more"
            lines.append(spread([], [(place + " ", "faint")], width))
        elif self.name:
            lines[-1] = fit([*lines[-1], (" " * (1 if buffer else 2) + brief(self.name), "muted")], width)
        elif self.field.choices and width_of(lines[-1]) < width - 2:
            at_end = buffer and buffer.cursor == len(text)
            lines[-1] += (("▾" if at_end else " ▾", "faint"),)
        return lines

    def _without_text(self, width: int) -> Line:
        field = self.field
        default = field.schema.get("default", MISSING)
        pieces: list[Piece]
        if field.kind == "more":
            pieces = [
                (f"▸ {field.label}", "accent"),
                (f"  {brief(get_text(field.schema, 'description'))}", "faint"),
            ]
        elif self.is_switch:
            on = (default if self.value is MISSING else self.value) is True
            style = "faint" if self.value is MISSING else "success" if on else ""
            pieces = [
                ("[✓] yes" if on else "[ ] no", style),
                ("  space toggles" if self.buffer else "", "faint"),
            ]
        else:
            hint = self._hint()
            if default is not MISSING and not field.secret and (shown := to_text(field, default)):
                hint = f"{brief(shown)} (default)"
            pieces = [(hint, "faint")]
            if self.buffer and field.kind != "entry":
                pieces = [(" ", "cursor"), *pieces]
        return fit(pieces, width)

    def _hint(self) -> str:
        field, template = self.field, ", or {{" if self.templates else ""
        if field.kind == "entry":
            return "enter adds an entry" if self.buffer else "add an entry"
        if field.kind == "key":
            return "type a name, then enter" if self.buffer else "add a name"
        if field.kind in ("object", "list") and self.opened:
            count = len(self.value) if isinstance(self.value, dict | list) else 0
            return f"▾ {count or 'empty'}" + (
                "  del removes" if self.buffer and self.value is not MISSING else ""
            )
        if not self.buffer and self.value == "":
            return "(empty)"
        if not self.buffer:
            return "add an entry" if field.label == "+" else "·"
        if field.kind in ("object", "list"):
            return "space opens" + template
        if field.kind == "picker":
            return "type to search the site" + template
        if field.schema.get("x-element"):
            return "its text; space lists the page" + template
        if field.kind == "file":
            return "{{ a file input, or a web address" if self.templates else "a path; space browses"
        if field.choices:
            return "space lists choices" + template
        if field.named_by_user:
            return "a value" + template + "; del removes"
        if field.kind == "lines":
            return f"text{template}; tab moves on; {self.expand_key} full screen"
        hint = get_text(field.schema, "x-placeholder") or _FORMATS.get(get_text(field.schema, "format"))
        return (
            hint or (" or ".join(TYPE_WORDS[kind] for kind in types_of(field.schema)) or "a value") + template
        )


def label_width(fields: Sequence[Field], width: int) -> int:
    longest = max(
        (cell_len(f.label) + 2 * f.depth + f.required for f in fields if f.kind != "more"), default=0
    )
    return min(max(longest, 8) + 3, max(width * 3 // 8, 6))


def note(mark: str, text: str, style: str, width: int, most: int = 3) -> list[Line]:
    """A few wrapped lines beneath a field."""
    text = brief(text, 600)
    rows = wrap(text, width - len(mark) + 1)
    lines = [text[start:end] for start, end in rows[: most - 1]]
    if len(rows) >= most:
        lines.append(text[rows[most - 1][0] :])
    return [fit([((" " * len(mark) if y else mark) + line, style)], width) for y, line in enumerate(lines)]
