"""The list that opens at the cursor: choices, search results, files or completions."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from rich.cells import cell_len
from rich.filesize import decimal

from respira_tui.playbook.editing.matching import EXACT, INSIDE, matched_letters, matcher, rank
from respira_tui.playbook.format.fields import Field, to_text
from respira_tui.playbook.format.models import Schema
from respira_tui.playbook.format.pointers import get_object, get_text
from respira_tui.playbook.format.schema import types_of
from respira_tui.site.models import Choice
from respira_tui.ui.forms.lines import Line, brief, fit, marked, spread, styled, width_of

ROWS = 7
WIDEST = 72
MOST_OPTIONS = 500
_AS_TYPED = "as typed"


class Option(NamedTuple):
    label: str
    text: str  # what accepting it types
    kind: str = ""
    detail: str = ""
    about: str = ""  # shown while it is highlighted
    continues: bool = False  # the list opens again after it, as for a folder
    data: Any = None
    origin: str = ""  # at the right edge


@dataclass
class Menu:
    options: Sequence[Option]
    start: int
    end: int
    query: str = ""
    empty: str = "Nothing matches"
    keys: str = "enter picks"
    # Takes over from plain replacement of the text between `start` and `end`.
    accept: Callable[[Option], None] | None = None
    stays: bool = False  # a pick is only part of the value, so the cursor stays in the field
    loading: bool = False  # the site has not answered the search yet
    index: int = 0
    moved: bool = False
    top: int = 0

    @property
    def current(self) -> Option | None:
        return self.options[self.index] if self.options else None

    def move(self, by: int) -> None:
        if self.options:
            last = len(self.options) - 1
            self.index = (
                (self.index + by) % (last + 1) if abs(by) == 1 else max(0, min(self.index + by, last))
            )
            self.moved = True

    def go_to_clear_match(self) -> bool:
        """False if only a person who sees the options can tell which one is meant."""
        found = [at for at, option in enumerate(self.options) if option.kind != _AS_TYPED]
        named = [at for at in found if self.options[at].label.lower() == self.query.lower()]
        self.index = named[0] if len(named) == 1 else 0
        return len(named) == 1 or len(found) <= 1 or 0 not in found

    def draw(self, room: int, height: int) -> list[Line]:
        """A box of at most `room` by `height` cells."""
        about = bool(self.current and self.current.about)
        rows = max(1, min(ROWS, height - 2 - 2 * about))
        self.top = min(max(self.top, self.index - rows + 1), self.index)
        shown = self.options[self.top : self.top + rows]
        wide = about or any(option.detail or option.origin for option in shown)
        labels = max((cell_len(brief(option.label)) for option in shown), default=cell_len(self.empty))
        kinds = max((len(option.kind) for option in shown), default=0)
        inner = min(room - 2, WIDEST if wide else max(labels + kinds + 5, len(self.keys) + 4, 28))
        # One long name pushes its own row to the right, and leaves the others room for their values.
        labels = min(labels, inner // 2 if wide else inner)
        body = [
            self._row(option, self.top + y == self.index, labels, kinds, inner)
            for y, option in enumerate(shown)
        ] or [fit([(f" {brief(self.empty)}", "muted")], inner)]
        if self.current and about:
            body += [(("╌" * inner, "rule"),), fit([(f" {brief(self.current.about)}", "muted")], inner)]
        count = f" {self.index + 1}/{len(self.options)} " if len(self.options) > rows else ""
        keys = f" {self.keys} " if self.options else " esc closes "
        foot = [(keys, "muted"), ("─" * (inner - len(keys) - len(count)), "accent")]
        side = ("│", "accent")
        box = [
            ((f"╭{'─' * inner}╮", "accent"),),
            *((side, *line, side) for line in body),
            (("╰", "accent"), *spread(foot, [(count, "muted")], inner), ("╯", "accent")),
        ]
        return [styled(line, "menu") for line in box]

    def _row(self, option: Option, current: bool, labels: int, kinds: int, width: int) -> Line:
        label = brief(option.label)
        labels = min(max(labels, cell_len(label)), width - kinds - 4)
        hits = [(at, at + 1, "match") for at in matched_letters(self.query, label)]
        line = (("›" if current else " ", "accent"), *fit(marked(label, hits), labels), ("  ", ""))
        line += ((option.kind.ljust(kinds), "accent"),) if kinds else ()
        origin = [(f" {option.origin} ", "faint")] if option.origin else []
        origin = origin if width_of((*line, *origin)) <= width + 1 else []
        if option.detail and width - width_of((*line, *origin)) > 4:
            line += ((" " + brief(option.detail), "success" if option.origin else "muted"),)
        return styled(spread(line, origin, width), "current" if current else "")


def choice_menu(field: Field, text: str, query: str) -> Menu:
    grade = matcher(query)
    names = [to_text(field, choice) for choice in field.choices]
    graded = [(cost, name) for name in names if (cost := grade(name.lower())) is not None]
    names = [name for _, name in sorted(graded, key=lambda pair: pair[0])]
    return Menu(
        [Option(n, n) for n in names], 0, len(text), query, index=names.index(text) if text in names else 0
    )


def name_menu(schema: Schema, text: str, *, takes_any: bool) -> Menu | None:
    """An object's known members. Where any name will do, Enter keeps the one that was typed."""
    members = {name: get_object(each) for name, each in get_object(schema, "properties").items()}
    shown = [name for name, member in members.items() if not member.get("x-hidden")]
    names = rank(text, shown, lambda name: (name, get_text(members[name], "title")))
    options = [Option(name, name, detail=get_text(members[name], "title")) for name in names]
    if takes_any and text and text not in members:
        if not options:
            return None
        options.insert(0, Option(text, text, "+ new"))
    return Menu(options, 0, len(text), text, empty="No field has that name") if shown else None


