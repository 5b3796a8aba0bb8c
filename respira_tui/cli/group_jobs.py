"""`run`, `call`, `push` and `restore` with `--group`."""

import shlex

from respira_tui.cli.bulk_options import BulkOptions
from respira_tui.cli.fleet import finish, members_of, run_group_job, say_fleet, say_results
from respira_tui.cli.invocation import Invocation
from respira_tui.cli.render.output import accent, dim, note, plain
from respira_tui.cli.render.report import say_values
from respira_tui.jobs.group_calls import CallJob
from respira_tui.jobs.group_jobs import (
    GroupJob,
    Inputs,
    PushJob,
    RestoreJob,
)
from respira_tui.jobs.group_runs import GroupRun
from respira_tui.jobs.proposing import ProposeCallJob, ProposeJob
from respira_tui.jobs.schedules import UntilJob
from respira_tui.sheets import export
from respira_tui.site.api import Args, new_id
from respira_tui.site.saved.sites import SavedSite


def run_on_group(
    invocation: Invocation, playbook_id: str, args: Args, bulk: BulkOptions, *, preview: bool
) -> None:
    sites = members_of(invocation, bulk)
    if bulk.export:
        export.check_target(bulk.export, *filter(None, (bulk.each, bulk.per_site)))
    source, per_site = (bulk.source(file) if file else None for file in (bulk.each, bulk.per_site))
    inputs = Inputs(args, per_site, [site.name for site in sites])
    run = GroupRun(bulk.group, playbook_id, inputs, source, resume=bulk.resume)
    job = run.preview_job() if preview else run.job(restart=bulk.restart)
    session_id = run.session_id
    if session_id and bulk.until:
        job = UntilJob(job, session_id, playbook_id, bulk.until)
    if session_id:
        note(dim(f"{'Going on with session' if run.is_resumed else 'Session'} {session_id}, on every site."))
        invocation.known |= {"session_id": session_id}
        invocation.if_interrupted = f"Add --resume {session_id} to go on without repeating anything."
    action = f"Run {playbook_id}" + (f" for each row of {bulk.each}" if source else "")
    fleet = run_group_job(invocation, sites, bulk, job, action=action)
    run.finish(fleet)
    if not invocation.json:
        say_fleet(fleet)
        if preview:
            note(dim("This was a preview. Nothing was written."))
        elif any(member.session_id for member in fleet.members):
            if not fleet.went_well:
                note(f"{dim('For only the sites that remain, add')} {accent(f'--resume {session_id}')}")
            _note_undo(session_id, bulk)
    finish(invocation, fleet, bulk, session_id=session_id or None)


def call_on_group(
    invocation: Invocation, tool: str, args: Args, bulk: BulkOptions, *, preview: bool, session_id: str | None
) -> None:
    """Only the sites know whether the tool writes, so it is previewed before anyone is asked."""
    sites, job = members_of(invocation, bulk), CallJob(tool, args)
    fleet = run_group_job(invocation, sites, bulk, job)
    if job.met_a_write and not preview:
        job.session_id = session_id or new_id()
        invocation.known |= {"session_id": job.session_id}
        fleet = run_group_job(invocation, sites, bulk, job, action=f"Call {tool}")
    if not invocation.json:
        say_results(fleet, None if job.met_a_write else say_values)
        if job.met_a_write and preview:
            note(dim("This was a preview. Nothing was written."))
        elif any(member.session_id for member in fleet.members):
            _note_undo(job.session_id, bulk)
    finish(invocation, fleet, bulk, session_id=job.session_id or None)


def _note_undo(session_id: str, bulk: BulkOptions) -> None:
    command = shlex.join(["respira-tui", "restore", session_id, "--group", bulk.group])
    note(f"{dim('Undo it with')} {accent(command)}")


def propose_on_group(
    invocation: Invocation, playbook_id: str, args: Args, bulk: BulkOptions, reason: str
) -> None:
    sites = members_of(invocation, bulk)
    source, per_site = (bulk.source(file) if file else None for file in (bulk.each, bulk.per_site))
    job = ProposeJob(playbook_id, Inputs(args, per_site, [site.name for site in sites]), source, reason)
    _propose(invocation, sites, bulk, job)


def propose_call_on_group(
    invocation: Invocation, tool: str, args: Args, bulk: BulkOptions, reason: str
) -> None:
    _propose(invocation, members_of(invocation, bulk), bulk, ProposeCallJob(tool, args, reason))


def _propose(invocation: Invocation, sites: list[SavedSite], bulk: BulkOptions, job: GroupJob) -> None:
    fleet = run_group_job(invocation, sites, bulk, job)
    if not invocation.json:
        say_fleet(fleet)
    finish(invocation, fleet, bulk)


def push_to_group(invocation: Invocation, job: PushJob, bulk: BulkOptions) -> None:
    names = ", ".join(str(definition.get("id")) for definition in job.definitions)
    action = f"Push {names}" + (", replacing versions that you have not seen," if job.force else "")
    fleet = run_group_job(invocation, members_of(invocation, bulk), bulk, job, action=action)
    if not invocation.json:
        say_fleet(fleet)
    finish(invocation, fleet, bulk)


def restore_on_group(invocation: Invocation, session_id: str, bulk: BulkOptions, **choices: bool) -> None:
    job = RestoreJob(session_id, **choices)
    action = f"Restore session {session_id}" + (", overwriting later work," if job.force else "")
    invocation.if_interrupted = "The restore may be unfinished. Run the same command again to finish it."
    fleet = run_group_job(invocation, members_of(invocation, bulk), bulk, job, action=action)
    job.require_session(fleet, bulk.group)
    if not invocation.json:
        say_fleet(fleet)
        if any(member.state == "conflict" for member in fleet.members):
            note(plain("--skip-conflicts keeps the later work and restores the rest. --force overwrites it."))
    finish(invocation, fleet, bulk)
