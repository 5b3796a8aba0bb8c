"""Saving playbooks on a test site, running their cases, and putting the site back after each."""

import time
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from respira_tui.errors import ConnectError, RespiraError
from respira_tui.jobs.push import Push
from respira_tui.jobs.testing.expectations import change_faults, listed, page_faults, result_faults
from respira_tui.playbook.format.cases import Case, cases_file, read_cases
from respira_tui.playbook.format.files import CASES_ENDING, read_playbooks
from respira_tui.playbook.format.models import Playbook
from respira_tui.playbook.format.pointers import get_object, get_text
from respira_tui.playbook.format.typed_secrets import input_schema
from respira_tui.site.api import Args, Site, new_id
from respira_tui.site.models import Change
from respira_tui.site.uploads import with_files


@dataclass
class Verdict:
    file: Path
    name: str
    faults: list[str] = field(default_factory=list)
    skipped: str = ""  # why
    seconds: float = 0

    @property
    def status(self) -> str:
        return "failed" if self.faults else "skipped" if self.skipped else "passed"


class Suite:
    """It reads every file at once, so that a mistake in one is found before a site is installed."""

    def __init__(self, paths: Sequence[Path]) -> None:
        named = (
            path.with_name(path.name.replace(CASES_ENDING, ".json")) if path.is_file() else path
            for path in paths
        )
        self._definitions = read_playbooks(list(named))
        files = {cases_file(file): file for file in self._definitions}
        for folder in filter(Path.is_dir, paths):
            if strays := sorted(set(folder.glob(f"*{CASES_ENDING}")) - files.keys()):
                raise RespiraError(
                    "respira_invalid_cases", f"{strays[0]} has no playbook of that name beside it."
                )
        self._cases = {playbook: read_cases(file) for file, playbook in files.items() if file.exists()}
        if not self._cases:
            hint = f"Put the cases of NAME.json in NAME{CASES_ENDING}, beside it."
            raise RespiraError("respira_invalid_cases", "No playbook here has test cases.", hint=hint)
        self.untested = [file for file in self._definitions if file not in self._cases]

    def run(self, site: Site, plugins: Collection[str]) -> Iterator[Verdict]:
        lacking = {file: sorted(set(cases.plugins) - set(plugins)) for file, cases in self._cases.items()}
        due = {file: definition for file, definition in self._definitions.items() if not lacking.get(file)}
        saved = dict(zip(due, list(Push(site, list(due.values()), force=True, show=str).save()), strict=True))
        for file in self._definitions:
            outcome, cases = saved.get(file), self._cases[file].cases if file in self._cases else []
            if outcome is None:
                why = f"needs the plugin {' and '.join(lacking[file])}"
                yield from (Verdict(file, case.name, skipped=why) for case in cases)
            elif isinstance(outcome, RespiraError):
                yield Verdict(file, "The site accepts it", _problems(outcome))
            else:
                yield from (_CaseRun(site, outcome[1], case, file).verdict() for case in cases)


class _CaseRun:
    def __init__(self, site: Site, playbook: Playbook, case: Case, file: Path) -> None:
        self._site, self._playbook, self._case, self._file = site, playbook, case, file
        self._sessions: list[str] = []

    def verdict(self) -> Verdict:
        started, faults = time.monotonic(), list[str]()
        try:
            faults += self._faults()
        except ConnectError:
            raise
        except RespiraError as error:
            faults += _problems(error)
        faults += self._restore()
        return Verdict(self._file, self._case.name, faults, seconds=time.monotonic() - started)

    def _faults(self) -> Iterator[str]:
        case, inputs, result, changes = self._case, self._set_up(), None, list[Change]()
        try:
            result, changes = self._run(self._playbook, inputs)
        except RespiraError as error:
            if isinstance(error, ConnectError) or not case.refusal:
                raise
            if case.refusal != error.code and not any(case.refusal in line for line in _problems(error)):
                yield f'It was refused, but not with "{case.refusal}": {error.message} ({error.code})'
        else:
            if case.refusal:
                yield f'It succeeded, and was to be refused with "{case.refusal}".'
        yield from result_faults(case.result, result or {})
        if case.changes is not None:
            yield from change_faults(case.changes, changes)
        for page in case.pages:
            yield from page_faults(page, self._site.info.url.rstrip("/"), result)
        if case.second_run_changes_nothing and (changes := self._run(self._playbook, inputs)[1]):
            yield f"A second run made changes{listed(changes)}."

    def _set_up(self) -> Args:
        """The inputs. They are what the set-up returns, so that the site fills in their templates."""
        if not self._case.setup:
            return self._case.inputs
        schemas = {tool.name: tool.args for tool in self._site.catalogue.tools}
        steps = [
            step | {"args": self._with_files(schemas.get(get_text(step, "tool")), get_object(step, "args"))}
            for step in self._case.setup
        ]
        about = {"id": f"setup-{new_id()}", "label": "Set-up", "input_schema": {"type": "object"}}
        try:
            saved = self._site.create(about | {"steps": steps, "returns": self._case.inputs})
            try:
                inputs: Args = self._run(saved, {})[0]
            finally:
                self._site.delete(saved.id)
        except RespiraError as error:
            error.message = f"The set-up failed: {error.message}"
            raise
        return inputs if self._case.inputs else {}

    def _run(self, playbook: Playbook, inputs: Args) -> tuple[Any, list[Change]]:
        run = self._site.run(playbook.id, self._with_files(input_schema(playbook), inputs))
        self._sessions += filter(None, [run.session_id])
        if run.error:
            raise RespiraError(**run.error.model_dump())
        return run.result, list(self._site.all_changes(run.session_id)) if run.session_id else []

    def _with_files(self, schema: Any, args: Args) -> Args:
        return with_files(self._site, schema, args, folder=self._file.parent)

    def _restore(self) -> Iterator[str]:
        for session_id in reversed(self._sessions):
            # Forced, so that the next case starts clean whatever this one met.
            for conflict in self._site.restore(session_id, force=True).conflicts:
                yield f"Its restore met a conflict: {conflict.label}: {conflict.message}"


def _problems(error: RespiraError) -> list[str]:
    problems = error.data.get("problems") or []
    lines = [f"{problem.get('pointer', '')} {problem.get('message', '')}".strip() for problem in problems]
    return [error.message, *lines] if len(lines) > 1 else [error.message]
