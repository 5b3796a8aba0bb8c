"""How steps, changes, results and schemas look, in whichever command they appear."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from respira_tui.cli.render.output import (
    Cell,
    Style,
    accent,
    bad,
    bold,
    dim,
    good,
    paragraph,
    plain,
    say,
    say_lines,
    table,
    value_text,
    warn,
)
from respira_tui.formats import count, duration

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Sequence

    from respira_tui.playbook.format.models import Schema
    from respira_tui.site.models import Change, Effect, FieldChange, Step

_STEP_MARKS = {"succeeded": good("✓"), "failed": bad("✗"), "skipped": dim("–"), "previewed": accent("○")}
_CHANGE_MARKS = {"created": good("+"), "updated": warn("~"), "deleted": bad("-")}
_MARGIN = f"      {dim('│')} "
_SHORT = 60
_NEW_TEXT_SHOWN = 600


def step_name(label: str, tool: str) -> str:
    return f"{plain(label)}  {dim(tool)}" if label else plain(tool)


def step_line(step: Step) -> str:
    item = "" if step.item is None else f".{step.item + 1}"
    capture = dim(" → ") + accent(step.capture) if step.capture else ""
    ending = {"skipped": "skipped", "previewed": ""}.get(step.status, duration(step.ms))
    number = dim(f"{step.index + 1}{item}")
    line = f"{_STEP_MARKS[step.status]} {number} {step_name(step.label, step.tool)}{capture}  {dim(ending)}"
    return "\n".join([line.rstrip(), *(warn(f"    ! {remark}") for remark in step.notes)])


def say_notes(notes: Iterable[str]) -> None:
    for remark in notes:
        say(warn(f"! {remark}"))


def change_line(change: Change) -> str:
    state = change.action + (", restored" if change.restored else "")
    return f"{_CHANGE_MARKS[change.action]} {bold(change.label)}  {dim(f'{state} · {change.object}')}"


def say_change(change: Change, *, full: bool = False) -> None:
    folded = [dim(f"    and {count(change.derived, 'derived row')} (--full)")] if change.derived else []
    say_lines([change_line(change), *_field_lines(change.fields, full), *folded])


def say_field_changes(fields: Sequence[FieldChange]) -> None:
    say_lines(_field_lines(fields, False))


def _field_lines(fields: Sequence[FieldChange], full: bool) -> Iterator[str]:
    width = min(max((len(field.name) for field in fields), default=0), 24)
    for field in fields:
        name, text = accent(field.name.ljust(width)), _field_text(field, full)
        if "\n" in text or len(text) > 3 * _SHORT:
            yield f"    {name}"
            yield from (_MARGIN + line for line in text.split("\n"))
        else:
            yield f"    {name}  {text}"


def _field_text(field: FieldChange, full: bool) -> str:
    before, after = field.before or "", field.after or ""
    if field.hidden:
        return dim("(hidden)")
    if field.before is None:
        return _excerpt(after, full, good)
    if field.after is None:
        return f"{_excerpt(before, full, bad)} → {dim('(removed)')}"
    if len(before) <= _SHORT and len(after) <= _SHORT:
        return f"{bad(before) or dim('(empty)')} → {good(after) or dim('(empty)')}"

    from respira_tui.word_diff import fold, word_diff

    pieces = word_diff(before, after)
    # The brackets repeat the colours, for pipes and for colour-blind readers.
    looks: dict[str, Callable[[str], str]] = {
        "same": paragraph,
        "removed": lambda text: paragraph(f"[-{_shown_breaks(text)}-]", bad),
        "added": lambda text: paragraph(f"{{+{_shown_breaks(text)}+}}", good),
        "folded": lambda text: dim(f"⋯ {count(len(text), 'character')} unchanged ⋯"),
    }
    return "".join(looks[kind](text) for kind, text in (pieces if full else fold(pieces)))


def _shown_breaks(text: str) -> str:
    return text.replace("\r", "␍")


def _excerpt(text: str, full: bool, look: Style) -> str:
    if full or len(text) <= _NEW_TEXT_SHOWN:
        return paragraph(text, look) or dim("(empty)")
    rest = count(len(text) - _NEW_TEXT_SHOWN, "more character")
    return paragraph(text[:_NEW_TEXT_SHOWN], look) + dim(f" ⋯ {rest}")


def say_effects(effects: Sequence[Effect]) -> None:
    if effects:
        say()
        say(warn("No restore can take back:"))
    for effect in effects:
        say(
            f"  {warn('!')} {plain(effect.description)}"
            + (dim(f"  {effect.count:,} times") if effect.count > 1 else "")
        )


def say_values(values: Any, indent: str = "  ") -> None:
    """A result or a run's inputs, in full: one line for each plain value, and JSON for the rest."""
    import json

    if not isinstance(values, dict):
        if values is not None:
            say(paragraph(json.dumps(values, indent=2, ensure_ascii=False), indent=indent))
        return
    width = max(map(len, values), default=0)
    for name, value in values.items():
        text = value_text(value)
        if isinstance(value, dict | list) and len(text) > _SHORT:
            text = json.dumps(value, indent=2, ensure_ascii=False)
        hanging = indent + " " * (width + 2)
        say(f"{indent}{accent(name.ljust(width))}  {paragraph(text, indent=hanging).removeprefix(hanging)}")


def say_fields(heading: str, schema: Schema) -> None:
    """The properties of an object's schema."""
    from respira_tui.playbook.format.schema import is_secret, types_of

    rows: list[list[Cell]] = []
    for name, field in (schema.get("properties") or {}).items():
        about = [str(field.get("description", ""))]
        if "enum" in field:
            about.append("One of: " + ", ".join(map(value_text, field["enum"])) + ".")
        if "default" in field and not is_secret(field):
            about.append(f"Default: {value_text(field['default'])}")
        types = types_of(field)
        need = "required" if name in schema.get("required", ()) else ""
        rows.append(
            [
                (name, accent),
                (" or ".join(types) if 0 < len(types) < 4 else "any", dim),
                (need, warn),
                " ".join(about).strip(),
            ]
        )
    if rows:
        say()
        say(bold(heading))
        table(rows, indent="  ")
