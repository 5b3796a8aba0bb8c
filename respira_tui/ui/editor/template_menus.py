"""Opens the completion menu inside a template, and inserts what is picked from it."""

from functools import partial

from respira_tui.playbook.format.fields import Field
from respira_tui.playbook.format.pointers import get_list
from respira_tui.playbook.format.templates import Slot, slot_at
from respira_tui.ui.editor.completion import NewInput, completions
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
        if slot := slot_at(buffer.text, buffer.cursor):
            menu = completions(self._editor.document, self._editor.place, field, buffer.text, slot)
            menu.accept = partial(self._complete, field, slot)
            return menu
        # A playbook runs on the site, where a path on this machine means nothing. Files come as inputs.
        return None if "{" in buffer.text or field.kind == "file" else self._usual.offer(field, asked=asked)

    def _complete(self, field: Field, slot: Slot, option: Option) -> None:
        form, buffer = self._form, self._form.buffer
        buffer.replace(slot.start, slot.end, option.text)
        inside = buffer.cursor
        if not slot.closed:
            buffer.type("}}")
        arguments = option.text.partition(": ")[2] if slot.kind == "filter" else ""
        if option.continues or arguments:
            buffer.move(inside - len(arguments))
            buffer.move(inside, select=True)
        elif slot.closed and not buffer.text[inside:].lstrip().startswith("|"):
            buffer.move(buffer.text.index("}}", inside) + 2)
        whole = slot.opening == 0 and buffer.cursor == len(buffer.text)
        if field.kind == "list" and whole and option.data is True:
            # One value, picked where a list is wanted, is the list's first entry.
            form.set_value(field.path, [buffer.text])
            form.go_to((*field.path, 0))
        else:
            form.commit()
        if isinstance(option.data, NewInput):
            wants = get_list(field.schema, "x-wants")
            like = None if not whole else {"type": wants[0]} if wants else field.schema
            self._editor.add_input(option.data.name, like, field.path)
        form.menu = self.offer(field, asked=False) if option.continues else None
