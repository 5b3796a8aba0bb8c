"""What a site may or may not be able to do. Ask with `Site.can`, `Site.why_not` or `Site.require`.

A site with the bridge has every feature. A vendor site has only those that `vendor/support.py` lists, so a
new name here is refused there with no further change.
"""

from typing import Literal

from respira_tui.errors import RespiraError

Feature = Literal[
    "playbooks",  # list, read, save and delete them
    "runs",  # run a playbook, or call a tool
    "search",
    "restore",  # a whole session
    "validate",  # check more than a definition's shape, without saving it
    "preview",
    "batches",  # run many rows as one session
    "sheets",  # export and import
    "uploads",
    "sessions",  # list all of them, whoever began them
    "changes",  # list what a session changed
    "restore_options",  # dry run, force, skip conflicts, or only some objects
    "cancel",
    "pin",
    "grouping",  # add a run to an existing session
    "abilities",
    "schedules",
    "proposals",
    "promotion",  # export a session for another site, or apply one
    "health",  # check and repair the bridge's tables
]


def unsupported(reason: str) -> RespiraError:
    return RespiraError("respira_not_on_this_site", reason)
