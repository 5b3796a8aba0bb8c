"""What the operator lets agents do, within what the WordPress user may, and how much they are sent."""

from dataclasses import dataclass
from typing import Literal

Mode = Literal["read-only", "propose", "live"]


@dataclass(frozen=True)
class Rights:
    mode: Mode = "live"
    only_playbooks: bool = False
    force: bool = False
    restore_any: bool = False  # people's sessions too
    all_tools: bool = False  # list them, however many
    full_replies: bool = False  # cut nothing, and give diffs and lists whole
    is_shared: bool = False  # several clients may call, and some keep no connection

    def unless(self, *modes: Mode) -> str:
        """Why a tool that needs one of these modes is closed, or ""."""
        if self.mode in modes:
            return ""
        if self.mode == "read-only":
            return "This server only reads."
        return "This server only proposes changes, and this cannot be proposed. Ask a person to do it."
