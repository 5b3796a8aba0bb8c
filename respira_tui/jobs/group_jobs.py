"""What a fleet can do on each of its sites. A run has the same session id on all of them."""

import threading
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Protocol

from respira_tui.errors import RespiraError
from respira_tui.formats import count, duration
from respira_tui.jobs import groups
from respira_tui.jobs.batch import Batch
from respira_tui.jobs.cancelling import ask_to_stop
from respira_tui.jobs.fleet import Fleet, Member, Write
from respira_tui.jobs.push import Push, refusal_of
from respira_tui.jobs.resume import Bookmark, find_session
from respira_tui.jobs.session_state import restore_state
from respira_tui.playbook.format.models import Definition, Playbook, Schema
from respira_tui.playbook.format.pointers import get_text
from respira_tui.playbook.format.typed_secrets import input_schema
from respira_tui.sheets.options import Source
from respira_tui.site.api import Args, Site, new_id
from respira_tui.site.models import Run
from respira_tui.site.uploads import with_files

# A shorter start of an id could name different sessions on different sites.
SHORTEST_ID = 8
_FAILED_ROWS_KEPT = 20


class GroupJob(Protocol):
    @property
    def writes(self) -> bool:
        """Only a job that writes asks the user first, and has a canary."""

    def __call__(self, site: Site, member: Member) -> Write | None: ...


@dataclass
class Inputs:
    """A site's values, lowest priority first: those saved with it, `common`, and its row in `per_site`."""

    common: Args = field(default_factory=dict)
    per_site: Source | None = None
    names: Sequence[str] = ()  # all the sites that `per_site` must cover

    def __post_init__(self) -> None:
        self._read: dict[str, dict[str, Args]] = {}
        self._reading = threading.Lock()

    def of(self, member: Member, playbook: Playbook) -> Args:
        return groups.own_values(member.saved, input_schema(playbook)) | self.given(member, playbook)

    def given(self, member: Member, playbook: Playbook) -> Args:
        if not self.per_site:
            return self.common
        with self._reading:
            # The file is read again only for a site whose playbook has other inputs.
            if (inputs := repr(input_schema(playbook))) not in self._read:
                self._read[inputs] = groups.read_site_values(
                    self.per_site, input_schema(playbook), list(self.names)
                )
        return self.common | self._read[inputs][member.name]


@dataclass
class PreviewJob:
    playbook_id: str
    inputs: Inputs
    writes = False

    def __call__(self, site: Site, member: Member) -> None:
        playbook = site.playbook(self.playbook_id)
        args = with_files(site, input_schema(playbook), self.inputs.of(member, playbook), preview=True)
        preview = site.preview(playbook.id, args)
        if preview.error:
            raise RespiraError(**preview.error.model_dump())
        member.changes = preview.changes
        summary = f"would make {count(len(preview.changes), 'change')}{notes_suffix(preview.notes)}"
        member.end("succeeded", summary, preview.result)


