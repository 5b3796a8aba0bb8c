"""What a tool is to this server, and the context of one call."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from respira_tui.errors import RespiraError
from respira_tui.jobs.cancelling import CancellableRun
from respira_tui.mcp.rights import Rights
from respira_tui.playbook.format.models import Schema
from respira_tui.site.api import Args, ProgressHandler, Site

Outcome = dict[str, Any]


@dataclass
class Agent:
    """One client's state between calls."""

    open_sessions: dict[str, bool]  # those of all clients, and whether each has been written to
    is_connected: bool = True  # if not, this lasts for one call
    name: str = ""  # as the client gives it
    session_id: str | None = None  # between begin and end


@dataclass
class Call:
    site: Site
    rights: Rights
    args: Args
    agent: Agent
    cancellable: CancellableRun
    on_progress: ProgressHandler | None = None
    dry_run: bool = False
    reason: str = ""
    named_session: str | None = None

    def open_session(self) -> str | None:
        """The one that the call names, or else its connection's."""
        if self.named_session and self.named_session not in self.agent.open_sessions:
            hint = "Leave it out, or begin another with respira_begin_session."
            message = f"The session {self.named_session} is not open on this server."
            raise RespiraError("respira_session_not_open", message, hint=hint)
        session_id = self.named_session or self.agent.session_id
        return session_id if session_id in self.agent.open_sessions else None


@dataclass(frozen=True)
class AgentTool:
    name: str
    title: str
    description: str
    args: Schema
    handle: Callable[[Call], Outcome] | None = field(compare=False)  # None: it calls the tool that it names
    output: Schema | None = None
    group: str = ""
    writes: bool = False
    overwrites: bool = False
    is_external: bool = False  # it can affect things outside the site
    is_allowed: bool = True  # the user has its capability; if not, it is not listed, and the site says why
    closed: str = ""  # why the server's mode refuses it
    controls: tuple[str, ...] = ()  # which of `dry_run`, `reason` and `session_id` it also takes
    site_checks_args: bool = False  # the site validates them, with better messages than a schema gives
    changes_tools: bool = False
    is_result_chosen: bool = False  # a playbook's `returns` asks for all of it
