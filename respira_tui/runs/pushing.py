"""Saving playbooks on a site without overwriting a version that nobody here has seen."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeVar

from respira_tui.errors import ConnectError, RespiraError
from respira_tui.formats import relative
from respira_tui.playbook.models import Definition, Playbook, Problem
from respira_tui.playbook.pointers import get_text
from respira_tui.runs.chunks import Parcel, send_in_chunks
from respira_tui.site.api import Args, Site
from respira_tui.site.seen import fingerprint, last_seen

T = TypeVar("T")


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
    site: Site,
    definitions: Sequence[Definition],
    current: Mapping[str, Playbook],
    *,
    force: bool,
    show: Callable[[str], str],
) -> Iterator[tuple[str, Playbook] | RespiraError]:
    """Each one's effect and playbook, or its refusal, which does not hold up the others."""
    plans: list[str | tuple[str, Playbook] | RespiraError] = []
    saves = []
    for definition in definitions:
        known = current.get(name := get_text(definition, "id"))
        try:
            effect = push_effect(site, definition, known, force=force, show=show(name))
        except RespiraError as refusal:
            plans.append(refusal)
            continue
        if known and effect == "unchanged":
            plans.append((effect, known))
            continue
        plans.append(effect)
        version = known.version if known and not force else None
        saves.append({"definition": definition, "replaces": known and name, "expected_version": version})
    saved = _in_chunks(saves, site.save_all)
    for plan in plans:
        if isinstance(plan, str):
            outcome = next(saved)
            yield outcome if isinstance(outcome, RespiraError) else (plan, outcome)
        else:
            yield plan


def check(site: Site, definitions: Sequence[Definition]) -> Iterator[list[Problem]]:
    return _in_chunks(definitions, site.check_all)


def _in_chunks(bodies: Sequence[Args], send: Callable[[list[Args]], Sequence[T]]) -> Iterator[T]:
    parcels = (Parcel(None, body, len(json.dumps(body))) for body in bodies)
    for answers in send_in_chunks(parcels, lambda chunk: send([each.args for each in chunk]), first=100):
        yield from (answer for _, answer in answers)
