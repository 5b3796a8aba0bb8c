"""Which column fills which input."""

import unicodedata
from collections.abc import Collection, Sequence
from difflib import get_close_matches
from typing import Any

from respira_tui.playbook.format.models import Schema
from respira_tui.playbook.format.pointers import get_object, get_text
from respira_tui.sheets.options import Source, bad_file


def simplified(name: Any) -> str:
    """`Client Name`, `client_name` and `clientName` become the same."""
    return "".join(c for c in unicodedata.normalize("NFKD", str(name)).casefold() if c.isalnum())


class Columns:
    def __init__(self, source: Source, schema: Schema, prefixes: Collection[str] = ()) -> None:
        """With the prefix meta, any heading such as meta.price is a column of that name."""
        self._prefixes = prefixes
        self.inputs = get_object(schema, "properties")
        self.headings: dict[str, str] = {}  # by input
        self.skipped: list[str] = []
        self._source = source
        self._takes_any = "properties" not in schema or bool(schema.get("additionalProperties"))
        self._assigned = {simplified(heading): name for heading, name in source.columns.items()}
        self._known = {simplified(get_text(rule, "title")): name for name, rule in self.inputs.items()}
        self._known |= {simplified(name): name for name in self.inputs}
        self._known.pop("", None)
        self._claimed: dict[str, str] = {}
        for name in filter(None, self._assigned.values()):
            if name not in self.inputs and not self._takes_any and not self._prefixed(name):
                raise bad_file(source, f'there is no input "{name}" to give a column to.', self.expected)

    @property
    def expected(self) -> str:
        return f"The inputs are: {', '.join(self.inputs) or 'none'}."

    @property
    def filled(self) -> list[str]:
        """The inputs that have a column, or one for a key of theirs."""
        return list(dict.fromkeys(self.path(name)[0] for name in self.headings))

    def path(self, name: str) -> list[str]:
        """The input that a column fills, and perhaps the key within it."""
        return name.split(".", 1) if name not in self.inputs and self._prefixed(name) else [name]

    def header_score(self, cells: Sequence[Any]) -> int:
        """How closely a row matches the expected headings."""
        if not self.inputs:
            return int(self._takes_any)
        return len({name for cell in cells if isinstance(cell, str) and (name := self._input_for(cell))})

    def claim(self, headings: Sequence[str]) -> list[str]:
        """The input of each heading; empty for a column that is skipped."""
        names = [self._claim(heading) for heading in headings]
        seen: dict[str, str] = {}
        for heading, name in zip(headings, names, strict=True):
            if name and name in seen:
                fault = f'the columns "{seen[name]}" and "{heading}" both stand for the input {name}.'
                raise bad_file(self._source, fault, "Rename or delete one of them.")
            seen[name] = heading
        return names

    def refuse_misspellings(self) -> None:
        """Skipping a misspelt column would run every row without its values."""
        free = {word: name for word, name in self._known.items() if name not in self.headings}
        for heading in self.skipped:
            word = simplified(heading)
            if word not in self._assigned and (near := get_close_matches(word, free, 1, 0.75)):
                name = free[near[0]]
                raise bad_file(
                    self._source,
                    f'the column "{heading}" is not an input. Is it meant for {name}?',
                    f'Rename it, or say --column "{heading}={name}". To skip it, say --column "{heading}=".',
                )
        for heading in self._source.columns:
            if simplified(heading) not in map(simplified, self._claimed):
                raise bad_file(self._source, f'there is no column "{heading}".')

    def _input_for(self, heading: str) -> str:
        word = simplified(heading)
        if word in self._assigned:
            return self._assigned[word]
        return heading if heading in self.inputs else self._prefixed(heading) or self._known.get(word, "")

    def _prefixed(self, heading: str) -> str:
        prefix, _, key = heading.partition(".")
        return f"{prefix.lower()}.{key}" if key and prefix.lower() in self._prefixes else ""

    def _claim(self, heading: str) -> str:
        if heading not in self._claimed:
            name = self._input_for(heading)
            if not name and self._takes_any and simplified(heading) not in self._assigned:
                name = heading
            self._claimed[heading] = name
            if name:
                self.headings.setdefault(name, heading)
            elif heading:
                self.skipped.append(heading)
        return self._claimed[heading]
