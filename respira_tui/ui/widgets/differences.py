"""What differs between two versions of a playbook, as text."""

from collections.abc import Sequence

from textual.content import Content

from respira_tui.playbook.editing.differences import Difference
from respira_tui.playbook.format.pointers import MISSING
from respira_tui.ui.text import MUTED, line, value_text
from respira_tui.ui.widgets.diff import diff_content, shortened

MOST_DIFFERENCES = 100


def describe(found: Sequence[Difference]) -> Content:
    parts = []
    for where, old, new in found[:MOST_DIFFERENCES]:
        if old is MISSING:
            verb, body = " added", shortened(value_text(new), "$success")
        elif new is MISSING:
            verb, body = " removed", shortened(value_text(old), "$error")
        else:
            verb, body = "", diff_content(value_text(old), value_text(new))
        parts.append(Content.assemble(line(where, "bold"), line(verb, MUTED), "\n", body))
    if found[MOST_DIFFERENCES:]:
        parts.append(line(f"… and {len(found) - MOST_DIFFERENCES} more", MUTED))
    return Content("\n\n").join(parts) if parts else line("No difference.", MUTED)
