from tests.ui.driver import open_ui

__all__ = ["open_ui"]
