"""Marking the words that vary. The result opens in the editor."""

import re
from typing import Any

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container
from textual.content import Content

from respira_tui.errors import RespiraError
from respira_tui.formats import count
from respira_tui.jobs.originals import page_original, session_original
from respira_tui.playbook.editing.edits import free_name
from respira_tui.playbook.format.models import Definition
from respira_tui.playbook.making.marking import Mark, mark_fault, words_pattern
from respira_tui.playbook.making.original import Original
from respira_tui.ui.actions import bindings
from respira_tui.ui.base_app import BaseApp
from respira_tui.ui.dialogs import confirm, prompt
from respira_tui.ui.editor import EditorScreen
from respira_tui.ui.forms.dialog import fill_in
from respira_tui.ui.screen import BaseScreen
from respira_tui.ui.tasks import task
from respira_tui.ui.text import MUTED, block, line
from respira_tui.ui.widgets.controls import TextBox
from respira_tui.ui.widgets.details import Details
from respira_tui.ui.widgets.rows import Column, Rows

# The marks apply to all of a page. Only so much of it is drawn.
_SHOWN_CHARACTERS = 20_000
_WHICH_PAGE = {
    "type": "object",
    "properties": {
        "page": {"type": "integer", "x-picker": {"kind": "post"}, "description": "Type to search."}
    },
    "required": ["page"],
}


async def make_from_page(screen: BaseScreen[Any]) -> str | None:
    """The id of the playbook, if one was saved."""
    about = "The playbook will draft pages like it. The page itself does not change."
    if not (answer := await fill_in(screen, "Make a playbook from a page", about, _WHICH_PAGE, {})):
        return None
    return await _make(screen.app, await screen.link.call(lambda site: page_original(site, answer["page"])))


async def make_from_session(app: BaseApp, session_id: str) -> str | None:
    return await _make(app, await app.link.call(lambda site: session_original(site, session_id)))


async def _make(app: BaseApp, original: Original) -> str | None:
    if (definition := await app.push_screen_wait(MarkScreen(original))) is None:
        return None
    for remark in original.remarks:
        app.notify(remark, severity="warning")
    saved = await app.push_screen_wait(EditorScreen(None, definition))
    return saved.id if saved else None


class MarkScreen(BaseScreen[Definition | None]):
    TITLE = "Mark the words that vary"
    BINDINGS = [
        *bindings("marking"),
        *(
            Binding(key, f"scroll('{way}')", show=False)
            for key, way in (("pageup", "up"), ("pagedown", "down"))
        ),
    ]
    AUTO_FOCUS = "TextBox"
    HELP = """
    Type words that should differ from run to run, such as a city, and press Enter to name their input.

    They are replaced wherever they appear as whole words: in text, captions, links and blocks' settings.
    Class names and the addresses of images stay as they are.
    """
    DEFAULT_CSS = """
    MarkScreen {
        #typing { height: 3; }
        Details { height: 1fr; }
        Rows { height: auto; min-height: 3; max-height: 8; }
    }
    """

    def __init__(self, original: Original) -> None:
        super().__init__()
        self._original = original
        self._passages = original.passages()
        self._marks: list[Mark] = []
        self._places: dict[Mark, int] = {}
        self._box = TextBox(placeholder="Words that vary, such as a city or a name")
        self._typing = Container(self._box, id="typing", classes="pane")
        self._typing.border_title = "Words"
        self._text = Details(classes="pane")
        self._rows: Rows[Mark] = Rows(
            Column("", lambda mark: line(mark.name, "$accent")),
            Column("", lambda mark: mark.words, share=2),
            Column("", lambda mark: line(count(self._places[mark], "place"), MUTED), width=13, right=True),
            empty="None yet. Type some words above, and press Enter.",
            classes="pane",
        )
        self._rows.border_title = "Inputs"

    def compose_body(self) -> ComposeResult:
        yield from (self._typing, self._text, self._rows)

    def on_mount(self) -> None:
        self._show()

    async def may_leave(self) -> bool:
        return not self._marks or await confirm(self, "Leave?", "The marks will be lost.", "Leave")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "unmark" or (bool(self._marks) and self._rows.has_focus)

    def on_input_changed(self) -> None:
        self._show()

    def on_input_submitted(self) -> None:
        self.action_mark() if self._box.value.strip() else self.action_done()

    @task
    async def action_mark(self) -> None:
        if not (words := self._box.value.strip()):
            return
        if not self._original.playbook([*self._marks, mark := Mark("words", words)])[1][mark]:
            raise RespiraError(
                "respira_words_not_found",
                "Those words are not there.",
                hint="Upper and lower case must match.",
            )
        taken = [*self._original.inputs, *(mark.name for mark in self._marks)]
        name = await prompt(
            self,
            "Name the input",
            f"What “{words}” stands for, such as city.",
            value=free_name("text", taken),
            check=lambda name: mark_fault(Mark(name, words)),
        )
        if name:
            self._box.value = ""
            self._set_marks([*self._marks, Mark(name, words)])

    def action_unmark(self) -> None:
        self._set_marks([mark for mark in self._marks if mark is not self._rows.current])

    def action_done(self) -> None:
        self.dismiss(self._original.playbook(self._marks)[0])

    def action_scroll(self, way: str) -> None:
        (self._text.scroll_page_up if way == "up" else self._text.scroll_page_down)(animate=False)

    def _set_marks(self, marks: list[Mark]) -> None:
        self._marks, self._places = marks, self._original.playbook(marks)[1]
        self._rows.show(marks)
        self._show()
        self.refresh_bindings()

    def _show(self) -> None:
        typed = self._box.value.strip()
        looks = [(words_pattern(mark.words), "bold underline $accent") for mark in self._marks]
        looks += [(words_pattern(typed), "reverse")] if typed else []
        entries, room = [], _SHOWN_CHARACTERS
        for name, text in self._passages:
            if room > 0:
                entries.append((name, _highlighted(text[:room], looks)))
            room -= len(text)
        self._text.show(entries, self._original.label)
        found = sum(len(looks[-1][0].findall(text)) for _, text in self._passages) if typed else 0
        self._typing.border_subtitle = (
            f"{count(found, 'time')} in the text · enter marks them" if typed else ""
        )


def _highlighted(text: str, looks: list[tuple[re.Pattern[str], str]]) -> Content:
    content = block(text)
    for pattern, style in looks:
        content = content.highlight_regex(pattern, style=style)
    return content