@dataclass
class RunJob:
    playbook_id: str
    inputs: Inputs
    session_id: str
    resume: bool = False  # leave out the sites on which this session has succeeded
    writes = True

    def __call__(self, site: Site, member: Member) -> Write | None:
        playbook = site.playbook(self.playbook_id)
        args = self.inputs.of(member, playbook)
        if self.resume and self._has_run(site, member):
            return None
        unsent = with_files(site, input_schema(playbook), args, preview=True)
        if problems := site.check_rows(playbook.id, [unsent]):
            raise refusal_of(problems, "respira_invalid_input")
        # A run that ends before the request arrives is kept, like those of the sites that were quicker.
        ended = threading.Event()
        member.interrupt = partial(ask_to_stop, site, self.session_id, ended)

        def write() -> None:
            try:
                self._run(site, member, input_schema(playbook), args)
            finally:
                ended.set()

        return write

    def _has_run(self, site: Site, member: Member) -> bool:
        if (session := find_session(site, self.session_id)) is None:
            return False
        member.session_id = session.id
        if session.playbook != self.playbook_id:
            raise RespiraError("respira_wrong_session", f"{session.id} is not a run of {self.playbook_id}.")
        last = site.session(session.id, offset=max(session.run_count - 1, 0), limit=1).runs[-1:]
        if last and last[0].status == "succeeded":
            was_restored = restore_state(session) in ("restored", "partly_restored")
            summary = "ran earlier, and was restored" if was_restored else "ran earlier"
            member.end("unchanged", summary, last[0].result)
            return True
        if session.restorable_count:
            hint = f"Restore the session {session.id} on this site first."
            raise RespiraError(
                "respira_run_interrupted", "An earlier attempt left changes behind.", hint=hint
            )
        return False

    def _run(self, site: Site, member: Member, schema: Schema, args: Args) -> None:
        args = with_files(site, schema, args)
        member.session_id = self.session_id
        run_id = new_id() if self.resume else self.session_id
        run = site.run(self.playbook_id, args, run_id=run_id, session_id=self.session_id, masked=True)
        end_with_run(member, run)


@dataclass
class BatchJob:
    playbook_id: str
    inputs: Inputs
    source: Source
    session_id: str  # empty for a preview
    bookmark: Bookmark | None = None
    allow_changes: bool = False

    @property
    def writes(self) -> bool:
        return bool(self.session_id)

    def __call__(self, site: Site, member: Member) -> Write | None:
        playbook = site.playbook(self.playbook_id)
        usual = groups.own_values(member.saved, input_schema(playbook))
        batch = Batch(site, playbook, self.source, self.inputs.given(member, playbook), usual)
        batch.check()
        if not self.session_id:
            batch.preview(lambda rows: None)
            self._end(batch, member, "would run")
            return None
        batch.join(self.session_id, allow_changes=self.allow_changes)
        if "waiting" not in batch.rows.counts() and batch.status == "succeeded":
            member.session_id = self.session_id
            member.end("unchanged", "ran earlier", batch.rows.counts())
            return None
        member.interrupt = batch.stop
        return partial(self._run, batch, member)

    def _run(self, batch: Batch, member: Member) -> None:
        def report(_: object) -> None:
            waiting = batch.rows.counts().get("waiting", 0)
            member.summary = f"{batch.rows.total - waiting:,} of {count(batch.rows.total, 'row')}"

        if self.bookmark:
            self.bookmark.save(self.session_id, has_begun=True)
        member.session_id = self.session_id
        batch.run(report)
        self._end(batch, member, "ran")

    def _end(self, batch: Batch, member: Member, verb: str) -> None:
        rows, counts = batch.rows, batch.rows.counts()
        if batch.status == "succeeded":
            member.end(
                "succeeded", f"{verb} {count(rows.total, 'row')}{notes_suffix(list(batch.notes))}", counts
            )
            return
        failed = zip(range(_FAILED_ROWS_KEPT), rows.each("failed"), strict=False)
        problems = [{"row": row.line, "column": "", **row.outcome["error"]} for _, row in failed]
        tally = ", ".join(f"{number:,} {status}" for status, number in counts.items())
        data = {"problems": problems, "unit": rows.unit}
        raise RespiraError("respira_rows_failed", f"Of {count(rows.total, 'row')}: {tally}.", data=data)


