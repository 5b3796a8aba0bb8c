"""What a tool is to this server, and the context of one call."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from respira_tui.jobs.cancelling import CancellableRun
from respira_tui.mcp.rights import Rights
from respira_tui.playbook.format.models import Schema
from respira_tui.site.api import Args, ProgressHandler, Site

Outcome = dict[str, Any]


@dataclass
class Agent:
    """One client's state between calls."""

    name: str = ""  # as the client gives it
    session_id: str | None = None  # between begin and end
    has_written: bool = False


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
    controls: tuple[str, ...] = ()  # which of `dry_run` and `reason` it takes beside its arguments
    site_checks_args: bool = False  # the site validates them, with better messages than a schema gives
    changes_tools: bool = False
    is_result_chosen: bool = False  # a playbook's `returns` asks for all of it
