"""What the latest run or preview did at each step."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from respira_tui.formats import count
from respira_tui.playbook.format.models import Definition
from respira_tui.playbook.format.pointers import Path, get_list, get_object, get_text, strings, to_path
from respira_tui.playbook.format.templates import find_templates
from respira_tui.site.models import Failure, Run, Step
from respira_tui.ui.sessions.steps import step_under_way
from respira_tui.ui.sessions.wording import brief


@dataclass(frozen=True)
class StepOutcome:
    status: str  # a step's own, or waiting, undone or interrupted
    words: str
    results: list[Any]
    error: Failure | None = None
    field: Path = ()  # inside the step: where the error most likely arose


class Outcomes:
    """A step keeps its outcome when it moves, and loses it when it is edited."""

    def __init__(
        self, definition: Definition | None = None, run: Run | None = None, reading: Collection[str] = ()
    ) -> None:
        """`reading` names the tools that write nothing, which a failed run has not had to undo."""
        # Edits replace a step and never change it, so its identity says whether it is still what ran.
        self._steps = get_list(definition, "steps")
        self._by_identity: dict[int, StepOutcome] = {}
        self.failure: Path | None = None
        if run is None:
            return
        ended: dict[int, list[Step]] = defaultdict(list)
        for each in run.steps:
            ended[each.index].append(each)
        stopped = step_under_way(run, self._steps)
        for index, step in enumerate(self._steps):
            if stopped and stopped.index == index:
                outcome = StepOutcome("interrupted", "was under way", [])
            else:
                outcome = _outcome(step, ended[index], run, get_text(step, "tool") not in reading)
            self._by_identity[id(step)] = outcome
            if outcome.status in ("failed", "interrupted"):
                self.failure = ("steps", index, *outcome.field)
        if run.error and run.error.data.get("pointer") == "/returns":
            self.failure = ("returns",)

    def of(self, step: Any) -> StepOutcome | None:
        return self._by_identity.get(id(step))


def _outcome(step: Any, items: list[Step], run: Run, writes: bool) -> StepOutcome:
    if not items:
        return StepOutcome("waiting", "not reached", [])
    last = items[-1]
    if last.error:
        item = "" if last.item is None else f"Item {last.item + 1}: "
        return StepOutcome("failed", item + last.error.message, [], last.error, _field_at_fault(step, last))
    if not (done := [item for item in items if item.status != "skipped"]):
        return StepOutcome("skipped", "skipped", [])
    words = brief(done[0].result) or "done"
    if last.item is not None:
        words = f"{count(len(done), 'item')}: " + ", ".join(brief(item.result) for item in done[:10])
    if writes and run.error and run.error.data.get("undone"):
        return StepOutcome("undone", f"undone: {words}", [])
    return StepOutcome(done[0].status, words, [item.result for item in done])


def _field_at_fault(step: Any, failed: Step) -> Path:
    """The site names an argument or a template. Failing that, its message quotes the value."""
    assert failed.error
    data, message = failed.error.data, failed.error.message
    if pointer := get_text(data, "problems", 0, "pointer"):
        return ("args", *to_path(pointer, get_object(step, "args")))
    if name := get_text(data, "path"):
        for path, text in strings(step):
            if "{{" in text and name in text:
                return path
    if name := get_text(data, "filter"):
        words = {name, get_text(data, "subject") or name}
        for path, text in strings(step):
            if any(
                words <= {word.text for word in each.paths + each.filters} for each in find_templates(text)
            ):
                return path
    if failed.args is None and "for_each" in step and failed.item is None:
        return ("for_each",)
    quoted = {each.strip('"') for each in re.findall(r'"[^"]+"|\b\d+\b', message)}
    for name, value in get_object(failed.args).items():
        values = [*value, *value.values()] if isinstance(value, dict) else value
        if quoted & set(map(str, values if isinstance(values, list) else [values])):
            return ("args", name)
    return ()
