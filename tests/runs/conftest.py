import pytest

from tests.runs.scenes import PLACES
from tests.ui.driver import open_ui

__all__ = ["open_ui"]


@pytest.fixture
def places(site):
    return site.create(PLACES)


@pytest.fixture
def sheet(tmp_path):
    def write(content, name="rows.csv"):
        file = tmp_path / name
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    return write
