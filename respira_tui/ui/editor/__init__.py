"""The playbook editor."""

from respira_tui.ui.editor.screen import EditorScreen

__all__ = ["EditorScreen"]
