"""A form for any JSON Schema. The widget joins its parts: state, controller, menus, notes and layout."""

import asyncio
from collections.abc import Iterable
from typing import Any

from textual import events
from textual.geometry import Size
from textual.message import Message

from respira_tui.playbook.editing.edits import suggest_id
from respira_tui.playbook.format.fields import Field
from respira_tui.playbook.format.models import Problem, Schema
from respira_tui.playbook.format.pointers import Path, get, to_path
from respira_tui.ui.actions import bindings
from respira_tui.ui.base_app import BaseApp
from respira_tui.ui.external_editor import edit_text
from respira_tui.ui.forms.controller import FormController
from respira_tui.ui.forms.field_menus import FieldMenus
from respira_tui.ui.forms.full_text import FullText
from respira_tui.ui.forms.highlighting import is_html
from respira_tui.ui.forms.layout import HELP_ROWS, Layout, help_lines, lay_out, value_box
from respira_tui.ui.forms.line_view import LineView
from respira_tui.ui.forms.lines import Line
from respira_tui.ui.forms.notes import Notes, ProblemNotes
from respira_tui.ui.forms.searches import Search, Searches, subject_of
from respira_tui.ui.forms.state import FormState
from respira_tui.ui.graphemes import is_text
from respira_tui.ui.tasks import task


