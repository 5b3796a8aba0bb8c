"""How sessions, changes and failures are put into words. Every colour comes with a mark or a word."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any

from textual.content import Content

from respira_tui import formats
from respira_tui.jobs.session_state import restore_state
from respira_tui.playbook.making.marking import visible_text
from respira_tui.site.models import Change, Effect, Failure, FieldChange, Session
from respira_tui.ui.text import MUTED, block, dotted, line, value_text
from respira_tui.ui.widgets.bars import CONNECTION_NAMES
from respira_tui.ui.widgets.details import BLANK, Entry
from respira_tui.ui.widgets.diff import diff_content, shortened

STATUSES = {
    "waiting": ("○", "Waiting", MUTED),
    "running": ("▸", "Running", "$secondary"),
    "succeeded": ("✓", "Succeeded", "$success"),
    "previewed": ("◇", "Previewed", "$secondary"),
    "proposed": ("◇", "Proposed", "$secondary"),
    "skipped": ("–", "Skipped", MUTED),
    "failed": ("✗", "Failed", "$error"),
    "cancelled": ("■", "Cancelled", "$warning"),
    "interrupted": ("!", "Interrupted", "$warning"),
    "mixed": ("◐", "Partly failed", "$warning"),
}
ACTION_MARKS = {"created": ("+", "$success"), "updated": ("~", "$warning"), "deleted": ("−", "$error")}
_TRANSPORT_NAMES = CONNECTION_NAMES | {"wp-cli": "WP-CLI", "ability": "Ability", "wire": "Respira"}
_TRANSPORT_NAMES |= {"schedule": "Schedule"}
_CLIENTS = {"ui": "UI", "cli": "CLI", "mcp": "MCP"}
_MOST_VALUES = 200
_MOST_FIELDS = 60


def status_mark(status: str) -> Content:
    mark, _, style = STATUSES[status]
    return line(mark, style)


def status_words(status: str) -> Content:
    mark, word, style = STATUSES[status]
    return line(f"{mark} {word}", f"bold {style}")


def short_id(session_id: str) -> str:
    return session_id[:8]


def client_and_transport(session: Session) -> str:
    parts = (_CLIENTS.get(session.client, session.client), _TRANSPORT_NAMES.get(session.door, session.door))
    return "/".join(filter(None, parts))


def expiry(session: Session) -> str:
    if session.pinned:
        return "pinned"
    return f"expires {formats.relative(session.expires_at)}" if session.expires_at else ""


def changes_summary(session: Session, *, short: bool = False) -> Content:
    state, total = restore_state(session), session.change_count
    if not session.changes_known:
        return line("↺ restored", "$accent") if state == "restored" else line("? changes", MUTED)
    if not total:
        return line("undone" if state == "undone" else "no changes", MUTED)
    if state == "intact":
        return line(formats.count(total, "change"))
    if state in ("restored", "undone"):
        return line(f"↺ {total:,} {state}", "$accent")
    taken_back = total - session.restorable_count
    return line(f"↺ {taken_back:,} of {total:,}" + ("" if short else " restored"), "$accent")


def change_row(change: Change) -> Content:
    if change.restored:
        return line("↺ ", "$accent") + line(change.label, MUTED)
    mark, style = ACTION_MARKS[change.action]
    return line(f"{mark} ", f"bold {style}") + line(change.label)


def effect_row(effect: Effect) -> Content:
    times = f" ({effect.count:,} times)" if effect.count > 1 else ""
    return line(f"⚠ {effect.description}{times}", "$warning")


def change_details(change: Change, *, backwards: bool = False) -> Iterator[Entry]:
    """Each field's old and new value; `backwards`, as a restore would change them."""
    for field in change.fields[:_MOST_FIELDS]:
        yield field.name, field_diff(field, whole=change.action != "updated", backwards=backwards)
    if len(change.fields) > _MOST_FIELDS:
        yield line(f"… and {len(change.fields) - _MOST_FIELDS:,} more fields", MUTED)
    if change.derived:
        yield line(f"and {formats.count(change.derived, 'derived row')}", MUTED)


