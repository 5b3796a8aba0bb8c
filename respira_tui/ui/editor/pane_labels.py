"""The text on the borders of the editor's two panes."""

from textual.content import Content
from textual.widget import Widget

from respira_tui.formats import count
from respira_tui.ui.editor.document import Document
from respira_tui.ui.editor.host import EditorHost
from respira_tui.ui.text import MUTED, dotted, line


class PaneLabels:
    def __init__(self, document: Document, host: EditorHost, outline: Widget, form: Widget) -> None:
        self._document = document
        self._host = host
        self._outline = outline
        self._form = form
        self._shown: dict[tuple[Widget, str], Content] = {}

    def update(self, check_error: str) -> None:
        """`check_error` says why the playbook could not be checked, if it could not."""
        self._set(self._outline, "border_title", line("Playbook"))
        self._set(self._outline, "border_subtitle", self._save_status())
        self._set(self._form, "border_title", line(self._host.edited_node.kind.capitalize()))
        if check_error:
            self._set(self._form, "border_subtitle", line(f"⚠ not checked: {check_error}", "$warning"))
        elif self._document.analysed is not None:
            self._set(self._form, "border_subtitle", self._check_status())

    def _save_status(self) -> Content:
        if self._document.unsaved:
            return line("● unsaved", "$warning")
        saved = self._document.saved
        return line(f"saved, version {saved.version}" if saved else "new", MUTED)

    def _check_status(self) -> Content:
        document = self._document
        if not document.problems:
            return line("✓ no problems" if document.saved or document.unsaved else "", "$success")
        problems = line(f"✗ {count(len(document.problems), 'problem')}", "$error")
        return dotted(problems, line(f"{self._host.app.key_for('editor.next_problem')} next", MUTED))

    def _set(self, pane: Widget, name: str, label: Content) -> None:
        # Setting a label repaints its whole pane.
        if self._shown.get((pane, name)) != label:
            self._shown[pane, name] = label
            setattr(pane, name, label)
