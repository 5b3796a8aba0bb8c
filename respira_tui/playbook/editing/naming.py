"""Words for a step that come from what it does: its title in an outline, and its capture."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from respira_tui.playbook.editing.references import RESERVED
from respira_tui.playbook.format.models import Tool
from respira_tui.playbook.format.pointers import get_object, get_text
from respira_tui.playbook.format.typed_secrets import MASK, masked

# The arguments that name a step's subject, best first.
_NAMING = ("title", "name", "option", "username", "label", "search", "playbook_id", "ability", "slug")
_TEMPLATE = re.compile(r"\{\{\s*(?:input\.)?([^{}|]*?)\s*(?:\|[^{}]*)?\}\}")
_ANY_TYPE = re.compile("post or page|custom post")
_DONE = {"create": "new", "upsert": "saved", "update": "updated", "get": "read"}
_LONGEST = 80


class Summary(NamedTuple):
    action: str  # Create page
    subject: str  # About

    def within(self, cells: int) -> str:
        """The subject tells steps apart, so the action is shortened first."""
        if not self.subject:
            return self.action
        action = self.action
        if len(action) + 2 + min(len(self.subject), 8) > cells:
            action = action.partition(" ")[0]
        return f"{action}: {self.subject}"


def summary(step: Any, tool: Tool | None) -> Summary:
    if not tool or get_text(step, "label"):
        return Summary(get_text(step, "label") or get_text(step, "tool") or "No tool", "")
    action = re.sub(r" (an?|the)\b", "", tool.label).replace("Create or update", "Save")
    if kind := _post_type(step):
        action = _ANY_TYPE.sub(kind, action)
    args = get_object(masked(tool.args, get_object(step, "args")))
    return Summary(action, _TEMPLATE.sub(r"{\1}", _subject(args, tool.writes)[:_LONGEST]))


def capture_for(step: Any, taken: Collection[str]) -> str:
    """The plainest name that is free: `page`, then `about_page` or `updated_page`. It may be taken still."""
    names = list(_captures(step))
    return next((name for name in names if name not in taken and name not in RESERVED), names[-1])


def _subject(args: dict[str, Any], writes: bool) -> str:
    shown = {
        key: str(value)[:_LONGEST]
        for key, value in args.items()
        if type(value) in (str, int) and value != MASK and key != "type"
    }
    if name := next(filter(None, map(shown.get, _NAMING)), ""):
        return name
    changed = [key for key in args if key not in ("id", "type", "meta")] + list(get_object(args, "meta"))
    return ", ".join(changed if writes and "id" in args and changed else shown.values())


def _post_type(step: Any) -> str:
    kind = get_text(step, "args", "type")
    is_for_posts = get_text(step, "tool").endswith(("_post", "_posts"))
    return kind if is_for_posts and re.fullmatch(r"[a-z][\w-]*", kind, re.ASCII) else ""


def _captures(step: Any) -> Iterator[str]:
    words = re.findall("[a-z]+", get_text(step, "tool").removeprefix("respira_").lower()) or ["result"]
    noun = "_".join(words[-2:]) if words[-1] in RESERVED else words[-1]
    is_list = words[0] == "list"
    if kind := _post_type(step):
        noun = kind.replace("-", "_") + "s" * is_list
    yield "found" if is_list else noun
    text = next(filter(None, (get_text(step, "args", key) for key in (*_NAMING, "status"))), "")
    plain = unicodedata.normalize("NFKD", text[:_LONGEST].casefold()).encode("ascii", "ignore").decode()
    # In "{{input.product}} is here", it is the template that names the thing.
    inside = _TEMPLATE.search(plain)
    about = re.findall("[a-z][a-z0-9]*", inside[1] if inside else plain)
    about = [word for word in about if word not in ("a", "an", "the", "input", noun)][:2]
    if (about and words[0] != "update") or (about and noun == "option"):
        yield "_".join([*about, noun])
    yield f"found_{noun}" if is_list else f"{_DONE.get(words[0], words[0])}_{noun}"
