"""Template syntax: where templates are, and what the cursor is in. Only the bridge evaluates them."""

import re
import sys
from typing import Literal, NamedTuple

SlotKind = Literal["path", "filter", "text", "number"]  # a text is inside its quotes

NAME = r"[A-Za-z_][A-Za-z0-9_-]*"
SEGMENT = r"[\w-]+"
_QUOTED = r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"""
_VALUE = rf"(?:{_QUOTED}|-?[0-9]+(?:\.[0-9]+)?|{NAME}(?:\.{SEGMENT})*)"
_FILTERS = rf"(?:\s*\|\s*{NAME}(?:\s*:\s*{_VALUE}(?:\s*,\s*{_VALUE})*)?)*"
# In a run of braces the last two open the template, so that one may start a JSON object.
_OPENING = re.compile(r"\{\{(?!\{)")
_TEMPLATE = re.compile(rf"\{{\{{\s*{_VALUE}{_FILTERS}\s*\}}\}}", re.DOTALL)
_BROKEN = re.compile(r"\{\{[^{}\n]*\}{0,2}")
_TOKEN = re.compile(rf"\|\s*(?P<filter>{NAME})|(?P<value>{_VALUE})", re.DOTALL)
_BEFORE_OPERAND = (
    rf"(?P<subject>{_VALUE}){_FILTERS}\s*\|\s*(?P<filter>{NAME})\s*:\s*(?P<earlier>(?:{_VALUE}\s*,\s*)*)"
)
_PATH_SO_FAR = re.compile(rf"\{{\{{\s*(?:{_BEFORE_OPERAND})?(?P<word>(?:[A-Za-z_][\w.-]*)?)")
_TEXT_SO_FAR = re.compile(rf'\{{\{{\s*{_BEFORE_OPERAND}"(?P<word>(?:[^"\\]|\\.)*)')
_NUMBER_SO_FAR = re.compile(rf"\{{\{{\s*{_BEFORE_OPERAND}(?P<word>-?[0-9][\w.:-]*)")
_NEXT_OPERAND = re.compile(rf"\s*,\s*(?P<word>{_VALUE})")
_FILTER_SO_FAR = re.compile(rf"\{{\{{\s*{_VALUE}{_FILTERS}\s*\|\s*(?P<word>[\w-]*)")
_SLOTS: tuple[tuple[SlotKind, re.Pattern[str]], ...] = (
    ("path", _PATH_SO_FAR),
    ("filter", _FILTER_SO_FAR),
    ("text", _TEXT_SO_FAR),
    ("number", _NUMBER_SO_FAR),
)
_REACH = 1000
_REST_OF_WORD = re.compile(r"[\w.-]*")
_REST_OF_TEXT = re.compile(r'(?:[^"\\]|\\.)*(?=")')


class Word(NamedTuple):
    text: str
    start: int
    end: int


class Template(NamedTuple):
    start: int
    end: int
    paths: tuple[Word, ...] = ()
    filters: tuple[Word, ...] = ()
    broken: bool = False


class Slot(NamedTuple):
    """The word that completion would replace."""

    kind: SlotKind
    typed: str
    start: int
    end: int
    opening: int  # where the template starts
    closed: bool
    # For a filter's operand: the filter, the template's first value, and whether it is the first operand.
    filter: str = ""
    subject: str = ""
    is_first: bool = True


def find_templates(text: str, position: int = 0, end: int = sys.maxsize) -> tuple[Template, ...]:
    found: list[Template] = []
    while opening := _OPENING.search(text, position, end):
        whole = _TEMPLATE.match(text, opening.start())
        if whole:
            found.append(_read(whole))
        elif broken := _BROKEN.match(text, opening.start()):
            found.append(Template(*broken.span(), broken=True))
        position = found[-1].end
    return tuple(found)


def templates_near(text: str, start: int, end: int) -> tuple[Template, ...]:
    """Costs the same in a text of any length."""
    return find_templates(text, max(start - _REACH, 0), end + _REACH)


def is_whole_template(text: str) -> bool:
    return bool(_TEMPLATE.fullmatch(text))


def slot_at(text: str, cursor: int) -> Slot | None:
    around = [
        found for found in templates_near(text, cursor, cursor) if found.start + 2 <= cursor <= found.end
    ]
    if not around:
        return None
    template = around[-1]
    closed = text.endswith("}}", template.start, template.end)
    for kind, pattern in _SLOTS:
        if match := pattern.fullmatch(text, template.start, cursor):
            # In an open template, what follows the cursor is the sentence that it is being typed into.
            rest = (_REST_OF_TEXT if kind == "text" else _REST_OF_WORD).match(text, cursor, template.end)
            end = rest.end() if rest and closed else cursor
            parts = match.groupdict("")
            operand = parts.get("filter", ""), parts.get("subject", ""), not parts.get("earlier")
            return Slot(kind, match["word"], match.start("word"), end, template.start, closed, *operand)
    return None


def next_operand(text: str, position: int) -> tuple[int, int] | None:
    """The operand after the one that ends at `position`, without its quotes."""
    if not (match := _NEXT_OPERAND.match(text, position)):
        return None
    quote = match["word"][0] in "\"'"
    return match.start("word") + quote, match.end("word") - quote


def _read(whole: re.Match[str]) -> Template:
    paths, filters = [], []
    for token in _TOKEN.finditer(whole.string, *whole.span()):
        if token["filter"]:
            filters.append(Word(token["filter"], *token.span("filter")))
        elif re.match(NAME, token[0]) and token[0] not in ("true", "false", "null"):
            paths.append(Word(token[0], *token.span()))
    return Template(*whole.span(), tuple(paths), tuple(filters))
