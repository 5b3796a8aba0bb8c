"""Opens the completion menu inside a template, and inserts what is picked from it."""

from functools import partial

from respira_tui.playbook.format.fields import Field
from respira_tui.playbook.format.pointers import get_list
from respira_tui.playbook.format.templates import Slot, next_operand, slot_at, templates_near
from respira_tui.ui.editor.completion import Each, NewInput, completions
from respira_tui.ui.editor.node_editor import NodeEditor
from respira_tui.ui.forms.field_menus import Menus
from respira_tui.ui.forms.menu import Menu, Option


class TemplateMenus:
    """Outside a template, a field has the `usual` menus."""

    def __init__(self, editor: NodeEditor, usual: Menus) -> None:
        self._editor = editor
        self._form = editor.form
        self._usual = usual

    def offer(self, field: Field, *, asked: bool) -> Menu | None:
        buffer = self._form.buffer
        if not (self._form.takes_templates(field) and field.holds_value):
            return self._usual.offer(field, asked=asked)
        if asked and not buffer.text and _is_only_a_template(field):
            # The braces come with the pick, so that closing the menu leaves the field empty.
            menu = self._menu(field, "{{", Slot("path", "", 2, 2, 0, False))
            menu.accept = partial(self._start, field)
            return menu
        if slot := slot_at(buffer.text, buffer.cursor):
            return self._menu(field, buffer.text, slot)
        # A playbook runs on the site, where a path on this machine means nothing. Files come as inputs.
        return None if "{" in buffer.text or field.kind == "file" else self._usual.offer(field, asked=asked)

    def type(self, field: Field, character: str) -> bool:
        """Handle a character that completion has typed already, or that needs braces. False for others."""
        form, buffer = self._form, self._form.buffer
        if not (form.takes_templates(field) and field.holds_value):
            return False
        text, cursor = buffer.text, buffer.cursor
        if not text and _is_only_a_template(field) and (character.isalpha() or character == " "):
            if character == " ":
                form.menu = self.offer(field, asked=True)
                return True
            buffer.type("{{")
        elif character == "|" and _is_only_a_template(field) and cursor == len(text) and text.endswith("}}"):
            buffer.move(cursor - 2)
        elif character in '"{}' and self._steps_over(character):
            form.menu = self.offer(field, asked=False)
            return True
        return False

    def _steps_over(self, character: str) -> bool:
        form, buffer = self._form, self._form.buffer
        text, cursor = buffer.text, buffer.cursor
        slot = slot_at(text, cursor)
        is_untouched = slot is not None and buffer.selection == (slot.start, slot.end)
        if slot and slot.filter and character == "{" and is_untouched:
            buffer.replace(*_with_quotes(slot, text), "")
            form.commit()
        elif slot and slot.kind == "text":
            if character != '"' or _with_quotes(slot, text)[1] != cursor + 1 or cursor != slot.end:
                return False
            if not is_untouched:
                buffer.move(cursor + 1)
        elif character == "}" and any(
            not each.broken and each.end - 2 <= cursor < each.end
            for each in templates_near(text, cursor, cursor)
        ):
            buffer.move(cursor + 1)
        else:
            return False
        return True

    def _menu(self, field: Field, text: str, slot: Slot) -> Menu:
        menu = completions(self._editor.document, self._editor.place, field, text, slot)
        menu.accept, menu.stays = partial(self._complete, field, slot), True
        return menu

    def _start(self, field: Field, option: Option) -> None:
        self._form.buffer.type("{{")
        self._complete(field, Slot("path", "", 2, 2, 0, False), option)

    def _complete(self, field: Field, slot: Slot, option: Option) -> None:
        form, buffer = self._form, self._form.buffer
        goes_on = self._insert(slot, option)
        if isinstance(option.data, Each):
            form.values = form.values | {"for_each": f"{{{{{option.data.list_path}}}}}"}
        whole = slot.opening == 0 and buffer.cursor == len(buffer.text)
        is_one_value = option.data is True or isinstance(option.data, Each)
        if field.kind == "list" and whole and is_one_value:
            # One value, picked where a list is wanted, is the list's first entry.
            form.set_value(field.path, [buffer.text])
            form.go_to((*field.path, 0))
        else:
            form.commit()
        if isinstance(option.data, NewInput):
            wants = get_list(field.schema, "x-wants")
            like = None if not whole or slot.filter else {"type": wants[0]} if wants else field.schema
            self._editor.add_input(option.data.name, like, field.path)
        form.menu = self.offer(field, asked=False) if goes_on else None

    def _insert(self, slot: Slot, option: Option) -> bool:
        """True if the cursor stays inside the template, at what is to be typed next."""
        buffer = self._form.buffer
        start, end = _with_quotes(slot, buffer.text)
        name, _, operands = option.text.partition(": ") if slot.kind == "filter" else (option.text, "", "")
        if operands and buffer.text[end:].lstrip().startswith(":") and slot.closed:
            option, operands = option._replace(text=name), ""  # it keeps the operands that it has
        buffer.replace(start, end, option.text)
        inside = buffer.cursor
        if not slot.closed:
            buffer.type("}}")
        if option.continues:
            buffer.move(inside)
            return True
        following = next_operand(buffer.text, inside) if slot.filter else None
        if operands and (first := next_operand(f",{operands}", 0)):
            following = (inside - len(operands) + first[0] - 1, inside - len(operands) + first[1] - 1)
        if following:
            buffer.move(following[0])
            buffer.move(following[1], select=True)
        elif slot.closed and buffer.text[inside:].lstrip().startswith("}}"):
            buffer.move(buffer.text.index("}}", inside) + 2)
        return following is not None


def _with_quotes(slot: Slot, text: str) -> tuple[int, int]:
    """The slot's range, with those of a text's quotes that are there yet."""
    if slot.kind != "text":
        return slot.start, slot.end
    return slot.start - 1, slot.end + (slot.closed and text.startswith('"', slot.end))


def _is_only_a_template(field: Field) -> bool:
    """A loop's list or a condition, where plain words mean nothing."""
    return "x-wants" in field.schema
