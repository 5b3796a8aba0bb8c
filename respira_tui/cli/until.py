"""`run --until`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from respira_tui.cli.render.output import dim, note, plain, warn

if TYPE_CHECKING:
    from respira_tui.site.api import Site
    from respira_tui.site.models import Cron


@contextmanager
def restored_at(until: str, site: Site, session_id: str, playbook_id: str) -> Iterator[None]:
    """Around a run. With no `until` it does nothing."""
    if not until:
        yield
        return

    from respira_tui.jobs.schedules import outlook, restoring_later

    with restoring_later(site, session_id, playbook_id, until) as booked:
        yield
    if booked.restore_at:
        note(f"{plain(outlook(booked, site.info))} {dim(f'To keep it, remove the schedule {booked.id}.')}")
        warn_of_cron(site.health().cron)


def warn_of_cron(cron: Cron | None) -> None:
    if cron and cron.fault:
        note(warn(f"! {cron.fault}"))
        note(f"  {plain(cron.fix)}")