@dataclass
class PushJob:
    definitions: Sequence[Definition]
    force: bool = False
    pulled: Mapping[str, str] | None = None  # as for `Push`
    dry_run: bool = False

    @property
    def writes(self) -> bool:
        return not self.dry_run

    def __call__(self, site: Site, member: Member) -> Write | None:
        show = f"respira-tui show {{}} --site {member.name}".format
        push = Push(site, self.definitions, force=self.force, show=show, pulled=self.pulled)
        _raise_first(push.effects)
        effects = {}
        for definition, effect in zip(self.definitions, push.check(), strict=True):
            if isinstance(effect, RespiraError):
                message = f"{get_text(definition, 'id')}: {effect.message}"
                raise RespiraError("respira_invalid_playbook", message, hint=effect.hint, data=effect.data)
            effects[definition["id"]] = effect
        tally = ", ".join(f"{number} {effect}" for effect, number in Counter(effects.values()).items())

        def finish() -> None:
            if not self.dry_run:
                _raise_first(list(push.save()))
            if push.due:
                member.end("succeeded", f"would have {tally}" if self.dry_run else tally, effects)
            else:
                member.end("unchanged", "up to date", effects)

        if push.due and self.writes:
            return finish
        finish()
        return None


@dataclass
class RestoreJob:
    session_id: str
    force: bool = False
    skip_conflicts: bool = False
    dry_run: bool = False
    _sites_without_session: set[str] = field(default_factory=set, init=False)

    def __post_init__(self) -> None:
        if len(self.session_id) < SHORTEST_ID:
            message = f"For a group, give at least {SHORTEST_ID} characters of the session's id."
            raise RespiraError("respira_session_ambiguous", message)

    @property
    def writes(self) -> bool:
        return not self.dry_run

    def require_session(self, fleet: Fleet, group: str) -> None:
        """After the job: raises if every site answered that it has no such session."""
        if all(member.name in self._sites_without_session for member in fleet.members):
            message = f"No site of {group} has a session {self.session_id}."
            raise RespiraError("respira_session_not_found", message)

    def __call__(self, site: Site, member: Member) -> Write | None:
        try:
            is_ready = self._restore(site, member, dry_run=True)
        except RespiraError as error:
            if error.code != "respira_session_not_found":
                raise
            self._sites_without_session.add(member.name)
            member.end("unchanged", "has no such session")
            return None
        return partial(self._restore, site, member, dry_run=False) if is_ready else None

    def _restore(self, site: Site, member: Member, *, dry_run: bool) -> bool:
        """Whether a real restore should follow."""
        outcome = site.restore(
            self.session_id, force=self.force, skip_conflicts=self.skip_conflicts, dry_run=dry_run
        )
        result, objects = outcome.model_dump(mode="json"), count(outcome.count, "object")
        labels = ", ".join(dict.fromkeys(conflict.label for conflict in outcome.conflicts))
        later = f"; later work on {labels} is {'overwritten' if self.force else 'kept'}" if labels else ""
        later += notes_suffix(outcome.notes)
        if outcome.status == "conflict":
            member.end("conflict", f"Later work is in the way: {labels}", result)
        elif outcome.status == "nothing":
            member.end("unchanged", f"nothing left to restore{later}", result)
        elif outcome.status == "restored":
            member.session_id = outcome.session_id
            member.end("succeeded", f"restored {objects}{later}", result)
        elif self.dry_run:
            member.end("succeeded", f"would restore {objects}{later}", result)
        return outcome.status == "ready" and not self.dry_run


def end_with_run(member: Member, run: Run) -> None:
    member.session_id = run.session_id
    if run.error:
        raise RespiraError(**run.error.model_dump())
    if run.status == "proposed":
        member.end_as_proposed(run.id)
        return
    if run.status == "previewed":
        member.end("unchanged", f"would make {count(len(run.changes), 'change')}")
        return
    lasting = sum(effect.count for effect in run.effects)
    remark = f"; {lasting:,} cannot be undone" if lasting else ""
    member.end("succeeded", f"ran in {duration(run.ms)}{remark}{notes_suffix(run.notes)}", run.result)


def _raise_first(outcomes: Sequence[object]) -> None:
    for outcome in outcomes:
        if isinstance(outcome, RespiraError):
            raise outcome


def notes_suffix(notes: list[str]) -> str:
    """The end of a site's one-line summary."""
    more = f" (and {count(len(notes) - 1, 'more note')})" if len(notes) > 1 else ""
    return f". {notes[0]}{more}" if notes else ""
