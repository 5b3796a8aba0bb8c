"""The run form."""

from collections.abc import Sequence
from textwrap import shorten
from typing import Any, Literal, NamedTuple

from textual.app import ComposeResult
from textual.widgets import Button, Static

from respira_tui.playbook.format.fields import titled
from respira_tui.playbook.format.models import Definition, Problem
from respira_tui.playbook.format.pointers import get_object, get_text
from respira_tui.ui.actions import bindings
from respira_tui.ui.dialogs import Dialog
from respira_tui.ui.forms import SchemaForm
from respira_tui.ui.forms.searches import Search
from respira_tui.ui.text import MUTED, block, line
from respira_tui.ui.widgets.controls import Buttons, button

Mode = Literal["run", "preview"]

_LONGEST_ABOUT = 195  # three rows


class Request(NamedTuple):
    mode: Mode | None  # None when the form was closed
    args: dict[str, Any]


class InputsDialog(Dialog[Request]):
    HELP = """
    The playbook's inputs; * marks those it needs. Enter moves to the next field, and on from the last.

    Preview shows what would change and writes nothing. Run makes the changes, as one session that you can
    restore.

    To fill these in from each row of a spreadsheet, choose Bulk run in the list of playbooks.
    """
    BINDINGS = bindings("inputs")
    DEFAULT_CSS = """
    InputsDialog {
        background: $background 85%;
        &:ansi { background: ansi_default; }
        #dialog { width: 76; padding: 1 1 0 1; }
        &.-tall #dialog { padding: 1 1; }
        #about { max-height: 3; margin: 0 1 1 1; }
        #refusal { max-height: 4; margin: 0 1 1 1; }
        SchemaForm { max-height: 55vh; }
        &.-refused SchemaForm { max-height: 45vh; }
        Buttons { padding: 0 1; }
    }
    """

    def __init__(
        self,
        definition: Definition,
        args: dict[str, Any],
        *,
        mode: Mode,
        can_run: bool,
        search: Search,
        refusal: str = "",
        problems: Sequence[Problem] = (),
    ) -> None:
        super().__init__(get_text(definition, "label") or get_text(definition, "id") or "New playbook")
        self._about = get_text(definition, "description")
        self._definition = definition
        self._mode = mode
        self._can_run = can_run
        self._refusal = refusal
        self.set_class(bool(refusal), "-refused")
        self._problems = problems
        self._form = SchemaForm(titled(get_object(definition, "input_schema")), args, search=search)

    def compose_body(self) -> ComposeResult:
        if self._refusal:
            yield Static(block(f"✗ {self._refusal}", "$error"), id="refusal")
        elif barred := self.link.why_barred(self._definition):
            yield Static(block(f"⚠ {barred}", "$warning"), id="refusal")
        elif self._about:
            yield Static(block(shorten(self._about, _LONGEST_ABOUT, placeholder=" …"), MUTED), id="about")
        yield self._form
        # Tab from the last field reaches the button that the user came for.
        modes = sorted(("run", "preview") if self._can_run else ("preview",), key=lambda m: m != self._mode)
        labels = {"run": "Run on production" if self.link.is_production else "Run", "preview": "Preview"}
        buttons = [
            button(labels[mode], mode, "primary" if mode == self._mode else "default") for mode in modes
        ]
        yield Buttons(*buttons, button("Cancel", "cancel"))

    def on_mount(self) -> None:
        key = self.app.key_for
        hints = [f"{key('inputs.run')} run"] * self._can_run + [
            f"{key('inputs.preview')} preview",
            "esc cancel",
        ]
        self.frame.border_subtitle = line(" · ".join(hints))
        self._form.focus_first()
        self.set_focus(self._form)
        if self._problems:
            self._form.show_problems(self._problems)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "run" or self._can_run

    def on_schema_form_submitted(self) -> None:
        if self._mode == "preview" or not (self.link.is_production or self.app.typeahead.is_early):
            self._start(self._mode)
        elif self._form.check():
            # One Enter too many must not write to a live site, or submit a form that nobody has seen.
            self.query_one("#run").focus()

    async def on_button_pressed(self, event: Button.Pressed) -> None:
        await self.run_action("close" if event.button.id == "cancel" else event.button.id or "")

    def action_run(self) -> None:
        self._start("run")

    def action_preview(self) -> None:
        self._start("preview")

    def action_close(self) -> None:
        self.answer(Request(None, self._form.values))

    def _start(self, mode: Mode) -> None:
        if self._form.check():
            self.answer(Request(mode, self._form.values))
