"""A form for any JSON Schema: what its keys and the mouse do."""

from typing import Any

from rich.cells import cell_len
from textual import events
from textual.message import Message

from respira_tui.playbook.format.fields import Field
from respira_tui.playbook.format.models import Schema
from respira_tui.playbook.format.pointers import MISSING, Path, get
from respira_tui.playbook.format.schema import types_of
from respira_tui.ui.forms.buffer import Buffer, position_at, row_of, visible, wrap
from respira_tui.ui.forms.menu import ROWS, Menu, Option, choice_menu, file_menu, search_menu
from respira_tui.ui.forms.searches import Search, Searches, subject_of
from respira_tui.ui.forms.values import FormValues

_MENU_MOVES = {"up": -1, "down": 1, "shift+tab": -1, "pageup": -ROWS, "pagedown": ROWS}
_FIELD_MOVES = {"up": -1, "down": 1, "shift+tab": -1, "tab": 1, "pageup": -8, "pagedown": 8}
OPEN_LIST = ("ctrl+@", "ctrl+space")


class SchemaForm(FormValues):
    """One focusable widget that holds every field. It grows with them, or scrolls when given a height."""

    DEFAULT_CSS = "SchemaForm { height: auto; max-height: 70vh; }"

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
        id: str | None = None,
        classes: str | None = None,
    ) -> None:
        super().__init__(id=id, classes=classes)
        self._searches = Searches(self, search, self._on_search_answer) if search else None
        self._query: str | None = None  # what a picker's list is waiting for
        self.load(schema, values or {})

    def picked_name(self, field: Field, value: Any) -> str:
        if not self._searches or type(value) is not int or not self.is_attached:
            return ""
        return self._searches.name(subject_of(field, self.values), value)

    # What a subclass may change

    def changed(self, path: Path) -> None:
        super().changed(path)
        self.post_message(self.Changed())

    def submitted(self) -> None:
        self.post_message(self.Submitted())

    def leave(self) -> bool:
        """The cursor has run off the first or the last field. False leaves the key to the screen."""
        return False

    def offer(self, field: Field, *, asked: bool) -> Menu | None:
        """The list for what is typed so far. `asked` wants it even where typing would not open it."""
        text = self.buffer.text
        query = "" if asked else text
        if field.kind == "file":
            return file_menu(text) if text or asked else None
        if field.kind == "picker" and self._searches and (query or asked) and not query.isdecimal():
            return self._search_menu(field, self._searches, query)
        if field.choices and (query or asked):
            menu = choice_menu(field, text, query)
            if field.kind != "choice" and not asked and not self.templates:
                # Examples are only hints: Enter must keep "pos" when that is what is meant.
                menu.options = [Option(text, text), *(o for o in menu.options if o.text != text)]
                return menu if len(menu.options) > 1 else None
            return menu if menu.options or field.kind == "choice" else None
        return None

    # Keys and the mouse

    def check_consume_key(self, key: str, character: str | None) -> bool:
        typed = character is not None and character.isprintable()
        return (typed and bool(self.fields)) or (self.menu is not None and key == "escape")

    def on_key(self, event: events.Key) -> None:
        if self.press(event.key, event.character if event.is_printable else None):
            event.stop()
            event.prevent_default()
            self.repaint()

    def press(self, key: str, character: str | None = None) -> bool:
        if not (field := self.field):
            if key == "enter":
                self.submitted()
            return key == "enter"
        if self.menu and self._press_in_menu(self.menu, key):
            return True
        if key in _FIELD_MOVES:
            return self._move_in_text(key) or self._move(_FIELD_MOVES[key], leaves="tab" in key)
        return self._press_on_structure(field, key, character) or self._press_in_text(field, key, character)

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        self._paste(event.text)
        self.repaint()

    def on_click(self, event: events.Click) -> None:
        x, y = event.get_content_offset_capture(self)
        y += self.top
        if (menu := self.menu) and 0 <= y - self._menu_line < min(ROWS, len(menu.options) - menu.top):
            self._accept(menu, menu.options[menu.top + y - self._menu_line])
        elif 0 <= y < len(self._line_owners) and (owner := self._line_owners[y])[0] >= 0:
            column, room = self.value_box(owner[0])
            self._move(owner[0] - self.index)
            field, rows = self.fields[self.index], wrap(self.buffer.text, room)
            if x < column or owner[1] is None:
                pass
            elif self._picks(field) or field.kind not in ("text", "lines", "key", "file"):
                self.press("space")
            else:
                self.buffer.move(position_at(self.buffer.text, rows[: owner[1] + 1][-1], x - column))
        self.repaint()

    def on_blur(self) -> None:
        self.menu = None
        self._tidy()

    def _press_in_menu(self, menu: Menu, key: str) -> bool:
        if key == "escape":
            self.menu = None
        elif key in _MENU_MOVES and menu.options:
            menu.move(_MENU_MOVES[key])
        elif key in ("enter", "tab") and menu.current:
            before = self.buffer.text
            self._accept(menu, menu.current)
            # Where the list had nothing to add, the key does what it would have done without it.
            return self.buffer.text != before or menu.query != before or not before
        else:
            return key == "enter" and self._query is not None
        return True

    def _press_on_structure(self, field: Field, key: str, character: str | None) -> bool:
        value, blank = get(self.values, field.path), not self.buffer.text
        starts_template = self.templated(field) and character == "{"
        if field.kind == "more" and key in ("enter", "space", "right"):
            self._unfold(field.path)
        elif field.kind == "entry" and key in ("enter", "space"):
            self.set_value(field.path, {} if types_of(field.schema) == ("object",) else [])
            self._enter(self.index + 1)
        elif field.kind == "key" and key == "enter" and not blank:
            self._add_key(field)
        elif field.kind in ("more", "entry"):
            return bool(character)
        elif field.kind == "key":
            return False
        elif key in ("delete", "backspace") and blank and value is not MISSING:
            if key == "delete" or not (value and isinstance(value, dict | list)):
                self.set_value(field.path, MISSING)
                self._enter(self.index)
        elif field.kind == "switch" and not isinstance(value, str):
            return self._press_on_switch(field, key, starts_template) or bool(
                character and not starts_template
            )
        elif field.kind in ("object", "list") and blank and (character or key == "space"):
            if starts_template and not (value and value is not MISSING):
                return False
            self._unfold(field.path)
            self._enter(self.index + 1)
            if key != "space" and self.field and not self.buffer.text:
                self.press(key, character)
        else:
            return False
        return True

    def _press_on_switch(self, field: Field, key: str, starts_template: bool) -> bool:
        on = get(self.values, field.path, field.schema.get("default")) is True
        answers = {"space": not on, "left": not on, "right": not on, "y": True, "n": False}
        answer = answers.get(key, MISSING if key in ("backspace", "delete") else None)
        if answer is not None:
            self.set_value(field.path, answer)
            self._enter(self.index)
        elif starts_template:
            self.buffer = Buffer()
        return answer is not None

    def _press_in_text(self, field: Field, key: str, character: str | None) -> bool:
        buffer, before = self.buffer, self.buffer.text
        untouched = buffer.selected_text == before and not self.menu
        lists = self._picks(field) or field.kind == "file"
        if key in OPEN_LIST or (lists and untouched and key == "space"):
            self.menu = self.offer(field, asked=True)
            return True
        if key == "enter" and field.kind != "lines":
            if lists and field.required and not before and not self.menu and "default" not in field.schema:
                self.menu = self.offer(field, asked=True)
            elif not self._move(1):
                self.submitted()
            return True
        if character or key == "enter":
            buffer.type(character or "\n")
        elif key in ("ctrl+c", "ctrl+x") and buffer.selected_text and not field.secret:
            self.app.copy_to_clipboard(buffer.selected_text)
            if key == "ctrl+x":
                buffer.type("")
        elif key == "ctrl+v":
            self._paste(self.app.clipboard)
            return True
        elif not buffer.press(key):
            return False
        if buffer.text != before:
            self.commit()
        if buffer.text != before or character:
            self._query = None
            self.menu = self.offer(field, asked=False)
        else:
            self.menu = None
        return True

    def _paste(self, text: str) -> None:
        if self.field and self.field.kind not in ("more", "entry", "switch", "object", "list"):
            text = text.replace("\r\n", "\n").replace("\r", "\n")
            self.buffer.type(text if self.field.kind == "lines" else text.strip("\n"))
            self.menu = None
            self.commit()

    def _move_in_text(self, key: str) -> bool:
        text, cursor = self.buffer.text, self.buffer.cursor
        rows = wrap(text, self.value_box(self.index)[1])
        row = row_of(rows, cursor)
        target = max(0, min(row + _FIELD_MOVES[key], len(rows) - 1))
        if "tab" in key or target == row or not self.field or self.field.kind != "lines":
            return False
        self.buffer.move(position_at(text, rows[target], cell_len(visible(text[rows[row][0] : cursor]))))
        self.menu = None
        return True

    def _move(self, by: int, *, leaves: bool = False) -> bool:
        target = max(0, min(self.index + by, len(self.fields) - 1))
        if target == self.index:
            self.menu = None
            return leaves and self.leave()
        count = len(self.fields)
        self._tidy()
        self._enter(target + (len(self.fields) - count if by > 0 else 0))
        return True

    def _enter(self, index: int) -> None:
        super()._enter(index)
        self._query = None
        if self._searches:
            self._searches.forget_results()

    # Lists

    def _picks(self, field: Field) -> bool:
        return super()._picks(field) or (field.kind == "picker" and self._searches is not None)

    def _accept(self, menu: Menu, option: Option) -> None:
        self.menu, self._query = None, None
        if menu.accept:
            menu.accept(option)
            return
        self.buffer.replace(menu.start, menu.end, option.text)
        self.commit()
        if option.continues and self.field:
            self.menu = self.offer(self.field, asked=True)
        elif self.field and self._picks(self.field):
            self.buffer.anchor = 0

    def _search_menu(self, field: Field, searches: Searches, query: str) -> Menu:
        found = searches.results(subject_of(field, self.values), query)
        self._query = query if found is None else None
        return search_menu(field, self.buffer.text, query, found)

    def _on_search_answer(self) -> None:
        if self.menu and self.field and self._searches and self._query is not None:
            self.menu = self._search_menu(self.field, self._searches, self._query)
        self.repaint(follow=self.has_focus)
