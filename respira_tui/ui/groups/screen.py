"""A group of sites, and the jobs that run across it."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from respira_tui.errors import RespiraError
from respira_tui.formats import count
from respira_tui.jobs import groups
from respira_tui.jobs.drift import CompareJob
from respira_tui.jobs.fleet import Fleet, Member
from respira_tui.jobs.group_jobs import (
    GroupJob,
    Inputs,
    PreviewJob,
    PushJob,
    RestoreJob,
)
from respira_tui.jobs.group_runs import GroupRun
from respira_tui.playbook.format.models import Definition, Playbook
from respira_tui.playbook.format.pointers import get_object, get_text
from respira_tui.playbook.format.typed_secrets import input_schema
from respira_tui.sheets import export
from respira_tui.sheets.options import Source
from respira_tui.ui.actions import bindings
from respira_tui.ui.batch.questions import ask_for_export, ask_for_options, ask_for_rows, ask_to_resume
from respira_tui.ui.dialogs.prompter import DialogPrompter
from respira_tui.ui.groups import members, questions
from respira_tui.ui.groups.drift import DriftScreen
from respira_tui.ui.groups.view import site_details, site_table, status_lines
from respira_tui.ui.job_screen import JobScreen
from respira_tui.ui.link import in_thread
from respira_tui.ui.tasks import task
from respira_tui.ui.text import dotted, line

_REDRAW_SECONDS = 0.15
_NEED_A_PLAYBOOK = ("run", "preview", "each", "resume", "push")


class GroupScreen(JobScreen):
    BINDINGS = bindings("group")
    HELP = """
    Each job goes to every site of the group at once, with the playbook that was selected in the list.

    One site, the canary, writes first. If it succeeds, you are asked about the others. A site that is down
    holds up no other. A run has the same session id on every site, so one restore takes it all back.
    """

    def __init__(self, group: str, playbook: Playbook | None) -> None:
        self._table = site_table()
        super().__init__(self._table, "stop", "restore", "preview", "run")
        self._group, self._playbook = group, playbook
        self._canary = ""
        self._common: dict[str, Any] = {}
        self._reading = Source(Path())  # how files of rows and of values are read
        self._values_file: Path | None = None
        self._fleet: Fleet | None = None
        self._job_name = ""
        self._busy = False
        self._unfinished_run = ""  # a session that has succeeded on only some sites
        self._named_session = ""  # one that the user asked to go on with
        self._last_session = ""

    def on_mount(self) -> None:
        self._list_sites()

    def on_unmount(self) -> None:
        if self._fleet and self._busy:
            self._fleet.stop()

    async def may_leave(self) -> bool:
        if not self._busy:
            return True
        message = "No further site is written to, and runs that are under way undo themselves."
        return await self.stop_to_leave("Stop the job?", message)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "stop":
            return self._busy
        if action in _NEED_A_PLAYBOOK and not self._playbook:
            return False
        return action == "back" or (not self._busy and (action != "export" or self._fleet is not None))

    # Jobs

    @task
    async def action_preview(self) -> None:
        if self._playbook and (inputs := await self._ask_for_inputs(self._playbook)):
            await self._run_job("Preview", PreviewJob(self._playbook.id, inputs))

    @task
    async def action_run(self) -> None:
        if not (self._playbook and (inputs := await self._ask_for_inputs(self._playbook))):
            return
        run = GroupRun(
            self._group, self._playbook.id, inputs, resume=self._named_session or self._unfinished_run
        )
        answers = {"go": f"Run on {self._sites_count()}"}
        if run.unfinished_session:
            answers = {"rest": "Only where it has not run", "go": "On all again"}
        if answer := await self._agree(f"Run {self._playbook.id}", answers):
            await self._run(run, run.job(restart=answer != "rest"))
            self._unfinished_run = run.unfinished_session

    @task
    async def action_each(self) -> None:
        source = await ask_for_rows(self, "Run for each row, on every site")
        if not (self._playbook and source and (inputs := await self._ask_for_inputs(self._playbook))):
            return
        playbook_id, source = self._playbook.id, replace(self._reading, path=source.path)
        run = GroupRun(self._group, playbook_id, inputs, source, resume=self._named_session)
        # Rows have changed since they ran, and the table says so.
        rows_changed = any(error["data"]["can_resume"] for error in self._errors("respira_resume_unclear"))
        answers = {"go": f"Run on {self._sites_count()}"}
        if run.unfinished_session:
            answers = {
                "rest": "The rest anyway" if rows_changed else "Only the rest",
                "go": "Everything again",
            }
        what = f"Run {playbook_id} for each row of {source.path.name}"
        answer = await self._agree(what, answers | {"preview": "Preview"})
        if answer == "preview":
            await self._run_job("Preview", run.preview_job())
        elif answer:
            await self._run(run, run.job(restart=answer != "rest", allow_changes=rows_changed))

    async def _run(self, run: GroupRun, job: GroupJob) -> None:
        self._named_session, self._last_session = "", run.session_id
        run.finish(await self._run_job("Run", job))

    @task
    async def action_resume(self) -> None:
        if session_id := await ask_to_resume(self):
            self._named_session = session_id
            keys = " or ".join(self.app.key_for(f"group.{name}") for name in ("run", "each"))
            self.notify(f"Press {keys} to go on with session {session_id}.")

    @task
    async def action_push(self) -> None:
        if self._playbook:
            await self._push([self._playbook.definition])

    async def _push(self, definitions: list[Definition]) -> None:
        answers = {"go": f"Push to {self._sites_count()}"}
        if self._errors("respira_version_conflict"):
            answers["force"] = "Replace unseen versions"
        names = ", ".join(get_text(definition, "id") for definition in definitions)
        if answer := await self._agree(f"Push {names}", answers):
            await self._run_job("Push", PushJob(definitions, force=answer == "force"))

    @task
    async def action_restore(self) -> None:
        if not (session_id := await questions.ask_for_session(self, self._last_session)):
            return
        answers = {"go": f"Restore on {self._sites_count()}", "check": "Only check"}
        if any(member.state == "conflict" for member in self._table.items):
            answers = {"skip": "Keep later work", "force": "Overwrite it", "go": "Try again"}
        job = RestoreJob(session_id)
        if not (answer := await self._agree(f"Restore session {session_id[:8]}", answers)):
            return
        job.force, job.skip_conflicts, job.dry_run = answer == "force", answer == "skip", answer == "check"
        if not job.dry_run:
            self._named_session = self._unfinished_run = ""
        self._last_session = session_id
        fleet = await self._run_job("Check" if job.dry_run else "Restore", job)
        try:
            job.require_session(fleet, self._group)
        except RespiraError:
            self._last_session = ""
            self._list_sites()
            raise

    @task
    async def action_compare(self) -> None:
        comparison = CompareJob()
        fleet = await self._run_job("Read", comparison)
        unread = [member.name for member in fleet.members if member.name not in comparison.found]
        if comparison.found and (
            wanted := await self.app.push_screen_wait(DriftScreen(self._group, comparison, unread))
        ):
            await self._push(wanted)

    def action_stop(self) -> None:
        if self._fleet:
            self._fleet.stop()

    @task
    async def action_export(self) -> None:
        entries = [member.as_json() for member in self._table.items]
        if path := await ask_for_export(self, f"{self._group}-results.csv"):
            export.write_results(path, lambda: entries)
            self.notify(f"Wrote {path.absolute()}")

    async def _ask_for_inputs(self, playbook: Playbook) -> Inputs | None:
        answer = await questions.ask_for_inputs(self, playbook, self._common, self._values_file)
        if answer is None:
            return None
        self._common = answer
        per_site = replace(self._reading, path=self._values_file) if self._values_file else None
        return Inputs(answer, per_site, self._names())

    async def _agree(self, what: str, answers: dict[str, str]) -> str | None:
        return await questions.agree(self, what, self._names(), self._canary, answers)

    async def _run_job(self, name: str, job: GroupJob) -> Fleet:
        prompter = DialogPrompter(self.app)
        canary = self._canary if job.writes else None
        self._fleet = fleet = Fleet(
            [self.app.first.with_ssh_config(site) for site in groups.members(self._group)],
            canary=canary,
            prompter=prompter,
            client="ui",
        )

        def go_on(canary: Member) -> bool:
            return bool(prompter.ask(lambda: questions.go_on_after(self.app, canary, fleet)))

        self._job_name, self._busy = name, True
        self._table.show(fleet.members)
        self._show()
        timer = self.set_interval(_REDRAW_SECONDS, self._show)
        try:
            await in_thread(lambda: fleet.run(job, go_on=go_on))
        finally:
            timer.stop()
            self._busy = False
        self._table.move_to(next((at for at, m in enumerate(fleet.members) if m.error), self._table.index))
        self._show()
        self.link.check_now()
        return fleet

    # The group

    @task
    async def action_switch(self) -> None:
        if group := await members.choose_group(self, self._group):
            self._group = group
            self._named_session = self._unfinished_run = self._last_session = ""
            self._list_sites()

    @task
    async def action_members(self) -> None:
        if await members.edit_members(self, self._group):
            self._list_sites()
        else:
            self.leave()

    @task
    async def action_values(self) -> None:
        if member := self._table.current:
            schema = input_schema(self._playbook or {})
            await members.edit_values(self, member.saved, get_object(schema, "properties"))
            self._list_sites()

    @task
    async def action_values_file(self) -> None:
        source = await ask_for_rows(self, "A row of values for each site, named in the column site")
        self._values_file = source.path if source else None
        self.notify(
            f"Runs take each site's values from {source.path.name}." if source else "No file of values."
        )

    @task
    async def action_options(self) -> None:
        self._reading = await ask_for_options(self, self._reading) or self._reading

    def action_canary(self) -> None:
        if member := self._table.current:
            self._canary = "" if self._canary == member.name else member.name
            self._list_sites()

    # Showing

    def on_rows_moved(self) -> None:
        if member := self._table.current:
            self.details.show(site_details(member), member.name)

    def _names(self) -> list[str]:
        return [member.name for member in self._table.items]

    def _errors(self, code: str) -> list[dict[str, Any]]:
        return [m.error for m in self._table.items if m.error and m.error["code"] == code]

    def _sites_count(self) -> str:
        return count(len(self._table.items), "site")

    def _list_sites(self) -> None:
        sites = groups.members(self._group)
        self._canary = self._canary if any(site.name == self._canary for site in sites) else ""
        self._fleet, self.title = None, f"Group {self._group}"
        self._table.border_title = "Sites"
        self._table.show([Member(site, is_canary=site.name == self._canary) for site in sites])
        self._show()

    def _show(self) -> None:
        fleet = self._fleet
        labels = {
            "stop": "Stop",
            "restore": "Restore" if self._last_session else "",
            "preview": "Preview",
            "run": "Run",
        }
        if fleet is None:
            subject = self._playbook.label if self._playbook else "No playbook is selected"
            headline = dotted(line(subject, "bold"), self._sites_count())
            self.status.show(headline, "Nothing has been written.", **labels)
        else:
            headline, detail = status_lines(fleet, self._job_name, busy=self._busy)
            self.status.show(headline, detail, **labels)
        self._table.refresh()
        self.on_rows_moved()
