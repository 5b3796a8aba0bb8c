"""Saving playbooks on a site without overwriting a version that nobody here has seen."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, TypeVar

from respira_tui.errors import RespiraError
from respira_tui.formats import relative
from respira_tui.playbook.format.callees import called_playbooks, callees_first
from respira_tui.playbook.format.pointers import get_text
from respira_tui.sheets.chunks import PendingRow, send_in_chunks
from respira_tui.site.api import Args, Site
from respira_tui.site.seen import fingerprint, last_seen, remember

if TYPE_CHECKING:
    from respira_tui.playbook.format.models import Analysis, Definition, Playbook, Problem

    Outcome = tuple[str, Playbook] | RespiraError

T = TypeVar("T")


class Push:
    """What saving some definitions would do to each, and then doing it."""

    def __init__(
        self,
        site: Site,
        definitions: Sequence[Definition],
        *,
        force: bool,
        show: Callable[[str], str],
        pulled: Mapping[str, str] | None = None,
    ) -> None:
        """`show` gives the command that reads the site's version of a playbook.

        Definitions that come from files have `pulled`, from `last_pulled`.
        """
        self._pulled = pulled
        self._site, self._definitions, self._force, self._show = site, definitions, force, show
        ids = [get_text(definition, "id") for definition in definitions]
        self._current = {playbook.id: playbook for playbook in site.full_playbooks(ids)}
        self._seen = last_seen(site)
        self.effects = [self._effect(definition) for definition in definitions]

    @property
    def due(self) -> list[Definition]:
        pairs = zip(self._definitions, self.effects, strict=True)
        return [definition for definition, effect in pairs if effect in ("created", "updated")]

    def save(self) -> Iterator[Outcome]:
        """Save those that are due. One refusal does not stop the others."""
        due = self.due
        order = callees_first(due)
        answers = zip(
            order, _in_chunks([self._save_request(due[i]) for i in order], self._site.save_all), strict=True
        )
        saved = _in_order(answers)
        held: list[Playbook] = []
        try:
            for definition, effect in zip(self._definitions, self.effects, strict=True):
                if isinstance(effect, RespiraError):
                    yield effect
                    continue
                outcome = self._current[definition["id"]] if effect == "unchanged" else next(saved)
                if isinstance(outcome, RespiraError):
                    yield outcome
                else:
                    held.append(outcome)
                    yield effect, outcome
        finally:
            remember(self._site, *held)

    def check(self) -> list[str | RespiraError]:
        """What saving would do to each, with the site's refusals. It writes nothing."""
        analyses, outcomes = check_definitions(self._site, self.due), []
        for effect in self.effects:
            problems = next(analyses).problems if effect in ("created", "updated") else []
            outcomes.append(refusal_of(problems, "respira_playbook_invalid") if problems else effect)
        return outcomes

    def version_of(self, playbook_id: str) -> int | None:
        """The site's, before the push."""
        return self._current[playbook_id].version if playbook_id in self._current else None

    def _effect(self, definition: Definition) -> str | RespiraError:
        """`created`, `updated` or `unchanged`."""
        if (current := self._current.get(get_text(definition, "id"))) is None:
            return "created"
        theirs, seen = fingerprint(current.definition), self._seen.get(current.id)
        if theirs == fingerprint(definition):
            return "unchanged"
        # People share logins, so one's own name on a version does not show that it is in the files.
        is_own_push = not seen and current.from_file and current.updated_by == self._site.info.user.login
        if self._force or is_own_push or theirs in (seen, (self._pulled or {}).get(current.id)):
            return "updated"
        when = f" {relative(current.updated_at)}" if current.updated_at else ""
        saved = f"{current.updated_by} saved version {current.version} of {current.id}{when}"
        return RespiraError(
            "respira_version_conflict",
            f"{saved}, and you have not seen it.",
            hint=f"Pull it, or read it with `{self._show(current.id)}`, then push again; or use --force.",
            data={"version": current.version, "updated_by": current.updated_by},
        )

    def _save_request(self, definition: Definition) -> Args:
        known = self._current.get(get_text(definition, "id"))
        version = known.version if known and not self._force else None
        request = {"definition": definition, "replaces": known and known.id, "expected_version": version}
        return request | {"from_file": self._pulled is not None}


def refusal_of(problems: Sequence[Problem], code: str) -> RespiraError:
    more = f" ({len(problems) - 1} more)" if problems[1:] else ""
    data = {"problems": [problem.model_dump(mode="json") for problem in problems]}
    return RespiraError(code, f"{problems[0].message}{more}", hint=problems[0].hint, data=data)


def check_definitions(site: Site, definitions: Sequence[Definition]) -> Iterator[Analysis]:
    """They may call each other, saved or not."""
    called = {name for definition in definitions for name in called_playbooks(definition)}
    callees = [definition for definition in definitions if get_text(definition, "id") in called]
    return _in_chunks(definitions, lambda chunk: site.check_all(chunk, callees))


def _in_order(answers: Iterator[tuple[int, T]]) -> Iterator[T]:
    """Each as soon as those with lower numbers have come."""
    waiting: dict[int, T] = {}
    turn = 0
    for place, answer in answers:
        waiting[place] = answer
        while turn in waiting:
            yield waiting.pop(turn)
            turn += 1


def _in_chunks(bodies: Sequence[Args], send: Callable[[list[Args]], Sequence[T]]) -> Iterator[T]:
    pending_rows = (PendingRow(None, body, len(json.dumps(body))) for body in bodies)
    for answers in send_in_chunks(pending_rows, lambda chunk: send([each.args for each in chunk]), first=100):
        yield from (answer for _, answer in answers)
