"""The values that completion offers after a filter's colon."""

import json
import re
from collections.abc import Sequence

from respira_tui.playbook.editing.scope import Source, entry_at, items_of
from respira_tui.playbook.format.templates import Slot
from respira_tui.ui.forms.menu import Option
from respira_tui.ui.text import value_text

_COMPARING = ("eq", "ne", "default", "contains")
_NAMING_A_FIELD = ("pluck", "where", "sort", "unique", "omit")
_BARE = re.compile(r"true|false|null|-?[0-9]+(?:\.[0-9]+)?")


def operand_options(sources: Sequence[Source], slot: Slot, text: str) -> list[Option]:
    """Each option's text is a whole operand, with its quotes. Those that the site knows have a `kind`."""
    typed = text[slot.start : slot.end] if slot.kind != "path" else slot.typed
    if slot.kind != "text" and _BARE.fullmatch(typed):
        return [Option(typed, typed, "value")]
    kind, known = _known_values(sources, slot)
    matches = sorted((v for v in known if v.lower().startswith(typed.lower())), key=lambda v: v != typed)
    options = [Option(value, json.dumps(value, ensure_ascii=False), kind) for value in matches]
    if typed in known or not (typed or slot.kind == "text"):
        return options
    as_typed = Option(f'"{typed}"', f'"{typed}"', about="" if typed else "Type the text to use.")
    return [*options, as_typed]


def _known_values(sources: Sequence[Source], slot: Slot) -> tuple[str, list[str]]:
    if slot.filter in _NAMING_A_FIELD and slot.is_first:
        return "field", [item.leaf for item in items_of(sources, slot.subject) if item.path.count(".") == 1]
    entry = entry_at(sources, f"{slot.subject}.0") or entry_at(sources, slot.subject)
    if entry is None or slot.filter not in _COMPARING:
        return "", []
    choices = [True, False] if entry.type == "boolean" else entry.choices
    return "choice", [value_text(choice) for choice in choices if choice is not None]
