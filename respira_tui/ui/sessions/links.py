"""Opening and copying the web addresses in a result."""

import os
import re
import sys
from collections.abc import Iterator
from typing import Any

from respira_tui.ui.base_app import BaseApp
from respira_tui.ui.dialogs import Option, pick
from respira_tui.ui.sessions.wording import brief

_ADDRESS = re.compile(r"https?://[^\s\x00-\x1f\x7f-\x9f‹]+(?<!…)")


def links_in(value: Any) -> dict[str, str]:
    """Each address, with words for what it leads to."""
    found: dict[str, str] = {}
    for address, words in _links(value, ""):
        found.setdefault(address, words or address)
    return found


async def follow_link(app: BaseApp, value: Any, *, copy: bool) -> None:
    if not (links := links_in(value)):
        app.notify("There is no link here.", timeout=3)
        return
    options = [Option(address, words, detail=address) for address, words in links.items()]
    title = "Copy a link" if copy else "Open a link"
    if not (address := await pick(app, title, options) if options[1:] else options[0].value):
        return
    if copy:
        app.copy(address, "the link")
    elif _has_browser():
        app.run_worker(lambda: app.open_url(address), thread=True)
    else:
        app.copy(address, "the link, since no browser can open here")


def _links(value: Any, words: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, str) and _ADDRESS.fullmatch(value):
        yield value, words
    elif isinstance(value, list):
        for entry in value:
            yield from _links(entry, words)
    elif isinstance(value, dict):
        owner = brief(value) if "id" in value else ""
        for key, entry in value.items():
            yield from _links(entry, owner if owner and key in ("link", "url") else f"{owner} {key}".strip())


def _has_browser() -> bool:
    """Over SSH it would open on the far machine, and with no desktop a text browser would take the screen."""
    has_desktop = sys.platform in ("darwin", "win32") or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    return bool(has_desktop) and "SSH_CONNECTION" not in os.environ
