"""What a paste does to the field at the cursor."""

from typing import Any

from respira_tui.playbook.format.fields import Field, schema_at
from respira_tui.playbook.format.pasting import entries_in, members_in
from respira_tui.playbook.format.pointers import Path, get, get_list, get_object
from respira_tui.playbook.format.templates import is_whole_template
from respira_tui.ui.forms.state import FormState


def paste(state: FormState, field: Field, text: str) -> None:
    """Raises ValueError, with the reason, if the field cannot take the text."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not (trimmed := text.strip()):
        text = text if field.kind in ("text", "lines") else ""
    state.menu = None
    value = get(state.values, field.path)
    is_filled = isinstance(value, dict | list) and bool(value)
    is_template = state.takes_templates(field) and is_whole_template(trimmed) and not is_filled
    is_heading = field.kind in ("object", "list") and not (state.buffer.text or is_template)
    is_several = "\n" in trimmed or "\t" in trimmed or trimmed.startswith(("[", "{"))
    if not text:
        return
    if field.kind == "more" or (field.kind == "switch" and not is_template):
        raise ValueError("Nothing was pasted: this row takes no text.")
    if is_heading and field.kind == "list":
        _add_entries(state, field.path, len(get_list(value)), trimmed)
    elif field.kind == "entry":
        _add_entries(state, field.path[:-1], int(field.path[-1]), trimmed)
    elif is_heading or (field.kind == "key" and (is_several or ": " in trimmed or "=" in trimmed)):
        members = members_in(trimmed, schema_at(state.schema, field.path))
        _fill(state, field.path, get_object(value) | members)
    elif field.in_list and field.kind != "lines" and is_several and not is_template and _is_replaced(state):
        _add_entries(state, field.path[:-1], int(field.path[-1]), trimmed, replacing=1)
    elif field.in_list and field.kind != "lines" and "\n" in trimmed:
        _add_entries(state, field.path[:-1], int(field.path[-1]) + 1, trimmed)
    else:
        state.buffer.type(text if field.kind == "lines" else text.strip("\n"))
        state.commit()
        if state.field and isinstance(get(state.values, field.path), dict | list) and field.holds_value:
            state.enter(state.index)


def _is_replaced(state: FormState) -> bool:
    return state.buffer.selected_text == state.buffer.text


def _add_entries(state: FormState, path: Path, at: int, text: str, *, replacing: int = 0) -> None:
    new, old = entries_in(text, schema_at(state.schema, path)), get_list(state.values, *path)
    _fill(state, path, [*old[:at], *new, *old[at + replacing :]])


def _fill(state: FormState, path: Path, value: Any) -> None:
    state.set_value(path, value)
    if not state.go_to_new_row(path):
        state.enter(state.index)
