"""Schedules in the UI."""

from respira_tui.site import schedules
from tests.schedules.clock import later, page
from tests.schedules.test_times import BANNER, DAY, only


async def test_a_banner_is_scheduled_by_keyboard_and_its_conflict_is_shown(wordpress, site, open_ui):
    site.create(BANNER)
    async with open_ui(site) as ui:
        await ui.press("t")
        await ui.see("Nothing is scheduled.")
        await ui.press("n")
        await ui.see("Schedule a playbook")
        await ui.press("enter")
        await ui.see("Once, at a time", "When: Post is published")
        await ui.press("enter")
        await ui.see("Times are the site's")
        await ui.type("soon\n+2 days")
        await ui.press("ctrl+s")
        await ui.see("The inputs of each run.")
        await ui.press("ctrl+s")
        await ui.see('"soon" is not a time.')
        await ui.press("ctrl+u")
        await ui.type("+1 day")
        await ui.snapshot("when")
        await ui.press("ctrl+s")
        await ui.see("The inputs of each run.")
        await ui.press("ctrl+s")
        await ui.see("A run now would change 2 objects.", "Restores on")
        await ui.snapshot("question")
        await ui.press("tab", "enter")
        await ui.see("● Banner")
        await ui.press("space")
        await ui.see("‖ Banner")
        await ui.press("space")
        await ui.see("● Banner")

        later(wordpress, DAY + 60)
        assert "Sale now on" in page(wordpress, "/sample-page/")
        wordpress.php("wp_update_post( array( 'ID' => 2, 'post_title' => 'Theirs' ) );")
        later(wordpress, 2 * DAY)
        await ui.see("Scheduled: Banner", "✗ Banner")
        await ui.snapshot("conflict")
        await ui.press("enter")
        await ui.see("1 of 2 restored", "admin · Schedule")


async def test_a_session_is_set_to_be_restored_and_then_kept(wordpress, site, open_ui):
    site.create(BANNER)
    session_id = site.run("banner", {}).session_id
    async with open_ui(site) as ui:
        await ui.press("h")
        await ui.see("✓ Banner")
        await ui.press("t")
        await ui.see("Restore Banner later")
        await ui.type("+3 days\n")
        await ui.see("Restores on")
        assert only(site).session_id == session_id
        await ui.press("escape", "t")
        await ui.see("● Banner")
        await ui.press("d")
        await ui.see("will not be restored")
        await ui.press("tab", "enter")
        await ui.see("Nothing is scheduled.")
    assert schedules.listed(site).schedules == []
