"""Steps that find objects by path, so that a playbook holds none of one site's ids or addresses."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from respira_tui.playbook.editing.edits import free_name
from respira_tui.playbook.editing.references import RESERVED
from respira_tui.playbook.format.models import Model
from respira_tui.playbook.format.pointers import Path, get_text
from respira_tui.playbook.making.ids import is_number, leaves, name_at, subtype_at, wanted_kind
from respira_tui.playbook.making.marking import Edit
from respira_tui.playbook.making.original import Call, Original

FIND = "respira_find_object"

# The bridge's marks: a position in its list of addresses, with a spelling, or in that of references.
_MARK = re.compile(r"x918273645(?P<address>\d{6})(?P<spelling>\d|e)x|(?<![\dx])918273645(?P<id>\d{6})(?!\d)")


class PossibleId(Model):
    """A number without a mark, which is the id of something on the site."""

    name: str
    id: int
    objects: list[dict[str, Any] | None]  # None for a plugin's row, or a post that the user may not read


class Marked(Model):
    """The site's answer: the values with marks, and what those stand for."""

    values: list[str]
    references: list[dict[str, Any]]
    addresses: list[dict[str, Any]]
    possible_ids: list[PossibleId]


def add_lookups(original: Original, mark: Callable[[list[dict[str, Any]]], Marked]) -> None:
    """`mark` asks the site. Each question is the `kind` and `id` of an object, or a `text` and its `name`."""
    calls = original.calls
    taxonomies = {get_text(call.args, "taxonomy") for call in calls} - {""}
    ids = [
        (call, path, kind, int(value))
        for call in calls
        for path, value in leaves(call.args)
        if is_number(value) and int(value) > 0 and not isinstance(call.links.get(path), str)
        if (kind := wanted_kind(call, path, taxonomies))
    ]
    findable = [entry for entry in ids if entry[2] != "comment"]
    asked = [
        {"kind": kind, "id": number, "type": subtype_at(call, path)} for call, path, kind, number in findable
    ]
    marked = mark([*map(_as_text, calls), *asked])
    lookups = _Lookups(original, marked)
    for (call, path, *_), answer in zip(findable, marked.values[len(calls) :], strict=True):
        if found := _MARK.fullmatch(answer):
            call.links[path] = lookups.template(call, found)
    for call, answer in zip(calls, marked.values, strict=False):
        known = {path for owner, path, *_ in ids if owner is call}
        lookups.link(call, {"value": json.loads(answer)} if _is_option(call) else json.loads(answer), known)
    if left := [f"{kind} {number}" for call, path, kind, number in ids if path not in call.links]:
        names = ", ".join(dict.fromkeys(left))
        original.remarks.append(f"It has this site's ids for {names}. Change them for another site.")
    known_ids = {f"{name_at(call, path)} {number}" for call, path, _, number in ids}
    possible = _unexplained(marked.possible_ids, calls, known_ids)
    for is_guarded, remark in (
        (True, "These may be ids, so the playbook stops on a site where they mean something else"),
        (False, "These ids hold only on this site, so make them inputs for any other"),
    ):
        if numbers := [f"{one.name} {one.id}" for one in possible if any(one.objects) == is_guarded]:
            original.remarks.append(f"{remark}: {', '.join(numbers)}.")
    original.calls = [*lookups.guards(possible), *lookups.steps()]


def _unexplained(possible: list[PossibleId], calls: list[Call], known: set[str]) -> list[PossibleId]:
    """Without those that the tool's schema explains, or that a lookup or an earlier step gives."""
    whole, within = set(known), set[str]()
    for call in calls:
        for path, value in leaves(call.args):
            if isinstance(link := call.links.get(path, []), str):
                whole.add(f"{name_at(call, path)} {value}")
            else:
                within |= {value[start:end] for start, end, _ in link}
    return [one for one in possible if f"{one.name} {one.id}" not in whole and str(one.id) not in within]


def _is_option(call: Call) -> bool:
    return "option" in call.args and "value" in call.args


def _as_text(call: Call) -> dict[str, str]:
    """Whole, since what a number is depends on its name and on what stands beside it."""
    value, name = (call.args["value"], call.args["option"]) if _is_option(call) else (call.args, "")
    return {"text": json.dumps(value, ensure_ascii=False), "name": name}


