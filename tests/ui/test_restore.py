from contextlib import asynccontextmanager

import pytest

from tests.ui.scenes import REBRAND, retitle, titles

AFTER = ["Hello from Acme", "Acme is here"]


@pytest.fixture
def after_a_run(site, open_ui):
    @asynccontextmanager
    async def opened():
        site.create(REBRAND)
        site.run("rebrand", {"name": "Acme"})
        async with open_ui(site) as ui:
            await ui.press("h")
            await ui.see("▌✓ Rebrand")
            await ui.press("enter")
            await ui.see("✓ Succeeded", "r Restore")
            yield ui

    return opened


async def test_a_reflex_enter_restores_nothing(wordpress, after_a_run):
    async with after_a_run() as ui:
        await ui.snapshot("session")
        await ui.press("r")
        await ui.see("This takes back", "Hello from Acme → Hello world!")
        await ui.snapshot("plan")
        await ui.press("enter")
        await ui.gone("This takes back")
        await ui.press("r", "enter", "enter")
        await ui.settle()
    assert titles(wordpress) == AFTER


async def test_skipping_a_conflict_keeps_later_work(wordpress, after_a_run):
    async with after_a_run() as ui:
        retitle(wordpress, "The client's own title")
        await ui.press("r")
        await ui.see("⚠ conflict", "Nothing has been restored", "Skip 1", "→ The client's own title")
        await ui.snapshot("conflict")
        await ui.press("tab", "enter")
        await ui.see("↺ 2 of 3 restored")
        assert titles(wordpress) == ["The client's own title"]

        await ui.press("r")
        await ui.see("This object changed", "Overwrite")
        assert "Skip" not in ui.text
        await ui.press("tab", "enter")
        await ui.see("↺ 3 restored")
    assert titles(wordpress) == ["Hello world!"]


async def test_work_done_while_the_dialog_is_open_is_not_overwritten(wordpress, site, after_a_run):
    async with after_a_run() as ui:
        await ui.press("r")
        await ui.see("This takes back")
        retitle(wordpress, "Just in time")
        await ui.press("tab", "enter")
        await ui.see("The site changed while this was open.", "1 of 3 objects")
        wordpress.php("update_option( 'blogdescription', 'Also just in time' );")
        await ui.press("left", "enter")
        await ui.see("2 of 3 objects")
        await ui.press("enter")
        await ui.gone("2 of 3 objects")
    assert titles(wordpress) == ["Just in time", "Acme is here"]


async def test_one_object_alone_and_then_undoing_that(wordpress, after_a_run):
    async with after_a_run() as ui:
        after = wordpress.dump()
        await ui.press("tab")
        await ui.see("o Restore one", "Hello world! → Hello from Acme")
        await ui.snapshot("diff")
        await ui.press("o")
        await ui.see("the changes to 1 object")
        await ui.press("tab", "enter")
        await ui.see("↺ 1 of 3 restored")
        assert titles(wordpress) == ["Hello world!", "Acme is here"]

        await ui.press("u")
        await ui.see("Undo ·", "the changes to 1 object")
        await ui.snapshot("undo")
        await ui.press("tab", "enter")
        await ui.see("3 changes")
        assert wordpress.dump() == after


async def test_mail_is_named_as_something_that_stays(wordpress, after_a_run):
    send = "wp_mail( 'boss@example.test', 'Changed', 'Look.' );"
    wordpress.mu_plugin("mailer", f"add_action( 'update_option_blogdescription', function () {{ {send} }} );")
    async with after_a_run() as ui:
        await ui.see("⚠ 1 cannot be undone")
        await ui.press("tab")
        await ui.see("Cannot be taken back")
        await ui.snapshot("effects")
        await ui.press("r")
        await ui.see("Stays: ⚠")


async def test_the_mouse_can_restore(wordpress, after_a_run):
    async with after_a_run() as ui:
        await ui.click("Restore")
        await ui.see("This takes back")
        await ui.pilot.click("#restore")
        await ui.see("Undo restore")
        await ui.click("esc Back")
        await ui.see("Sessions")
    assert titles(wordpress) == ["Hello world!"]
