"""Playbooks as JSON files."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from respira_tui.errors import RespiraError
from respira_tui.playbook.format.numbers import exact_integer
from respira_tui.playbook.format.text_files import TextFiles, references, text_file, with_texts

if TYPE_CHECKING:
    from respira_tui.playbook.format.models import Definition

MAX_BYTES = 1024 * 1024
MAX_DEPTH = 64
CASES_ENDING = ".test.json"

# Enough of JSON to say where a fault is that Python's parser accepts, or reports without a place.
_TOKEN = re.compile(
    r'(?P<text>"[^"\\]*(?:\\.[^"\\]*)*(?:"|\Z))(?P<colon>\s*:)?'
    r"|(?P<open>[{\[])|(?P<close>[}\]])|(?P<number>NaN|-?Infinity|-?\d[\d.eE+-]*)",
    re.DOTALL,
)


def read_playbook(path: Path | str) -> Definition:
    """With the texts that it keeps in other files."""
    definition: Definition = with_texts(read_object(path), Path(path).parent, MAX_BYTES)
    return definition


def read_object(path: Path | str) -> dict[str, Any]:
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise RespiraError("respira_unreadable_file", f"Cannot read {path}: {error.strerror}.") from error
    return parse_playbook(data, str(path))


def write_playbook(path: Path, definition: Definition, *, split: bool = False) -> bool:
    """False if no file changed. Texts that have files of their own keep them; `split` gives long ones one."""
    files = TextFiles(definition, path.parent)
    with suppress(RespiraError):
        if any(references(old := read_object(path))):
            files.keep(old, with_texts(old, path.parent, MAX_BYTES), _text_files_of_others(path))
    if split:
        files.split()
    contents = {file: f"{text}\n" for file, text in files.texts.items()} | {
        path: format_playbook(files.filed)
    }
    due = {
        file: text
        for file, text in contents.items()
        if not (file.exists() and file.read_text(encoding="utf-8-sig", errors="replace") == text)
    }
    for file, text in due.items():
        file.write_text(text, encoding="utf-8")
    return bool(due)


def _text_files_of_others(path: Path) -> set[Path]:
    used = set()
    for other in set(path.parent.glob("*.json")) - {path}:
        with suppress(RespiraError):
            used |= {text_file(path.parent, name) for _, name in references(read_object(other))}
    return used


def playbook_files(paths: Sequence[Path]) -> list[Path]:
    """The files that are named, and those in the folders that are."""
    files: dict[Path, Path] = {}
    for path in paths:
        inside = [path]
        if path.is_dir():
            inside = sorted(filter(_is_playbook_file, path.iterdir()))
        if not inside:
            raise RespiraError("respira_unreadable_file", f"{path} holds no .json file.")
        files |= {file.resolve(): file for file in inside}
    return list(files.values())


def _is_playbook_file(file: Path) -> bool:
    name = file.name.lower()
    return name.endswith(".json") and not name.endswith(CASES_ENDING) and not name.startswith(".")


def read_playbooks(paths: Sequence[Path]) -> dict[Path, Definition]:
    definitions = {file: read_playbook(file) for file in playbook_files(paths)}
    holders: dict[str, Path] = {}
    for file, definition in definitions.items():
        if isinstance(name := definition.get("id"), str) and holders.setdefault(name, file) != file:
            raise RespiraError(
                "respira_duplicate_id", f"{holders[name]} and {file} have the same id, {name}."
            )
    return definitions


def parse_playbook(data: bytes, name: str) -> Definition:
    """`name` says in errors where the bytes came from."""
    if len(data) > MAX_BYTES:
        raise _refusal(f"{name} is larger than 1 MB, the limit for a playbook.")
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(error.encoding, "replace")
        fault = json.JSONDecodeError("This is not UTF-8 text", before, len(before))
        raise _refusal_at(name, fault, "Save the file as UTF-8.") from error
    if not text.strip():
        raise _refusal(f"{name} is empty.")
    try:
        _refuse_lossy_json(text)
        definition = json.loads(text, parse_int=exact_integer)
    except json.JSONDecodeError as error:
        raise _refusal_at(name, error, _advice(error)) from error
    if not isinstance(definition, dict):
        raise _refusal(f"{name} does not hold a playbook.", "A playbook is one JSON object, in { and }.")
    return definition


def format_playbook(definition: Definition) -> str:
    return json.dumps(definition, indent=2, ensure_ascii=False) + "\n"


def _refuse_lossy_json(text: str) -> None:
    open_keys: list[set[str]] = []
    for token in _TOKEN.finditer(text):
        fault = None
        if token["open"]:
            open_keys.append(set())
            if len(open_keys) > MAX_DEPTH:
                fault = f"Nested more than {MAX_DEPTH} levels deep"
        elif token["close"]:
            del open_keys[-1:]
        elif (value := _scalar(token["number"] or token["text"])) is None:
            return  # a syntax error, which the parser describes better
        elif isinstance(value, float):
            fault = None if math.isfinite(value) else f"{token[0][:20]} is not a number that JSON can hold"
        elif re.search("[\ud800-\udfff]", value):
            fault = "This text holds half of a \\u surrogate pair"
        elif token["colon"] and open_keys:
            fault = f"The key {token['text']} appears twice" if value in open_keys[-1] else None
            open_keys[-1].add(value)
        if fault:
            raise json.JSONDecodeError(fault, text, token.start())


def _scalar(token: str) -> Any:
    if token.startswith('"') and "\\" not in token:
        return token[1:-1]
    try:
        return json.loads(token) if token.startswith('"') else float(token)
    except ValueError:
        return None


def _advice(error: json.JSONDecodeError) -> str:
    here, before = error.doc[error.pos : error.pos + 1], error.doc[: error.pos].rstrip()
    # Python 3.13 points at a trailing comma, and earlier versions at the bracket after it.
    after = error.doc[error.pos + 1 :].lstrip()[:1]
    if (here == "," and after in ("}", "]")) or (here in ("}", "]") and before.endswith(",")):
        return "JSON allows no comma after the last entry."
    if here == "`":
        return "Remove the ``` lines around it."
    if here in ("/", "#"):
        return "JSON allows no comments."
    if here in ("'", "“", "”", "‘"):
        return 'JSON needs straight double quotes (").'
    return ""


def _refusal(message: str, hint: str = "", **data: int) -> RespiraError:
    return RespiraError("respira_invalid_json", message, hint=hint, data=data)


def _refusal_at(name: str, error: json.JSONDecodeError, hint: str) -> RespiraError:
    fault = error.msg.removesuffix(" at").removesuffix(" starting")
    message = f"{name}, line {error.lineno}, column {error.colno}: {fault}."
    return _refusal(message, hint, line=error.lineno, column=error.colno)
