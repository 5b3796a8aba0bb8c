"""What a playbook asks for and does, at a glance."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from textual.content import Content

from respira_tui import formats
from respira_tui.errors import RespiraError
from respira_tui.playbook.format.pointers import get_list, get_object, get_text
from respira_tui.ui.tasks import latest_task, task
from respira_tui.ui.text import MUTED, block, line, value_text
from respira_tui.ui.widgets.details import BLANK, Clipped, Details, Entry

if TYPE_CHECKING:
    from respira_tui.playbook.format.models import Definition, Playbook, PlaybookSummary
    from respira_tui.ui.base_app import BaseApp
    from respira_tui.ui.link import SiteLink
    from respira_tui.ui.playbooks.library import Library

_MOST_STEPS = 40
_FEW_STEPS = 3
_MOST_ARGUMENTS = 4


class PlaybookDetails(Details):
    app: BaseApp

    def __init__(self) -> None:
        super().__init__(classes="pane")
        self._wanted: tuple[PlaybookSummary, Library] | None = None

    def describe(self, summary: PlaybookSummary, library: Library) -> None:
        self._wanted = summary, library
        if playbook := library.known(summary):
            self.show(_playbook_details(playbook, self.app.link, roomy=self._roomy), summary.label)
        else:
            self._fetch()
            self._describe_briefly()

    def describe_unsaved(self, definition: Definition | None, title: str) -> None:
        self._wanted = None
        self.show(
            _definition_details(definition, self.app.link, roomy=self._roomy) if definition else [], title
        )

    @property
    def _roomy(self) -> bool:
        return self.screen.has_class("-tall")

    @latest_task
    async def _describe_briefly(self) -> None:
        """A quick site answers first, and then the pane is drawn once and does not flicker."""
        await asyncio.sleep(0.1)
        if self._wanted:
            summary, library = self._wanted
            if not library.known(summary) and self.subject != summary.label:
                self.show([block(summary.description[:2000])], summary.label)

    @task
    async def _fetch(self) -> None:
        """One request at a time, so that holding an arrow key does not queue one for every row passed."""
        while self._wanted:
            summary, library = self._wanted
            if library.known(summary):
                self.describe(summary, library)
                return
            try:
                await library.fetch(summary.id)
            except RespiraError:
                return  # deleted or unreachable, which the next poll shows


def _definition_details(definition: Definition, link: SiteLink, *, roomy: bool) -> Iterator[Entry]:
    """`roomy` adds the first arguments of each step, if the steps are few."""
    # Late, since it loads pydantic, which the first frame does not wait for.
    from respira_tui.playbook.format.typed_secrets import masked

    if about := get_text(definition, "description"):
        yield from (block(about[:2000]), BLANK)
    required = get_list(definition, "input_schema", "required")
    names = [
        line(get_text(schema, "title") or formats.in_words(name))
        + line("*" if name in required else "", "$warning")
        for name, schema in get_object(definition, "input_schema", "properties").items()
    ]
    yield "Inputs", Content(", ").join(names) or line("none", MUTED)
    steps = get_list(definition, "steps")
    roomy = roomy and len(steps) <= _FEW_STEPS
    for number, step in enumerate(steps[:_MOST_STEPS], 1):
        yield "Steps" if number == 1 else "", line(f"{number} ", MUTED) + _step(step, link.step_title(step))
        args = masked({}, get_object(step, "args")) if roomy else {}
        for name, value in list(args.items())[:_MOST_ARGUMENTS]:
            yield "", Clipped(line(f"  {name} ", MUTED) + line(value_text(value)))
    if len(steps) > _MOST_STEPS:
        yield "", line(f"… and {len(steps) - _MOST_STEPS} more", MUTED)
    if returned := get_object(definition, "returns"):
        yield "Returns", ", ".join(returned)


def _playbook_details(playbook: Playbook, link: SiteLink, *, roomy: bool) -> Iterator[Entry]:
    if barred := link.why_barred(playbook.definition):
        yield block(f"⚠ {barred}", "$warning")
    yield from _definition_details(playbook.definition, link, roomy=roomy)
    if not playbook.writes:
        yield "Writes", "nothing: it only reads"
    if playbook.updated_at:
        when = formats.clock(playbook.updated_at)
        yield "Version", f"{playbook.version}, saved by {playbook.updated_by}, {when}"
    yield "Ability", playbook.ability_id


def _step(step: Any, title: str) -> Content:
    words = line(title)
    for key, mark in (("for_each", " for each"), ("when", " if…")):
        if key in get_object(step):
            words += line(mark, "$secondary")
    if capture := get_text(step, "capture"):
        words += line(" → ", MUTED) + line(capture, "$accent")
    return words
