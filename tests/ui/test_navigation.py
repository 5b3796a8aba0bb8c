"""Ways from one screen to another that go through the app."""


async def test_a_session_of_calls_opens_in_the_editor(site, open_ui):
    site.call("respira_create_custom_post", {"type": "page", "title": "Plumbing in Austin"})
    async with open_ui(site) as ui:
        await ui.press("h")
        await ui.see("▌✓")
        await ui.press("M")
        await ui.see("Mark the words that vary", "Plumbing in Austin")
        await ui.press("ctrl+s")
        await ui.see("no problems")
        await ui.press("ctrl+s")
        await ui.until(site.playbooks)
    (step,) = site.full_playbooks()[0].definition["steps"]
    assert step["args"]["title"] == "Plumbing in Austin"
