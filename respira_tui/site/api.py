"""The Site API: everything that a front can ask of a WordPress site."""

import secrets
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, Self, TypeVar
from urllib.parse import quote

from pydantic import ValidationError

from respira_tui.errors import ConnectError, ReplyLostError, RespiraError
from respira_tui.playbook.models import (
    Analysis,
    Catalogue,
    Definition,
    Model,
    Playbook,
    PlaybookSummary,
    Problem,
    Version,
)
from respira_tui.site.connection import Connection
from respira_tui.site.framing import unwrap
from respira_tui.site.models import (
    Ability,
    Change,
    Changes,
    Choice,
    Preview,
    Progress,
    Pulse,
    Restore,
    Run,
    Session,
    SessionDetail,
    SiteInfo,
)

Args = dict[str, Any]
ProgressHandler = Callable[[Progress], None]
M = TypeVar("M", bound=Model)

POLL_SECONDS = 0.25


def new_id() -> str:
    """An id for a run or a session."""
    return secrets.token_hex(8)


class Site:
    """Calls block, and threads may share one Site."""

    def __init__(self, connection: Connection, *, name: str = "", client: str = "") -> None:
        self.connection = connection
        self.name = name or connection.address
        self.client = client
        self.known_info: SiteInfo | None = None
        self._catalogue: Catalogue | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.connection.close()

    # Not `cached_property`: in Python 3.11 all instances share its lock, so a dead site would block all.
    @property
    def info(self) -> SiteInfo:
        self.known_info = self.known_info or parse(SiteInfo, self.request("GET", "/site"))
        return self.known_info

    @property
    def catalogue(self) -> Catalogue:
        self._catalogue = self._catalogue or parse(Catalogue, self.request("GET", "/catalogue"))
        return self._catalogue

    def pulse(self) -> Pulse:
        return parse(Pulse, self.request("GET", "/pulse"))

    def search(self, kind: str, query: str = "", *, subtype: str | None = None) -> list[Choice]:
        """Find what an `x-picker` names by words or id, within a post type or taxonomy."""
        return parse_list(Choice, self.request("GET", "/search", kind=kind, query=query, subtype=subtype))

    # Playbooks

    def playbooks(self) -> list[PlaybookSummary]:
        return parse_list(PlaybookSummary, self.request("GET", "/playbooks"))

    def full_playbooks(self) -> list[Playbook]:
        return parse_list(Playbook, self.request("GET", "/playbooks", full=True))

    def playbook(self, playbook_id: str) -> Playbook:
        return parse(Playbook, self.request("GET", route("playbooks", playbook_id)))

    def versions(self, playbook_id: str) -> list[Version]:
        """Newest first."""
        return parse_list(Version, self.request("GET", route("playbooks", playbook_id, "versions")))

    def validate(self, definition: Definition) -> Analysis:
        return parse(Analysis, self.request("POST", "/validate", definition=definition))

    def check_all(self, definitions: Sequence[Definition]) -> list[list[Problem]]:
        """The problems of each of the first definitions, as many as fit one request."""
        answers = self.request("POST", "/validate", definitions=definitions)
        return [answer.problems for answer in parse_list(Analysis, answers)]

    def save_all(self, saves: Sequence[Args]) -> list[Playbook | RespiraError]:
        """Each is `{definition, replaces, expected_version}`. Answers for as many as fit one request."""
        outcomes: list[Playbook | RespiraError] = []
        for reply in self.request("PUT", "/playbooks", saves=saves):
            try:
                outcomes.append(parse(Playbook, unwrap(reply)))
            except ConnectError:
                raise
            except RespiraError as refusal:
                outcomes.append(refusal)
        return outcomes

    def create(self, definition: Definition) -> Playbook:
        return parse(Playbook, self.request("POST", "/playbooks", definition=definition))

    def replace(self, definition: Definition, *, expected_version: int | None) -> Playbook:
        """Refused with `respira_version_conflict` unless the site has `expected_version` (None: any)."""
        path = route("playbooks", str(definition.get("id")))
        return parse(
            Playbook, self.request("PUT", path, definition=definition, expected_version=expected_version)
        )

    def update(
        self, playbook_id: str, changes: Definition, *, expected_version: int | None = None
    ) -> Playbook:
        """Replace only the top-level keys in `changes`."""
        path = route("playbooks", playbook_id)
        return parse(
            Playbook, self.request("PATCH", path, changes=changes, expected_version=expected_version)
        )

    def delete(self, playbook_id: str) -> None:
        self.request("DELETE", route("playbooks", playbook_id))

    # Runs

    def preview(self, playbook: str | Definition, args: Args) -> Preview:
        """What a saved playbook, or an unsaved definition, would change."""
        subject = {"playbook" if isinstance(playbook, str) else "definition": playbook}
        return parse(Preview, self.request("POST", "/preview", args=args, **subject))

    def preview_rows(self, playbook_id: str, rows: Sequence[Args]) -> list[Preview]:
        """Previews without their steps, for as many of the first rows as fit one request."""
        return parse_list(Preview, self.request("POST", "/preview", playbook=playbook_id, rows=rows))

    def preview_call(self, tool: str, args: Args) -> Preview:
        return parse(Preview, self.request("POST", "/preview", tool=tool, args=args))

    def run(
        self,
        playbook_id: str,
        args: Args,
        *,
        run_id: str | None = None,
        session_id: str | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> Run:
        """Raises when refused before the first step. The session takes the run's id unless one is named."""
        body = {"playbook": playbook_id, "args": args, "id": run_id or new_id(), "session": session_id}
        return self._run_once(body, on_progress)

    def call(self, tool: str, args: Args, *, run_id: str | None = None, session_id: str | None = None) -> Run:
        body = {"tool": tool, "args": args, "id": run_id or new_id(), "session": session_id}
        return self._run_once(body, None)

    def check_rows(self, playbook_id: str, rows: Sequence[Args]) -> list[Problem]:
        return parse_list(Problem, self.request("POST", route("playbooks", playbook_id, "check"), rows=rows))

    def run_rows(
        self, playbook_id: str, session_id: str, rows: dict[str, Args], *, version: int
    ) -> list[Run]:
        """Run rows, given by run id, in order, and answer for as many as fit one request.

        Sending a row again is safe: one that has ended answers with its outcome, and one that was
        interrupted is undone first.
        """
        listed = [{"id": run_id, "args": args} for run_id, args in rows.items()]
        body = {"playbook": playbook_id, "version": version, "session": session_id, "rows": listed}
        return parse_list(Run, self.request("POST", "/batches", client=self.client, **body))

    def cancel(self, session_id: str) -> None:
        """Ask the session's run to stop before its next step, and undo itself."""
        self.request("POST", route("sessions", session_id, "cancel"))

    # Sessions

    def sessions(
        self, *, limit: int = 50, before: str | None = None, playbook: str | None = None
    ) -> list[Session]:
        """Newest first. `before` is the last id of the page above."""
        return parse_list(
            Session, self.request("GET", "/sessions", limit=limit, before=before, playbook=playbook)
        )

    def session(self, session_id: str, *, offset: int = 0, limit: int = 20) -> SessionDetail:
        """A session, by its id or the start of it, with one page of its runs."""
        return parse(
            SessionDetail, self.request("GET", route("sessions", session_id), offset=offset, limit=limit)
        )

    def changes(self, session_id: str, *, offset: int = 0, limit: int = 100, brief: bool = False) -> Changes:
        """`brief` names the objects without their fields, which can hold whole pages."""
        path = route("sessions", session_id, "changes")
        return parse(Changes, self.request("GET", path, offset=offset, limit=limit, brief=brief or None))

    def all_changes(self, session_id: str) -> Iterator[Change]:
        offset = 0
        while (page := self.changes(session_id, offset=offset, limit=500)).changes:
            yield from page.changes
            offset += len(page.changes)
            if offset >= page.total:
                return

    def restore(
        self,
        session_id: str,
        *,
        only: Sequence[str] = (),
        force: bool = False,
        skip_conflicts: bool = False,
        dry_run: bool = False,
    ) -> Restore:
        """Take back a session, or `only` some of its objects. A conflict is an outcome, not an error."""
        options = {"only": only, "force": force, "skip_conflicts": skip_conflicts, "dry_run": dry_run}
        path = route("sessions", session_id, "restore")
        while True:
            outcome = parse(Restore, self.request("POST", path, client=self.client, **options))
            if outcome.status != "unfinished":
                return outcome

    def pin(self, session_id: str, pinned: bool = True) -> Session:
        return parse(Session, self.request("POST", route("sessions", session_id, "pin"), pinned=pinned))

    # Abilities

    def abilities(self) -> list[Ability]:
        """Other plugins' Abilities. `call("respira_invoke_ability", …)` runs one."""
        return parse_list(Ability, self.request("GET", "/abilities"))

    def set_abilities(self, names: Sequence[str], *, enabled: bool) -> list[Ability]:
        """Opt these in or out, and list them all."""
        return parse_list(Ability, self.request("PUT", "/abilities", names=list(names), enabled=enabled))

    # Transport

    def request(self, method: str, path: str, /, **body: Any) -> Any:
        return self.connection.request(method, path, {k: v for k, v in body.items() if v is not None})

    def _run_once(self, body: dict[str, Any], on_progress: ProgressHandler | None) -> Run:
        watcher = _Watcher(self, body["id"], on_progress)
        body = {**body, "client": self.client, "watch": on_progress is not None}
        try:
            with watcher:
                reply = self.connection.request("POST", "/runs", body, watcher.deliver)
        except ReplyLostError as lost:
            reply = self._outcome(body["id"], lost)
        watcher.catch_up(reply)
        return parse(Run, reply)

    def _outcome(self, run_id: str, lost: ReplyLostError) -> Any:
        """Ask what became of a run. The bridge waits for it to end, or makes sure that it never starts."""
        try:
            while (reply := self.request("POST", route("runs", run_id, "outcome")))["status"] == "running":
                pass
        except RespiraError as error:
            if error.code == "respira_run_not_found":
                lost.hint = f"The run did not start, so nothing was changed. {lost.hint}".strip()
            else:
                lost.hint = f"The run may have happened. Look for session {run_id} before you run it again."
            raise lost from error
        return reply


class _Watcher:
    """Reports each step of a run once, from the connection's events or by polling."""

    def __init__(self, site: Site, run_id: str, on_progress: ProgressHandler | None) -> None:
        self._site = site
        self._run_id = run_id
        self._on_progress = on_progress
        self._seen = 0
        self._ended = threading.Event()
        self._delivering = threading.Lock()

    def __enter__(self) -> None:
        if self._on_progress and not self._site.connection.streams:
            threading.Thread(target=self._poll, daemon=True).start()

    def __exit__(self, *_: object) -> None:
        with self._delivering:
            self._ended.set()

    def deliver(self, event: dict[str, Any]) -> None:
        self._seen += 1
        if self._on_progress:
            self._on_progress(parse(Progress, event))

    def catch_up(self, reply: Any) -> None:
        if self._on_progress and isinstance(reply, dict):
            for event in reply.get("progress", [])[self._seen :]:
                self.deliver(event)

    def _poll(self) -> None:
        while not self._ended.wait(POLL_SECONDS):
            # The run's own request reports any failure that matters.
            with suppress(RespiraError):
                events = self._site.request("GET", route("runs", self._run_id, "progress"), offset=self._seen)
                with self._delivering:
                    for event in [] if self._ended.is_set() else events:
                        self.deliver(event)


def route(*segments: str) -> str:
    return "".join("/" + quote(segment, safe="", errors="replace") for segment in segments)


def parse(model: type[M], reply: Any) -> M:
    try:
        return model.model_validate(reply)
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(str(part) for part in (model.__name__, *fault["loc"]))
        raise _bad_reply(f"{where}: {fault['msg']}") from error


def parse_list(model: type[M], reply: Any) -> list[M]:
    if not isinstance(reply, list):
        raise _bad_reply("a list was expected")
    return [parse(model, entry) for entry in reply]


def _bad_reply(fault: str) -> RespiraError:
    return RespiraError(
        "respira_bad_reply",
        f"The site's reply is not what this version expects ({fault}).",
        hint="Update the site's bridge with `respira-tui install`.",
    )
