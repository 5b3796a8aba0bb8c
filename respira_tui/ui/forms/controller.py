"""What keys, pastes and clicks do to a form's state."""

from typing import Any, Protocol

from textual.app import App

from respira_tui.playbook.format.fields import Field
from respira_tui.playbook.format.pointers import MISSING, get
from respira_tui.playbook.format.schema import types_of
from respira_tui.ui.forms.buffer import Buffer, move_by_rows, position_at, wrap
from respira_tui.ui.forms.field_menus import Menus
from respira_tui.ui.forms.layout import Layout
from respira_tui.ui.forms.menu import ROWS, Menu, Option
from respira_tui.ui.forms.pasting import paste
from respira_tui.ui.forms.state import FormState

_MENU_MOVES = {"up": -1, "down": 1, "shift+tab": -1, "pageup": -ROWS, "pagedown": ROWS}
_FIELD_MOVES = {"up": -1, "down": 1, "shift+tab": -1, "tab": 1, "pageup": -8, "pagedown": 8}
OPEN_MENU_KEYS = ("ctrl+@", "ctrl+space")


class FormWidget(Protocol):
    @property
    def app(self) -> App[Any]:
        """For its clipboard and its messages."""

    def value_box(self, index: int) -> tuple[int, int]: ...

    def press(self, key: str, character: str | None = None) -> bool: ...

    def submitted(self) -> None: ...

    def leave(self) -> bool: ...

    def move_past_end(self) -> None: ...

    def pick_when_loaded(self) -> None: ...


