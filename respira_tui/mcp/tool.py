"""What a tool is to this server, and the context of one call."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from respira_tui.jobs.cancelling import CancellableRun
from respira_tui.playbook.format.models import Schema
from respira_tui.site.api import Args, ProgressHandler, Site

Outcome = dict[str, Any]


@dataclass
class Agent:
    """One client's state between calls."""

    session_id: str | None = None  # between begin and end
    has_written: bool = False


@dataclass
class Call:
    site: Site
    args: Args
    agent: Agent
    cancellable: CancellableRun
    on_progress: ProgressHandler | None = None


@dataclass(frozen=True)
class AgentTool:
    name: str
    title: str
    description: str
    args: Schema
    handle: Callable[[Call], Outcome] = field(compare=False)
    output: Schema | None = None
    writes: bool = False
    overwrites: bool = False
    is_external: bool = False  # it can affect things outside the site
    for_managers: bool = False  # listed only for those who have manage_options
    site_checks_args: bool = False  # the site validates them, with better messages than a schema gives
    changes_tools: bool = False
