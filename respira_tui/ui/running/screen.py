"""The live run: steps tick, changes appear, and then it is a session like any other."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from respira_tui import formats
from respira_tui.errors import ReplyLostError, RespiraError
from respira_tui.jobs.cancelling import RESTORED_AFTER_END, CancellableRun
from respira_tui.jobs.groups import saved_values
from respira_tui.playbook.format.models import Definition, Playbook, Problem, Schema
from respira_tui.playbook.format.pointers import get_text
from respira_tui.playbook.format.typed_secrets import input_schema, masked
from respira_tui.site import api
from respira_tui.site.models import Change, Failure, Progress, Run, SessionDetail
from respira_tui.site.proposals import propose
from respira_tui.site.uploads import with_files
from respira_tui.ui.actions import bindings
from respira_tui.ui.dialogs import choose, prompt
from respira_tui.ui.running.inputs import InputsDialog, Mode, Request
from respira_tui.ui.sessions.screen import STOPPING, SessionScreen
from respira_tui.ui.sessions.steps import Audit, RunRow, run_rows
from respira_tui.ui.sessions.wording import first_notes, notes_line, short_id, status_words
from respira_tui.ui.tasks import task
from respira_tui.ui.text import MUTED, dotted, line

_SHARED_WITH_RUN = ("status", "steps", "result", "error")


@dataclass
class Outcome:
    """The form's values, even if it was closed without running, and the latest run."""

    args: dict[str, Any]
    run: Run | None = None
    last: Run | None = None  # a run or a preview, whichever ended last
    was_preview: bool = False
    definition: Definition | None = None  # what `last` ran


