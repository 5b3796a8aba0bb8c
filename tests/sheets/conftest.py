import pytest

from tests.ui.driver import open_ui

__all__ = ["open_ui"]


@pytest.fixture
def file(tmp_path):
    return tmp_path / "posts.csv"
