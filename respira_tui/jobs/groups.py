"""Groups of saved sites, and each site's own values."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from respira_tui.errors import RespiraError
from respira_tui.playbook.format.pointers import get_object
from respira_tui.sheets.options import Source, bad_file
from respira_tui.site.saved import sites as saved
from respira_tui.site.saved.sites import SavedSite

if TYPE_CHECKING:
    from respira_tui.playbook.format.models import Schema
    from respira_tui.site.api import Site

SITE_COLUMN = "site"


def members(group: str) -> list[SavedSite]:
    groups = saved.groups()
    if group not in groups:
        hint = f"The groups are: {', '.join(groups)}." if groups else "Make one with `respira-tui group add`."
        raise RespiraError("respira_unknown_group", f"There is no group named {group!r}.", hint=hint)
    return groups[group]


def name_fault(group: str) -> str | None:
    return saved.name_fault(group, "group")


def check_name(group: str) -> None:
    if fault := name_fault(group):
        raise RespiraError("respira_bad_group_name", fault)


def join(group: str, names: Iterable[str]) -> None:
    check_name(group)
    saved.change_sites(names, lambda site: replace(site, groups=sorted({*site.groups, group})))


def leave(group: str, names: Iterable[str]) -> None:
    def outside(site: SavedSite) -> SavedSite:
        if group not in site.groups:
            raise RespiraError("respira_not_in_group", f"{site.name} is not in the group {group}.")
        return replace(site, groups=[kept for kept in site.groups if kept != group])

    saved.change_sites(dict.fromkeys(names), outside)


def set_values(name: str, values: dict[str, Any]) -> None:
    saved.change_sites([name], lambda site: replace(site, values=values))


def own_values(site: SavedSite, schema: Schema) -> dict[str, Any]:
    """The site's saved values that this playbook has inputs for."""
    inputs = get_object(schema, "properties")
    return {name: value for name, value in site.values.items() if name in inputs}


def saved_values(name: str, schema: Callable[[], Schema]) -> dict[str, Any]:
    """The same by a site's name, which may not be a saved one. Only a site with values costs a `schema`."""
    site = saved.find_site(name)
    return own_values(site, schema()) if site and site.values else {}


def saved_values_for(site: Site, playbook_id: str) -> dict[str, Any]:
    return saved_values(site.name, lambda: site.playbook(playbook_id, brief=True).definition["input_schema"])


def read_site_values(source: Source, schema: Schema, names: list[str]) -> dict[str, dict[str, Any]]:
    """A file with a row for each of these sites, named in the column `site`."""
    from respira_tui.sheets.rows import Rows
    from respira_tui.sheets.validation import raise_if_problems

    inputs = get_object(schema, "properties") | {SITE_COLUMN: {"type": "string"}}
    rows = Rows(source, {**schema, "properties": inputs}, {})
    values: dict[str, dict[str, Any]] = {}
    spelled = {name.casefold(): name for name in names} | {name: name for name in names}
    for row in rows.each():
        args = row.args
        typed = str(args.pop(SITE_COLUMN, ""))
        name = spelled.get(typed) or spelled.get(typed.casefold())
        if name in values:
            rows.add_problem(row.line, SITE_COLUMN, f"{name} has a row already.")
        elif name:
            values[name] = args
    rows.close()
    raise_if_problems(rows)
    if missing := [name for name in names if name not in values]:
        hint = f'Each site needs a row, with its saved name in the column "{SITE_COLUMN}".'
        raise bad_file(source, f"there is no row for {', '.join(missing)}.", hint)
    return values
