"""Who uses which capture or input: renaming them, and what an edit would break."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from respira_tui.playbook.format.models import Definition
from respira_tui.playbook.format.pointers import Path, get, get_list, get_object, get_text, put, strings
from respira_tui.playbook.format.templates import find_templates

RESERVED = ("input", "site", "now", "item", "index")
_TEMPLATED_KEYS = ("args", "when", "for_each")


class Reference(NamedTuple):
    place: Path  # of the text that holds it
    path: str

    @property
    def step(self) -> int | None:
        """None in `returns`."""
        return int(self.place[1]) if self.place[0] == "steps" else None

    def describe(self) -> str:
        names = [str(part) for part in self.place[1 if self.step is None else 2 :] if part != "args"]
        owner = "Returns" if self.step is None else f"Step {self.step + 1}"
        return f"{owner}, {'.'.join(names)}: {{{{{self.path}}}}}"


def captures(definition: Definition) -> list[str]:
    """One for each step; empty where it has none."""
    return [get_text(step, "capture") for step in get_list(definition, "steps")]


def references(definition: Definition) -> Iterator[Reference]:
    for place, text in _texts(definition):
        for template in find_templates(text):
            yield from (Reference(place, word.text) for word in template.paths)


def uses(definition: Definition, name: str) -> list[Reference]:
    """`name` is a capture, or `input.` and an input's name."""
    return [reference for reference in references(definition) if _under(reference.path, name)]


def broken_by(before: Definition, after: Definition) -> list[Reference]:
    """The references in `after` that lost their capture or input, when steps moved or either was removed."""
    # Steps are the same objects on both sides, wherever they now stand.
    already = {_identity(before, reference) for reference in _unbound(before)}
    return [reference for reference in _unbound(after) if _identity(after, reference) not in already]


def rename_capture(definition: Definition, index: int, name: str) -> Definition:
    names = captures(definition)
    old, steps = names[index], None
    if names.count(old) > 1:
        # If two steps have one capture name, a reference means the nearest one above it.
        end = names.index(old, index + 1) if old in names[index + 1 :] else len(names)
        steps = range(index + 1, end + 1)
    if old and old not in RESERVED:
        definition = rewrite(definition, old, name, steps)
    renamed: Definition = put(definition, ("steps", index, "capture"), name)
    return renamed


def rewrite(definition: Definition, old: str, new: str, steps: range | None = None) -> Definition:
    """Change the start of every path that begins with `old`. `returns` counts as the step after the last."""
    count = len(get_list(definition, "steps"))
    for place, text in list(_texts(definition)):
        if old in text and (steps is None or (place[1] if place[0] == "steps" else count) in steps):
            words = [word for found in find_templates(text) for word in found.paths if _under(word.text, old)]
            for word in reversed(words):
                text = text[: word.start] + new + text[word.start + len(old) :]
            if words:
                definition = put(definition, place, text)
    return definition


def _texts(definition: Definition) -> Iterator[tuple[Path, str]]:
    roots: list[Path] = [
        ("steps", index, key)
        for index, step in enumerate(get_list(definition, "steps"))
        for key in _TEMPLATED_KEYS
        if key in get_object(step)
    ]
    for root in (*roots, ("returns",)):
        yield from ((place, text) for place, text in strings(get(definition, root), root) if "{{" in text)


def _under(path: str, name: str) -> bool:
    return path == name or path.startswith(name + ".")


def _unbound(definition: Definition) -> Iterator[Reference]:
    first_step = {name: index for index, name in reversed(list(enumerate(captures(definition))))}
    inputs = get_object(definition, "input_schema", "properties")
    for reference in references(definition):
        root, *rest = reference.path.split(".")
        if root in RESERVED:
            bound = root != "input" or not rest or rest[0] in inputs
        else:
            bound = root in first_step and (reference.step is None or first_step[root] < reference.step)
        if not bound:
            yield reference


def _identity(definition: Definition, reference: Reference) -> tuple[Any, ...]:
    if reference.step is None:
        return reference
    return id(get(definition, reference.place[:2])), reference.place[2:], reference.path
