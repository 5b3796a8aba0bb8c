import pytest

from respira_tui.ui.playbooks import library
from tests.ui.driver import open_ui
from tests.ui.scenes import CASE_STUDY

__all__ = ["open_ui"]


@pytest.fixture(autouse=True)
def _one_starter(monkeypatch):
    """So that a new starter changes no snapshot."""
    monkeypatch.setattr(library, "starters", lambda plugins=False: {CASE_STUDY["id"]: CASE_STUDY})
