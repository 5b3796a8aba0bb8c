"""Which of a call's numbers are ids, and of what."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from respira_tui.playbook.format.fields import schema_at
from respira_tui.playbook.format.pointers import Path, get_object, get_text
from respira_tui.playbook.making.original import Call

# A post and a term can have the same number, so an id only flows to a place for its own kind.
_KINDS = {
    "menu_item": "post",
    "item": "post",
    "menu": "term",
    "media": "post",
    "image": "post",
    "attachment": "post",
    "term": "term",
    "categor": "term",
    "tag": "term",
    "comment": "comment",
    "user": "user",
    "author": "user",
    "product": "post",
    "variation": "post",
    "coupon": "post",
    "page": "post",
    "post": "post",
}
_ID_NAME = re.compile(
    r"(?:^|_)(?:id|ids|parent)$|^page_(?:on_front|for_posts|for_privacy_policy)$|^(?:site_icon|site_logo)$"
)


def is_number(value: Any) -> bool:
    return type(value) is int or (isinstance(value, str) and value.isdecimal())


def name_at(call: Call, path: Path) -> str:
    return (
        get_text(call.args, "option")
        if path == ("value",)
        else next(key for key in reversed(path) if isinstance(key, str))
    )


def wanted_kind(call: Call, path: Path, taxonomies: set[str]) -> str:
    """Empty for a number that is not an id."""
    name = name_at(call, path)
    picker = _picker(call, path)
    if subtype_at(call, path) in taxonomies:
        return "term"
    if name == "object_id":
        return "post"
    if picker or path[0] == "taxonomies":
        return kind_of(get_text(picker, "kind") or "term")
    if _ID_NAME.search(name):
        return kind_of(name) or ("post" if path[0] in ("meta", "value") else kind_of(call.tool))
    return ""


def subtype_at(call: Call, path: Path) -> str:
    """The post type or taxonomy that another argument gives the id."""
    holder = "object_type" if path == ("object_id",) else get_text(_picker(call, path), "subtype_from")
    return get_text(call.args, holder) if path[0] in ("id", "source_id", "object_id") else ""


def _picker(call: Call, path: Path) -> dict[str, Any]:
    own, outer = (get_object(schema_at(call.schema, place), "x-picker") for place in (path, path[:1]))
    return own or outer


def kind_of(name: str) -> str:
    return next((kind for word, kind in _KINDS.items() if word in name), "")


def leaves(value: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    if isinstance(value, Mapping | list):
        for key, entry in value.items() if isinstance(value, Mapping) else enumerate(value):
            yield from leaves(entry, (*path, key))
    elif path:
        yield path, value
