"""Long texts kept beside a playbook's file, where it says `{"$file": "about.html"}`."""

from collections.abc import Collection, Iterator
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import quote

from respira_tui.errors import RespiraError
from respira_tui.playbook.format import pointers
from respira_tui.playbook.format.pointers import get, get_list, get_text, put, strings

KEY = "$file"
LONG_TEXT = 400

Place = pointers.Path


def references(value: Any, place: Place = ()) -> Iterator[tuple[Place, Any]]:
    """Each reference's place, and the name that it gives."""
    if isinstance(value, dict) and value.keys() == {KEY}:
        yield place, value[KEY]
    elif isinstance(value, dict | list):
        for key, entry in value.items() if isinstance(value, dict) else enumerate(value):
            yield from references(entry, (*place, key))


def with_texts(filed: Any, folder: Path, most_bytes: int) -> Any:
    """`filed` with each file's text in the place of its reference."""
    for place, name in list(references(filed)):
        file = text_file(folder, name)
        try:
            if (most_bytes := most_bytes - file.stat().st_size) < 0:
                raise _refusal(name, "with it, the playbook is past the limit of 1 MB")
            # Editors end a file with a line break, which is no part of the text.
            text = file.read_text(encoding="utf-8-sig").removesuffix("\n")
        except OSError as error:
            raise _refusal(name, str(error.strerror)) from error
        except UnicodeDecodeError as error:
            raise _refusal(name, "it is not UTF-8 text") from error
        filed = put(filed, place, text)
    return filed


def text_file(folder: Path, name: Any) -> Path:
    """A playbook from a pull request must not send the machine's other files to a site."""
    if not isinstance(name, str) or "\0" in name:
        raise _refusal(name, "that is not a file's name")
    file, root = (folder / name).resolve(), folder.resolve()
    if not file.is_relative_to(root):
        raise _refusal(name, "it is outside the playbook's folder")
    if any(part.startswith(".") for part in file.relative_to(root).parts):
        raise _refusal(name, "it is a hidden file")
    return file


class TextFiles:
    """Chooses which texts go into which files. Any choice reads back as the same definition."""

    def __init__(self, definition: Any, folder: Path) -> None:
        self.filed = definition
        self.texts: dict[Path, str] = {}
        self._folder = folder
        # Reading a file would change a carriage return, or a byte-order mark.
        self._inline = {
            place: text
            for place, text in strings(definition)
            if "\r" not in text and not text.startswith("\ufeff")
        }

    def keep(self, old_filed: Any, old: Any, shared: Collection[Path]) -> None:
        """Follow the earlier version's references. Files `shared` with other playbooks never change."""
        edited = []
        for place, name in references(old_filed):
            alike = [other for other, text in self._inline.items() if text == get(old, place)]
            if alike:
                self._move(min(alike, key=lambda other: (other[2:] != place[2:], other != place)), name)
            else:
                edited.append((place, name))
        for place, name in edited:
            if (now := self._counterpart(old, place)) is None:
                continue
            file = text_file(self._folder, name)
            is_taken = file in shared or self.texts.get(file, self._inline[now]) != self._inline[now]
            self._move(now, self._new_name(now, file.suffix) if is_taken else name)

    def split(self) -> None:
        """Give each long argument a file."""
        for place, text in list(self._inline.items()):
            if place[0] == "steps" and len(text) >= LONG_TEXT:
                self._move(place, self._new_name(place, ".html" if "<" in text else ".md"))

    def _counterpart(self, old: Any, place: Place) -> Place | None:
        """Steps may have moved, so the likest one counts."""
        if place[0] != "steps" or len(place) < 3:
            return place if place in self._inline else None
        was, steps = get(old, place[:2]), get_list(self.filed, "steps")

        def likeness(number: int) -> tuple[int, bool]:
            keys = ("tool", "capture", "label")
            return sum(get(was, (key,)) == get(steps[number], (key,)) for key in keys), number == place[1]

        numbers = [number for number in range(len(steps)) if ("steps", number, *place[2:]) in self._inline]
        return ("steps", max(numbers, key=likeness), *place[2:]) if numbers else None

    def _new_name(self, place: Place, ending: str) -> str:
        words = [get_text(self.filed, "id"), get_text(self.filed, *place[:2], "capture"), str(place[-1])]
        stem = quote("-".join(filter(None, words)), safe="")[:100].lstrip(".")
        names = (f"{stem}{f'-{number}' if number > 1 else ''}{ending}" for number in count(1))
        return next(
            name
            for name in names
            if not (file := text_file(self._folder, name)).exists() and file not in self.texts
        )

    def _move(self, place: Place, name: str) -> None:
        self.texts[text_file(self._folder, name)] = self._inline.pop(place)
        self.filed = put(self.filed, place, {KEY: name})


def _refusal(name: Any, cause: str) -> RespiraError:
    return RespiraError("respira_unreadable_file", f'Cannot read the "{KEY}" {name!r}: {cause}.')
