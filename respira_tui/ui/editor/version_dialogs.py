"""Dialogs that compare two versions of a playbook."""

from functools import cache

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, VerticalScroll
from textual.widgets import Button, Static

from respira_tui.formats import relative
from respira_tui.playbook.editing.differences import differences, in_brief
from respira_tui.playbook.format.models import Definition, Playbook, Version
from respira_tui.ui.dialogs import Dialog
from respira_tui.ui.text import MUTED, block, line
from respira_tui.ui.widgets.controls import Buttons, button
from respira_tui.ui.widgets.differences import describe
from respira_tui.ui.widgets.rows import Column, Rows


def _pane(title: str, body: Static) -> VerticalScroll:
    pane = VerticalScroll(body, classes="pane")
    pane.border_title = line(title)
    return pane


class ConflictDialog(Dialog[str]):
    """Answers `merge`, `mine` or `theirs`."""

    AUTO_FOCUS = "#cancel"
    DEFAULT_CSS = """
    ConflictDialog {
        #dialog { width: 110; height: 26; padding: 0 1; }
        #about { margin: 1 1 0 1; }
        Horizontal { height: 1fr; }
        #dialog .pane { padding: 0 1; background: $surface; }
        #dialog Buttons { margin-top: 0; }
    }
    """

    def __init__(
        self, base: Definition | None, mine: Definition, theirs: Playbook, *, can_merge: bool, is_new: bool
    ) -> None:
        title = f"The site already has {theirs.id}" if is_new else "Someone else changed this playbook"
        super().__init__(title, hint="tab, enter", danger=True)
        self._base, self._mine, self._theirs = base, mine, theirs
        self._can_merge, self._is_new = can_merge, is_new

    def compose_body(self) -> ComposeResult:
        theirs = self._theirs
        when = f" {relative(theirs.updated_at)}" if theirs.updated_at else ""
        advice = "You changed different things." if self._can_merge else "Theirs stays among the versions."
        advice = "To keep both, cancel and change the id." if self._is_new else advice
        yield Static(block(f"{theirs.updated_by} saved version {theirs.version}{when}. {advice}"), id="about")
        with Horizontal():
            if self._base is None:
                yield _pane(
                    "From theirs to yours", Static(describe(differences(theirs.definition, self._mine)))
                )
            else:
                yield _pane("Their changes", Static(describe(differences(self._base, theirs.definition))))
                yield _pane("Your changes", Static(describe(differences(self._base, self._mine))))
        with Buttons():
            yield button("Cancel", "cancel")
            if self._can_merge:
                yield button("Save both", "merge", "primary")
            yield button("Take theirs", "theirs")
            yield button("Save mine over it", "mine", "error")

    def on_mount(self) -> None:
        self.offer_letters({"merge": "b", "theirs": "t", "mine": "M", "cancel": "n"})

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.answer(None if event.button.id == "cancel" else event.button.id)


class VersionsDialog(Dialog[Version]):
    BINDINGS = [Binding("enter", "choose", show=False)]
    DEFAULT_CSS = """
    VersionsDialog {
        #dialog { width: 110; height: 92%; padding: 0 1; }
        Rows { max-height: 35%; margin-top: 1; }
        #dialog .pane { height: 1fr; padding: 0 1; background: $surface; }
    }
    """

    def __init__(self, versions: list[Version], current: Definition) -> None:
        super().__init__("Versions", hint="↑↓ move · tab scroll · enter bring it back · esc close")
        self._versions, self._current = versions, current
        self._news = cache(self._what_changed)
        self._rows: Rows[Version] = Rows(
            Column("", lambda version: str(version.version), width=3, right=True),
            Column("", lambda version: self._news(version.version), share=4),
            Column("", lambda version: line(version.saved_by, MUTED)),
            Column("", lambda version: line(relative(version.saved_at), MUTED), width=12),
        )
        self._changes = Static()

    def compose_body(self) -> ComposeResult:
        yield self._rows
        yield _pane("Bringing it back would change", self._changes)

    def on_mount(self) -> None:
        self._rows.styles.height = len(self._versions)
        self._rows.show(self._versions)

    def _what_changed(self, number: int) -> str:
        kept = {version.version: version.definition for version in self._versions}
        if number - 1 not in kept:
            return "Created" if number == 1 else "The oldest that is kept"
        return in_brief(differences(kept[number - 1], kept[number])) or "Saved with no change"

    def on_rows_moved(self) -> None:
        if version := self._rows.current:
            self._changes.update(describe(differences(self._current, version.definition)))

    def on_rows_chosen(self) -> None:
        self.action_choose()

    def action_choose(self) -> None:
        self.answer(self._rows.current)
