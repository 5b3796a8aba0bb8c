"""Asks the site about the playbook as it changes: for its problems and types, then for its values."""

import asyncio
import threading
import time
from collections.abc import Callable
from typing import Any

from respira_tui.errors import ConnectError, RespiraError
from respira_tui.playbook.format.callees import PLAYBOOKS, callee_of
from respira_tui.playbook.format.models import Definition, Schema
from respira_tui.playbook.format.pointers import get_list, get_object
from respira_tui.site.api import Site
from respira_tui.site.models import Preview
from respira_tui.ui.editor import values
from respira_tui.ui.editor.document import Document
from respira_tui.ui.editor.host import EditorHost

PREVIEW_PAUSE_SECONDS = 0.2


def _inputs_of(site: Site, callee: str) -> Schema:
    try:
        if callee.startswith(PLAYBOOKS):
            playbook = site.playbook(callee.removeprefix(PLAYBOOKS), brief=True)
            return get_object(playbook.definition, "input_schema")
        return next((ability.input_schema for ability in site.abilities() if ability.name == callee), {})
    except ConnectError:
        raise
    except RespiraError:
        return {}  # the check says what is wrong with the name


class Checker:
    def __init__(self, document: Document, host: EditorHost, on_result: Callable[[], None]) -> None:
        self.error = ""  # why the playbook could not be checked
        self._host = host
        self._document = document
        self._on_result = on_result
        self._previewed: list[Any] = []
        self._preview_seconds = 0.0
        self._previewing = threading.Lock()

    async def load_catalogue(self) -> bool:
        """True when it is new."""
        if self._document.tools:
            return False
        self._document.use_catalogue(await self._host.link.load_catalogue())
        return True

    async def load_callees(self, definition: Definition) -> bool:
        """Load the inputs of the playbooks and Abilities that its steps call. True when any are new."""
        names = set(map(callee_of, get_list(definition, "steps"))) - {"", *self._document.callees}
        found = (
            await self._host.link.call(lambda site: {n: _inputs_of(site, n) for n in names}) if names else {}
        )
        self._document.callees |= found
        return any(found.values())

    async def check(self) -> None:
        """Return once the problems are those of the definition as it is now."""
        document = self._document
        while (definition := document.definition) is not document.analysed:
            try:
                analysis = await self._host.link.call(lambda site: site.validate(definition))
            except RespiraError as error:
                self.error = error.message
                self._on_result()
                raise
            if definition is document.definition:
                self.error = ""
                document.use_analysis(definition, analysis)
                self._on_result()

    async def preview(self) -> None:
        """Previews run read steps on a live site, so they run one at a time, and less often if slow."""
        document = self._document
        definition, samples = document.definition, values.sample_inputs(document)
        subject = [samples, *(definition.get(key) for key in ("input_schema", "steps", "returns"))]
        if not definition.get("steps") or (document.preview and subject == self._previewed):
            return
        await asyncio.sleep(max(PREVIEW_PAUSE_SECONDS, min(self._preview_seconds * 2, 30)))

        def ask(site: Site) -> Preview | None:
            with self._previewing:
                if definition is not document.definition:
                    return None
                started = time.monotonic()
                try:
                    return values.lenient_preview(site, definition, samples)
                except RespiraError:
                    return None  # the editor works without these values
                finally:
                    self._preview_seconds = time.monotonic() - started

        document.preview, self._previewed = await self._host.link.call(ask), subject
        self._on_result()

    async def load_latest_run(self) -> bool:
        saved = self._document.saved
        run = await self._host.link.call(lambda site: values.latest_run(site, saved.id)) if saved else None
        if run:
            values.remember_run(self._document, run)
        return bool(run)
