"""Choosing an element from a live page's outline. The choice fills in the selector that the site suggests."""

from collections.abc import Callable
from functools import partial
from posixpath import basename
from typing import Any
from urllib.parse import unquote

from respira_tui.errors import RespiraError
from respira_tui.playbook.format.fields import Field, with_value
from respira_tui.playbook.format.pointers import MISSING, Path, get, get_list, get_object
from respira_tui.site.api import Site
from respira_tui.ui.forms.field_menus import Menus
from respira_tui.ui.forms.line_view import LineView
from respira_tui.ui.forms.menu import MOST_OPTIONS, Menu, Option
from respira_tui.ui.forms.state import FormState
from respira_tui.ui.link import in_thread

_SELECTOR_KEYS = ("identifier_type", "under_heading", "containing", "match_content", "nth")
_PAGE_KEYS = {"post_id": "post_id", "page_id": "post_id", "id": "post_id", "template": "template"}
_DEEPEST_INDENT = 6

# An argument and its value, such as ("post_id", 12).
Page = tuple[str, Any]


class ElementMenus:
    """Other fields have the `usual` menus. `resolve` gives what a template in the form comes to, if known."""

    def __init__(
        self,
        owner: LineView,
        state: FormState,
        usual: Menus,
        site: Callable[[], Site],
        resolve: Callable[[Path], Any],
    ) -> None:
        self._owner = owner
        self._state = state
        self._usual = usual
        self._site = site
        self._resolve = resolve
        # The options, or why there are none. The key None has the pages to take an example from.
        self._answers: dict[Page | None, list[Option] | str | None] = {}
        self._example: Page | None = None

    def offer(self, field: Field, *, asked: bool) -> Menu | None:
        if not field.schema.get("x-element"):
            return self._usual.offer(field, asked=asked)
        query, page = "" if asked else self._state.buffer.text, self._page(field)
        if not (asked or (query and page)):
            return None
        # People edit the page in another window, so it is read anew each time that the list opens.
        if asked or page not in self._answers or not self._state.menu:
            self._fetch(page)
        return self._menu(field, page, query)

    def _page(self, field: Field) -> Page | None:
        for depth in reversed(range(len(field.path))):
            for key, name in _PAGE_KEYS.items():
                path = (*field.path[:depth], key)
                value = get(self._state.values, path)
                value = self._resolve(path) if isinstance(value, str) and "{{" in value else value
                if isinstance(value, int | str) and value and "‹" not in str(value):
                    return name, value
        return self._example

    def _menu(self, field: Field, page: Page | None, query: str) -> Menu:
        text, found = self._state.buffer.text, self._answers.get(page)
        if not isinstance(found, list):
            return Menu([], 0, len(text), query, empty=found or "Reading the page…", loading=found is None)
        if page is None:
            keys = "enter shows this page's elements"
            return Menu(found, 0, len(text), keys=keys, accept=partial(self._take_example, field))
        words = query.lower().split()
        options = [o for o in found if all(word in f"{o.label} {o.detail}".lower() for word in words)]
        if options and query:
            options = [o._replace(label=o.label.lstrip("· ")) for o in options[:MOST_OPTIONS]]
            options.append(Option(f"“{query}”, as typed", query))
        empty = "Nothing on the page matches" if query else "The page is empty"
        return Menu(options, 0, len(text), empty=empty, accept=partial(self._fill_in, field))

    def _fetch(self, page: Page | None) -> None:
        async def ask() -> None:
            try:
                self._answers[page] = await in_thread(partial(_options, self._site(), page))
            except RespiraError as error:
                self._answers[page] = error.message
            state = self._state
            if state.menu and state.menu.loading and state.field and state.field.schema.get("x-element"):
                state.menu = self._menu(state.field, page, state.menu.query)
                self._owner.repaint()

        self._answers[page] = None
        self._owner.run_worker(ask, group="search-elements", exclusive=True)  # type: ignore[arg-type]

    def _take_example(self, field: Field, option: Option) -> None:
        self._example = ("post_id", option.data)
        self._state.menu = self.offer(field, asked=True)

    def _fill_in(self, field: Field, option: Option) -> None:
        if option.data is None:
            return
        state = self._state
        for key in _SELECTOR_KEYS:
            value = _literal(option.data.get(key, MISSING))
            state.values = with_value(state.schema, state.values, (*field.path[:-1], key), value)
        state.set_value(field.path, _literal(option.data["identifier_value"]))
        state.go_to(field.path)


def _options(site: Site, page: Page | None) -> list[Option] | str:
    if page is None:
        return [
            Option(post.label, "", f"#{post.id}", post.detail, data=post.id) for post in site.search("post")
        ]
    run = site.call("respira_get_page_outline", {page[0]: page[1]})
    if run.error:
        return run.error.message
    return [_option(get_object(element)) for element in get_list(run.result, "elements")]


def _option(element: dict[str, Any]) -> Option:
    selector = element["selector"]
    file = unquote(basename(element.get("src", "").partition("?")[0]))
    shown = element["admin_label"] or element["text"] or element["alt"] or file or element["url"]
    about = [f"{selector['identifier_type'].replace('_', ' ')} “{selector['identifier_value']}”"]
    about += [f"under “{selector['under_heading']}”"] if "under_heading" in selector else []
    about += [f"containing “{selector['containing']}”"] if "containing" in selector else []
    about += [f"number {selector['nth']}, which a new one would shift"] if "nth" in selector else []
    label = "· " * min(element["depth"], _DEEPEST_INDENT) + element["type"]
    return Option(label, "", detail=shown, about=f"By {', '.join(about)}", data=selector)


def _literal(value: Any) -> Any:
    """A page's own braces must not start a template."""
    return value.replace("{{", '{{"{{"}}') if isinstance(value, str) else value
