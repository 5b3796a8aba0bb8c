"""Asking for a file of rows, for how to read it, and for where its results go."""

import os
from dataclasses import replace
from pathlib import Path

from textual.dom import DOMNode

from respira_tui.errors import RespiraError
from respira_tui.runs import export
from respira_tui.runs.reading import Source
from respira_tui.runs.spellings import DATE_ORDERS, DECIMAL_MARKS
from respira_tui.ui.dialogs import confirm, prompt
from respira_tui.ui.editor.form_dialog import fill_in
from respira_tui.ui.playbooks.files import FileSuggester, typed_path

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


async def ask_for_rows(node: DOMNode, title: str) -> Source | None:
    typed = await prompt(
        node,
        title,
        "A CSV, TSV, xlsx, JSON or JSON Lines file, with a column for each input. → completes a name.",
        check=lambda typed: None if os.path.isfile(typed_path(typed)) else "There is no such file.",  # noqa: PTH113
        suggester=FileSuggester(_ENDINGS),
    )
    return Source(typed_path(typed)) if typed else None


async def ask_for_options(node: DOMNode, source: Source) -> Source | None:
    values = {name: str(v) if isinstance(v, Path) else v for name in _OPTIONS if (v := getattr(source, name))}
    about = "Needed only where the file leaves it open."
    answer = await fill_in(
        node, "How to read the file", about, {"type": "object", "properties": _OPTIONS}, values
    )
    if answer is None:
        return None
    folder = answer.pop("allow_files", None)
    return replace(Source(source.path, **answer), allow_files=folder and typed_path(folder))


async def ask_for_export(node: DOMNode, name: str, *inputs: Path) -> Path | None:
    def check(typed: str) -> str | None:
        try:
            export.check_target(typed_path(typed), *inputs)
        except RespiraError as error:
            return error.message
        return None

    if not (
        typed := await prompt(node, "Export the results", "A .csv or .json file.", value=name, check=check)
    ):
        return None
    path = typed_path(typed)
    if path.exists() and not await confirm(
        node, "Replace the file?", f"{path} exists.", "Replace", danger=True
    ):
        return None
    return path
