"""What a template may name at one place in a playbook, and the order in which completion offers it."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from respira_tui.playbook.editing.matching import (
    EXACT,
    INSIDE,
    PREFIX,
    SCATTERED,
    WORD,
    matcher,
    scatter_matcher,
)
from respira_tui.playbook.format.models import Analysis, Definition, Filter, Schema, Tool
from respira_tui.playbook.format.pointers import Path, get, get_list, get_object, get_text
from respira_tui.playbook.format.schema import TYPE_WORDS, types_of

DEEPEST = 4
CONTAINERS = ("object", "array")
# A name that starts like the query and a later word that does are equally good.
_TIERS = {EXACT: 0, PREFIX: 1, WORD: 1, INSIDE: 2, SCATTERED: 3}
_JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", list: "array", dict: "object"}


class Entry(NamedTuple):
    source: str
    path: str
    lower: str
    leaf: str
    type: str  # a JSON type, or file; empty where it is not known
    description: str
    choices: Sequence[Any] = ()


class Source(NamedTuple):
    """A name at the top of the scope, with every path beneath it."""

    name: str
    origin: str
    entries: Sequence[Entry]


class Scopes:
    """Built from the site's latest analysis. Steps that it has not seen yet fall back on the catalogue."""

    def __init__(self) -> None:
        self.tools: Mapping[str, Tool] = {}
        self._globals: dict[str, Schema] = {}
        self._results: dict[tuple[str, str], Schema] = {}
        self._items: dict[str, Schema] = {}
        self._entries: dict[str, tuple[Schema, list[Entry]]] = {}

    def learn(self, definition: Definition, analysis: Analysis) -> None:
        self._globals = analysis.globals
        self._results, self._items = {}, {}
        for step, scope in zip(get_list(definition, "steps"), analysis.steps, strict=False):
            self._results[get_text(step, "capture"), get_text(step, "tool")] = analysis.schemas[scope.result]
            if scope.item is not None:
                self._items[repr(get(step, ("for_each",)))] = analysis.schemas[scope.item]
        # Built now, so that typing the first `{{` only has to rank them.
        self.at(definition, ("returns",))

    def at(self, definition: Definition, place: Path) -> list[Source]:
        """The nearest first."""
        steps = get_list(definition, "steps")
        if place[0] != "steps":
            return self._after(definition, steps)
        step, sources = steps[int(place[1])], self._after(definition, steps[: int(place[1])])
        if "for_each" not in get_object(step) or place[2:3] == ("for_each",):
            return sources
        if (schema := self._items.get(repr(step["for_each"]))) is not None:
            item = self._source("item", "this loop", schema)
        else:
            entries = items_of(sources, get_text(step, "for_each").strip("{} "))
            item = Source("item", "this loop", entries or list(_flatten("item", "item", {}, 0)))
        index = {"type": "integer", "description": "The entry's position, from 0."}
        others = (source for source in sources if source.name not in ("item", "index"))
        return [item, self._source("index", "this loop", index), *others]

    def _after(self, definition: Definition, steps: list[Any]) -> list[Source]:
        sources = [self._source("input", "input", get_object(definition, "input_schema"))]
        seen = {"input", *self._globals}
        for number, earlier in reversed(list(enumerate(steps, 1))):
            name, tool = get_text(earlier, "capture"), self.tools.get(get_text(earlier, "tool"))
            if name and name not in seen:
                seen.add(name)
                result = self._results.get((name, get_text(earlier, "tool")), tool.result if tool else {})
                origin = f"step {number}" + (f", {tool.label}" if tool else "")
                sources.append(self._source(name, origin, result))
        built_in = [(name, schema) for name, schema in self._globals.items() if name != "input"]
        return sources + [self._source(name, "built in", schema) for name, schema in built_in]

    def _source(self, name: str, origin: str, schema: Schema) -> Source:
        known = self._entries.get(name)
        entries = known[1] if known and (known[0] is schema or known[0] == schema) else None
        if entries is None:
            entries = list(_flatten(name, name, schema, DEEPEST))
        self._entries[name] = schema, entries
        return Source(name, origin, entries)


