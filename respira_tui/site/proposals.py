"""Proposals: runs that are stored on the site, with their previews, until a person approves them."""

from datetime import datetime
from typing import Any, Literal

from respira_tui.errors import ReplyLostError, RespiraError
from respira_tui.playbook.format.models import Model
from respira_tui.site.api import Args, Site, new_id, route
from respira_tui.site.models import Change, Failure, Run, User
from respira_tui.site.replies import parse


class Proposal(Model):
    id: str
    # `running`, `approved` and `failed` follow an approval, and say how its run went.
    status: Literal["waiting", "expired", "rejected", "running", "approved", "failed"]
    label: str
    playbook: str | None = None
    version: int | None = None
    tool: str | None = None
    user: str  # who proposed it
    agent: str = ""  # the name that their agent gave
    reason: str = ""
    door: str = ""
    client: str = ""
    revision: int = 1  # goes up when an approval finds that the diff has changed
    change_count: int = 0
    first_change: str = ""
    created_at: datetime
    expires_at: datetime
    decided_by: str = ""
    decided_at: datetime | None = None
    decision_reason: str = ""
    session_id: str | None = None
    error: Failure | None = None

    @property
    def author(self) -> str:
        return f"{self.user} ({self.agent})" if self.agent else self.user

    @property
    def summary(self) -> str:
        more = f" and {self.change_count - 1:,} more" if self.change_count > 1 else ""
        return f"{self.first_change}{more}" if self.change_count else "no change"


class ProposalDetail(Proposal):
    inputs: Any = None  # secrets are masked
    changes: list[Change] = []
    notes: list[str] = []
    result: Any = None  # once it has run


def propose(site: Site, *, reason: str = "", agent: str = "", **job: str | Args | list[Args]) -> Run:
    """`job` is a `playbook` or a `tool` with its `args`, or a `playbook` with `rows`.

    The run's status is `proposed`, unless it only reads or its preview fails.
    """
    proposal_id = new_id()
    try:
        reply = site.request(
            "POST", "/proposals", id=proposal_id, client=site.client, reason=reason, agent=agent, **job
        )
    except ReplyLostError as lost:
        lost.hint = f"Nothing was written. Look for the proposal {proposal_id} before you propose it again."
        raise
    return parse(Run, reply)


def listed(site: Site, *, all: bool = False, limit: int | None = None) -> list[Proposal]:
    """The waiting ones, oldest first; or `all`, newest first."""
    return parse(list[Proposal], site.request("GET", "/proposals", all=all, limit=limit))


def get(site: Site, proposal_id: str) -> ProposalDetail:
    """By its id, or the start of it."""
    return parse(ProposalDetail, site.request("GET", route("proposals", proposal_id)))


def approve(site: Site, proposal_id: str, revision: int = 1) -> Run:
    """Run it, if its diff is still that of `revision`. Otherwise `new_diff` reads the error."""
    path = route("proposals", proposal_id, "approve")
    try:
        run = parse(Run, site.request("POST", path, revision=revision, client=site.client))
    except ReplyLostError as lost:
        lost.hint = f"It may have run, and runs at most once. Look at the proposal {proposal_id}."
        raise
    site.last.begin(run.session_id or run.id)
    return run


def new_diff(error: RespiraError) -> ProposalDetail | None:
    """What a stale proposal would change now, if that is why `approve` was refused."""
    fresh = error.data.get("proposal") if error.code == "respira_proposal_stale" else None
    return parse(ProposalDetail, fresh) if fresh else None


def reject(site: Site, proposal_id: str, reason: str = "") -> Proposal:
    return parse(Proposal, site.request("POST", route("proposals", proposal_id, "reject"), reason=reason))


def reviewed_users(site: Site) -> list[User]:
    return parse(list[User], site.request("GET", "/review"))


def set_review(site: Site, user: str, *, required: bool) -> list[User]:
    """Put a user under review or release them, and list all who are."""
    return parse(list[User], site.request("PUT", "/review", user=user, required=required))
