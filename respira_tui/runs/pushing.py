"""Saving a playbook on a site without overwriting a version that nobody here has seen."""

from collections.abc import Sequence

from respira_tui.errors import ConnectError, RespiraError
from respira_tui.formats import relative
from respira_tui.playbook.models import Definition, Playbook
from respira_tui.site.api import Site
from respira_tui.site.seen import fingerprint, last_seen


def fetch(site: Site, ids: Sequence[str]) -> dict[str, Playbook]:
    """Those that exist, in one request."""
    if len(ids) != 1:
        return {playbook.id: playbook for playbook in site.full_playbooks()}
    try:
        return {ids[0]: site.playbook(ids[0])} if ids[0] else {}
    except RespiraError as error:
        if isinstance(error, ConnectError) or not error.code.endswith("not_found"):
            raise
        return {}


def push_effect(
    site: Site, definition: Definition, current: Playbook | None, *, force: bool, show: str
) -> str:
    """`created`, `updated` or `unchanged`. `show` is the command that reads the site's version."""
    if current is None:
        return "created"
    theirs, seen = fingerprint(current.definition), last_seen(site, current.id)
    if theirs == fingerprint(definition):
        return "unchanged"
    if not (force or (seen == theirs if seen else current.updated_by == site.info.user.login)):
        when = f" {relative(current.updated_at)}" if current.updated_at else ""
        saved = f"{current.updated_by} saved version {current.version} of {current.id}{when}"
        raise RespiraError(
            "respira_version_conflict",
            f"{saved}, and you have not seen it.",
            hint=f"Read it with `{show}`, then push again; or use --force.",
            data={"version": current.version, "updated_by": current.updated_by},
        )
    return "updated"


def push(
    site: Site, definition: Definition, current: Playbook | None, *, force: bool, show: str
) -> tuple[str, Playbook]:
    effect = push_effect(site, definition, current, force=force, show=show)
    if current is None:
        return effect, site.create(definition)
    if effect == "unchanged":
        return effect, current
    return effect, site.replace(definition, expected_version=None if force else current.version)