class RunScreen(SessionScreen[Outcome]):
    BINDINGS = bindings("run")

    def __init__(
        self, subject: Playbook | Definition, *, preview: bool, args: dict[str, Any], at_once: bool = False
    ) -> None:
        self._at_once = at_once
        self._saved = subject if isinstance(subject, Playbook) else None
        self._definition = subject.definition if isinstance(subject, Playbook) else subject
        super().__init__(None, get_text(self._definition, "label") or "Preview")
        self._mode: Mode = "preview" if preview or not self._saved else "run"
        self._outcome = Outcome(args)
        self._shown: Run | None = None  # what the steps pane draws: a run so far, or a preview in its shape
        self._live_changes: dict[str, Change] = {}
        self._cancellable: CancellableRun | None = None
        self._busy = False
        self._lost = False
        self._redraw_due = False

    def on_mount(self) -> None:
        if self._mode == "preview" and (why := self.link.why_not("preview")):
            self.notify(why, severity="warning")
            self.leave()
            return
        self._outcome.args = (
            saved_values(self.link.site.name, lambda: self._input_schema) | self._outcome.args
        )
        self._show_plan()
        asks_nothing = self._mode == "preview" and not self._input_schema.get("properties")
        if asks_nothing:
            self._work(Request("preview", {}))
        else:
            self._start(at_once=self._at_once)

    def _start(self, *, at_once: bool) -> None:
        # One stray key must not write to a live site, so there a run always shows its form.
        is_safe = self._mode == "preview" or not self.link.is_production
        self._work(Request(self._mode, self._outcome.args) if at_once and is_safe else None)

    def leave(self) -> None:
        self.dismiss(self._outcome)

    async def may_leave(self) -> bool:
        if not self._is_running_on_site:
            return True
        message = (
            "Leaving does not undo it. Quitting may interrupt it. Either way, its session stays in History."
        )
        answers = {"cancel_run": "Stop and undo it", "leave": "Leave"}
        answer = await choose(self, "The run has not finished", message, answers, no="Stay")
        if answer == "cancel_run" and self._is_running_on_site:
            self.action_cancel()
        return answer == "leave"

    @property
    def _is_running_on_site(self) -> bool:
        return self._busy and self._mode == "run"

    def button_labels(self) -> dict[str, str]:
        go = "Run on production" if self.link.is_production else "Run it"
        if self.link.info and self.link.info.user.under_review:
            go = "Propose"
        return super().button_labels() | {"go": go, "inputs": "Inputs", "again": "Run again"}

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        shown = None if self._busy else self._shown
        match action:
            case "cancel" if self._busy:
                return self._is_running_on_site
            case "inputs" | "again":
                return shown is not None and (action == "again") == (self._mode == "run")
            case "repeat":
                return shown is not None and not self._lost
            case "go" | "propose":
                return bool(self._saved and self._mode == "preview" and shown and shown.status == "succeeded")
        return super().check_action(action, parameters)

    def action_cancel(self) -> None:
        if not (self._cancellable and self._is_running_on_site):
            super().action_cancel()
        elif why := self.link.why_not("cancel"):
            self.notify(why, severity="error")
        else:
            self._cancel(self._cancellable)

    @task
    async def _cancel(self, cancellable: CancellableRun) -> None:
        self.notify(STOPPING, timeout=3)
        request = cancellable.cancel()
        await self.link.call(lambda _: request.result())

    def action_inputs(self) -> None:
        self._work(None)

    def action_again(self) -> None:
        self._work(None)

    def action_repeat(self) -> None:
        self._start(at_once=True)

    @task
    async def action_go(self) -> None:
        playbook_id = get_text(self._definition, "id")
        latest = await self.link.call(lambda site: site.playbook(playbook_id, brief=True))
        if latest.definition == self._definition:
            self._work(Request("run", self._outcome.args))
            return
        self._saved, self._definition = latest, latest.definition
        self.notify(
            f"{latest.updated_by} has changed the playbook, so it was previewed again, not run.",
            severity="warning",
        )
        self._work(Request("preview", self._outcome.args))

    @task
    async def action_propose(self) -> None:
        reason = await prompt(self, "Propose this run", "Why? Whoever reviews it can read this.")
        if reason is None:
            return
        playbook_id, args = get_text(self._definition, "id"), self._outcome.args
        run = await self.link.call(
            lambda site: propose(site, playbook=playbook_id, args=self._with_files(site, args), reason=reason)
        )
        if run.error:
            raise RespiraError(**run.error.model_dump())
        if run.proposal_id:
            self._show_proposed(run)
        else:
            self.notify("It only reads, so there is nothing to propose.")

    def _show_proposed(self, run: Run) -> None:
        self._mode = "run"
        self.view.show_changes(run.changes, preview=True)
        note = f"Proposal {short_id(run.id)}. Nothing is written until someone approves it."
        self.show_status(status_words("proposed"), line(note, MUTED))
        self.link.check_now()

    def wants_loading(self) -> bool:
        return not self._busy

    def session_rows(self, session: SessionDetail) -> list[RunRow]:
        # The site's record has long values cut, so the run's own reply is shown when there was one.
        run = session.runs[0] if self._lost and session.runs else self._shown
        self._outcome.last = run
        return [*run_rows(run, self.link, plan=self._definition), Audit(session)] if run else []

    @task
    async def _work(self, request: Request | None) -> None:
        """Ask, start, and ask again for as long as the site refuses to start."""
        refusal: RespiraError | None = None
        while True:
            request = request or await self._ask(refusal)
            self._outcome.args = request.args
            if request.mode is None:
                if self._shown is None:
                    self.leave()
                return
            self._mode = request.mode
            try:
                await (self._run(request.args) if request.mode == "run" else self._preview(request.args))
                return
            except RespiraError as error:
                request, refusal = None, error
                self._show_plan()

    @property
    def _input_schema(self) -> Schema:
        return input_schema(self._saved or self._definition)

    async def _ask(self, refusal: RespiraError | None) -> Request:
        problems = (
            [Problem.model_validate(raw) for raw in refusal.data.get("problems", [])] if refusal else []
        )
        dialog = InputsDialog(
            self._definition | {"input_schema": self._input_schema},
            self._outcome.args,
            mode=self._mode,
            can_run=self._saved is not None,
            search=self.link.site.search,
            refusal=f"{refusal.message} {refusal.hint}" if refusal else "",
            problems=problems,
        )
        return await self.app.push_screen_wait(dialog) or Request(None, self._outcome.args)

    def _show_plan(self) -> None:
        self.forget_session()
        self._shown, self._busy = None, False
        self.view.steps.show(
            run_rows(Run(id="", status="cancelled"), self.link, plan=self._definition)[1:], top=True
        )
        self.view.show_changes([])
        self.show_status(line("Ready", "bold"), line("Nothing has been written.", MUTED))

    def _begin(self, run_id: str, args: dict[str, Any]) -> Run:
        self.forget_session()
        self._busy, self._lost, self._live_changes = True, False, {}
        self._shown = Run(id=run_id, status="running", inputs=masked(self._input_schema, args))
        self.view.steps.show(run_rows(self._shown, self.link, plan=self._definition), top=True)
        self.view.steps.focus()
        return self._shown

    def _end(self, run: Run) -> None:
        self._busy, self._shown = False, run
        outcome = self._outcome
        outcome.last, outcome.was_preview, outcome.definition = run, self._mode == "preview", self._definition
        rows = run_rows(run, self.link, plan=self._definition)
        failed = [row for row in rows if getattr(row, "status", "") in ("failed", "interrupted")]
        self.view.steps.show(rows, select=(failed or rows)[-1].key)

    async def _preview(self, args: dict[str, Any]) -> None:
        started = self._begin("preview", args)
        note = line("A preview writes nothing to the site.", MUTED)
        self.view.show_changes([], preview=True)
        self.show_status(line("◇ Previewing…", "bold $secondary"), note)
        subject = self._saved.id if self._saved else self._definition
        preview = await self.link.call(
            lambda site: site.preview(subject, self._with_files(site, args, preview=True))
        )
        self._end(started.model_copy(update={key: getattr(preview, key) for key in _SHARED_WITH_RUN}))
        self.view.show_changes(preview.changes, preview=True)
        if preview.status == "failed":
            self.show_status(line("✗ A run would fail", "bold $error"), note)
            return
        would = f"a run would change {formats.count(len(preview.changes), 'object')}"
        self.show_status(
            dotted(line("◇ Preview", "bold $secondary"), would), notes_line(preview.notes) or note
        )
        if preview.changes:
            self.view.changes.focus()

    async def _run(self, args: dict[str, Any]) -> None:
        playbook_id, run_id = get_text(self._definition, "id"), api.new_id()
        so_far = self._begin(run_id, args)
        self.session_id = run_id
        self._cancellable = cancellable = CancellableRun(self.link.site, run_id)
        self._draw_progress()
        sent = await self.link.call(lambda site: self._with_files(site, args))

        def report(progress: Progress) -> None:
            self.call_later(self._note_progress, so_far, progress)

        def run_on(site: api.Site) -> Run:
            return cancellable.run(lambda _: site.run(playbook_id, sent, run_id=run_id, on_progress=report))

        try:
            run = await self.link.call(run_on)
            if cancellable.is_cancelled:
                # The key may have been pressed while the reply was on its way to this thread.
                run = await self.link.call(lambda _: cancellable.outcome())
        except RespiraError as error:
            if not (isinstance(error, ReplyLostError) or so_far.steps or error.code == "respira_bad_reply"):
                raise
            # The run may have happened, so the form must not come back as if it had not.
            self._lost = True
            run = so_far.model_copy(update={"status": "interrupted", "error": Failure(**error.as_json())})
        else:
            self._outcome.run, self.session_id = run, run.session_id
            run = run.model_copy(update={"inputs": so_far.inputs})
        self._end(run)
        if run.proposal_id:
            self._show_proposed(run)
            return
        if run.error and run.error.code == RESTORED_AFTER_END:
            self.notify(run.error.message)
        if cancellable.warning:
            self.notify(cancellable.warning, severity="warning")
        if run.notes:
            self.notify(first_notes(run.notes), severity="warning")
        self.view.show_changes(list(self._live_changes.values()), run.effects)
        status = (
            line("! The connection was lost", "bold $warning") if self._lost else status_words(run.status)
        )
        self.show_status(status, line(f"Session {short_id(run_id)}", MUTED))
        self.load()
        self.link.check_now()

    def _with_files(self, site: api.Site, args: dict[str, Any], *, preview: bool = False) -> dict[str, Any]:
        return with_files(site, self._definition.get("input_schema"), args, preview=preview)

    def _note_progress(self, so_far: Run, progress: Progress) -> None:
        if so_far is not self._shown:
            return
        so_far.steps.append(progress.step)
        self._live_changes |= {change.object: change for change in progress.changes}
        if not self._redraw_due:
            self._redraw_due = True
            # A long loop finishes steps faster than anyone reads them, and each redraw costs more.
            self.set_timer(min(0.05 + len(so_far.steps) / 200, 0.5), self._draw_progress)

    def _draw_progress(self) -> None:
        self._redraw_due = False
        if not (run := self._shown) or not self._is_running_on_site:
            return
        steps, rows = self.view.steps, run_rows(run, self.link, plan=self._definition)
        # The cursor follows the run, unless the user has moved it back to look at something.
        finished = [
            row.key for row in steps.items if getattr(row, "status", "") not in ("waiting", "running")
        ]
        following = steps.current is None or steps.current.key == finished[-1]
        steps.show(rows, select=rows[len(run.steps)].key if following else None)
        self.view.show_changes(list(self._live_changes.values()))
        total = len(self._definition.get("steps", []))
        at = min(run.steps[-1].index + 2 if run.steps else 1, total)
        status = dotted(status_words("running"), f"step {at} of {total}")
        self.show_status(status, line(f"Session {short_id(run.id)}", MUTED))
