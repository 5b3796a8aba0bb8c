"""The page or calls that a playbook is made from, before words are marked as inputs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from respira_tui.playbook.editing.edits import suggest_id
from respira_tui.playbook.format.fields import schema_at
from respira_tui.playbook.format.models import Definition, Schema
from respira_tui.playbook.format.pointers import Path, get_list, put, strings
from respira_tui.playbook.making.marking import Edit, Mark, Marker, visible_text

# These identify something on the site, and are not text to replace.
_NAMING_ARGUMENTS = (
    "type",
    "status",
    "taxonomy",
    "option",
    "location",
    "template",
    "meta_rows",
    "custom_css",
)


@dataclass
class Call:
    """One step. Its `args` hold no templates: `links` says which parts of them are to become some."""

    tool: str
    args: dict[str, Any]
    schema: Schema
    capture: str = ""
    # For a whole value, or for parts of a text.
    links: dict[Path, str | list[Edit]] = field(default_factory=dict)
    # It names an object of the site, so none of its words become an input.
    is_literal: bool = False

    def texts(self) -> Iterator[tuple[Path, str, bool]]:
        """Each text that is not replaced whole, and whether it is HTML."""
        for path, text in strings(self.args):
            if not isinstance(self.links.get(path), str):
                yield path, text, schema_at(self.schema, path).get("contentMediaType") == "text/html"

    def is_fixed(self, path: Path, text: str) -> bool:
        """JSON kept as text would break on the first quote in a value."""
        is_choice = bool(get_list(schema_at(self.schema, path), "enum")) or path[0] in _NAMING_ARGUMENTS
        return self.is_literal or is_choice or text.startswith(('{"', '[{"', '["'))

    def step(self, marker: Marker) -> dict[str, Any]:
        args = self.args
        for path, text, is_html in self.texts():
            parts = self.links.get(path, [])
            assert not isinstance(parts, str)
            key = next(str(key) for key in reversed(path) if isinstance(key, str))
            if is_html:
                marked = marker.markup(text, parts)
            else:
                marked = (Marker([]) if self.is_fixed(path, text) else marker).text(text, key, parts)
            args = args if marked == text else put(args, path, marked)
        for path, template in self.links.items():
            args = put(args, path, template) if isinstance(template, str) else args
        return {"tool": self.tool, **({"capture": self.capture} if self.capture else {}), "args": args}


@dataclass
class Original:
    label: str
    description: str
    calls: list[Call]
    returns: dict[str, str]
    # For what the original does not hold, such as a secret.
    inputs: dict[str, Schema] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)

    def passages(self) -> list[tuple[str, str]]:
        """Its words, for a person to choose from, each under its argument's name."""
        return [
            (str(path[-1] if isinstance(path[-1], str) else path[0]), words)
            for call in self.calls
            for path, text, is_html in call.texts()
            if (is_html or not call.is_fixed(path, text))
            and (words := visible_text(text) if is_html else text)
        ]

    def playbook(self, marks: Sequence[Mark]) -> tuple[Definition, Counter[Mark]]:
        """The definition, and the number of places in which each mark's words stood."""
        marker = Marker(marks)
        steps = [call.step(marker) for call in self.calls]
        inputs = {
            mark.name: {"type": "string", "minLength": 1, "description": f"In the original: {mark.words}"}
            for mark in marks
        } | self.inputs
        definition = {
            "id": suggest_id(self.label) or "new-playbook",
            "label": self.label[:200],
            "description": self.description,
            "input_schema": {"type": "object", "properties": inputs, "required": list(inputs)},
            "steps": steps,
        }
        return definition | ({"returns": self.returns} if self.returns else {}), marker.places
