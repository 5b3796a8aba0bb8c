"""A run on one saved site takes the values that were saved for it, on every front."""

import pytest

from respira_tui.site.targets import open_site
from tests.agents.clients import in_process
from tests.runs.scenes import cities, save_site


@pytest.fixture
def acme(wordpress, places):
    save_site("acme", wordpress, values={"city": "Aarau", "unrelated": 1})
    site = open_site("acme")
    yield site
    site.close()


def test_on_the_command_line(wordpress, acme, cli, sheet):
    def run(*args):
        return cli("run", "places", "--site", "acme", *args, expect=0)

    assert "From the values saved for acme: city" in run().stderr
    run("--arg", "city=Bern")
    run("--each", sheet("staff\n1\n"))
    run("--each", sheet("city\nChur\n", "cities.csv"))

    assert cities(wordpress) == ["Aarau", "Bern", "Aarau", "Chur"]


async def test_over_mcp(wordpress, acme):
    async with in_process(acme) as agent:
        await agent.call("playbook_places")
        await agent.call("respira_invoke_ability", ability="respira-playbooks/places")
        await agent.call("respira_run_playbook", playbook="places", args={"city": "Bern"})

    assert cities(wordpress) == ["Aarau", "Aarau", "Bern"]


async def test_in_the_form(wordpress, acme, open_ui):
    async with open_ui(lambda _: acme) as ui:
        await ui.see("Location posts")
        await ui.press("r")
        await ui.see("Aarau")
        await ui.press("ctrl+r")
        await ui.until(lambda: cities(wordpress) == ["Aarau"], "the run")
