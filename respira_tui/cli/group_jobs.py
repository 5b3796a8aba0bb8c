"""`run`, `push` and `restore` with `--group`."""

import shlex
from collections.abc import Sequence

from respira_tui.cli.bulk_options import Wide
from respira_tui.cli.fleet import finish, members_of, say_fleet, work_on
from respira_tui.cli.invocation import Invocation
from respira_tui.cli.render.output import accent, dim, note, plain
from respira_tui.jobs.group_jobs import (
    Inputs,
    PushJob,
    RestoreJob,
)
from respira_tui.jobs.group_runs import GroupRun
from respira_tui.playbook.format.models import Definition
from respira_tui.sheets import export
from respira_tui.site.api import Args


def run_on_group(invocation: Invocation, playbook_id: str, args: Args, wide: Wide, *, preview: bool) -> None:
    sites = members_of(invocation, wide)
    if wide.export:
        export.check_target(wide.export, *filter(None, (wide.each, wide.per_site)))
    source, per_site = (wide.source(file) if file else None for file in (wide.each, wide.per_site))
    inputs = Inputs(args, per_site, [site.name for site in sites])
    run = GroupRun(wide.group, playbook_id, inputs, source, resume=wide.resume)
    job = run.preview_job() if preview else run.job(restart=wide.restart)
    session_id = run.session_id
    if session_id:
        note(dim(f"{'Going on with session' if run.is_resumed else 'Session'} {session_id}, on every site."))
        invocation.known |= {"session_id": session_id}
        invocation.if_interrupted = f"Add --resume {session_id} to go on without repeating anything."
    action = f"Run {playbook_id}" + (f" for each row of {wide.each}" if source else "")
    fleet = work_on(invocation, sites, wide, job, action=action)
    run.finish(fleet)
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
    action = f"Push {names}" + ", replacing versions that you have not seen," * force
    fleet = work_on(
        invocation, members_of(invocation, wide), wide, PushJob(definitions, force), action=action
    )
    if not invocation.json:
        say_fleet(fleet)
    finish(invocation, fleet, wide)


def restore_on_group(invocation: Invocation, session_id: str, wide: Wide, **choices: bool) -> None:
    job = RestoreJob(session_id, **choices)
    action = f"Restore session {session_id}" + ", overwriting later work," * job.force
    invocation.if_interrupted = "The restore may be unfinished. Run the same command again to finish it."
    fleet = work_on(invocation, members_of(invocation, wide), wide, job, action=action)
    job.require_session(fleet, wide.group)
    if not invocation.json:
        say_fleet(fleet)
        if any(member.state == "conflict" for member in fleet.members):
            note(plain("--skip-conflicts keeps the later work and restores the rest. --force overwrites it."))
    finish(invocation, fleet, wide)
