from contextlib import asynccontextmanager

import pytest

from respira_tui.ui.editor import EditorScreen
from tests.editor.scenes import calm
from tests.ui.driver import open_ui

__all__ = ["open_ui"]


@pytest.fixture
def editing(site, open_ui):
    """Opens the editor on a definition: saved on the site first, unless `saved=False`."""

    @asynccontextmanager
    async def editing(definition, *, saved=True):
        if saved:
            site.create(definition)
        async with open_ui(site) as ui:
            if saved:
                await ui.see(definition["id"])
                await ui.press("e")
            else:
                ui.app.call_later(lambda: ui.app.push_screen(EditorScreen(definition=definition)))
            await ui.until(lambda: isinstance(ui.app.screen, EditorScreen), "the editor")
            ui.editor = ui.app.screen
            await calm(ui)
            if not saved:
                await ui.press("escape")
            yield ui

    return editing