def field_diff(field: FieldChange, *, whole: bool = False, backwards: bool = False) -> Content:
    if field.hidden:
        return line("(hidden)", MUTED)
    before, after = field.before or "", field.after or ""
    if whole:
        return shortened(after or before) or line("(empty)", MUTED)
    if backwards:
        before, after = after, before
    if max(len(before), len(after)) <= 60 and "\n" not in before + after:
        old = line(before, "$error") or line("(empty)", MUTED)
        return old + line(" → ", MUTED) + (line(after, "$success") or line("(empty)", MUTED))
    return diff_content(before, after)


def failure_details(failure: Failure) -> Iterator[Entry]:
    yield block(f"✗ {failure.message}", "$error")
    if failure.hint:
        yield block(failure.hint)
    yield BLANK


def value_details(value: Any, name: str = "") -> Iterator[Entry]:
    """Each value inside `value`, beside the path that a template would use for it."""
    leaves = _leaves(value, name)
    for path, leaf in islice(leaves, _MOST_VALUES):
        text = shortened(leaf) if isinstance(leaf, str) else line(value_text(leaf), "$secondary")
        text = text or line("(empty)", MUTED)
        yield (path, text) if path else text
    if next(leaves, None):
        yield line("… and more. Copy it to see all.", MUTED)


def _leaves(value: Any, path: str) -> Iterator[tuple[str, Any]]:
    nested = isinstance(value, list) and any(isinstance(entry, dict | list) for entry in value)
    if nested or (isinstance(value, dict) and value):
        for key, entry in enumerate(value) if nested else value.items():
            yield from _leaves(entry, f"{path}.{key}" if path else str(key))
    else:
        yield path, value


def brief(value: Any) -> str:
    """A few words that tell one result from another."""
    if isinstance(value, list):
        return formats.count(len(value), "item")
    if not isinstance(value, dict):
        return "" if value is None else value_text(value)
    if isinstance(value.get("title"), str):
        value = value | {"title": visible_text(value["title"])}  # WordPress stores titles as HTML
    if "id" in value:
        name = next((value[key] for key in ("title", "name") if isinstance(value.get(key), str)), "")
        return f"#{value['id']} {name}" if isinstance(value["id"], int) else name or value_text(value["id"])
    shown = islice(((key, brief(entry)) for key, entry in value.items()), 4)
    return ", ".join(f"{key}: {words}" for key, words in shown if words)


def audit_line(session: Session) -> Content:
    parts = (
        f"Session {short_id(session.id)}",
        session.user,
        client_and_transport(session),
        formats.clock(session.started_at),
    )
    return dotted(*(line(part, MUTED) for part in (*parts, expiry(session))))


def audit_details(session: Session) -> Iterator[Entry]:
    yield "Session", session.id
    yield "Outcome", dotted(status_words(session.status), changes_summary(session))
    if session.playbook:
        yield "Playbook", session.playbook + (f" v{session.version}" if session.version else "")
    if session.run_count > 1:
        yield "Runs", f"{session.run_count:,}"
    yield "By", dotted(session.user, client_and_transport(session))
    if session.proposal_id:
        yield "Proposed by", dotted(session.proposed_by, session.agent, short_id(session.proposal_id))
    yield "Started", formats.moment(session.started_at)
    if session.pinned:
        yield "Expires", "never: it is pinned"
    elif session.expires_at:
        yield "Expires", formats.moment(session.expires_at)
    if session.restores:
        yield "Took back", session.restores
    if session.restored_by:
        yield "Restored by", session.restored_by
    if session.partly_restorable:
        yield line("⚠ Some of its writes could not be recorded, so a restore leaves those.", "$warning")


def first_notes(notes: Collection[str]) -> str:
    """For a line or a toast. Each is also shown with its step or row."""
    first = next(iter(notes))
    return f"1 of {len(notes):,} notes: {first}" if len(notes) > 1 else first


def notes_line(notes: Collection[str]) -> Content | None:
    return line(f"⚠ {first_notes(notes)}", "$warning") if notes else None
