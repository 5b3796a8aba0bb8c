"""A playbook that repeats direct tool calls, with a capture for each value that flowed between them."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from respira_tui.playbook.editing.edits import free_capture, free_name
from respira_tui.playbook.editing.references import RESERVED
from respira_tui.playbook.format.fields import schema_at
from respira_tui.playbook.format.models import Schema, Tool
from respira_tui.playbook.format.pointers import Path, get_list, get_text
from respira_tui.playbook.format.typed_secrets import MASK
from respira_tui.playbook.making.ids import is_number, kind_of, leaves, name_at, wanted_kind
from respira_tui.playbook.making.marking import Edit
from respira_tui.playbook.making.original import Call, Original

_ADDRESS_NAMES = ("link", "url", "source_url", "sourceUrl")
_ID_IN_TEXT = re.compile(r'(?:"(?:id|mediaId|ref|postId)":\s*|wp-image-|\bids?="|[?&](?:p|page_id)=)(\d+)\b')
_ADDRESS_IN_TEXT = re.compile(r"""https?://[^\s"'<>#\\]*[^\s"'<>#\\.,;:!)]""")


class RecordedCall(NamedTuple):
    tool: Tool
    args: dict[str, Any]
    result: Any


class _Origin(NamedTuple):
    call: Call
    noun: str
    path: Path


def from_calls(made: Sequence[RecordedCall], session_id: str) -> Original:
    flow = _Flow()
    calls = [flow.add(one) for one in made]
    writes = [call for call, one in zip(calls, made, strict=True) if one.tool.writes]
    returns = {}
    for origin in flow.origins.values():
        if origin.path == ("id",) and any(origin.call is call for call in writes):
            template = flow.template(origin)
            returns[f"{origin.call.capture}_id"] = template
    # Reads whose result no later call used are left out.
    kept = [
        call for call, one in zip(calls, made, strict=True) if one.tool.writes or call.capture or not writes
    ]
    first = next((one.tool.label for one in made if one.tool.writes), made[0].tool.label)
    label = first + (" and more" if len(kept) > 1 else "")
    return Original(
        label, f"Repeats the calls of session {session_id}.", kept, returns, flow.inputs, flow.remarks
    )


class _Flow:
    def __init__(self) -> None:
        self.origins: dict[tuple[str, str], _Origin] = {}  # by kind and value
        self.inputs: dict[str, Schema] = {}
        self.remarks: list[str] = []
        self._known_before: set[tuple[str, str]] = set()
        self._taxonomies: set[str] = set()  # those that a term may have come from
        self._captures = set(RESERVED)

    def add(self, made: RecordedCall) -> Call:
        call = Call(made.tool.name, made.args, made.tool.args)
        self._taxonomies |= {get_text(made.args, "taxonomy")} - {""}
        for path, value in leaves(made.args):
            if link := self._link(call, path, value):
                call.links[path] = link
        for path, value in leaves(made.result):
            owner = next((key for key in reversed(path[:-1]) if isinstance(key, str)), "")
            if path[-1] == "id":
                identity = (kind_of(owner) or kind_of(call.tool), str(value))
            elif path[-1] in _ADDRESS_NAMES and value and value not in made.args.values():
                identity = ("address", str(value))
            else:
                continue
            # A value that the caller already knew did not come from this call.
            if identity not in self._known_before and "meta" not in path and _is_findable(made, path):
                self.origins.setdefault(identity, _Origin(call, _noun(made), path))
        return call

    def template(self, origin: _Origin) -> str:
        if not origin.call.capture:
            step = {"tool": origin.call.tool, "args": origin.call.args}
            origin.call.capture = free_capture(step, origin.noun, self._captures)
            self._captures.add(origin.call.capture)
        return "{{" + ".".join(map(str, (origin.call.capture, *origin.path))) + "}}"

    def _link(self, call: Call, path: Path, value: Any) -> str | list[Edit]:
        rule = schema_at(call.schema, path)
        name = name_at(call, path)
        if rule.get("format") == "file":
            return self._ask_for(name, {"type": "string", "format": "file"}, "The session keeps no files")
        if isinstance(value, str) and MASK in value:
            return self._ask_for(name, {"type": "string", "writeOnly": True}, "The session keeps no secrets")
        if is_number(value):
            kind = wanted_kind(call, path, self._taxonomies)
            if origin := self.origins.get((kind, str(value))):
                return self.template(origin)
            self._known_before.add((kind, str(value)))
        return list(self._in_text(value)) if isinstance(value, str) else []

    def _in_text(self, text: str) -> Iterator[Edit]:
        for kind, pattern, group in (("address", _ADDRESS_IN_TEXT, 0), ("post", _ID_IN_TEXT, 1)):
            for found in pattern.finditer(text):
                origin = self.origins.get((kind, found[group]))
                if origin and not any(isinstance(key, int) for key in origin.path):
                    yield *found.span(group), self.template(origin)

    def _ask_for(self, name: str, schema: Schema, reason: str) -> str:
        name = free_name(re.sub(r"^(?=\d)|\W", "_", name, flags=re.ASCII) or "value", self.inputs)
        self.inputs[name] = schema
        self.remarks.append(f"{reason}, so {name} is an input.")
        return f"{{{{input.{name}}}}}"


def _is_findable(made: RecordedCall, path: Path) -> bool:
    """An entry that someone picked from a list will be another thing at that position on the next run."""
    lists = [get_list(made.result, *path[:at]) for at, key in enumerate(path) if isinstance(key, int)]
    is_only_match = bool(made.args.get("search")) and all(len(entries) == 1 for entries in lists)
    return made.tool.writes or not lists or is_only_match


def _noun(made: RecordedCall) -> str:
    noun = made.tool.name.removeprefix("respira_").partition("_")[2].removeprefix("custom_")
    if noun == "post" and re.fullmatch("[a-z_]+", get_text(made.args, "type")):
        return get_text(made.args, "type")
    return noun or "result"
