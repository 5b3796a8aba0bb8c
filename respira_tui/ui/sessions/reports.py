"""Writing a report of one session, or of the work since a day."""

from collections.abc import Callable
from datetime import date
from functools import partial
from typing import Any

from respira_tui import formats
from respira_tui.jobs.history import SessionFilter
from respira_tui.jobs.reports.content import Report, period_report, session_report
from respira_tui.jobs.reports.files import ENDINGS, write_report
from respira_tui.sheets.export import check_target
from respira_tui.site.api import Site
from respira_tui.ui.dialogs import prompt
from respira_tui.ui.dialogs.files import ask_for_target
from respira_tui.ui.link import in_thread
from respira_tui.ui.screen import BaseScreen


async def export_session(screen: BaseScreen[Any], session_id: str) -> None:
    await _export(screen, f"report-{session_id[:8]}.html", lambda site: session_report(site, session_id))


async def export_period(screen: BaseScreen[Any], playbook: str | None) -> None:
    first = f"{formats.now().astimezone():%Y-%m}-01"
    about = "The report lists what was done from this day on."
    if typed := await prompt(screen, "Write a report", about, value=first, check=_day_fault):
        chosen = SessionFilter(playbook, date.fromisoformat(typed.strip()))
        await _export(screen, f"report-{chosen.since:%Y-%m}.html", lambda site: period_report(site, chosen))


async def _export(screen: BaseScreen[Any], name: str, gather: Callable[[Site], Report]) -> None:
    check = partial(check_target, endings=ENDINGS)
    if path := await ask_for_target(screen, "Write a report", "A .html, .md or .csv file.", name, check):
        report = await screen.link.call(gather)
        await in_thread(lambda: write_report(path, report))
        screen.notify(f"Wrote {path.absolute()}: {report.summary} {report.remark}".strip())


def _day_fault(typed: str) -> str | None:
    try:
        date.fromisoformat(typed.strip())
    except ValueError:
        return "Give a day such as 2030-01-31."
    return None
