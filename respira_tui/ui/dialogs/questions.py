"""Short questions: a choice of buttons, or one line of text."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.dom import DOMNode
from textual.suggester import Suggester
from textual.widgets import Button, Input, Static
from textual.widgets.button import ButtonVariant

from respira_tui.ui.dialogs.base import Dialog
from respira_tui.ui.text import block
from respira_tui.ui.widgets.controls import Buttons, TextBox, button

# Answers that lose or repeat work take a capital, which no slip of a finger gives.
_WITH_SHIFT = ("discard", "force", "restart")


async def choose(
    node: DOMNode,
    title: str,
    message: str | Content,
    answers: dict[str, str],
    *,
    danger: bool = False,
    no: str = "Cancel",
    likely: str = "cancel",
) -> str | None:
    """The chosen answer's key, or None for `no`.

    `likely` has the focus, so name only an answer that a reflex Enter may give without harm.
    """
    dialog = ChoiceDialog(title, message, answers, danger=danger, no=no)
    dialog.AUTO_FOCUS = f"#{likely}"  # type: ignore[misc]
    return await node.app.push_screen_wait(dialog)


async def confirm(
    node: DOMNode, title: str, message: str | Content, yes: str, *, danger: bool = False
) -> bool:
    return await choose(node, title, message, {"yes": yes}, danger=danger) == "yes"


async def prompt(
    node: DOMNode,
    title: str,
    message: str | Content = "",
    *,
    value: str = "",
    secret: bool = False,
    check: Callable[[str], str | None] | None = None,
    suggester: Suggester | None = None,
) -> str | None:
    """One line of text. `check` says what is wrong with it, if anything, and the dialog then stays open."""
    box = TextBox(value, password=secret, suggester=suggester)
    return await node.app.push_screen_wait(PromptDialog(title, message, box, check))


class ChoiceDialog(Dialog[str]):
    DEFAULT_CSS = "ChoiceDialog VerticalScroll { height: auto; max-height: 60vh; }"

    def __init__(
        self, title: str, message: str | Content, answers: dict[str, str], *, danger: bool, no: str
    ) -> None:
        super().__init__(title, hint="tab, enter", danger=danger)
        self._message = block(message) if isinstance(message, str) else message
        self._answers = answers
        self._no = no
        # Each button takes its label and six columns, and the frame six more.
        self.frame.styles.width = max(64, sum(len(label) + 6 for label in (no, *answers.values())) + 6)

    def compose_body(self) -> ComposeResult:
        yield VerticalScroll(Static(self._message), can_focus=False)
        with Buttons():
            yield button(self._no, "cancel")
            for position, (key, label) in enumerate(self._answers.items()):
                main: ButtonVariant = "error" if self.has_class("-danger") else "primary"
                yield button(label, key, "default" if position else main)

    def on_mount(self) -> None:
        letters = {"cancel": "n"}
        for position, (key, label) in enumerate(self._answers.items()):
            is_yes = not position and (len(self._answers) == 1 or self.has_class("-danger"))
            first, *others = label.lower().split()
            initials = [word[0] for word in (first, *(word for word in others if len(word) > 3))]
            free = [
                each
                for each in (*initials, *label.lower())
                if each.isalpha() and each not in letters.values()
            ]
            letters[key] = "y" if is_yes else free[0].upper() if key in _WITH_SHIFT else free[0]
        self.offer_letters(letters)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.answer(event.button.id if event.button.id in self._answers else None)


class PromptDialog(Dialog[str]):
    DEFAULT_CSS = """
    PromptDialog {
        #message { margin-bottom: 1; }
        #fault { color: $error; display: none; }
    }
    """

    def __init__(
        self, title: str, message: str | Content, box: TextBox, check: Callable[[str], str | None] | None
    ) -> None:
        super().__init__(title, hint="enter accept · esc cancel")
        self._message = block(message) if isinstance(message, str) else message
        self._box = box
        self._check = check
        self._fault = Static(id="fault")

    def compose_body(self) -> ComposeResult:
        if self._message:
            yield Static(self._message, id="message")
        yield self._box
        yield self._fault

    def on_input_changed(self) -> None:
        self._fault.display = False

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if fault := self._check and self._check(event.value):
            self._fault.update(block(f"✗ {fault}"))
            self._fault.display = True
        else:
            self.answer(event.value)
