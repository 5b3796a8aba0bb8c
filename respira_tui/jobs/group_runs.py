"""Running a playbook on a group: choosing the session, and resuming one that did not finish."""

from respira_tui.jobs.fleet import GOOD, Fleet
from respira_tui.jobs.group_jobs import BatchJob, GroupJob, Inputs, PreviewJob, RunJob
from respira_tui.jobs.resume import Bookmark
from respira_tui.sheets.options import Source
from respira_tui.site import api


class GroupRun:
    """One run on each site, or one for each row of `source`. Get a job, run it in a fleet, then `finish`."""

    def __init__(
        self, group: str, playbook_id: str, inputs: Inputs, source: Source | None = None, *, resume: str = ""
    ) -> None:
        """`resume` is a session that the user chose to resume."""
        self._playbook_id, self._inputs, self._source, self._chosen = playbook_id, inputs, source, resume
        # It stays until the file has run on every site, so that no site runs a row twice.
        self._bookmark = Bookmark(["group", group, playbook_id], source) if source else None
        self.unfinished_session = resume or (self._bookmark.session_id if self._bookmark else "")
        self.session_id = ""
        self.is_resumed = False

    def preview_job(self) -> GroupJob:
        if self._source:
            return BatchJob(self._playbook_id, self._inputs, self._source, "")
        return PreviewJob(self._playbook_id, self._inputs)

    def job(self, *, restart: bool, allow_changes: bool = False) -> GroupJob:
        """Resumes the unfinished session unless `restart`. `allow_changes` resumes though rows changed."""
        self.is_resumed = bool(self.unfinished_session) and not restart
        self.session_id = self.unfinished_session if self.is_resumed else api.new_id()
        if not self._source:
            return RunJob(self._playbook_id, self._inputs, self.session_id, self.is_resumed)
        allow_changes = allow_changes or bool(self._chosen)
        return BatchJob(
            self._playbook_id, self._inputs, self._source, self.session_id, self._bookmark, allow_changes
        )

    def finish(self, fleet: Fleet) -> None:
        """Update `unfinished_session` from how the job ended. A preview changes nothing."""
        if not self.session_id:
            return
        is_done = fleet.went_well
        if is_done and self._bookmark:
            self._bookmark.drop()
        may_have_run = self.is_resumed or any(member.state in (*GOOD, "unknown") for member in fleet.members)
        self.unfinished_session = self.session_id if may_have_run and not is_done else ""
