"""Turning marked words into templates, in plain text and in block markup, and changing nothing else."""

import html
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

from respira_tui.errors import RespiraError
from respira_tui.playbook.editing.edits import suggest_id
from respira_tui.playbook.format.templates import NAME

Kind = Literal["words", "address"]
Edit = tuple[int, int, str]  # start, end, what takes its place

_QUOTED = r""""[^"]*"|'[^']*'"""
_MARKUP = re.compile(
    r"(?P<block><!--\s*wp:.*?-->)|<!--.*?-->|<(script|style)\b.*?</\2\s*>"
    rf"|(?P<tag></?[a-z](?:{_QUOTED}|[^>])*>|\[[\w-]+\s+[\w-]+=(?:{_QUOTED}|[^\]<])*\])|\[/?[a-z][a-z0-9_-]*\]",
    re.DOTALL | re.IGNORECASE,
)
_ATTRIBUTE = re.compile(rf"([\w:-]+)\s*=\s*({_QUOTED})")
_JSON_TOKEN = re.compile(r'"((?:[^"\\]|\\.)*)"(\s*:)?|[][{}]')
_ENTITY = re.compile(r"&(?:#\d+|#x[\da-f]+|[a-z][a-z\d]*);", re.IGNORECASE)
_JSON_ESCAPE = re.compile(r"\\ud[89ab]\w\w\\ud[c-f]\w\w|\\u\w{4}|\\.", re.IGNORECASE)
# Layout values, which are never replaced, whatever words they contain.
_STRUCTURE = re.compile(
    r"id|.*(?:Id|_id)|for|style|anchor|rel|role|target|ref|lock|tagName|level|width|height|linkDestination|widgetType"
    r"|(?i:.*(?:class|classes|classname|colou?r|align|alignment|size|sizes|slug|type|layout|family|gradient|position))"
    r"|patternName|format|src|srcset|poster|orientation|justifyContent|aria-(?:labelledby|describedby|controls)",
)
# In a block's settings, all that stands under these keys is layout too.
_STRUCTURE_TREES = ("style", "layout", "query", "bindings", "categories", "allowedBlocks")
# In markup, one lowercase word is a switch, as in "order":"desc", unless its key says that it is shown.
_SWITCH = re.compile(r"[a-z][a-zA-Z\d_/-]*")
_SHOWN = re.compile(
    r"(?i:.*(?:text|label|title|caption|alt|content|placeholder|description|heading|prefix|suffix))"
)
_BARE_ADDRESS = re.compile(r"(https?://[^\s<]+)")
_ADDRESS = re.compile(r"(?i:.*(?:href|url|link)|action)")
_OWN_FILE = re.compile(r"/wp-content/|\.(?:jpe?g|png|gif|webp|avif|svg|pdf|mp[34])(?:$|\?)", re.IGNORECASE)
_PHONE = re.compile(r"(?:\+\d{1,3}[ .-](?:\(0\))?|\(?0|(?=\(?\d{3}\)?[ .-]\d{3}[ .-]\d{4}$)|\+)([\d ().-]+)")
_GAP = r"(?:[\s().\u2010-\u2013-]|%20){0,3}"
_DIALS = re.compile(r"(?i:tel|sms|callto):(?://)?")
# WhatsApp's links, which take a country's code without its plus. The first digits of a code tell its length.
_CHATS = r"(?:(?<=wa\.me/)|(?<=[?&]phone=))"
_COUNTRY = re.compile(
    rf"{_CHATS}(?:\+|%2[bB])?([17]|2[07]|3[0-469]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]|[1-9]\d\d)"
)
_LOOKALIKES = {" ": r"\s+", "'": "['’]", "’": "['’]"}


class Mark(NamedTuple):
    name: str
    words: str


def mark_fault(mark: Mark) -> str | None:
    if not re.fullmatch(NAME, mark.name):
        return "An input's name is letters, digits and underscores, and does not start with a digit."
    return None if mark.words.strip() else "The words that vary are missing."


