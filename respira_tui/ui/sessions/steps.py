"""A run as rows: its inputs, each step, its result."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from textual.content import Content

from respira_tui import formats
from respira_tui.playbook.format.models import Definition
from respira_tui.playbook.format.pointers import get_list, get_object, get_text
from respira_tui.site.models import Failure, Run, Session, Step
from respira_tui.ui.link import SiteLink
from respira_tui.ui.sessions.results import result_details
from respira_tui.ui.sessions.wording import audit_details, brief, failure_details, status_mark, value_details
from respira_tui.ui.text import MUTED, block, line
from respira_tui.ui.widgets.details import BLANK, Entry, heading


@dataclass(frozen=True)
class Values:
    """The row above a run's steps, or the one below."""

    key: str
    title: str
    mark: Content
    value: Any
    error: Failure | None = None

    def row(self) -> Content:
        summary = self.error.message if self.error else brief(self.value)
        return self.mark + line(f" {self.title}  ") + line(summary, MUTED)

    def time(self) -> str:
        return ""

    def details(self) -> Iterator[Entry]:
        if self.error:
            yield from failure_details(self.error)
        if self.value not in (None, {}, []):
            yield from (result_details if self.title == "Result" else value_details)(self.value)
        elif not self.error:
            yield line("None.", MUTED)

    def data(self) -> Any:
        return self.error.model_dump() if self.error and self.value is None else self.value


@dataclass(frozen=True)
class StepRow:
    key: str
    step: Step
    status: str  # the step's own, or waiting, running or interrupted
    name: str

    @property
    def number(self) -> str:
        return f"{self.step.index + 1}" + ("" if self.step.item is None else f".{self.step.item + 1}")

    @property
    def title(self) -> str:
        return f"Step {self.number} · {self.step.tool}".removesuffix(" · ")

    def row(self) -> Content:
        step = self.step
        name = line(self.name, MUTED if self.status in ("waiting", "skipped") else "")
        row = status_mark(self.status) + line(f" {self.number} ", MUTED) + name
        if step.capture:
            row += line(" → ", MUTED) + line(step.capture, "$accent")
        if step.notes:
            return row + line(f"  ⚠ {step.notes[0]}", "$warning")
        return row + line(f"  {brief(step.result)}".rstrip(), MUTED)

    def time(self) -> str:
        return formats.duration(self.step.ms) if self.status in ("succeeded", "failed") else ""

    def details(self) -> Iterator[Entry]:
        step = self.step
        if step.error:
            yield from failure_details(step.error)
        if self.status in _STATES:
            yield from (line(_STATES[self.status], MUTED), BLANK)
        for note in step.notes:
            yield from (block(note, "$warning"), BLANK)
        if step.result is not None:
            yield heading(f"Captured as {step.capture}" if step.capture else "Result")
            yield from result_details(step.result, step.capture or "")
            yield BLANK
        if step.args:
            yield heading("Arguments")
            yield from value_details(step.args)

    def data(self) -> Any:
        return self.step.model_dump(exclude_none=True)


@dataclass(frozen=True)
class Audit:
    session: Session
    key = "audit"
    title = "Audit trail"

    def row(self) -> Content:
        return line("≡ ", MUTED) + line(self.title)

    def time(self) -> str:
        return ""

    def details(self) -> Iterator[Entry]:
        return audit_details(self.session)

    def data(self) -> Any:
        return self.session.model_dump(mode="json")


RunRow = Values | StepRow | Audit

_STATES = {
    "waiting": "This step has not run.",
    "running": "This step is running.",
    "interrupted": "This step was under way when the run stopped, so some of its work may be done.",
    "skipped": "Skipped: its condition did not hold, or its list was empty.",
}


def run_rows(run: Run, link: SiteLink, *, name: str = "", plan: Definition | None = None) -> list[RunRow]:
    """`name` tells the runs of a batch apart. `plan` adds the steps that have not been reached."""
    opening = status_mark(run.status) if name else line("»", MUTED)
    rows: list[RunRow] = [Values(f"{run.id} inputs", name or "Inputs", opening, run.inputs)]
    for step, status in (
        *((step, step.status) for step in run.steps),
        *_planned(run, get_list(plan, "steps")),
    ):
        title = (
            link.step_title(get_object(plan, "steps", step.index) or {"tool": step.tool, "label": step.label})
            or "Under way"
        )
        rows.append(StepRow(f"{run.id} {step.index} {step.item or 0}", step, status, title))
    if run.error:
        rows.append(Values(f"{run.id} end", "Stopped", status_mark(run.status), None, run.error))
    elif run.status == "succeeded" and run.result not in (None, {}, []):
        rows.append(Values(f"{run.id} end", "Result", line("«", MUTED), run.result))
    return rows


def step_under_way(run: Run, steps: Sequence[Any]) -> Step | None:
    """Where a run was killed. If the site has not said, it is after the last step that was reported."""
    if run.status != "interrupted":
        return None
    said = run.error.data if run.error else {}
    index = said.get("step", run.steps[-1].index + 1 if run.steps else 0)
    if "step" not in said and index >= len(steps):
        return None
    planned = get_object(list(steps), index)
    return Step(
        index=index,
        item=said.get("item"),
        tool=said.get("tool") or get_text(planned, "tool"),
        capture=get_text(planned, "capture") or None,
        status="skipped",
        args=planned.get("args"),
    )


def _planned(run: Run, steps: Sequence[Any]) -> Iterator[tuple[Step, str]]:
    reached = run.steps[-1].index + 1 if run.steps else 0
    if stopped := step_under_way(run, steps):
        yield stopped, "interrupted"
        reached = stopped.index + 1
    for index, planned in enumerate(steps[reached:], reached):
        step = Step(
            index=index,
            tool=get_text(planned, "tool"),
            capture=get_text(planned, "capture") or None,
            status="skipped",
            args=planned.get("args") if isinstance(planned, dict) else None,
        )
        active = index == reached and run.status == "running"
        yield step, "running" if active else "waiting"