class _Lookups:
    def __init__(self, original: Original, marked: Marked) -> None:
        self._calls = original.calls
        self._marked = marked
        self._names = {*RESERVED, *(call.capture for call in original.calls)}
        # Each lookup, and the call that it goes before: None for the start, to fail before any write.
        self._found: dict[tuple[int, str], tuple[Call, Call | None]] = {}

    def guards(self, possible: list[PossibleId]) -> Iterator[Call]:
        """Steps that fail where a number is not the id of the object that it is here."""
        for number, objects in {one.id: one.objects for one in possible}.items():
            for identity in filter(None, objects):
                args = _arguments({"identity": identity}, "") | {"has_id": number}
                yield Call(FIND, args, {}, self._free_name(_noun(identity, "")), is_literal=True)

    def _free_name(self, noun: str) -> str:
        self._names.add(name := free_name(noun, self._names))
        return name

    def steps(self) -> list[Call]:
        before: dict[int, list[Call]] = {}
        for lookup, call in self._found.values():
            before.setdefault(id(call), []).append(lookup)
        return before.get(id(None), []) + [
            step for call in self._calls for step in (*before.get(id(call), []), call)
        ]

    def link(self, call: Call, marked_args: Any, known: set[Path]) -> None:
        """`known` are the ids whose kind the tool's schema tells."""
        values = dict(leaves(call.args))
        for path, marked in leaves(marked_args):
            value, earlier = values.get(path), call.links.get(path, [])
            if value == marked or path not in values or path in known or isinstance(earlier, str):
                continue
            if isinstance(value, str):
                edits = self._edits(call, value, marked, earlier)
                call.links[path] = sorted([*earlier, *edits])
            elif found := _MARK.fullmatch(str(marked)):
                call.links[path] = self.template(call, found)

    def template(self, call: Call, found: re.Match[str]) -> str:
        """Empty for an address that stays as it is."""
        if found["id"]:
            return f"{{{{{self._capture(call, int(found['id']), '')}.id}}}}"
        address = self._marked.addresses[int(found["address"])]
        if found["spelling"] == "e":
            return ""
        if (position := address.get("reference")) is not None:
            size = "" if address.get("size") == "full" else address.get("size", "")
            return f"{{{{{self._capture(call, position, size)}.url}}}}{address.get('query', '')}"
        rest = _MARK.sub(lambda inner: self.template(call, inner), address["rest"])
        return "{{site.url}}" + rest if address["base"] == "home" else ""

    def _edits(self, call: Call, text: str, marked: str, earlier: list[Edit]) -> Iterator[Edit]:
        """Between its marks the marked text is the same as the text, which tells where each mark stood."""
        marks = list(_MARK.finditer(marked))
        start = marks[0].start() if marks else 0
        for found, following in zip(marks, [*marks[1:], None], strict=False):
            between = marked[found.end() : following.start() if following else None]
            end = (
                text.index(between, start + self._shortest(found)) if following else len(text) - len(between)
            )
            is_linked = any(begin < end and start < stop for begin, stop, _ in earlier)
            if not is_linked and (template := self.template(call, found)):
                yield start, end, template
            start = end + len(between)

    def _shortest(self, found: re.Match[str]) -> int:
        if found["id"]:
            return len(str(self._marked.references[int(found["id"])]["id"]))
        return len(self._marked.addresses[int(found["address"])]["was"])

    def _capture(self, call: Call, position: int, size: str) -> str:
        if (position, size) not in self._found:
            reference = self._marked.references[position]
            name = self._free_name(_noun(reference["identity"], size))
            lookup = Call(FIND, _arguments(reference, size), {}, name, is_literal=True)
            self._found[position, size] = lookup, call if reference.get("created") else None
        return self._found[position, size][0].capture


def _arguments(reference: dict[str, Any], size: str) -> dict[str, Any]:
    identity, later = reference["identity"], reference.get("later") or {}
    args = {name: value for name, value in identity.items() if name != "status" and (value or name == "path")}
    if later.get("path", identity["path"]) != identity["path"]:
        args["or_path"] = later["path"]
    return args | ({"size": size} if size else {})


def _noun(identity: dict[str, Any], size: str) -> str:
    """Such as about_page."""
    name = next(iter(identity.get("meta", {}).values()), "") or identity["path"].rpartition("/")[2]
    words = (
        f"{re.sub('%..', '', name).partition('.')[0][:24]} {size or identity.get('type', identity['kind'])}"
    )
    distinct = dict.fromkeys(re.findall("[a-z0-9]+", words.lower()))
    return "_".join(distinct).lstrip("_0123456789") or "found"
