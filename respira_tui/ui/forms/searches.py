"""Searches of the site for a form's pickers, run in a thread and cached."""

import asyncio
from collections.abc import Callable
from typing import Any, Protocol

from textual.widget import Widget

from respira_tui.errors import RespiraError
from respira_tui.playbook.format.fields import Field
from respira_tui.playbook.format.pointers import get_text
from respira_tui.site.models import Choice
from respira_tui.ui.link import in_thread

PAUSE_SECONDS = 0.12

Subject = tuple[str, str | None]


class Search(Protocol):
    def __call__(self, kind: str, query: str = "", *, subtype: str | None = None) -> list[Choice]: ...


def subject_of(field: Field, values: Any) -> Subject:
    """What a picker searches: a kind, and the post type or taxonomy where the form knows it."""
    subtype = get_text(field.picker, "subtype")
    if source := get_text(field.picker, "subtype_from"):
        nearest = (
            get_text(values, *field.path[:depth], source) for depth in reversed(range(len(field.path)))
        )
        subtype = next((named for named in nearest if named and "{{" not in named), subtype)
    return get_text(field.picker, "kind") or "post", subtype or None


class Searches:
    def __init__(self, owner: Widget, search: Search, on_answer: Callable[[], None]) -> None:
        self._owner = owner
        self._search = search
        self._on_answer = on_answer
        self._answers: dict[tuple[Subject, str], list[Choice] | str] = {}
        self._names: dict[tuple[str, int], str] = {}

    def results(self, subject: Subject, query: str) -> list[Choice] | str | None:
        """The choices, the reason why there are none, or None until the site has answered."""
        if (subject, query) not in self._answers:
            self._start(subject, query, "typed")
        return self._answers.get((subject, query))

    def name(self, subject: Subject, object_id: int) -> str:
        if object_id and (subject[0], object_id) not in self._names:
            self._names[subject[0], object_id] = ""
            self._start(subject, str(object_id), f"name-{object_id}")
        return self._names.get((subject[0], object_id), "")

    def forget_results(self) -> None:
        self._answers.clear()

    def _start(self, subject: Subject, query: str, group: str) -> None:
        async def ask() -> None:
            await asyncio.sleep(PAUSE_SECONDS if query else 0)
            try:
                found = await in_thread(lambda: self._search(subject[0], query, subtype=subject[1]))
            except RespiraError as error:
                self._answers[subject, query] = error.message
            else:
                self._answers[subject, query] = found
                self._names |= {(subject[0], choice.id): choice.label for choice in found}
            self._on_answer()

        self._owner.run_worker(ask, group=f"search-{group}", exclusive=True)  # type: ignore[arg-type]