def search_menu(field: Field, text: str, query: str, found: list[Choice] | str | None) -> Menu:
    """`found` is as `Searches.results` gives it."""
    if not isinstance(found, list):
        return Menu([], 0, len(text), query, empty=found or "Searching…", loading=found is None)
    # A term's slug is the same on other sites, where its id is not.
    types = types_of(field.schema)
    by_slug = types == ("string",) or ("string" in types and field.picker.get("kind") == "term")
    options = [
        Option(
            choice.label or "(no title)",
            choice.slug if by_slug and choice.slug.strip("0123456789") else str(choice.id),
            f"#{choice.id}",
            choice.detail,
        )
        for choice in found
    ]
    if options and query and by_slug and field.picker.get("kind") == "term":
        # A new tag "Tea" must not become "Steam" because the search found that.
        best = min(cost if (cost := matcher(query)(o.label.lower())) is not None else INSIDE for o in options)
        if best != EXACT:
            options.insert(0 if best >= INSIDE else len(options), Option(query, query, _AS_TYPED))
    return Menu(options, 0, len(text), query, empty="Nothing on the site matches")


def file_menu(text: str) -> Menu:
    typed = text.rpartition("/")[2]
    start, grade = len(text) - len(typed), matcher(typed)
    try:
        with os.scandir(Path(text[:start]).expanduser()) as folder:
            graded = [
                (cost, not entry.is_dir(), entry.name.lower(), entry)
                for entry in folder
                if (typed.startswith(".") or not entry.name.startswith("."))
                and (cost := grade(entry.name.lower())) is not None
            ]
    except (OSError, RuntimeError, ValueError):
        return Menu([], start, len(text), empty="This folder cannot be read")
    options = [_file_option(found[3]) for found in sorted(graded, key=lambda found: found[:3])[:MOST_OPTIONS]]
    if typed in ("", ".", ".."):
        options.append(Option("../", "../", continues=True))
    return Menu(options, start, len(text), typed, empty="No such file here")


def _file_option(entry: os.DirEntry[str]) -> Option:
    if entry.is_dir():
        return Option(entry.name + "/", entry.name + "/", continues=True)
    return Option(entry.name, entry.name, decimal(entry.stat().st_size) if entry.is_file() else "")
