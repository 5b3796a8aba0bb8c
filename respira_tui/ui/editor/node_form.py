"""The form beside the outline: a schema form with templates, which edits one node of the playbook."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from respira_tui.playbook.editing.outline import DETAILS, Node
from respira_tui.playbook.format.fields import Field
from respira_tui.playbook.format.pointers import MISSING, Path, get, get_object, rename_key
from respira_tui.ui.actions import bindings
from respira_tui.ui.dialogs import prompt
from respira_tui.ui.editor.document import Document
from respira_tui.ui.editor.node_editor import NAME_FIELDS, NodeEditor
from respira_tui.ui.editor.node_notes import NodeNotes
from respira_tui.ui.editor.template_menus import TemplateMenus
from respira_tui.ui.editor.values import resolved_argument
from respira_tui.ui.forms import SchemaForm
from respira_tui.ui.forms.controller import OPEN_MENU_KEYS
from respira_tui.ui.forms.element_menus import ElementMenus
from respira_tui.ui.forms.searches import Search
from respira_tui.ui.tasks import task


class FormHost(Protocol):
    def focus_outline(self) -> None: ...

    async def add_step(self) -> None: ...

    def check_soon(self) -> None: ...


class NodeForm(SchemaForm):
    HELP = """
    Type {{ in any field to use an input or an earlier step's result. Keep typing to narrow the list. A name
    that is new after "input." becomes an input. A | adds a filter. The line that starts with → shows what
    the field comes to on this site.

    Tab, Enter and the arrows move between fields. Space lists choices, searches the site, flips a switch
    or opens a list. Ctrl+Space opens the list again. Del on an empty value removes it.

    Ctrl+X opens a long text on the whole screen, with find and line numbers.
    """
    BINDINGS = [*bindings("text"), *bindings("form")]
    DEFAULT_CSS = "NodeForm { height: 1fr; max-height: 100%; width: 1fr; }"

    def __init__(self, document: Document, host: FormHost, search: Search) -> None:
        super().__init__({}, search=search, templates=True, classes="pane")
        self._document = document
        self._host = host
        self._editor = NodeEditor(document, self.state)
        self.notes = NodeNotes(self._editor, lambda action: self.app.key_for(action))
        elements = ElementMenus(
            self,
            self.state,
            self.controller.menus,
            lambda: self.app.link.site,
            lambda path: resolved_argument(document, self.node.path + path),
        )
        self.controller.menus = self._templates = TemplateMenus(self._editor, elements)

    @property
    def node(self) -> Node:
        return self._editor.node

    @property
    def place(self) -> Path:
        return self._editor.place

    @property
    def completing(self) -> bool:
        return bool(self.state.menu and self.state.menu.accept)

    def show(self, node: Node) -> None:
        self.top = 0
        self._editor.open(node)
        self.show_check_results()

    def reread(self) -> None:
        self._editor.reread()
        self.repaint()
        self.show_check_results()

    def show_check_results(self) -> None:
        self._editor.place_problems()
        self.repaint(follow=self.has_focus)

    def go_to_first_missing(self) -> None:
        for field in self.fields:
            if field.required and get(self.values, field.path) is MISSING:
                self.go_to(field.path)
                return

    def offer_values(self) -> None:
        """Open the menu of a loop or a condition that is still empty."""
        if self.field and "x-wants" in self.field.schema and not self.state.buffer.text:
            self.state.menu = self.controller.menus.offer(self.field, asked=True)
            self.repaint()

    def replace_text(self, text: str) -> None:
        self._document.history.end_run()
        super().replace_text(text)
        self._document.history.end_run()

    @contextmanager
    def cursor_at_change(self) -> Iterator[None]:
        """If the block changes the text under the cursor, the cursor goes to the end of that change."""
        place, old = self.place, self.state.buffer.text
        yield
        if self.place == place and self.state.is_on_long_text:
            new = self.state.buffer.text
            start = _common_prefix_length(old, new)
            self.state.buffer.move(len(new) - _common_prefix_length(old[start:][::-1], new[start:][::-1]))
            self.repaint()

    def press(self, key: str, character: str | None = None) -> bool:
        menu, field, buffer = self.state.menu, self.field, self.state.buffer
        if character == " " and field and field.path in NAME_FIELDS and self.node.kind != "returns":
            key, character = "underscore", "_"
        if field and field.kind == "file" and not buffer.text and _opens_menu(field, key):
            buffer.type("{")
            key, character = "left_curly_bracket", "{"
        if character == "|" and menu and menu.stays and menu.accept and menu.current and menu.moved:
            menu.accept(menu.current._replace(text=menu.current.text.rstrip(".") + " | ", continues=True))
            return True
        if character and field and self._templates.type(field, character):
            return True
        was_completing = self.completing
        handled = super().press(key, character)
        ends_word = field and field.kind == "lines" and key in ("space", "enter")
        if ends_word or (self.field and field and self.field.id != field.id):
            self._document.history.end_run()
        if was_completing and not self.completing:
            self._host.check_soon()
        return handled

    def changed(self, path: Path) -> None:
        self._editor.write(path)

    def submitted(self) -> None:
        self.leave()
        if self.node == DETAILS and self._document.definition.get("steps") == []:
            self.screen.call_later(self._host.add_step)

    def leave(self) -> bool:
        self._host.focus_outline()
        return True

    def on_blur(self) -> None:
        self._document.history.end_run()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "rename":
            return True if self.field and self.field.named_by_user else None
        return not self.is_maximized if action == "outline" else super().check_action(action, parameters)

    @task
    async def action_rename(self) -> None:
        place, definition = self.place, self._document.definition
        taken = get_object(definition, *place[:-1]).keys() - {place[-1]}
        name = await prompt(
            self,
            "Rename",
            value=str(place[-1]),
            check=lambda new: "That name is taken." if new in taken else None,
        )
        if name:
            self._document.edit(rename_key(definition, place, name), "renaming", (*place[:-1], name))

    def action_outline(self) -> None:
        self.leave()

    async def action_new_step(self) -> None:
        await self._host.add_step()


def _opens_menu(field: Field, key: str) -> bool:
    return key in ("space", *OPEN_MENU_KEYS) or (key == "enter" and field.required)


def _common_prefix_length(one: str, other: str) -> int:
    differences = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))