class SchemaForm(LineView):
    """One focusable widget that holds every field. It grows with them, or scrolls when given a height.

    Replace `notes` to show other text around the fields, and `controller.menus` to offer other menus.
    """

    DEFAULT_CSS = "SchemaForm { height: auto; max-height: 70vh; }"
    BINDINGS = bindings("text")
    app: BaseApp

    class Changed(Message):
        pass

    class Submitted(Message):
        """Enter on the last field."""

    def __init__(
        self,
        schema: Schema,
        values: dict[str, Any] | None = None,
        *,
        search: Search | None = None,
        templates: bool = False,
        id: str | None = None,
        classes: str | None = None,
    ) -> None:
        super().__init__(id=id, classes=classes)
        self._searches = Searches(self, search, self._show_search_results) if search else None
        self.state = FormState(
            templates=templates,
            searchable=search is not None,
            on_change=self.changed,
            on_enter=self._forget_search_results,
        )
        self._field_menus = FieldMenus(self.state, self._searches)
        self.controller = FormController(self.state, self._field_menus, self)
        self.notes: Notes = ProblemNotes(self.state)
        self._drawn = Layout([], (0, 0), [], 0)
        self._drawn_height = 0
        self._full: FullText | None = None
        self.load(schema, values or {})

    @property
    def schema(self) -> Schema:
        return self.state.schema

    @property
    def values(self) -> dict[str, Any]:
        return self.state.values

    @property
    def fields(self) -> list[Field]:
        return self.state.fields

    @property
    def field(self) -> Field | None:
        return self.state.field

    def load(self, schema: Schema, values: dict[str, Any]) -> None:
        self.top = 0
        self.state.load(schema, values)
        self.repaint()

    def update(self, schema: Schema, values: dict[str, Any]) -> None:
        self.state.update(schema, values)
        self.repaint()

    def check(self) -> bool:
        """Show the problems that can be found without the site. True if there are none."""
        self.state.finish_field()
        problems = self.state.find_problems()
        self.show_problems(problems)
        return not problems

    def show_problems(self, problems: Iterable[Problem]) -> None:
        """Put each under the field that its pointer names, and the cursor on the first of those."""
        state = self.state
        state.place_problems((to_path(problem.pointer, state.values), problem) for problem in problems)
        invalid = [index for index, field in enumerate(state.fields) if field.path in state.problems]
        if invalid:
            state.enter(invalid[0])
            self.focus()
        self.repaint()

    def focus_first(self) -> None:
        self.state.enter(0)
        self.focus()
        self.repaint()

    def go_to(self, path: Path) -> None:
        if self.state.go_to(path):
            self.repaint()

    # What a subclass may change

    def press(self, key: str, character: str | None = None) -> bool:
        return self.controller.press(key, character)

    def changed(self, path: Path) -> None:
        self.state.problems.pop(path, None)
        self.post_message(self.Changed())

    def submitted(self) -> None:
        self.post_message(self.Submitted())

    def leave(self) -> bool:
        """Tab has gone past the first or the last field. False leaves the key to the screen."""
        return False

    def move_past_end(self) -> None:
        if not self.leave():
            self.screen.focus_next()

    @task
    async def pick_when_loaded(self) -> None:
        """Enter came before the search's answer. Later keys wait, and go on only if that answer is clear."""
        with self.app.typeahead.holding():
            while (menu := self.state.menu) and menu.loading:
                await asyncio.sleep(0.02)
            if menu and menu.go_to_clear_match():
                self.press("enter")
                self.repaint()
            else:
                self.app.typeahead.discard()

    # Long text

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("collapse", "find", "line"):
            return self._full is not None
        if action == "external":
            return self._full is not None or self.state.is_on_long_text
        return action != "expand" or (self._full is None and self.state.is_on_long_text)

    def action_expand(self) -> None:
        if self.field:
            names = {"find": "find", "line": "line", "external": "$EDITOR", "collapse": "back"}
            keys = " · ".join(f"{self.app.key_for(f'text.{name}')} {word}" for name, word in names.items())
            self._show_full(FullText(self, self.state, self.field, keys))

    def action_collapse(self) -> None:
        self._show_full(None)

    def action_find(self, *, by_line: bool = False) -> None:
        if self._full:
            self._full.find(by_line=by_line)
            self.repaint()

    def action_line(self) -> None:
        self.action_find(by_line=True)

    @task
    async def action_external(self) -> None:
        if not (field := self.field):
            return
        if self._full:
            self._full.close_finder()
        buffer = self.state.buffer
        name = (suggest_id(str(field.path[-1])) or "text") + (
            ".html" if is_html(field, buffer.text) else ".md"
        )
        text = await edit_text(self.app, name, buffer.text)
        if text is not None and text != buffer.text:
            self.replace_text(text)

    def replace_text(self, text: str) -> None:
        buffer, cursor = self.state.buffer, self.state.buffer.cursor
        buffer.replace(0, len(buffer.text), text)
        buffer.move(cursor)
        self.state.menu = None
        self.state.commit()
        self.repaint()

    def _show_full(self, full: FullText | None) -> None:
        self._full, self.top = full, 0
        self.screen.maximized = self if full else None
        self.refresh_bindings()
        self.repaint()

    def _collapse_if_left(self) -> None:
        if self._full and not self._full.is_current:
            self.action_collapse()

    # Events

    def check_consume_key(self, key: str, character: str | None) -> bool:
        typed = is_text(character) or key == "slash"  # Textual finds no character for this name
        return (typed and bool(self.fields)) or (self.state.menu is not None and key == "escape")

    def on_key(self, event: events.Key) -> None:
        character = event.character if is_text(event.character) else None
        if (self._full and self._full.press(event.key, character)) or self.press(event.key, character):
            event.stop()
            event.prevent_default()
            self.repaint()

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        if not (self._full and self._full.paste(event.text)):
            self.controller.paste(event.text)
        self.repaint()

    def on_click(self, event: events.Click) -> None:
        x, y = event.get_content_offset_capture(self)
        if self._full:
            self._full.click(x, y + self.top)
        else:
            self.controller.click(self._drawn, x, y + self.top)
        self.repaint()

    def on_blur(self) -> None:
        self.state.menu = None
        self.state.finish_field()

    # Drawing

    def value_box(self, index: int) -> tuple[int, int]:
        return value_box(self.state, index, self.size.width, focused=self.has_focus)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        foot = help_lines(self.state, width, focused=self.has_focus)
        return len(self._lay_out(width, viewport.height).lines) + len(foot)

    def draw(self, width: int, height: int, follow: bool) -> list[Line]:
        if self._full and self._full.is_current and self.field:
            notes = self.notes.below_field(self.field, width - 2)
            return self._full.draw(width, height, notes[0] if notes else (), follow=follow)
        if self._full:
            # Later, since undo leaves the field for a moment and comes back.
            self.call_later(self._collapse_if_left)
        foot = help_lines(self.state, width, focused=self.has_focus) if height > HELP_ROWS + 1 else []
        height -= len(foot)
        grows = self.styles.height is not None and self.styles.height.is_auto
        self._drawn = self._lay_out(width, self.app.size.height if grows else height)
        body = self._drawn.lines
        if grows and len(body) + len(foot) != self._drawn_height:
            self._drawn_height = len(body) + len(foot)
            self.refresh(layout=True)
        self.scroll_within(len(body), height, self._drawn.keep if follow else None)
        self.place_cursor(self._drawn.cursor[0], self._drawn.cursor[1] - self.top)
        return self.with_scrollbar(body[self.top : self.top + height], len(body), width, height) + foot

    def _lay_out(self, width: int, height: int) -> Layout:
        return lay_out(
            self.state,
            self.notes,
            self._picked_name,
            width,
            height,
            focused=self.has_focus,
            expand_key=self.app.key_for("text.expand"),
        )

    # Searches

    def _picked_name(self, field: Field) -> str:
        value = get(self.values, field.path)
        if not self._searches or type(value) is not int or not self.is_attached:
            return ""
        return self._searches.name(subject_of(field, self.values), value)

    def _show_search_results(self) -> None:
        self._field_menus.show_search_results()
        self.repaint(follow=self.has_focus)

    def _forget_search_results(self) -> None:
        if self._searches:
            self._searches.forget_results()
