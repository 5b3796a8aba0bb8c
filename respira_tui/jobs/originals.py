"""Fetching the page, or the session of calls, that a playbook is to be made from."""

from respira_tui.errors import RespiraError
from respira_tui.formats import count
from respira_tui.playbook.making.from_calls import RecordedCall, from_calls
from respira_tui.playbook.making.from_page import CREATE, from_page
from respira_tui.playbook.making.lookups import Marked, add_lookups
from respira_tui.playbook.making.original import Original
from respira_tui.site.api import Site
from respira_tui.site.replies import parse


def page_original(site: Site, post_id: int) -> Original:
    choice = next((choice for choice in site.search("post", str(post_id)) if choice.id == post_id), None)
    if choice is None:
        raise RespiraError("respira_post_not_found", f"There is no page or post {post_id} that you may edit.")
    read = site.call("respira_get_custom_post", {"type": choice.post_type, "id": post_id})
    if read.error:
        raise RespiraError(**read.error.model_dump())
    schema = next(tool.args for tool in site.catalogue.tools if tool.name == CREATE)
    return _portable(site, from_page(read.result, schema))


def session_original(site: Site, session_id: str) -> Original:
    site.require("changes")
    most = site.info.limits["steps"]
    session = site.session(session_id, limit=most)
    tools = {tool.name: tool for tool in site.catalogue.tools}
    made = [
        RecordedCall(tools[run.tool], run.inputs or {}, run.result)
        for run in session.runs
        if run.tool in tools and run.status == "succeeded"
    ]
    if not made:
        hint = "Only a session of direct calls, such as an agent makes, can become a playbook."
        raise RespiraError(
            "respira_no_calls", f"The session {session.id} has no call that succeeded.", hint=hint
        )
    if session.run_count > most:
        message = (
            f"The session has {session.run_count:,} calls, past the limit of {most} steps in a playbook."
        )
        raise RespiraError("respira_limit_exceeded", message)
    original = _portable(site, from_calls(made, session.id), session.id)
    if left_out := len(session.runs) - len(made):
        original.remarks.append(f"Left out: {count(left_out, 'run')} that failed or cannot be a step.")
    return original


def _portable(site: Site, original: Original, session_id: str | None = None) -> Original:
    """A session's objects are named as it found them."""
    if not site.can("promotion"):
        original.remarks.append("It has this site's ids. Change them for another site.")
        return original
    add_lookups(
        original,
        lambda values: parse(Marked, site.request("POST", "/references", values=values, session=session_id)),
    )
    return original
