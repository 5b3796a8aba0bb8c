"""What the operator lets agents do, within what the WordPress user may."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Rights:
    only_playbooks: bool = False
    force: bool = False