class Marker:
    """Counts, in `places`, how often it has replaced each mark's words."""

    def __init__(self, marks: Sequence[Mark]) -> None:
        for mark in marks:
            if fault := mark_fault(mark):
                raise RespiraError("respira_bad_mark", fault)
        self.places: Counter[Mark] = Counter(dict.fromkeys(marks, 0))
        self._forms: dict[Kind, list[tuple[str, Mark, str]]] = {"words": [], "address": []}
        # The longest first, so that "New York City" is not taken for "New York".
        for mark in sorted(marks, key=lambda mark: -len(mark.words)):
            words = mark.words.strip()
            self._forms["words"] += [(words, mark, ""), (words.upper(), mark, " | upper")]
            self._forms["address"] += [(words, mark, "")]
            if slug := suggest_id(words):
                self._forms["address"] += [(slug, mark, " | slug")]
        self._patterns = {
            kind: re.compile("|".join(f"({_spellings(text)})" for text, _, _ in forms) or "(?!)")
            for kind, forms in self._forms.items()
        }

    def text(self, text: str, key: str = "", ready: Sequence[Edit] = ()) -> str:
        """A plain value, which stands under `key`. `ready` are templates that are to go in as well."""
        kind = _kind(key, text)
        found = list(self._find(text, kind)) if kind else []
        return _apply(text, [*ready, *found], '{{"{{"}}')

    def markup(self, text: str, ready: Sequence[Edit] = ()) -> str:
        return _apply(text, [*ready, *self._in_markup(text)], '{{"{{" | raw}}')

    def _in_markup(self, text: str) -> Iterator[Edit]:
        position = 0
        for piece in _MARKUP.finditer(text):
            yield from _shifted(self._in_prose(text[position : piece.start()]), position)
            if piece["block"]:
                yield from _shifted(self._in_json(piece[0]), piece.start())
            for attribute in _ATTRIBUTE.finditer(piece["tag"] or ""):
                name, value = attribute[1], attribute[2][1:-1]
                if not name.lower().startswith("on") and (kind := _kind_in_markup(name, value)):
                    yield from _shifted(self._in_html(value, kind), piece.start() + attribute.start(2) + 1)
            position = piece.end()
        yield from _shifted(self._in_prose(text[position:]), position)

    def _in_prose(self, text: str) -> Iterator[Edit]:
        """An embed has its address both here and in its block's settings, and the two must agree."""
        position = 0
        for part in _BARE_ADDRESS.split(text):
            if kind := _kind("", part):
                yield from _shifted(self._in_html(part, kind), position)
            position += len(part)

    def _in_html(self, text: str, kind: Kind) -> Iterator[Edit]:
        return _through(text, _ENTITY, html.unescape, lambda plain: self._find(plain, kind))

    def _in_json(self, comment: str) -> Iterator[Edit]:
        key, parents = "", list[str]()
        for string in _JSON_TOKEN.finditer(comment):
            if string[0] in ("{", "["):
                parents.append(key)
            elif string[0] in ("}", "]"):
                key = parents.pop() if parents else ""
            elif string[2]:
                key = string[1]
            elif any(parent in _STRUCTURE_TREES for parent in parents):
                continue
            elif kind := _kind_in_markup(key, string[1].replace("\\/", "/")):
                # A block's attribute may hold HTML, such as a caption.
                find = self._in_markup if kind == "words" else lambda plain: self._find(plain, "address")
                yield from _shifted(_through(string[1], _JSON_ESCAPE, _unescape_json, find), string.start(1))

    def _find(self, text: str, kind: Kind) -> Iterator[Edit]:
        for found in self._patterns[kind].finditer(text):
            _, mark, filters = self._forms[kind][(found.lastindex or 1) - 1]
            digits = _phone_digits(mark.words)
            has_code = digits and len(re.sub(r"\D", "", found[0])) > len(digits)
            if digits and _DIALS.fullmatch(text, 0, found.start()):
                filters = " | phone"
            elif has_code and (country := _COUNTRY.match(text, found.start())):
                filters = f" | phone: {country[1]}"
            elif kind == "address" and not filters and re.search(r"[?&]\w+=$", text[: found.start()]):
                filters = " | url"
            elif kind == "address" and _is_host(text, found) and "." not in mark.words:
                continue
            self.places[mark] += 1
            yield found.start(), found.end(), f"{{{{input.{mark.name}{filters}}}}}"


