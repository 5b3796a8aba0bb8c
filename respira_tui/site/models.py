"""What the bridge says about a site, its runs and its sessions."""

import shlex
from datetime import datetime
from typing import Any, Literal

from pydantic import Field

from respira_tui.formats import relative
from respira_tui.playbook.format.models import Model

# `mixed` is a session of several runs of which some failed.
Status = Literal["running", "succeeded", "failed", "cancelled", "interrupted", "mixed"]
# A run that was only proposed, or given `dry_run`, has written nothing and has no session.
RunStatus = Literal[Status, "proposed", "previewed"]


class User(Model):
    id: int
    login: str
    name: str = ""
    can_manage: bool = False
    under_review: bool = False  # their writes become proposals


class SiteInfo(Model):
    name: str
    url: str
    user: User
    environment: str = "production"
    wordpress: str = ""
    php: str = ""
    bridge: str = ""
    protocol: int = 0
    installed: bool = False  # an active plugin, not the copy that the client brought along
    multisite: bool = False
    timezone: str = "UTC"
    has_abilities: bool = False
    retention_days: int = 0
    limits: dict[str, int] = {}

    @property
    def why_no_abilities(self) -> str:
        if not self.has_abilities:
            return f"WordPress {self.wordpress} has no Abilities, which came with 6.9. Playbooks still work."
        return "No plugin here offers an Ability." if self.user.can_manage else "No Ability is opted in."


class Cron(Model):
    """WP-Cron, on a site that has schedules."""

    overdue_since: datetime | None = None
    by_visits: bool = True  # whether page views start it
    url: str

    @property
    def fault(self) -> str:
        if not self.overdue_since:
            return ""
        cause = "it runs only when someone visits" if self.by_visits else "DISABLE_WP_CRON is set"
        due = relative(self.overdue_since)
        return f"WP-Cron is not firing, so schedules wait: a job was due {due}, and {cause}."

    @property
    def fix(self) -> str:
        # To cron, a percent sign ends the command.
        url = shlex.quote(self.url).replace("%", r"\%")
        return f"Add this line to a crontab: * * * * * curl -fsS -o /dev/null {url}"


class Health(Model):
    used: bool = False  # whether the site has ever stored anything
    newer: bool = False  # a newer bridge wrote the data
    missing_tables: list[str] = []
    cannot_create: str = ""  # the database's reason
    broken_tools: list[str] = []  # what is wrong with each
    cron: Cron | None = None


class Ability(Model):
    """Another plugin's Ability. Its author sets `readonly` and `destructive`; None means not declared."""

    name: str
    label: str = ""
    description: str = ""
    category: str = ""
    input_schema: dict[str, Any] = {}
    output_schema: dict[str, Any] = {}
    readonly: bool | None = None
    destructive: bool | None = None
    may_be_step: bool = False
    enabled: bool = False  # opted in
    registered: bool = True  # false once its plugin has gone

    @property
    def effect(self) -> str:
        if not self.registered:
            return "not registered"
        return (
            "reads"
            if self.readonly
            else {False: "adds", True: "destructive", None: "unmarked"}[self.destructive]
        )


class Pulse(Model):
    """Stamps that change whenever playbooks, sessions or proposals do."""

    playbooks: str
    definitions: str = ""  # unlike `playbooks`, it ignores runs
    sessions: str
    schedules: str = ""
    proposals: str = ""  # empty while the site has none


class Choice(Model):
    """A search result for a picker."""

    id: int
    label: str
    detail: str = ""
    slug: str = ""
    post_type: str = ""  # only for posts


class Failure(Model):
    code: str
    message: str
    hint: str = ""
    data: dict[str, Any] = {}


class Step(Model):
    """A finished step. Secrets are removed, and long values cut."""

    index: int
    item: int | None = None  # the position in `for_each`
    tool: str
    label: str = ""  # the step's own, if it has one
    capture: str | None = None
    status: Literal["succeeded", "failed", "skipped", "previewed"]
    ms: float = 0
    args: Any = None
    result: Any = None
    error: Failure | None = None
    notes: list[str] = []


