"""The Site API: everything that a front can ask of a WordPress site."""

import secrets
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, Self
from urllib.parse import quote

from respira_tui.background import in_background
from respira_tui.errors import ConnectError, ReplyLostError, RespiraError
from respira_tui.playbook.format.models import (
    Analysis,
    Catalogue,
    Definition,
    Playbook,
    PlaybookSummary,
    Problem,
    Tool,
    Version,
)
from respira_tui.playbook.format.pointers import get_text
from respira_tui.site.connection import Connection
from respira_tui.site.features import Feature, unsupported
from respira_tui.site.framing import only_reads, unwrap
from respira_tui.site.last_session import LastSession
from respira_tui.site.models import (
    Ability,
    Change,
    Changes,
    Choice,
    Health,
    Preview,
    Progress,
    Pulse,
    Restore,
    RowsRun,
    Run,
    Session,
    SessionDetail,
    SiteInfo,
)
from respira_tui.site.progress import ProgressWatcher
from respira_tui.site.replies import parse

Args = dict[str, Any]
ProgressHandler = Callable[[Progress], None]

_CHANGES_PER_PAGE = 1000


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
        self.last = LastSession(connection.address, is_persons=client in ("cli", "ui"))
        self._catalogue: Catalogue | None = None
        self._info_handler: Callable[[SiteInfo], None] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.connection.close()

    # Not `cached_property`: in Python 3.11 all instances share its lock, so a dead site would block all.
    @property
    def info(self) -> SiteInfo:
        return self.known_info or self._store_info(self.connection.request("GET", "/site", {}))

    @property
    def catalogue(self) -> Catalogue:
        self._catalogue = self._catalogue or parse(Catalogue, self.request("GET", "/catalogue"))
        return self._catalogue

    def can(self, feature: Feature) -> bool:
        """Whether this kind of site has a feature. It makes no request, and says nothing of permissions."""
        return not self.why_not(feature)

    def why_not(self, feature: Feature) -> str:
        """A sentence for the user, or "" if the site has the feature."""
        return self.connection.why_not(feature)

    def require(self, feature: Feature) -> None:
        """Refuse early, before the user is asked for anything. The methods below refuse by themselves."""
        if reason := self.why_not(feature):
            raise unsupported(reason)

    def on_info(self, handler: Callable[[SiteInfo], None]) -> None:
        """Call `handler` once, before any write. If the first request only reads, it also fetches `info`."""
        self._info_handler = handler

    def pulse(self) -> Pulse:
        return parse(Pulse, self.request("GET", "/pulse"))

    def health(self) -> Health:
        return parse(Health, self.request("GET", "/health"))

    def repair(self) -> None:
        """Recreate the bridge's missing tables."""
        self.request("POST", "/repair")

    def search(self, kind: str, query: str = "", *, subtype: str | None = None) -> list[Choice]:
        """Find what an `x-picker` names by words or id, within a post type or taxonomy."""
        return parse(list[Choice], self.request("GET", "/search", kind=kind, query=query, subtype=subtype))

    # Playbooks

    def playbooks(self) -> list[PlaybookSummary]:
        return parse(list[PlaybookSummary], self.request("GET", "/playbooks"))

    def full_playbooks(self, ids: Sequence[str] = ()) -> list[Playbook]:
        """The playbooks with these ids, or all of them. Unknown ids are left out."""
        return parse(list[Playbook], self.request("GET", "/playbooks", full=True, ids=list(ids)))

    def playbook(self, playbook_id: str, *, brief: bool = False) -> Playbook:
        """`brief` leaves out the output schema, which can be many times the size of the definition."""
        return parse(Playbook, self.request("GET", route("playbooks", playbook_id), brief=brief or None))

    def versions(self, playbook_id: str) -> list[Version]:
        """Newest first."""
        return parse(list[Version], self.request("GET", route("playbooks", playbook_id, "versions")))

    def validate(self, definition: Definition) -> Analysis:
        return parse(Analysis, self.request("POST", "/validate", definition=definition))

    def check_all(
        self, definitions: Sequence[Definition], callees: Sequence[Definition] = ()
    ) -> list[Analysis]:
        """Only the problems and extensions, of as many of the first definitions as fit one request.

        `callees` count as saved, for the steps that call them.
        """
        return parse(
            list[Analysis], self.request("POST", "/validate", definitions=definitions, callees=callees)
        )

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
        reply = self.request("PUT", path, definition=definition, expected_version=expected_version)
        return parse(Playbook, reply)

    def update(
        self, playbook_id: str, changes: Definition, *, expected_version: int | None = None
    ) -> Playbook:
        """Replace only the top-level keys in `changes`."""
        path = route("playbooks", playbook_id)
        reply = self.request("PATCH", path, changes=changes, expected_version=expected_version)
        return parse(Playbook, reply)

    def delete(self, playbook_id: str) -> None:
        self.request("DELETE", route("playbooks", playbook_id))

    # Runs

    def preview(self, playbook: str | Definition, args: Args) -> Preview:
        """What a saved playbook, or an unsaved definition, would change."""
        subject = {"playbook" if isinstance(playbook, str) else "definition": playbook}
        return parse(Preview, self.request("POST", "/preview", args=args, **subject))

    def preview_rows(self, subject: str | Tool, rows: Sequence[Args]) -> list[Preview]:
        """Previews without their steps, for as many of the first rows as fit one request."""
        return parse(list[Preview], self.request("POST", "/preview", rows=rows, **_named(subject)))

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
        masked: bool = False,
    ) -> Run:
        """Raises when refused before the first step. The session takes the run's id unless one is named.

        `masked` asks for the result as the site records it, without secrets.
        """
        body = {"playbook": playbook_id, "args": args, "id": run_id or new_id(), "session": session_id}
        return self._run_once(body | ({"masked": True} if masked else {}), on_progress)

    def call(
        self,
        tool: str,
        args: Args,
        *,
        run_id: str | None = None,
        session_id: str | None = None,
        masked: bool = False,
    ) -> Run:
        body = {"tool": tool, "args": args, "id": run_id or new_id(), "session": session_id}
        return self._run_once(body | ({"masked": True} if masked else {}), None)

    def read(self, playbook_id: str, args: Args) -> Run:
        """Run a playbook that only reads, with no session. The site refuses one that writes."""
        return parse(Run, self.request("POST", "/runs", playbook=playbook_id, args=args, read_only=True))

    def check_rows(self, subject: str | Tool, rows: Sequence[Args]) -> list[Problem]:
        """Here and in the other methods for rows, `subject` is a playbook's id or a tool."""
        path = route("tools", subject.name) if isinstance(subject, Tool) else route("playbooks", subject)
        return parse(list[Problem], self.request("POST", f"{path}/check", rows=rows))

    def run_rows(
        self,
        subject: str | Tool,
        session_id: str,
        rows: dict[str, Args],
        *,
        version: int | None,
        ms: int | None = None,
    ) -> RowsRun:
        """Run rows, given by run id, in order, and answer for as many as fit one request, or `ms`.

        Sending a row again is safe: one that has ended answers with its outcome, and one that was
        interrupted is undone first. Results come without secrets.
        """
        self.last.begin(session_id)
        listed = [{"id": run_id, "args": args} for run_id, args in rows.items()]
        body = {**_named(subject), "version": version, "session": session_id, "rows": listed}
        return parse(RowsRun, self.request("POST", "/batches", client=self.client, ms=ms, **body))

    def cancel(self, session_id: str) -> None:
        """Ask the session's run to stop before its next step, and undo itself."""
        self.request("POST", route("sessions", session_id, "cancel"))

    # Sessions

    def sessions(
        self, *, limit: int = 50, before: str | None = None, playbook: str | None = None, all: bool = False
    ) -> list[Session]:
        """Newest first. `before` is the last id of the page above. `all` adds calls that changed nothing."""
        reply = self.request("GET", "/sessions", limit=limit, before=before, playbook=playbook, all=all)
        return parse(list[Session], reply)

    def session(self, session_id: str, *, offset: int = 0, limit: int = 20) -> SessionDetail:
        """A session, by its id or the start of it, with one page of its runs."""
        reply = self.request("GET", route("sessions", session_id), offset=offset, limit=limit)
        return parse(SessionDetail, reply)

    def changes(
        self, session_id: str, *, offset: int = 0, limit: int = 100, brief: bool = False, full: bool = False
    ) -> Changes:
        """`brief` names the objects without their fields, which can hold whole pages.

        `full` lists the derived rows, which are otherwise only counted.
        """
        path, flags = route("sessions", session_id, "changes"), {"brief": brief or None, "full": full or None}
        return parse(Changes, self.request("GET", path, offset=offset, limit=limit, **flags))

    def all_changes(self, session_id: str, *, full: bool = False) -> Iterator[Change]:
        """Fetches the next page while the caller handles the current one."""
        fetch = partial(self.changes, session_id, limit=_CHANGES_PER_PAGE, full=full)
        page, offset = fetch(), 0
        while page.changes and (offset := offset + len(page.changes)) < page.total:
            following = in_background(partial(fetch, offset=offset))
            yield from page.changes
            page = following.result()
        yield from page.changes

    def restore(
        self,
        session_id: str,
        *,
        only: Sequence[str] = (),
        force: bool = False,
        skip_conflicts: bool = False,
        dry_run: bool = False,
        agents_only: bool = False,
    ) -> Restore:
        """Undo a session, or `only` some of its objects. A conflict is an outcome, not an error."""
        options = {"only": only, "force": force, "skip_conflicts": skip_conflicts, "dry_run": dry_run}
        path = route("sessions", session_id, "restore")
        while True:
            reply = self.request("POST", path, client=self.client, agents_only=agents_only or None, **options)
            if get_text(reply, "status") != "unfinished":
                return parse(Restore, reply)

    def pin(self, session_id: str, pinned: bool = True) -> Session:
        return parse(Session, self.request("POST", route("sessions", session_id, "pin"), pinned=pinned))

    # Abilities

    def abilities(self) -> list[Ability]:
        """Other plugins' Abilities. `call("respira_invoke_ability", …)` runs one."""
        return parse(list[Ability], self.request("GET", "/abilities"))

    def set_abilities(self, names: Sequence[str], *, enabled: bool) -> list[Ability]:
        """Opt these in or out, and list them all."""
        return parse(list[Ability], self.request("PUT", "/abilities", names=list(names), enabled=enabled))

    # Transport

    def request(self, method: str, path: str, /, **body: Any) -> Any:
        body = {name: value for name, value in body.items() if value is not None}
        if self._info_handler and only_reads(method, path):
            also = {"method": method, "path": path, "body": body}
            self._store_info(reply := self.connection.request("GET", "/site", {"also": also}))
            # Respira's own plugin ignores `also`, so it needs a second request.
            if "also" in reply:
                return unwrap(reply["also"])
        self._report_info()
        return self.connection.request(method, path, body)

    def _report_info(self) -> None:
        if self._info_handler:
            self._store_info(self.connection.request("GET", "/site", {}))

    def _store_info(self, reply: Any) -> SiteInfo:
        self.known_info = info = parse(SiteInfo, reply)
        handler, self._info_handler = self._info_handler, None
        if handler:
            handler(info)
        return info

    def _run_once(self, body: Args, on_progress: ProgressHandler | None) -> Run:
        def report(event: Args) -> None:
            if on_progress:
                on_progress(parse(Progress, event))

        def poll(offset: int) -> Any:
            return self.request("GET", route("runs", body["id"], "progress"), offset=offset)

        self._report_info()
        expected = body["session"] or body["id"]
        self.last.begin(expected)
        watcher = ProgressWatcher(report, poll if on_progress and not self.connection.streams else None)
        body = {**body, "client": self.client, "watch": on_progress is not None}
        try:
            with watcher:
                reply = self.connection.request("POST", "/runs", body, watcher.deliver)
        except ReplyLostError as lost:
            reply = self._outcome(body["id"], lost)
        watcher.catch_up(reply)
        run = parse(Run, reply)
        if run.session_id and run.session_id != expected:
            self.last.begin(run.session_id)
        elif not (run.session_id or body["session"] or run.status == "proposed"):
            self.last.drop(expected)
        return run

    def _outcome(self, run_id: str, lost: ReplyLostError) -> Any:
        """Ask for a run's outcome. The bridge waits for it to end, or makes sure that it never starts."""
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


def _named(subject: str | Tool) -> dict[str, str]:
    return {"tool": subject.name} if isinstance(subject, Tool) else {"playbook": subject}


def route(*segments: str) -> str:
    return "".join("/" + quote(segment, safe="", errors="replace") for segment in segments)
