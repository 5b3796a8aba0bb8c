"""The playbook being edited, and what the site has said about it."""

from collections.abc import Callable, Hashable
from typing import Any

from respira_tui.playbook.editing.edits import new_playbook
from respira_tui.playbook.editing.history import History
from respira_tui.playbook.editing.merge import same
from respira_tui.playbook.editing.scope import Scopes
from respira_tui.playbook.format.callees import tool_of
from respira_tui.playbook.format.models import (
    Analysis,
    Catalogue,
    Definition,
    Playbook,
    Problem,
    Schema,
    Tool,
)
from respira_tui.playbook.format.pointers import Path, to_path
from respira_tui.playbook.format.typed_secrets import known_secrets
from respira_tui.site.models import Preview
from respira_tui.ui.editor.outcomes import Outcomes

# Where the cursor belongs after a change; None for typing, which the form has shown already.
Listener = Callable[[Path | None], None]


class Document:
    def __init__(self, saved: Playbook | None, definition: Definition | None, on_change: Listener) -> None:
        self.saved = saved
        self.base_version = saved.version if saved else None
        self.history = History(saved.definition if saved else new_playbook())
        if definition is not None:
            self.history = History(definition)
        self.catalogue = Catalogue(tools=[])
        self.tools: dict[str, Tool] = {}
        self.callees: dict[str, Schema] = {}
        self.scopes = Scopes()
        self.analysed: Definition | None = None
        self.problems: list[tuple[Path, Problem]] = []
        self.preview: Preview | None = None
        self.samples: dict[str, Any] = {}  # inputs for the values under the fields; never stored
        self.last_inputs: dict[str, Any] = {}  # long ones are cut, so they are never run again
        self.last_results: dict[str, Any] = {}  # by capture, from the latest real run
        self.outcomes = Outcomes()
        self.secrets = known_secrets(saved.definition, saved) if saved else set()
        self._on_change = on_change

    @property
    def definition(self) -> Definition:
        return self.history.definition

    @property
    def unsaved(self) -> bool:
        return not same(self.definition, self.saved.definition if self.saved else new_playbook())

    def tool_of(self, step: Any) -> Tool | None:
        return tool_of(step, self.tools, self.callees)

    def edit(self, definition: Definition, label: str, place: Path) -> None:
        self.history.record(self._with_own_id(definition), label, place)
        self._structure_changed(place)

    def type(self, definition: Definition, label: str, place: Path, run: Hashable) -> None:
        self.history.record(definition, label, place, run)
        self._on_change(None)

    def undo(self) -> str | None:
        if edit := self.history.undo():
            self._structure_changed(edit.place)
        return edit.label if edit else None

    def redo(self) -> str | None:
        if edit := self.history.redo():
            self._structure_changed(edit.place)
        return edit.label if edit else None

    def resume(self, saved: Playbook | None, base_version: int | None, definition: Definition) -> None:
        """Continue from a draft. Undo leads back to the site's version."""
        self.saved, self.base_version = saved, base_version
        self.history = History(saved.definition if saved else new_playbook())
        self.edit(definition, "recovering the draft", ())

    def mark_saved(self, playbook: Playbook) -> None:
        self.saved, self.base_version = playbook, playbook.version
        self.history.end_run()

    def use_catalogue(self, catalogue: Catalogue) -> None:
        self.catalogue = catalogue
        self.tools = self.scopes.tools = {tool.name: tool for tool in catalogue.tools}

    def use_analysis(self, definition: Definition, analysis: Analysis) -> None:
        self.analysed = definition
        self.secrets = known_secrets(definition, analysis)
        self.scopes.learn(definition, analysis)
        # A new playbook shows no problems until it is edited.
        problems = analysis.problems if self.saved or self.unsaved else []
        self.problems = [(to_path(problem.pointer, definition), problem) for problem in problems]

    def _with_own_id(self, definition: Definition) -> Definition:
        """Under another id, a save would overwrite another playbook."""
        if self.saved and definition.get("id") != self.saved.id:
            return definition | {"id": self.saved.id}
        return definition

    def _structure_changed(self, place: Path) -> None:
        self.history.definition = self._with_own_id(self.definition)
        # These refer to steps by position, and positions may have changed.
        self.problems, self.preview, self.analysed = [], None, None
        self._on_change(place)
