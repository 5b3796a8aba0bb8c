"""The test cases that come with the starters."""

from pathlib import Path

from respira_tui import starters

FOLDER = Path(starters.__file__).parent


def test_each_starter_has_cases_and_passes_them(cli):
    beside = {path.name.removesuffix(".test.json") for path in FOLDER.rglob("*.test.json")}
    assert beside == set(starters.starters(plugins=True))
    assert {case["status"] for case in cli("test", FOLDER, "--json", expect=0).json} == {"passed"}
