"""Calling one tool on each site of a group. The call has the same session id on all of them."""

from dataclasses import dataclass
from functools import partial

from respira_tui.errors import RespiraError
from respira_tui.formats import count
from respira_tui.jobs.fleet import Member, Write
from respira_tui.jobs.group_jobs import end_with_run, notes_suffix
from respira_tui.playbook.format.models import Tool
from respira_tui.site.api import Args, Site
from respira_tui.site.uploads import with_files


@dataclass
class CallJob:
    """With no session it only previews, which for a tool that reads is the call itself."""

    name: str
    args: Args
    session_id: str = ""
    met_a_write = False

    @property
    def writes(self) -> bool:
        return bool(self.session_id)

    def __call__(self, site: Site, member: Member) -> Write | None:
        tool = site.catalogue.find(self.name)
        if not tool.writes:
            self._call(site, member, tool)
            return None
        self.met_a_write = True
        preview = site.preview_call(tool.name, with_files(site, tool.args, self.args, preview=True))
        if preview.error:
            raise RespiraError(**preview.error.model_dump())
        if self.writes:
            return partial(self._call, site, member, tool)
        member.changes = preview.changes
        member.end(
            "succeeded", f"would make {count(len(preview.changes), 'change')}{notes_suffix(preview.notes)}"
        )
        return None

    def _call(self, site: Site, member: Member, tool: Tool) -> None:
        args = with_files(site, tool.args, self.args)
        member.session_id = self.session_id if tool.writes else None
        end_with_run(member, site.call(tool.name, args, session_id=member.session_id, masked=True))