class FieldChange(Model):
    name: str
    before: str | None = None
    after: str | None = None
    hidden: bool = False  # a secret, or a value that this user may not see
    names: tuple[str, str] | None = Field(default=None, exclude=True)  # what ids stand for


class Change(Model):
    object: str  # post:12, term:5, option:blogname
    label: str  # Post 12 "About"
    action: Literal["created", "updated", "deleted"]
    fields: list[FieldChange] = []
    derived: int = 0  # more rows that changed, and only follow from the fields
    internal: bool = Field(default=False, exclude=True)  # a record that a plugin keeps for itself
    restored: bool = False


class Changes(Model):
    changes: list[Change]
    total: int


class Effect(Model):
    """A side effect that a restore cannot undo."""

    kind: str  # mail, http, statement or job
    description: str
    count: int = 1


class Progress(Model):
    """A step has finished. `changes` are the objects that it touched, as the session now has them."""

    step: Step
    changes: list[Change] = []


class Run(Model):
    id: str
    session_id: str | None = None  # None for a direct call that only reads
    status: RunStatus
    proposal_id: str | None = None
    expires_at: datetime | None = None  # of the proposal
    changes: list[Change] = []  # what a proposal or a dry run would change
    playbook: str | None = None
    version: int | None = None
    tool: str | None = None
    user: str = ""  # who acted; only in the reply to the request that ran it
    inputs: Any = None
    result: Any = None
    error: Failure | None = None
    steps: list[Step] = []
    notes: list[str] = []  # from all steps, since a batch's row has no `steps`
    effects: list[Effect] = []
    restorable: bool = True  # False where its session is known to hold no change
    ms: float = 0


class Claim(Model):
    """What one row of a batch says that an object should hold."""

    step: str
    object: str
    label: str
    values: dict[str, str]  # a digest for each argument


class Preview(Model):
    status: Literal["succeeded", "failed"]
    steps: list[Step] = []
    notes: list[str] = []  # from all steps, since a batch's row has no `steps`
    changes: list[Change] = []
    claims: list[Claim] = Field(default=[], exclude=True)  # only of a batch's row
    values: dict[str, Any] = {}  # everything in scope at the end: input, site, now and the captures
    result: Any = None
    error: Failure | None = None


class Session(Model):
    id: str
    kind: Literal["run", "call", "batch", "restore"]
    label: str
    status: Status
    playbook: str | None = None
    version: int | None = None
    user: str = ""
    door: str = ""  # rest, ssh, local, wp-cli, ability or wire
    client: str = ""  # ui, cli or mcp
    proposal_id: str | None = None  # the proposal that `user` approved
    proposed_by: str = ""
    agent: str = ""  # the name of the agent that proposed it
    started_at: datetime
    ended_at: datetime | None = None
    expires_at: datetime | None = None  # None when pinned
    pinned: bool = False
    run_count: int = 0
    change_count: int = 0
    restorable_count: int = 0  # changes that are not restored yet
    changes_known: bool = True  # if not, `restorable_count` only says whether it is yet to be restored
    partly_restorable: bool = False  # a statement escaped the journal
    restores: str | None = None  # for a restore, the session that it undid
    restored_by: str | None = None  # the latest restore of this session


class SessionDetail(Session):
    runs: list[Run] = []
    effects: list[Effect] = []


class RowsRun(Model):
    """One request's part of a batch, and what the whole session has done so far."""

    runs: list[Run]
    change_count: int = 0
    effects: list[Effect] = []


class Conflict(Model):
    object: str
    label: str
    field: str
    message: str
    later: FieldChange | None = None  # from what the session left to what is there now


class Restore(Model):
    """`conflict` wrote nothing; `ready` answers a dry run; `unfinished` needs another request."""

    status: Literal["restored", "nothing", "conflict", "ready", "unfinished"]
    session_id: str | None = None  # the restore's own session, which can be restored in turn
    count: int = 0  # objects restored, or that would be
    conflicts: list[Conflict] = []  # with `skip_conflicts` those left alone, with `force` those overwritten
    notes: list[str] = []  # such as who has one of its posts open in the editor
    effects: list[Effect] = []
