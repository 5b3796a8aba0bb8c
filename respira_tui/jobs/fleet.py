"""One job on many sites: all get ready at once, a canary writes, and then the others do."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import wait
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeVar

from respira_tui.background import in_background
from respira_tui.errors import ConnectError, ReplyLostError, RespiraError
from respira_tui.formats import count
from respira_tui.site.api import Site
from respira_tui.site.connection import Prompter
from respira_tui.site.models import Change, SiteInfo
from respira_tui.site.saved import credentials
from respira_tui.site.saved.sites import SavedSite
from respira_tui.site.targets import open_site

T = TypeVar("T")

PARALLEL = 12
GREETING_SECONDS = 30.0

State = Literal[
    "waiting", "connecting", "ready", "running",
    "succeeded", "unchanged", "proposed", "failed", "conflict", "unreachable", "unknown", "skipped",
]  # fmt: skip
UNDER_WAY = ("waiting", "connecting", "ready", "running")
GOOD = ("succeeded", "unchanged", "proposed")
MARKS = {
    "waiting": "○",
    "connecting": "○",
    "ready": "○",
    "running": "▸",
    "succeeded": "✓",
    "unchanged": "=",
    "proposed": "◇",
    "failed": "✗",
    "conflict": "✗",
    "unreachable": "✗",
    "unknown": "?",
    "skipped": "–",
}


@dataclass
class Member:
    """One site's part in the job, as it stands now."""

    saved: SavedSite
    state: State = "waiting"
    summary: str = ""
    is_canary: bool = False
    url: str = ""
    session_id: str | None = None
    result: Any = None
    changes: list[Change] = field(default_factory=list)  # of a preview
    error: dict[str, Any] | None = None
    interrupt: Callable[[], object] | None = field(
        default=None, repr=False
    )  # set by a job that can be stopped

    @property
    def name(self) -> str:
        return self.saved.name

    def end(self, state: State, summary: str, result: Any = None) -> None:
        self.result, self.summary, self.state = result, summary, state

    def end_as_proposed(self, proposal_id: str) -> None:
        self.end("proposed", f"waits for approval as {proposal_id}", {"proposal_id": proposal_id})

    def fail(self, error: RespiraError, state: State = "failed") -> None:
        self.error = error.as_json()
        self.end(state, error.message)

    def as_json(self) -> dict[str, Any]:
        facts = {key: getattr(self, key) for key in ("summary", "session_id", "result", "error")}
        if self.changes:
            facts["changes"] = [change.model_dump(mode="json") for change in self.changes]
        return {"site": self.name, "status": self.state, "canary": self.is_canary, **facts}


# A job reads and checks. It then ends the member itself, or returns a function that does the writes.
Write = Callable[[], object]
Job = Callable[[Site, Member], Write | None]


