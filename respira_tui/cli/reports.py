"""`--export` of a report."""

from pathlib import Path

from respira_tui.cli.bulk_options import BulkOptions
from respira_tui.cli.fleet import query_group
from respira_tui.cli.invocation import Invocation
from respira_tui.cli.render.output import dim, note, warn
from respira_tui.errors import RespiraError
from respira_tui.jobs.group_queries import ReportJob
from respira_tui.jobs.history import SessionFilter
from respira_tui.jobs.reports.content import Report, period_report, preview_report, session_report
from respira_tui.jobs.reports.files import ENDINGS, write_report
from respira_tui.sheets.export import check_target
from respira_tui.site.api import Site
from respira_tui.site.models import Preview


def export_report(path: Path, report: Report) -> None:
    write_report(path, report)
    if report.remark:
        note(warn(f"! {report.remark}"))
    note(dim(f"Wrote {path}: {report.summary}"))


def export_session(invocation: Invocation, session_id: str, path: Path) -> None:
    """The run has happened, so a failure here must not hide how it ended."""
    try:
        export_report(path, session_report(invocation.connect(greet=False), session_id))
    except (RespiraError, OSError) as error:
        again = invocation.command("sessions", session_id, "--export", str(path))
        note(warn(f"! The report was not written: {error} Try `{again}`."))


def export_sessions(
    invocation: Invocation, chosen: str | SessionFilter, path: Path, bulk: BulkOptions
) -> None:
    """One session, or a period. Each site of a group has its own client, so it gets its own file."""
    check_target(path, endings=ENDINGS)

    def gather(site: Site) -> Report:
        return session_report(site, chosen) if isinstance(chosen, str) else period_report(site, chosen)

    if bulk.group:
        query_group(invocation, bulk, ReportJob(gather, path))
    else:
        export_report(path, report := gather(invocation.connect()))
        invocation.show({"file": str(path), "jobs": len(report.jobs)}, lambda: None)


def export_preview(site: Site, playbook_id: str, preview: Preview, path: Path) -> None:
    export_report(path, preview_report(site, site.playbook(playbook_id, brief=True).label, preview))
