"""Proposing a sheet's rows, and proposing on each site of a group."""

from dataclasses import dataclass
from itertools import islice

from respira_tui.errors import RespiraError
from respira_tui.jobs import groups
from respira_tui.jobs.batch import Batch
from respira_tui.jobs.fleet import Member
from respira_tui.jobs.group_jobs import Inputs, end_with_run
from respira_tui.playbook.format.models import Playbook
from respira_tui.playbook.format.typed_secrets import input_schema
from respira_tui.sheets.options import Source
from respira_tui.site.api import Args, Site
from respira_tui.site.models import Run
from respira_tui.site.proposals import propose
from respira_tui.site.uploads import with_files


def propose_rows(batch: Batch, reason: str) -> Run:
    """One proposal for all rows, which have been checked. They run in one request, so there is a limit."""
    batch.site.require("proposals")
    if batch.rows.total > (most := batch.site.info.limits["proposal_rows"]):
        message = f"A proposal holds at most {most:,} rows, and this file has {batch.rows.total:,}."
        raise RespiraError("respira_limit_exceeded", message, hint="Split the file.")
    subject, rows = batch.subject, batch.rows
    rows.reset()
    named = {"playbook": subject.id} if isinstance(subject, Playbook) else {"tool": subject.name}
    run = propose(batch.site, rows=batch.all_args(), reason=reason, **named)
    if run.error and isinstance(item := run.error.data.get("item"), int):
        line = next(islice(rows.each(), item, None)).line
        cause = run.error.message.partition(" failed: ")[2]
        run.error.message = f"Nothing was proposed, since {rows.unit} {line} would fail. {cause}"
    return run


def must_propose(batch: Batch) -> bool:
    """Whether the site's rule makes a proposal of these rows."""
    return batch.site.info.user.under_review and (isinstance(batch.subject, Playbook) or batch.subject.writes)


@dataclass
class ProposeJob:
    """It writes no content, so it needs no canary and no question."""

    playbook_id: str
    inputs: Inputs
    source: Source | None
    reason: str
    writes = False

    def __call__(self, site: Site, member: Member) -> None:
        playbook = site.playbook(self.playbook_id)
        if self.source:
            usual = groups.own_values(member.saved, input_schema(playbook))
            batch = Batch(site, playbook, self.source, self.inputs.given(member, playbook), usual)
            batch.check()
            run = propose_rows(batch, self.reason)
        else:
            args = with_files(site, input_schema(playbook), self.inputs.of(member, playbook))
            run = propose(site, playbook=playbook.id, args=args, reason=self.reason)
        end_with_run(member, run)


@dataclass
class ProposeCallJob:
    name: str
    args: Args
    reason: str
    writes = False

    def __call__(self, site: Site, member: Member) -> None:
        tool = site.catalogue.find(self.name)
        args = with_files(site, tool.args, self.args)
        end_with_run(member, propose(site, tool=tool.name, args=args, reason=self.reason))