def rank_paths(
    sources: Sequence[Source], query: str, wanted: Sequence[str], *, like: str = "", values: Any = None
) -> list[Entry]:
    """Best first: how well the name matches, then the `wanted` type, then a field named `like`."""
    entries: list[Entry] = []
    for source in sources:
        entries += source.entries
        if query.startswith(source.name + "."):
            entries += _beyond_schema(source, query, values)
    fits = {*wanted, *(["integer"] if "number" in wanted else [])}
    misfit = {
        kind: 0 if kind in fits else 4 if kind in CONTAINERS else 2 for kind in ("", "file", *TYPE_WORDS)
    }
    grade, letters = matcher(query), query.lower()
    tiers: list[list[Entry]] = [[], [] if query else entries, [], []]
    for entry in [entry for entry in entries if letters in entry.lower] if query else ():
        tiers[_TIERS[grade(entry.lower) or EXACT]].append(entry)
    if not tiers[0] and not tiers[1]:
        # Fuzzy matches are dropped when there are good ones.
        scattered = scatter_matcher(letters)
        tiers[3] = [entry for entry in entries if scattered(entry.lower) and letters not in entry.lower]
    return [e for tier in tiers for e in sorted(tier, key=lambda e: misfit[e.type] + (e.leaf != like))]


def rank_filters(filters: Sequence[Filter], query: str, given: str) -> list[Filter]:
    """`given` is the type of what stands before the bar, where that is known."""
    grade = matcher(query)
    kinds = {given, "number"} if given == "integer" else {given}
    ranked = [
        (_TIERS[rank], bool(given and each.takes and not kinds & set(each.takes)), each)
        for each in filters
        if (rank := grade(each.name)) is not None
    ]
    return [found[2] for found in sorted(ranked, key=lambda found: found[:2])]


def entry_at(sources: Sequence[Source], path: str) -> Entry | None:
    root = path.partition(".")[0]
    return next(
        (e for source in sources if source.name == root for e in source.entries if e.path == path), None
    )


def items_of(sources: Sequence[Source], path: str) -> list[Entry]:
    """What `item` offers in a loop over the list at `path`."""
    root, first = path.partition(".")[0], f"{path}.0"
    return [
        entry._replace(
            source="item", path=(name := "item" + entry.path.removeprefix(first)), lower=name.lower()
        )
        for source in sources
        if source.name == root
        for entry in source.entries
        if f"{entry.path}.".startswith(f"{first}.")
    ]


def lists_in(sources: Sequence[Source]) -> Iterator[Entry]:
    """Those that are not inside another list's entry, the nearest first."""
    return (
        e for source in sources for e in source.entries if e.type == "array" and ".0." not in f"{e.path}."
    )


def _flatten(source: str, path: str, schema: Schema, depth: int) -> Iterator[Entry]:
    types = types_of(schema)
    about = get_text(schema, "description") or get_text(schema, "title")
    # There are thousands, so they share what text they can.
    lower, leaf = path if path.islower() else path.lower(), sys.intern(path.rpartition(".")[2])
    kind = "file" if schema.get("format") == "file" else types[0] if types else ""
    yield Entry(
        source, path, lower, leaf, kind, about, get_list(schema, "enum") or get_list(schema, "examples") or ()
    )
    if depth:
        for name in get_object(schema, "properties"):
            yield from _flatten(source, f"{path}.{name}", get_object(schema, "properties", name), depth - 1)
        if items := get_object(schema, "items"):
            yield from _flatten(source, f"{path}.0", items, depth - 1)


def _beyond_schema(source: Source, query: str, values: Any) -> Iterator[Entry]:
    """Under the path typed so far: other positions in a list, and keys that only real values show."""
    parent = query.rpartition(".")[0]
    known = {entry.path for entry in source.entries}
    first = ".".join("0" if part.isdecimal() else part for part in parent.split("."))
    for entry in source.entries if first != parent else ():
        if entry.path.startswith(first + "."):
            path = parent + entry.path.removeprefix(first)
            known.add(path)
            yield entry._replace(path=path, lower=path.lower())
    for key, value in get_object(values, *parent.split(".")).items():
        if (path := f"{parent}.{key}") not in known:
            yield Entry(source.name, path, path.lower(), key, _JSON_TYPES.get(type(value), ""), "")
