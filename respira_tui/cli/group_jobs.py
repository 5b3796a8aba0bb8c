"""`run`, `push` and `restore` with `--group`."""

import shlex
from collections.abc import Sequence

from respira_tui.cli.bulk_options import Wide
from respira_tui.cli.fleet import finish, members_of, say_fleet, work_on
from respira_tui.cli.invocation import Invocation
from respira_tui.cli.render.output import accent, dim, note, plain
from respira_tui.errors import RespiraError
from respira_tui.jobs.fleet import Job
from respira_tui.jobs.group_jobs import (
    NO_SESSION,
    BatchJob,
    Inputs,
    PreviewJob,
    PushJob,
    RestoreJob,
    RunJob,
    batch_bookmark,
)
from respira_tui.playbook.format.models import Definition
from respira_tui.sheets import export
from respira_tui.site.api import Args, new_id


def run_on_group(invocation: Invocation, playbook_id: str, args: Args, wide: Wide, *, preview: bool) -> None:
    sites = members_of(invocation, wide)
    if wide.export:
        export.check_target(wide.export, *filter(None, (wide.each, wide.per_site)))
    source, per_site = (wide.source(file) if file else None for file in (wide.each, wide.per_site))
    inputs = Inputs(args, per_site, [site.name for site in sites])
    bookmark = batch_bookmark(wide.group, playbook_id, source) if source and not preview else None
    earlier = wide.resume or (bookmark.session_id if bookmark and not wide.restart else "")
    session_id = "" if preview else earlier or new_id()
    job: Job
    if source:
        job = BatchJob(playbook_id, inputs, source, session_id, bookmark, insist=bool(wide.resume))
    else:
        job = (
            PreviewJob(playbook_id, inputs)
            if preview
            else RunJob(playbook_id, inputs, session_id, bool(earlier))
        )
    if session_id:
        note(dim(f"{'Going on with session' if earlier else 'Session'} {session_id}, on every site."))
        invocation.known |= {"session_id": session_id}
        invocation.if_interrupted = f"Add --resume {session_id} to go on without repeating anything."
    writing = "" if preview else f"Run {playbook_id}" + (f" for each row of {wide.each}" if source else "")
    fleet = work_on(invocation, sites, wide, job, writing=writing)
    if bookmark and fleet.status == "succeeded":
        bookmark.drop()
    if not invocation.json:
        say_fleet(fleet)
        if preview:
            note(dim("This was a preview. Nothing was written."))
        elif any(member.session_id for member in fleet.members):
            if fleet.status != "succeeded":
                note(f"{dim('For only the sites that remain, add')} {accent(f'--resume {session_id}')}")
            command = shlex.join(["respira-tui", "restore", session_id, "--group", wide.group])
            note(f"{dim('Undo it with')} {accent(command)}")
    finish(invocation, fleet, wide, session_id=session_id or None)


def push_to_group(
    invocation: Invocation, definitions: Sequence[Definition], wide: Wide, *, force: bool
) -> None:
    names = ", ".join(str(definition.get("id")) for definition in definitions)
    writing = f"Push {names}" + ", replacing versions that you have not seen," * force
    fleet = work_on(
        invocation, members_of(invocation, wide), wide, PushJob(definitions, force), writing=writing
    )
    if not invocation.json:
        say_fleet(fleet)
    finish(invocation, fleet, wide)


def restore_on_group(invocation: Invocation, session_id: str, wide: Wide, **choices: bool) -> None:
    job = RestoreJob(session_id, **choices)
    writing = "" if job.dry_run else f"Restore session {session_id}" + ", overwriting later work," * job.force
    invocation.if_interrupted = "The restore may be unfinished. Run the same command again to finish it."
    fleet = work_on(invocation, members_of(invocation, wide), wide, job, writing=writing)
    if all(member.summary == NO_SESSION for member in fleet.members):
        raise RespiraError(
            "respira_session_not_found", f"No site of {wide.group} has a session {session_id}."
        )
    if not invocation.json:
        say_fleet(fleet)
        if any(member.state == "conflict" for member in fleet.members):
            note(plain("--skip-conflicts keeps the later work and restores the rest. --force overwrites it."))
    finish(invocation, fleet, wide)
