import json

import pytest

from respira_tui.starters import starters


@pytest.fixture
def case_study():
    return starters()["case-study-create"]


@pytest.fixture
def save(tmp_path):
    def write(definition, name=None):
        file = tmp_path / (name or f"{definition['id']}.json")
        file.write_text(json.dumps(definition))
        return file

    return write
