"""What a batch asks: its file, how to read it, what to run, and where its results go."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

from textual.dom import DOMNode

from respira_tui.formats import count
from respira_tui.jobs.batch import Batch
from respira_tui.jobs.resume import UnclearResumeError
from respira_tui.playbook.format.models import Schema
from respira_tui.playbook.format.pointers import get_list, get_object
from respira_tui.sheets import export
from respira_tui.sheets.dates_and_numbers import DATE_ORDERS, DECIMAL_MARKS
from respira_tui.sheets.options import Source
from respira_tui.site.api import Args
from respira_tui.ui.dialogs import choose, prompt
from respira_tui.ui.dialogs.files import FileSuggester, ask_for_target, file_fault, typed_path
from respira_tui.ui.forms.dialog import fill_in
from respira_tui.ui.screen import BaseScreen

_ABOUT_ROWS = "A CSV, TSV, xlsx, JSON or JSON Lines file, with a column for each input."
_ENDINGS = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".json", ".jsonl", ".ndjson")
_OPTIONS = {
    "dates": {"type": "string", "enum": list(DATE_ORDERS), "description": "How to read 01/02/2030."},
    "decimal": {"type": "string", "enum": list(DECIMAL_MARKS), "description": "How to read 1.234."},
    "sheet": {"type": "string", "description": "Which sheet of a workbook."},
    "encoding": {
        "type": "string",
        "examples": ["windows-1252"],
        "description": "Of a file that is not UTF-8.",
    },
    "columns": {
        "type": "object",
        "additionalProperties": {"type": "string"},
        "description": "A heading, and the input that it fills. With no input, the column is skipped.",
    },
    "allow_files": {"type": "string", "description": "Another folder in which rows may name files."},
}


async def ask_for_rows(node: DOMNode, title: str, about: str = _ABOUT_ROWS) -> Source | None:
    about = f"{about} → completes a name."
    typed = await prompt(node, title, about, check=file_fault, suggester=FileSuggester(_ENDINGS))
    return Source(typed_path(typed)) if typed else None


async def ask_for_options(
    node: DOMNode, source: Source, more: Schema | None = None, chosen: Args | None = None
) -> Source | None:
    """The answers to the fields in `more` go into `chosen`."""
    more, chosen = more or {}, {} if chosen is None else chosen
    values = {name: str(v) if isinstance(v, Path) else v for name in _OPTIONS if (v := getattr(source, name))}
    about = "Needed only where the file leaves it open."
    schema = {"type": "object", "properties": more | _OPTIONS}
    answer = await fill_in(node, "How to read the file", about, schema, chosen | values)
    if answer is None:
        return None
    chosen.clear()
    chosen |= {name: answer.pop(name) for name in more if name in answer}
    folder = answer.pop("allow_files", None)
    return replace(Source(source.path, **answer), allow_files=folder and typed_path(folder))


async def ask_for_export(node: DOMNode, name: str, *inputs: Path) -> Path | None:
    return await ask_for_target(
        node,
        "Export the results",
        "A .csv or .json file.",
        name,
        lambda path: export.check_target(path, *inputs),
    )


async def ask_for_common(node: DOMNode, schema: Schema, columns: Collection[str], given: Args) -> Args | None:
    """Values for the inputs that have no column."""
    inputs = {name: rule for name, rule in get_object(schema, "properties").items() if name not in columns}
    if not inputs:
        node.app.notify("Every input has a column.")
        return None
    rest = {
        "properties": inputs,
        "required": [name for name in get_list(schema, "required") if name in inputs],
    }
    given = {name: value for name, value in given.items() if name in inputs}
    return await fill_in(node, "The same for every row", "These inputs have no column.", rest, given)


async def ask_to_resume(node: DOMNode) -> str:
    about = "Its id, as History shows it. What it has run is left out."
    return (await prompt(node, "Go on with a session", about) or "").strip()


async def ask_for_reason(node: DOMNode, batch: Batch) -> str | None:
    about = "They take effect together or not at all. Why? Whoever reviews them can read this."
    return await prompt(node, f"Propose {count(batch.rows.total, 'row')}", about)


async def agree_to_run(screen: BaseScreen[Any], batch: Batch, resume: str = "") -> bool:
    """Settle which session the rows go into, and ask before writing."""
    link = screen.link
    try:
        await link.call(lambda _: batch.plan(resume=resume))
    except UnclearResumeError as unclear:
        answers = {"resume": "Run the rest"} if unclear.data["can_resume"] else {}
        message, earlier = unclear.message, unclear.data["session_id"]
    else:
        waiting = count(batch.rows.counts().get("waiting", 0), "row")
        answers = {"go": f"Run {waiting}" + (" on production" if link.is_production else "")}
        message = batch.remark or "The rows run as one session, which you can restore."
    if "go" not in answers or batch.is_resumed:
        answers["restart"] = "Run all again"
    answer = await choose(screen, batch.subject.label, message, answers, danger=link.is_production)
    if answer == "restart":
        await link.call(lambda _: batch.plan(restart=True))
    elif answer == "resume":
        await link.call(lambda _: batch.plan(resume=earlier))
    return answer is not None
