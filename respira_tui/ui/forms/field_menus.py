"""Which menu a field opens."""

from typing import Protocol

from respira_tui.playbook.format.fields import Field, schema_at
from respira_tui.ui.forms.menu import Menu, Option, choice_menu, file_menu, name_menu, search_menu
from respira_tui.ui.forms.searches import Searches, subject_of
from respira_tui.ui.forms.state import FormState


class Menus(Protocol):
    def offer(self, field: Field, *, asked: bool) -> Menu | None:
        """The menu for what is typed so far. With `asked`, even where typing would not open one."""


class FieldMenus:
    """Choices from the schema, search results from the site, and files from this machine."""

    def __init__(self, state: FormState, searches: Searches | None) -> None:
        self._state = state
        self._searches = searches

    def offer(self, field: Field, *, asked: bool) -> Menu | None:
        text = self._state.buffer.text
        query = "" if asked else text
        if field.kind == "key":
            schema = schema_at(self._state.schema, field.path)
            takes_any = not field.schema.get("x-closed")
            return name_menu(schema, text, takes_any=takes_any) if text or asked else None
        if field.kind == "file":
            return file_menu(text) if text or asked else None
        if field.kind == "picker" and self._searches and (query or asked) and not query.isdecimal():
            return self._search(field, self._searches, query)
        if field.choices and (query or asked):
            menu = choice_menu(field, text, query)
            if field.kind != "choice" and not asked and not self._state.templates:
                # Examples are only hints: Enter must keep "pos" when that is what is meant.
                menu.options = [Option(text, text), *(o for o in menu.options if o.text != text)]
                return menu if len(menu.options) > 1 else None
            return menu if menu.options or field.kind == "choice" else None
        return None

    def show_search_results(self) -> None:
        state = self._state
        if state.menu and state.menu.loading and state.field and self._searches:
            state.menu = self._search(state.field, self._searches, state.menu.query)

    def _search(self, field: Field, searches: Searches, query: str) -> Menu:
        found = searches.results(subject_of(field, self._state.values), query)
        return search_menu(field, self._state.buffer.text, query, found)
