"""From an empty site to a run and back, by keyboard."""

import pytest

from tests.ui.scenes import CASE_STUDY, titles


async def test_add_a_starter_run_it_and_restore_it(wordpress, site, open_ui):
    before = wordpress.dump()
    async with open_ui(site) as ui:
        await ui.see("Playbooks", "No playbooks on this site yet", "Create Case Study")
        await ui.snapshot("empty")

        await ui.press("enter")
        await ui.see("case-study-create", "never", "respira-playbooks/")
        await ui.snapshot("list")

        await ui.press("enter")
        await ui.see("^r run", "Client")
        await ui.type("AcmeBank\nfintech")
        await ui.snapshot("form")

        await ui.press("enter")
        await ui.see("✓ Succeeded", "AcmeBank case study", "post_id", "r Restore")
        assert titles(wordpress) == ["Hello world!", "AcmeBank case study"]
        await ui.snapshot("finished")

        await ui.press("tab")
        await ui.see("How AcmeBank works in fintech.")

        await ui.press("r")
        await ui.see("This takes back", "− remove")
        await ui.snapshot("restore")

        await ui.press("tab", "enter")
        await ui.see("restored", "Undo restore")
        assert wordpress.dump() == before
        await ui.snapshot("restored")

        await ui.press("escape")
        await ui.see("today 09:30")


@pytest.mark.parametrize("kind", ["ssh", "local"])
async def test_the_same_over_a_pipe(wordpress, open_ui, kind):
    site = wordpress.connect(kind)
    site.create(CASE_STUDY)
    before = wordpress.dump()
    async with open_ui(site) as ui:
        await ui.see("admin via SSH" if kind == "ssh" else "admin via local", "case-study-create")
        await ui.press("enter")
        await ui.see("^r run", "Client")
        await ui.type("AcmeBank\n\n")
        await ui.see("✓ Succeeded", "r Restore", "UI/SSH" if kind == "ssh" else "UI/local")
        assert titles(wordpress)[-1] == "AcmeBank case study"
        await ui.press("r")
        await ui.see("This takes back")
        await ui.press("tab", "enter")
        await ui.see("Undo restore")
    assert wordpress.dump() == before
