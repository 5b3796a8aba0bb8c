"""The site's objects as rows and columns."""

from collections.abc import Sequence
from typing import Any

from respira_tui.playbook.format.models import Model, Schema
from respira_tui.site.api import Args, Site, route
from respira_tui.site.replies import parse

VERSION_LENGTH = 8

SiteRow = tuple[int, str, list[Any]]  # its id, its values' versions one after another, and the values


class SheetType(Model):
    """A post type, a taxonomy or media. A list of them has only the first two fields."""

    type: str
    label: str
    title: str = ""  # the field that a new row must fill
    defaults: list[str] = []
    has_meta: bool = False  # whether meta.KEY is a field, for any key
    fields: dict[str, Schema] = {}
    filters: Schema = {}


class MadeRow(Model):
    """An object that an import has made, and the mark of its row."""

    id: int
    title: str
    row: str


def made_from(site: Site, name: str, file_mark: str) -> list[MadeRow]:
    return parse(list[MadeRow], site.request("GET", route("sheets", name, "made"), file=file_mark))


def types(site: Site) -> list[SheetType]:
    return parse(list[SheetType], site.request("GET", "/sheets"))


def describe(site: Site, name: str) -> SheetType:
    return parse(SheetType, site.request("GET", route("sheets", name)))


def matching_ids(site: Site, name: str, fields: Sequence[str], filters: Args) -> list[int]:
    """It also refuses a field that the type lacks."""
    return parse(list[int], site.request("POST", route("sheets", name, "ids"), fields=fields, args=filters))


def read_rows(site: Site, name: str, fields: Sequence[str], ids: Sequence[int]) -> tuple[int, list[SiteRow]]:
    """How many of the first ids the site has answered for, and their rows. A deleted object has none."""
    reply = site.request("POST", route("sheets", name, "rows"), fields=fields, ids=ids)
    return reply["read"], reply["rows"]
