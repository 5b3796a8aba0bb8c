"""What a job on many sites asks before it writes."""

from pathlib import Path
from typing import Any

from textual.dom import DOMNode

from respira_tui.formats import count, relative
from respira_tui.jobs.fleet import UNDER_WAY, Fleet, Member
from respira_tui.playbook.format.models import Playbook
from respira_tui.playbook.format.pointers import get_object
from respira_tui.playbook.format.typed_secrets import input_schema
from respira_tui.site.api import Args
from respira_tui.ui.dialogs import Option, choose, confirm, pick, prompt
from respira_tui.ui.forms.dialog import fill_in
from respira_tui.ui.screen import BaseScreen
from respira_tui.ui.sessions.wording import short_id

_ANOTHER = " another"  # no session's id has a space


async def ask_for_inputs(
    node: DOMNode, playbook: Playbook, given: Args, values_file: Path | None
) -> Args | None:
    if not (inputs := get_object(input_schema(playbook), "properties")):
        return given
    about = "A value here goes to every site. Leave it empty to use each site's own."
    about += f" The values in {values_file.name} win over both." if values_file else ""
    return await fill_in(node, playbook.label, about, {"properties": inputs}, given)


async def ask_for_session(screen: BaseScreen[Any], latest: str) -> str | None:
    if not latest:
        options = [
            Option(session.id, session.label, f"{short_id(session.id)} · {relative(session.started_at)}")
            for session in await screen.link.call(lambda site: site.sessions())
            if session.restorable_count
        ]
        options.append(Option(_ANOTHER, "Another, by its id…"))
        if (chosen := await pick(screen, "Restore which session?", options)) != _ANOTHER:
            return chosen
    return await prompt(screen, "Restore on every site", "The session's id.", value=latest)


async def agree(
    node: DOMNode, what: str, sites: list[str], canary: str, answers: dict[str, str]
) -> str | None:
    first = canary or "The first site that is ready"
    message = (
        f"{what} on:\n\n{', '.join(sites)}\n\n{first} goes first. You are asked again before the others."
    )
    return await choose(node, f"Write to {count(len(sites), 'site')}?", message, answers, danger=True)


async def go_on_after(node: DOMNode, canary: Member, fleet: Fleet) -> bool:
    rest = count(sum(member.state in UNDER_WAY for member in fleet.members), "site")
    message = f"✓ {canary.name}: {canary.summary}\n{canary.url}\n\nLook at it first, if you like."
    return await confirm(node, "The canary is done", message, f"Go on with {rest}")
