"""The command palette: the actions of the moment, then what the screen adds."""

from functools import partial
from typing import Any

from textual.screen import Screen

from respira_tui.ui.actions import find_action
from respira_tui.ui.dialogs import Option, pick
from respira_tui.ui.keymap import Offer, key_label, offers
from respira_tui.ui.screen import BaseScreen


async def open_palette(screen: Screen[Any]) -> None:
    app = screen.app
    options: list[Option[Any]] = [
        Option(
            partial(app.run_action, offer.binding.action, offer.node),
            offer.binding.description,
            note=key_label(offer.keys[0]),
            detail=offer.binding.tooltip,
            refusal="" if offer.enabled else _why_not(screen, offer),
        )
        for offer in offers(screen)
        if (action := find_action(offer.binding.id)) is None or action.palette
    ]
    if isinstance(screen, BaseScreen):
        options += [Option(command.run, command.label, detail=command.help) for command in screen.commands()]
    if run := await pick(screen, "Commands", options):
        screen.call_later(run)


def _why_not(screen: Screen[Any], offer: Offer) -> str:
    by_role = screen.why_refused(offer.binding.action) if isinstance(screen, BaseScreen) else ""
    return by_role or f"{offer.binding.tooltip}: not possible just now."
