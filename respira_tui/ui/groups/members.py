"""Choosing a group, and changing who is in it."""

from typing import Any

from textual.dom import DOMNode

from respira_tui.formats import count
from respira_tui.jobs import groups
from respira_tui.playbook.format.schema import is_secret
from respira_tui.site.saved import sites as saved
from respira_tui.site.saved.sites import SavedSite
from respira_tui.ui.dialogs import Option, pick, prompt
from respira_tui.ui.forms.dialog import fill_in

_NEW = " new"  # no group's name has a space


async def choose_group(node: DOMNode, current: str | None = None) -> str | None:
    if not saved.list_sites():
        node.app.notify("A group is made of saved sites. Save some under Sites first.", severity="warning")
        return None
    options = [
        Option(name, name, count(len(sites), "site"), ", ".join(site.name for site in sites))
        for name, sites in saved.groups().items()
    ]
    options.append(Option(_NEW, "+ New group"))
    chosen: str | None = _NEW
    if len(options) > 1:
        chosen = await pick(node, "Which group?", options, current=current or "")
    if chosen != _NEW:
        return chosen
    name = await prompt(node, "New group", "Its name, such as clients.", check=groups.name_fault)
    return name if name and await edit_members(node, name) else None


async def edit_members(node: DOMNode, group: str) -> bool:
    """Whether the group has sites afterwards."""
    sites = saved.list_sites()
    switches = {s.name: {"type": "boolean", "title": s.name, "description": s.target} for s in sites}
    before = {site.name: group in site.groups for site in sites}
    schema = {"type": "object", "properties": switches}
    after = await fill_in(
        node, f"The sites of {group}", "Space puts a site in, or takes it out.", schema, before
    )
    if after is not None:
        groups.join(group, [name for name in before if after.get(name) and not before[name]])
        groups.leave(group, [name for name in before if before[name] and not after.get(name)])
    return group in saved.groups()


async def edit_values(node: DOMNode, site: SavedSite, inputs: dict[str, Any]) -> None:
    # They are saved as plain text, so secret inputs are not offered.
    offered = {name: rule for name, rule in inputs.items() if not is_secret(rule)}
    schema = {"type": "object", "properties": offered, "additionalProperties": True}
    about = "In a run on a group, they fill the inputs of the same names."
    if (
        values := await fill_in(node, f"The own values of {site.name}", about, schema, site.values)
    ) is not None:
        groups.set_values(site.name, values)
