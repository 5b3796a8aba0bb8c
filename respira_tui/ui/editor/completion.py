"""The options in the menu that `{{` opens."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple, overload

from respira_tui.playbook.editing.inputs import INPUTS
from respira_tui.playbook.editing.scope import (
    CONTAINERS,
    Entry,
    Source,
    entry_at,
    items_of,
    lists_in,
    rank_filters,
    rank_paths,
)
from respira_tui.playbook.format.fields import Field
from respira_tui.playbook.format.pointers import Path, get_list, get_object
from respira_tui.playbook.format.schema import types_of
from respira_tui.playbook.format.templates import SEGMENT, Slot
from respira_tui.ui.editor.document import Document
from respira_tui.ui.editor.operands import operand_options
from respira_tui.ui.editor.values import scope_values, value_of
from respira_tui.ui.forms.menu import Menu, Option

TYPE_NAMES = {"string": "text", "integer": "number", "boolean": "yes/no", "array": "list", "": "any"}
# Only the best matches are offered as loops too, or the menu would say everything twice.
_LOOPS_AMONG = 8
_MOST_LOOPS = 12


class NewInput(NamedTuple):
    name: str


class Each(NamedTuple):
    """Repeats the step over a list, and inserts a field of its item."""

    list_path: str
    entry: Entry  # that field, in the list's first entry


Found = Entry | NewInput | Each | Option


def completions(document: Document, place: Path, field: Field, text: str, slot: Slot) -> Menu:
    sources = document.scopes.at(document.definition, place)
    if slot.kind == "filter":
        subject = text[slot.opening + 2 : slot.start].rpartition("|")[0].strip()
        given = entry_at(sources, subject)
        ranked = rank_filters(document.catalogue.filters, slot.typed, given.type if given else "")
        options = [
            Option(each.usage, each.usage, _takes(each.takes), about=each.description) for each in ranked
        ]
        return Menu(options, slot.start, slot.end, slot.typed, empty="No such filter", keys="enter inserts")
    if slot.kind != "path":
        keys = "enter goes on · { uses a name"
        return Menu(operand_options(sources, slot, text), slot.start, slot.end, slot.typed, keys=keys)
    literals = operand_options(sources, slot, text) if slot.filter or slot.typed in ("true", "false") else []
    whole = slot.opening == 0 and not text[slot.end :].strip("} ") and not slot.filter
    wanted = _wanted(field) if whole else ("string",)
    return Menu(
        _PathOptions(
            document, place, sources, slot.typed, wanted, "id" if field.picker and whole else "", literals
        ),
        slot.start,
        slot.end,
        slot.typed,
        empty="Type a name for the new input" if slot.typed == "input." else "Nothing like that is in scope",
        keys="enter inserts · | adds a filter",
    )


def _wanted(field: Field) -> Sequence[str]:
    if field.kind == "file":
        return ("file",)
    return get_list(field.schema, "x-wants") or types_of(field.schema) or tuple(TYPE_NAMES)


def _starts(found: Found, query: str) -> bool:
    found = found.entry if isinstance(found, Each) else found
    return isinstance(found, Entry) and found.lower.startswith(query.lower())


def _takes(types: list[str]) -> str:
    return TYPE_NAMES.get(types[0], types[0]) if types else "any"


class _PathOptions(Sequence[Option]):
    """Thousands may match, so only those in view are built."""

    def __init__(
        self,
        document: Document,
        place: Path,
        sources: list[Source],
        query: str,
        wanted: Sequence[str],
        like: str,
        literals: list[Option],
    ) -> None:
        self._document, self._wanted = document, wanted
        self._sources = {source.name: source for source in sources}
        self._values = scope_values(document, place)
        self._found: list[Found] = [*rank_paths(sources, query, wanted, like=like, values=self._values)]
        if place[2:3] == ("for_each",) and not query:
            self._found = [*lists_in(sources)]
        if place[0] == "steps" and place[2:3] != ("for_each",) and "item" not in self._sources:
            self._offer_loops(sources, query, like)
        if not literals or "." in query:
            self._offer_new_input(query)
        else:
            # A bare word after a filter is more likely a value than a loose match, and never a new input.
            close = [found for found in self._found if query and _starts(found, query)]
            known = [option for option in literals if option.kind]
            rest = [found for found in self._found if not (query and _starts(found, query))]
            self._found = [*known, *close, *(option for option in literals if not option.kind), *rest]

    def _offer_loops(self, sources: list[Source], query: str, like: str) -> None:
        if query.partition(".")[0] == "item":
            loops = [
                Each(each.path, item._replace(source=each.source, path=f"{each.path}.0{item.path[4:]}"))
                for each in islice(lists_in(sources), _MOST_LOOPS)
                for item in rank_paths(
                    [Source("", "", items_of(sources, each.path))], query, self._wanted, like=like
                )
                if item.lower.startswith(query.lower())
            ]
            self._found = [*loops, *self._found]
        elif not re.search(r"\.[0-9]", query):
            head: list[Found] = []
            seen = set()
            for found in self._found[:_LOOPS_AMONG]:
                if isinstance(found, Entry):
                    list_path, inside, _ = f"{found.path}.".partition(".0.")
                    if inside and list_path not in seen:
                        seen.add(list_path)
                        head.append(Each(list_path, found))
                head.append(found)
            self._found[:_LOOPS_AMONG] = head

    def _offer_new_input(self, query: str) -> None:
        inputs, name = get_object(self._document.definition, *INPUTS), query.removeprefix("input.")
        if not query:
            # Near the top, where someone with nothing in scope yet will see it.
            entries = (f.entry if isinstance(f, Each) else f for f in self._found[:3])
            fitting = [f for f in entries if isinstance(f, Entry) and f.type in self._wanted]
            self._found.insert(len(fitting), NewInput(""))
        elif re.fullmatch(SEGMENT, name) and name not in inputs:
            # Ahead of loose matches only when "input." is typed out, so that Enter then makes that name.
            close = self._found if name == query else [f for f in self._found if _starts(f, query)]
            rest = [] if name == query else [f for f in self._found if not _starts(f, query)]
            self._found = [*close, NewInput(name), *rest]

    def __len__(self) -> int:
        return len(self._found)

    @overload
    def __getitem__(self, index: int) -> Option: ...
    @overload
    def __getitem__(self, index: slice) -> list[Option]: ...
    def __getitem__(self, index: int | slice) -> Option | list[Option]:
        if isinstance(index, slice):
            return [self._option(found) for found in self._found[index]]
        return self._option(self._found[index])

    def _option(self, found: Found) -> Option:
        if isinstance(found, Option):
            return found
        if isinstance(found, Each):
            item = "item" + found.entry.path.removeprefix(f"{found.list_path}.0")
            opens = found.entry.type == "object" and "object" not in self._wanted
            about = "Runs this step once for each entry."
            label = f"each of {found.list_path}"
            return Option(label, f"{item}." if opens else item, "loop", item, about, opens, found)
        if found == NewInput(""):
            about = "Type its name next. Each run will ask for it."
            return Option("input.…", "input.", "+ new", about=about, continues=True)
        if isinstance(found, NewInput):
            path = f"input.{found.name}"
            return Option(
                path, path, "+ new", about="Creates this input. Each run will ask for it.", data=found
            )
        entry, source = found, self._sources[found.source]
        opens = entry.type == "object" and "object" not in self._wanted
        return Option(
            entry.path,
            f"{entry.path}." if opens else entry.path,
            TYPE_NAMES.get(entry.type, entry.type),
            value_of(self._document, self._values, entry.path),
            about=" · ".join(filter(None, (source.origin.partition(", ")[2], entry.description))),
            continues=opens,
            data=entry.type and entry.type not in CONTAINERS,
            origin=source.origin.partition(",")[0],
        )