class Fleet:
    """`run` blocks. Other threads may read `members`, and call `stop`."""

    def __init__(
        self,
        sites: Sequence[SavedSite],
        *,
        canary: str | None = None,
        parallel: int = PARALLEL,
        prompter: Prompter | None = None,
        client: str = "",
        ssh_config: Path | None = None,
        greet: bool = True,
    ) -> None:
        if canary and canary not in (site.name for site in sites):
            raise RespiraError("respira_not_in_group", f"The canary {canary!r} is not in the group.")
        self.members = [Member(site, is_canary=site.name == canary) for site in sites]
        self._slots = threading.Semaphore(parallel)
        self._prompter = _SerialPrompter(prompter) if prompter else None
        self._client, self._ssh_config, self._greets = client, ssh_config, greet
        self._lock = threading.Lock()
        self._canary_done = threading.Event()
        self._stop_reason = ""  # why no further site may write

    def run(self, job: Job, *, go_on: Callable[[Member], bool] = lambda canary: True) -> None:
        """Unless one is named, the canary is the first site that is ready, so never one that is down."""
        threads = [
            threading.Thread(target=self._run_member, args=(member, job, go_on), daemon=True)
            for member in self.members
        ]
        for thread in threads:
            thread.start()
        for thread in threads:
            # A stop does not wait for a site that has yet to answer.
            while thread.is_alive() and any(member.state in UNDER_WAY for member in self.members):
                thread.join(0.05)

    def stop(self) -> None:
        """No further site writes, and runs that are under way are cancelled."""
        self._skip_remaining("Stopped before it wrote.")
        for member in self.members:
            if member.state == "running" and member.interrupt:
                threading.Thread(target=_ignoring_errors, args=(member.interrupt,), daemon=True).start()

    @property
    def went_well(self) -> bool:
        return all(member.state in GOOD for member in self.members)

    @property
    def status(self) -> str:
        states = {member.state for member in self.members}
        if self.went_well:
            return "proposed" if "proposed" in states else "succeeded"
        return "failed" if states.isdisjoint(GOOD) else "mixed"

    def tally(self) -> str:
        """`20 sites: 19 succeeded, 1 unreachable (acme).`"""
        parts = []
        for state in MARKS:
            if names := [member.name for member in self.members if member.state == state]:
                is_named = state not in (*GOOD, *UNDER_WAY, "skipped") and len(names) <= 5
                parts.append(f"{len(names)} {state}" + (f" ({', '.join(names)})" if is_named else ""))
        return f"{count(len(self.members), 'site')}: {', '.join(parts)}."

    def _skip_remaining(self, reason: str) -> None:
        with self._lock:
            self._stop_reason = self._stop_reason or reason
            for member in self.members:
                if member.state in ("waiting", "connecting", "ready"):
                    member.end("skipped", self._stop_reason)
        self._canary_done.set()

    def _advance(self, member: Member, state: State) -> bool:
        with self._lock:
            if self._stop_reason:
                member.end("skipped", self._stop_reason)
            else:
                member.state = state
                if state == "ready" and not any(other.is_canary for other in self.members):
                    member.is_canary = True
            return not self._stop_reason

    def _run_member(self, member: Member, job: Job, go_on: Callable[[Member], bool]) -> None:
        site = None
        try:
            # The canary takes no slot, since those that wait for it hold them all.
            has_slot = not member.is_canary and self._slots.acquire()
            if self._advance(member, "connecting"):
                site = self._open(member.saved)
                self._work(site, member, job)
        except RespiraError as error:
            may_have_run = isinstance(error, ReplyLostError) and member.state == "running"
            member.fail(
                error,
                "unknown" if may_have_run else "unreachable" if isinstance(error, ConnectError) else "failed",
            )
        except Exception as error:
            # Whatever it was, the other sites must not wait for this one for ever.
            member.fail(RespiraError("respira_system_error", f"{type(error).__name__}: {error}"))
        finally:
            if has_slot:
                self._slots.release()
            if member.is_canary:
                self._after_canary(member, go_on)
            if site:
                _ignoring_errors(site.close)

    def _work(self, site: Site, member: Member, job: Job) -> None:
        member.url = self._greet(site).url if self._greets else ""
        write = job(site, member)
        if write and self._advance(member, "ready"):
            if not member.is_canary:
                self._canary_done.wait()
            if self._advance(member, "running"):
                write()

    def _greet(self, site: Site) -> SiteInfo:
        """Fetch the site's info with a short timeout. The usual one allows minutes, for long runs."""
        answer = in_background(lambda: site.info)
        while not wait([answer], GREETING_SECONDS).done:
            if not (self._prompter and self._prompter.is_busy):
                message = f"It did not answer within {GREETING_SECONDS:.0f} seconds."
                raise ConnectError("respira_timeout", message)
        return answer.result()

    def _after_canary(self, canary: Member, go_on: Callable[[Member], bool]) -> None:
        if canary.state not in GOOD:
            self._skip_remaining(f"Not tried, since the canary {canary.name} did not succeed.")
        elif (
            not self._stop_reason
            and any(member.state in UNDER_WAY for member in self.members)
            and not go_on(canary)
        ):
            self._skip_remaining("Stopped after the canary.")
        self._canary_done.set()

    def _open(self, saved: SavedSite) -> Site:
        # Passed explicitly: the environment's login and passwords are for one site, not for all.
        own = credentials.load(saved.name, saved.secrets_in)
        if saved.kind == "rest" and not (own.password and (saved.user or saved.vendor)):
            hint = f"Save it with `respira-tui site add {saved.name} {saved.target} --replace`."
            raise ConnectError("respira_no_credentials", "No login and password are saved for it.", hint=hint)
        return open_site(
            saved,
            ssh_config=self._ssh_config,
            prompter=self._prompter,
            client=self._client,
            credentials=own,
        )


class _SerialPrompter:
    def __init__(self, prompter: Prompter) -> None:
        self._prompter = prompter
        self._lock = threading.Lock()
        self._answered_at = -GREETING_SECONDS

    @property
    def is_busy(self) -> bool:
        """Whether the user is answering a question or just has, which may be what delayed a site."""
        return self._lock.locked() or time.monotonic() - self._answered_at < GREETING_SECONDS

    def trust_host_key(self, host: str, key_type: str, fingerprint: str) -> bool:
        return self._ask(lambda: self._prompter.trust_host_key(host, key_type, fingerprint))

    def secret(self, question: str) -> str | None:
        return self._ask(lambda: self._prompter.secret(question))

    def _ask(self, question: Callable[[], T]) -> T:
        with self._lock:
            answer = question()
            self._answered_at = time.monotonic()
            return answer


def _ignoring_errors(work: Callable[[], object]) -> None:
    with suppress(RespiraError):
        work()