def visible_text(markup: str) -> str:
    """What a visitor reads, a paragraph to a line."""

    def replace(piece: re.Match[str]) -> str:
        if alt := re.search(r'\balt="([^"]+)"', piece["tag"] or ""):
            return f"\n(image: {alt[1]})\n"
        is_break = re.match(
            r"</?(p|div|h\d|li|tr|br|figure|figcaption|blockquote)\b", piece[0], re.IGNORECASE
        )
        return "\n" if is_break else " " if piece[0].startswith("</t") else piece[0] * (piece[0][0] == "[")

    lines = html.unescape(_MARKUP.sub(replace, markup)).split("\n")
    return "\n".join(" ".join(line.split()) for line in lines if line.strip())


def words_pattern(words: str) -> re.Pattern[str]:
    """Finds the words in plain text, as a mark does."""
    return re.compile(f"{_spellings(words)}|{_whole(words.upper())}")


def _phone_digits(words: str) -> str:
    """A phone number without its country's code or first 0. Empty for any other words, such as a date."""
    found = _PHONE.fullmatch(words.strip())
    digits = re.sub(r"\D", "", found[1]) if found else ""
    return digits[-10:] if len(digits) >= 9 else ""


def _spellings(words: str) -> str:
    """A link spells a phone number its own way, and would go on dialling the original's."""
    if not (digits := _phone_digits(words)):
        return _whole(words)
    start = rf"(?:(?:\+|%2[bB]|00)\d{{1,3}}{_GAP}(?:0{_GAP})?|\(?0?)"
    start = rf"(?:(?<![\w/+]){start}|{_CHATS}(?:\+|%2[bB])?\d{{1,4}})"
    return rf"{_whole(words)}|{start}{_GAP.join(digits)}(?!\d)"


def _whole(words: str) -> str:
    first, *rest = (_LOOKALIKES.get(c) or re.escape(c) for c in " ".join(words.split()))
    # Scripts that are written without spaces have no word boundaries.
    edge = [c.isalnum() and ord(c) < 0x0E00 for c in (words[0], words[-1])]
    # A pattern that starts with a letter is found several times faster than one that starts by looking back.
    return first + (r"(?<![^\W_].)" if edge[0] else "") + "".join(rest) + (r"(?![^\W_])" if edge[1] else "")


def _kind(key: str, value: str) -> Kind | None:
    if key in ("slug", "post_name"):
        return "address"
    if _STRUCTURE.fullmatch(key) or value.startswith(("var:", "var(--")):
        return None
    if _ADDRESS.fullmatch(key) or re.fullmatch(r"https?://\S+", value):
        # Replacing a word in a file's URL would point at a file that does not exist.
        return None if _OWN_FILE.search(value) else "address"
    return "words"


def _kind_in_markup(key: str, value: str) -> Kind | None:
    # A block's slug names a pattern or a template part.
    kind = None if key == "slug" else _kind(key, value)
    return None if kind == "words" and _SWITCH.fullmatch(value) and not _SHOWN.fullmatch(key) else kind


def _is_host(address: str, found: re.Match[str]) -> bool:
    return bool(re.fullmatch(r"(\w+:)?//[^/]*|mailto:[^@]*@.*", address[: found.start()]))


def _unescape_json(escape: str) -> str:
    try:
        return str(json.loads(f'"{escape}"'))
    except ValueError:
        return escape


def _through(
    text: str, escapes: re.Pattern[str], unescape: Callable[[str], str], find: Callable[[str], Iterator[Edit]]
) -> Iterator[Edit]:
    """What `find` sees in the unescaped text, at its place in the escaped one."""
    parts, position = [], 0
    origins: list[int] = []
    for escape in escapes.finditer(text):
        plain = unescape(escape[0])
        parts += [text[position : escape.start()], plain]
        origins += [*range(position, escape.start()), *[escape.start()] * len(plain)]
        position = escape.end()
    origins += range(position, len(text) + 1)
    for start, end, template in find("".join([*parts, text[position:]])):
        yield origins[start], origins[end], template


def _shifted(edits: Iterator[Edit], by: int) -> Iterator[Edit]:
    return ((start + by, end + by, template) for start, end, template in edits)


def _apply(text: str, edits: Sequence[Edit], braces: str) -> str:
    parts, position = [], 0
    for start, end, template in sorted(edits, key=lambda edit: (edit[0], -edit[1])):
        if start >= position:
            parts += [text[position:start].replace("{{", braces), template]
            position = end
    return "".join([*parts, text[position:].replace("{{", braces)])
