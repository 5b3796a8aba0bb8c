"""A dialog that asks for the values of a small form."""

from typing import Any

from textual.app import ComposeResult
from textual.dom import DOMNode
from textual.widgets import Static

from respira_tui.playbook.format.fields import titled
from respira_tui.playbook.format.models import Schema
from respira_tui.ui.dialogs import Dialog
from respira_tui.ui.forms.form import SchemaForm
from respira_tui.ui.text import MUTED, block


async def fill_in(
    node: DOMNode, title: str, about: str, schema: Schema, values: dict[str, Any]
) -> dict[str, Any] | None:
    return await node.app.push_screen_wait(FormDialog(title, about, schema, values))


class FormDialog(Dialog[dict[str, Any]]):
    DEFAULT_CSS = """
    FormDialog {
        #dialog { width: 76; padding: 1 1; }
        Static { margin: 0 1 1 1; }
        SchemaForm { max-height: 55vh; }
    }
    """

    def __init__(self, title: str, about: str, schema: Schema, values: dict[str, Any]) -> None:
        super().__init__(title, hint="enter next · ^s accept · esc cancel")
        self._about = about
        self._form = SchemaForm(titled(schema), values, search=lambda *a, **k: self.link.site.search(*a, **k))

    def compose_body(self) -> ComposeResult:
        yield Static(block(self._about, MUTED))
        yield self._form

    def on_schema_form_submitted(self) -> None:
        self.key_ctrl_s()

    def key_ctrl_s(self) -> None:
        if self._form.check():
            self.answer(self._form.values)
