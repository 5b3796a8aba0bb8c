"""Jobs on a group that change no content: lists, reports, diagnosis, and installing the bridge."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

from respira_tui.errors import ConnectError
from respira_tui.formats import count
from respira_tui.jobs.fleet import Member, Write
from respira_tui.jobs.reports.content import Report
from respira_tui.jobs.reports.files import write_report
from respira_tui.site.api import Site
from respira_tui.site.doctor import diagnose_site
from respira_tui.site.install import install


@dataclass
class ListJob:
    """Each member's result is what `read` lists."""

    read: Callable[[Site], list[Any]]
    noun: str
    writes = False

    def __call__(self, site: Site, member: Member) -> None:
        found = self.read(site)
        member.end("succeeded", count(len(found), self.noun), found)


@dataclass
class ReportJob:
    """Writes report-SITE.html for a `path` of report.html."""

    gather: Callable[[Site], Report]
    path: Path
    writes = False

    def __call__(self, site: Site, member: Member) -> None:
        path, report = (
            self.path.with_stem(f"{self.path.stem}-{quote(member.name, safe='')}"),
            self.gather(site),
        )
        write_report(path, report)
        summary = f"{path}: {report.summary} {report.remark}".strip()
        member.end("succeeded", summary, {"file": str(path), "jobs": len(report.jobs)})


class DoctorJob:
    """Run it without a greeting, whose failure would hide the cause."""

    writes = False

    def __call__(self, site: Site, member: Member) -> None:
        checks = list(diagnose_site(site))
        member.result = [vars(check) for check in checks]
        faults = [check for check in checks if check.status != "ok"]
        if failed := next((check for check in faults if check.status == "failed"), None):
            raise ConnectError(failed.code, f"{failed.name}: {failed.detail}", hint=failed.fix)
        warnings = " ".join(f"{check.name}: {check.detail} {check.fix}".strip() for check in faults)
        member.end("succeeded", warnings or "all is well", member.result)


class InstallJob:
    """Run it without a greeting, which an older bridge may not answer."""

    writes = True

    def __call__(self, site: Site, member: Member) -> Write:
        def write() -> None:
            done = install(site)
            was = f", in place of {done.previous}" if done.previous not in (None, done.version) else ""
            member.end("succeeded", f"bridge {done.version} is active{was}", vars(done))

        return write
