"""Keys that arrive together, or before the site has answered."""

import threading

import pytest

from respira_tui.site.api import Site
from respira_tui.ui import typeahead
from respira_tui.ui.dialogs import confirm
from tests.ui.scenes import CASE_STUDY, REBRAND, playbook, update


@pytest.fixture
def slow_link(monkeypatch):
    """Reading a playbook waits until this is set."""
    answered, read = threading.Event(), Site.playbook
    monkeypatch.setattr(Site, "playbook", lambda *args, **more: answered.wait() and read(*args, **more))
    yield answered
    answered.set()


async def test_a_burst_acts_on_what_its_own_keys_chose(site, open_ui):
    site.create(CASE_STUDY)
    site.create(REBRAND)
    async with open_ui(site) as ui:
        await ui.burst(*"/rebr", "enter", *"Acme")
        await ui.see("Rebrand, in one go", "^r run", "Acme")
        await ui.burst("escape", "escape", "g", "j", "d")
        await ui.see("Delete rebrand?")
        await ui.burst("escape", "ctrl+p", *"history", "enter")
        await ui.see("› History")


async def test_a_burst_builds_a_step(site, open_ui):
    async with open_ui(site) as ui:
        name = ("n", *"Hello", "enter", "enter", "enter")
        await ui.burst(*name, *"update_post", "enter", "1", "tab", *"{{input.words", "enter", "ctrl+s")
        await ui.see("Saved hello")
    [step] = site.playbook("hello").definition["steps"]
    assert (step["tool"], step["args"]) == ("respira_update_post", {"id": 1, "title": "{{input.words}}"})


async def test_keys_ahead_of_a_form_fill_it_in_and_do_not_submit_it(site, open_ui, slow_link):
    async with open_ui(site) as ui:
        site.create(CASE_STUDY)
        await ui.see("never", "enter Run")
        await ui.type("\n\nquede\nfintech\n\n\n")
        slow_link.set()
        await ui.see("^r run", "fintech")
        await ui.settle()
        assert site.sessions() == []
        await ui.press("enter")
        await ui.see("quede case study")


async def test_a_question_that_has_not_shown_is_not_confirmed(site, open_ui):
    site.create(REBRAND)
    async with open_ui(site) as ui:
        await ui.burst("d", "tab", "enter", "y")
        await ui.see("Delete rebrand?")
        await ui.settle()
        assert len(site.playbooks()) == 1


async def test_typing_that_runs_into_a_question_does_not_answer_it(site, open_ui, monkeypatch):
    monkeypatch.setattr(typeahead, "TYPING_PAUSE_SECONDS", 60)
    site.create(REBRAND)
    async with open_ui(site) as ui:
        await ui.type("/reb")
        asking = ui.app.run_worker(confirm(ui.app, "Trust it?", "", "Trust"))
        await ui.see("y trust · n cancel")
        await ui.type("rany")
        await ui.settle()
        assert not asking.is_finished
        await ui.press("left", "y")
        assert await asking.wait()


async def test_a_preview_that_asks_nothing_starts_at_once(site, open_ui):
    site.create(playbook("retitle", "Retitle", update(title="New")))
    async with open_ui(site) as ui:
        await ui.press("p")
        await ui.see("a run would change 1 object")


async def test_a_key_that_the_role_may_not_use_says_why(wordpress, site, open_ui):
    site.create(REBRAND)
    wordpress.add_user("eve", "editor")
    async with open_ui(wordpress.connect(user="eve")) as ui:
        await ui.press("e")
        await ui.see("Edit", "needs an administrator", "eve")
        assert len(ui.app.screen_stack) == 1


async def test_escape_gives_up_on_a_site_that_does_not_answer(site, open_ui, slow_link, monkeypatch):
    monkeypatch.setattr(typeahead, "PATIENCE_SECONDS", 0)
    async with open_ui(site) as ui:
        site.create(CASE_STUDY)
        await ui.see("never", "enter Run")
        await ui.press("e", "q", "escape", "h")
        await ui.see("› History")
