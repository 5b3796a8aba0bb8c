"""The status of a group's job, the live table of its sites, and the details of one."""

from collections.abc import Iterator

from textual.content import Content

from respira_tui.jobs.fleet import MARKS, UNDER_WAY, Fleet, Member
from respira_tui.playbook.format.typed_secrets import masked
from respira_tui.site.models import Failure
from respira_tui.site.saved.sites import SavedSite
from respira_tui.ui.sessions.wording import change_details, change_row, failure_details, value_details
from respira_tui.ui.text import MUTED, block, line
from respira_tui.ui.widgets.details import BLANK, Entry
from respira_tui.ui.widgets.rows import Column, Rows
from respira_tui.ui.widgets.status import Standing, progress_bar

_STYLES = {"succeeded": "$success", "running": "$secondary", "skipped": "$warning", "unknown": "$warning"}
_STYLES |= dict.fromkeys(("failed", "conflict", "unreachable"), "$error")
_ENDINGS = {
    "succeeded": ("✓ {} done", "$success"),
    "proposed": ("◇ {} proposed", "$secondary"),
    "mixed": ("◐ {} partly done", "$warning"),
    "failed": ("✗ {} failed", "$error"),
}


def status_lines(fleet: Fleet, job: str, *, busy: bool) -> Standing:
    if busy:
        done = sum(member.state not in UNDER_WAY for member in fleet.members)
        return line(f"▸ {job}", "bold $secondary"), progress_bar(done, len(fleet.members))
    words, style = _ENDINGS[fleet.status]
    return line(words.format(job), f"bold {style}"), line(fleet.tally())


def site_table() -> Rows[Member]:
    return Rows(
        Column("Site", _name, share=2),
        Column("Address", lambda member: line(address(member.saved), MUTED), share=3, needs=100),
        Column("State", _state, width=13),
        Column("Outcome", lambda member: member.summary, share=4),
        key=lambda member: member.name,
        classes="pane",
    )


def site_details(member: Member) -> Iterator[Entry]:
    if member.error:
        yield from failure_details(Failure(**member.error))
        for problem in member.error["data"]["problems"] if "unit" in member.error["data"] else ():
            yield f"Row {problem['row']} {problem['column']}", problem["message"]
    elif member.summary:
        yield block(member.summary)
    yield "Address", address(member.saved)
    if member.session_id:
        yield "Session", member.session_id
    if member.saved.values:
        yield (
            "Own values",
            ", ".join(f"{name}: {value}" for name, value in masked({}, member.saved.values).items()),
        )
    if member.changes:
        for change in member.changes[:20]:
            yield from (BLANK, change_row(change), *change_details(change))
    elif member.result is not None:
        yield from (BLANK, *value_details(member.result))


def address(site: SavedSite) -> str:
    return f"{site.target} {site.url}".strip()


def _name(member: Member) -> Content:
    return line(member.name) + line(" canary" if member.is_canary else "", "$accent")


def _state(member: Member) -> Content:
    if member.state == "waiting":
        return line("")
    return line(f"{MARKS[member.state]} {member.state}", _STYLES.get(member.state, MUTED))
