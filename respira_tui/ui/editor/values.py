"""Real values for the editor to show. They all come from the site: its previews, and its latest run."""

from typing import Any

from respira_tui.formats import count
from respira_tui.playbook.editing.inputs import INPUTS, kind_of
from respira_tui.playbook.format.pointers import MISSING, Path, get, get_list, get_object, get_text
from respira_tui.playbook.format.schema import is_secret
from respira_tui.playbook.format.templates import find_templates
from respira_tui.playbook.format.typed_secrets import MASK
from respira_tui.site.api import Site
from respira_tui.site.models import Preview, Run
from respira_tui.site.replies import parse
from respira_tui.ui.editor.document import Document
from respira_tui.ui.text import value_text

UNKNOWN = "‹known after the run›"
_LEAD = 20


def latest_run(site: Site, playbook_id: str) -> Run | None:
    for session in site.sessions(limit=3, playbook=playbook_id):
        if session.kind != "restore" and (runs := site.session(session.id, limit=1).runs):
            return runs[0]
    return None


def remember_run(document: Document, run: Run) -> None:
    inputs = get_object(document.definition, *INPUTS)
    for name, value in get_object(run.inputs).items():
        # The site records only a placeholder for these.
        if value != MASK and kind_of(get_object(inputs, name)) not in ("secret", "file"):
            document.last_inputs[name] = value
    document.last_results = {}
    for step in run.steps:
        if step.capture and step.item is None:
            document.last_results[step.capture] = step.result
        elif step.capture:
            document.last_results.setdefault(step.capture, []).append(step.result)


def sample_inputs(document: Document) -> dict[str, Any]:
    """Text that nobody has given a value for shows as its name, in angle quotes."""
    samples, known = {}, document.last_inputs | document.samples
    for name, schema in get_object(document.definition, *INPUTS).items():
        kind = kind_of(get_object(schema))
        suggested = get_list(schema, "examples") or get_list(schema, "enum")
        if kind in ("secret", "file"):
            continue
        if name in known:
            samples[name] = known[name]
        elif "default" not in get_object(schema) and (suggested or kind in ("text", "long text", "HTML")):
            samples[name] = suggested[0] if suggested else f"‹{name}›"
    return samples


def lenient_preview(site: Site, definition: dict[str, Any], samples: dict[str, Any]) -> Preview:
    return parse(Preview, site.request("POST", "/preview", definition=definition, args=samples, lenient=True))


def scope_values(document: Document, place: Path) -> dict[str, Any]:
    values = dict(document.preview.values) if document.preview else {}
    repeated = get_text(document.definition, *place[:2], "for_each").strip("{} ")
    if (first := get(values, (*repeated.split("."), 0))) is not MISSING:
        values |= {"item": first, "index": 0}
    return values


def value_of(document: Document, values: dict[str, Any], path: str) -> str:
    """What completion shows beside a path; empty if the value is unknown."""
    parts = path.split(".")
    if parts[0] == "input" and is_secret(get_object(document.definition, *INPUTS, *parts[1:2])):
        return ""
    for known in (values, document.last_results):
        value = get(known, parts)
        if isinstance(value, list):
            return count(len(value), "item")
        if isinstance(value, dict):
            return ""
        if value is not MISSING and UNKNOWN not in str(value) and value != f"‹{parts[-1]}›":
            return value_text(value)
    return ""


def resolved(document: Document, place: Path) -> str | None:
    """What the template at `place` came to in the latest preview."""
    if not (preview := document.preview):
        return None
    if place[0] == "returns":
        value = get(preview.result, place[1:])
    elif not (iterations := [step for step in preview.steps if step.index == place[1]]):
        return None
    elif place[2] == "when":
        return (
            "skipped, with these inputs" if all(each.status == "skipped" for each in iterations) else "runs"
        )
    elif place[2] == "for_each":
        return count(sum(each.item is not None for each in iterations), "item")
    else:
        value = resolved_argument(document, place)
    return None if value is MISSING else value_text(value) or "(empty)"


def resolved_argument(document: Document, place: Path) -> Any:
    """In a loop, that of its first item."""
    steps = document.preview.steps if document.preview else []
    return next(
        (get(step.args, place[3:]) for step in steps if step.index == place[1] and step.args), MISSING
    )


def around_template(text: str, cursor: int, outcome: str) -> str:
    """`outcome`, which is what `text` came to, from just before the template nearest to the cursor."""
    templates = find_templates(text)
    nearest = min(templates, key=lambda t: max(t.start - cursor, cursor - t.end), default=None)
    read = found = 0
    # The text between templates is unchanged in `outcome`, so it shows where each one starts.
    for template in templates:
        between = text[read : template.start]
        if (at := outcome.find(between, found)) < 0:
            break
        read, found = template.end, at + len(between)
        if template is nearest:
            break
    start = outcome.rfind("\n", 0, found) + 1
    if found - start > _LEAD:
        start = outcome.find(" ", found - _LEAD, found) + 1 or found - _LEAD
    return f"…{outcome[start:]}" if start else outcome
