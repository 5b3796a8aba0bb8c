"""Forms made from a JSON Schema."""

from respira_tui.ui.forms.form import SchemaForm

__all__ = ["SchemaForm"]
