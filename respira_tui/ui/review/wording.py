"""How a proposal is put into words. Nothing that it would write is cut short, since all of it is approved."""

from collections.abc import Iterator

from textual.content import Content

from respira_tui import formats
from respira_tui.site.models import FieldChange
from respira_tui.site.proposals import Proposal, ProposalDetail
from respira_tui.ui.sessions.wording import change_row, failure_details, field_diff, value_details
from respira_tui.ui.text import MUTED, block, dotted, line
from respira_tui.ui.widgets.details import BLANK, Entry, heading
from respira_tui.ui.widgets.diff import LONGEST_PIECE, diff_content

_STATUSES = {
    "waiting": ("◇", "$warning"),
    "running": ("▸", "$secondary"),
    "approved": ("✓", "$success"),
    "failed": ("✗", "$error"),
    "rejected": ("■", MUTED),
    "expired": ("–", MUTED),
}


def proposal_row(proposal: Proposal) -> Content:
    mark, style = _STATUSES[proposal.status]
    return line(f"{mark} ", style) + line(proposal.label) + line(f"  {proposal.summary}", MUTED)


def proposal_details(proposal: ProposalDetail, changes: int, more_key: str) -> Iterator[Entry]:
    """With the diffs of the first `changes` objects."""
    if proposal.revision > 1 and proposal.status == "waiting":
        yield line("⚠ The site or the playbook has changed since it was proposed.", "$warning")
    yield "By", dotted(proposal.author, line(formats.clock(proposal.created_at), MUTED))
    if proposal.reason:
        yield "Reason", proposal.reason
    if proposal.playbook:
        yield "Playbook", f"{proposal.playbook} v{proposal.version}"
    if proposal.status == "waiting":
        yield "Expires", formats.relative(proposal.expires_at)
    else:
        yield "Outcome", dotted(proposal.status, proposal.decided_by, proposal.decision_reason)
    yield from (block(f"⚠ {note}", "$warning") for note in proposal.notes)
    yield BLANK
    if proposal.error:
        yield from failure_details(proposal.error)
    if not proposal.changes:
        yield from (line("Its preview shows no change.", MUTED), BLANK)
    for change in proposal.changes[:changes]:
        yield change_row(change).stylize("bold")
        yield from ((f"  {field.name}", _whole_diff(field)) for field in change.fields)
        yield BLANK
    if (more := len(proposal.changes) - changes) > 0:
        yield line(f"… and {formats.count(more, 'more change')}. Press {more_key} to show them.", "$warning")
    elif proposal.inputs and (proposal.playbook or not proposal.changes):
        yield heading("Inputs")
        yield from value_details(proposal.inputs)


def _whole_diff(field: FieldChange) -> Content:
    before, after = field.before or "", field.after or ""
    if field.before is None and after:
        return block(after, "$success")
    is_short = len(before) + len(after) < LONGEST_PIECE // 10
    return field_diff(field) if is_short else diff_content(before, after, whole=True)