class FormController:
    def __init__(self, state: FormState, menus: Menus, widget: FormWidget) -> None:
        self.menus = menus
        self._state = state
        self._widget = widget

    def press(self, key: str, character: str | None) -> bool:
        """False if the key does nothing here."""
        state = self._state
        if not (field := state.field):
            if key == "enter":
                self._widget.submitted()
            return key == "enter"
        if state.menu and self._press_in_menu(state.menu, key):
            return True
        if field.kind == "key" and key == "tab" and state.buffer.text:
            key = "enter"
        if key in _FIELD_MOVES:
            moved = self._move_in_text(field, key) or state.move(_FIELD_MOVES[key])
            return moved or ("tab" in key and self._widget.leave())
        return self._press_on_structure(field, key, character) or self._press_in_text(field, key, character)

    def paste(self, text: str) -> None:
        try:
            if field := self._state.field:
                paste(self._state, field, text)
        except ValueError as error:
            self._widget.app.notify(str(error), severity="warning")

    def click(self, layout: Layout, x: int, y: int) -> None:
        state = self._state
        if (menu := state.menu) and 0 <= y - layout.menu_line < min(ROWS, len(menu.options) - menu.top):
            self._accept(menu, menu.options[menu.top + y - layout.menu_line])
        elif 0 <= y < len(layout.owners) and layout.owners[y][0] >= 0:
            index, row = layout.owners[y]
            column, room = self._widget.value_box(index)
            state.move(index - state.index)
            field, text = state.fields[state.index], state.buffer.text
            if x < column or row is None:
                return
            if state.has_options(field) or field.kind not in ("text", "lines", "key", "file"):
                self._widget.press("space")
            else:
                state.buffer.move(position_at(text, wrap(text, room)[: row + 1][-1], x - column))

    def _press_in_menu(self, menu: Menu, key: str) -> bool:
        state = self._state
        if key == "escape":
            state.menu = None
        elif key in _MENU_MOVES and menu.options:
            menu.move(_MENU_MOVES[key])
        elif key in ("enter", "tab") and menu.current:
            return self._pick(menu, menu.current)
        elif key in ("enter", "tab") and menu.loading:
            self._widget.pick_when_loaded()
        else:
            # A name that no member has stays in its row.
            return key in ("enter", "tab") and bool(state.field and state.field.schema.get("x-closed"))
        return True

    def _pick(self, menu: Menu, option: Option) -> bool:
        """False where the key should also do what it does without a menu."""
        state = self._state
        before = state.buffer.text
        self._accept(menu, option)
        if menu.stays or state.menu or not state.field:
            return True
        if state.field.kind == "key" or state.buffer.text == before == menu.query != "":
            return False
        # Unlike a typed value, a pick in the last field does not submit: it has not been seen in place yet.
        if not state.move(1):
            self._widget.move_past_end()
        return True

    def _accept(self, menu: Menu, option: Option) -> None:
        state = self._state
        state.menu = None
        if menu.accept:
            menu.accept(option)
            return
        state.buffer.replace(menu.start, menu.end, option.text)
        state.commit()
        if option.continues and state.field:
            state.menu = self.menus.offer(state.field, asked=True)
        elif state.field and state.has_options(state.field):
            state.buffer.anchor = 0

    def _press_on_structure(self, field: Field, key: str, character: str | None) -> bool:
        state = self._state
        value, blank = get(state.values, field.path), not state.buffer.text
        starts_template = state.takes_templates(field) and character == "{"
        if field.kind == "more" and key in ("enter", "space", "right"):
            state.unfold(field.path)
        elif field.kind == "entry" and key in ("enter", "space"):
            state.set_value(field.path, {} if types_of(field.schema) == ("object",) else [])
            state.enter(state.index + 1)
        elif field.kind == "key" and key == "enter" and not blank:
            state.add_key(field)
        elif field.kind == "entry" and character:
            self._widget.press("enter")
            state.enter(state.index - 1)
            self._widget.press(key, character)
        elif field.kind == "more" and character:
            # Left folded, the Enter after a name would be followed by a value for the wrong field.
            state.start_entry(field)
            self._widget.press(key, character)
        elif field.kind in ("more", "entry"):
            return bool(character)
        elif field.kind == "key":
            return False
        elif key in ("delete", "backspace") and blank and value is not MISSING:
            if key == "delete" or not (value and isinstance(value, dict | list)):
                state.set_value(field.path, MISSING)
                state.enter(state.index)
        elif field.kind == "switch" and not isinstance(value, str):
            return self._press_on_switch(field, key, starts_template) or bool(
                character and not starts_template
            )
        elif field.kind in ("object", "list") and blank and (character or key == "space"):
            if starts_template and not (value and value is not MISSING):
                return False
            if key == "space":
                state.unfold(field.path)
                state.enter(state.index + 1)
            else:
                state.start_entry(field)
                self._widget.press(key, character)
        else:
            return False
        return True

    def _press_on_switch(self, field: Field, key: str, starts_template: bool) -> bool:
        state = self._state
        on = get(state.values, field.path, field.schema.get("default")) is True
        answers = {"space": not on, "left": not on, "right": not on, "y": True, "n": False}
        answer = answers.get(key, MISSING if key in ("backspace", "delete") else None)
        if answer is not None:
            state.set_value(field.path, answer)
            state.enter(state.index)
        elif starts_template:
            state.buffer = Buffer()
        return answer is not None

    def _press_in_text(self, field: Field, key: str, character: str | None) -> bool:
        state = self._state
        buffer, before = state.buffer, state.buffer.text
        untouched = buffer.selected_text == before and not state.menu
        has_menu = state.has_options(field) or field.kind == "file"
        if key in OPEN_MENU_KEYS or (has_menu and untouched and key == "space"):
            state.menu = self.menus.offer(field, asked=True)
            return True
        if key == "enter" and field.kind != "lines":
            unanswered = field.required and not before and "default" not in field.schema
            if has_menu and unanswered and not state.menu:
                state.menu = self.menus.offer(field, asked=True)
            elif not state.move(1):
                self._widget.submitted()
            return True
        if character or key == "enter":
            buffer.type(character or "\n")
        elif key in ("ctrl+c", "ctrl+x") and buffer.selected_text and not field.secret:
            self._widget.app.copy_to_clipboard(buffer.selected_text)
            if key == "ctrl+x":
                buffer.type("")
        elif key == "ctrl+v":
            self.paste(self._widget.app.clipboard)
            return True
        elif not buffer.press(key):
            return False
        if buffer.text != before:
            state.commit()
        state.menu = self.menus.offer(field, asked=False) if buffer.text != before or character else None
        return True

    def _move_in_text(self, field: Field, key: str) -> bool:
        if "tab" in key or field.kind != "lines":
            return False
        state = self._state
        state.menu = None
        return move_by_rows(state.buffer, _FIELD_MOVES[key], self._widget.value_box(state.index)[1])
