from respira_tui.site.saved.credentials import Credentials
from respira_tui.site.saved.sites import SavedSite, add_site
from tests.support.two_sites import Session, shift_ids


async def test_history_promotes_a_session_without_its_conflicts(site, make_wordpress, open_ui):
    live = make_wordpress()
    shift_ids(live)
    theirs, session = Session(live.connect()), Session(site)
    theirs("update_page", id=2, title="Retitled live")
    session("update_page", id=2, title="About us")
    session("update_post", id=1, title="Welcome")
    session.page("Our team", content="All of us")
    async with open_ui(site) as ui:
        await ui.press("h")
        await ui.see("Update a page and more")
        await ui.press("p")
        await ui.see("Save one under Sites.")
        add_site(SavedSite("live", live.url, user="admin"), Credentials(live.password()))
        await ui.press("p")
        await ui.see("Promote to which site?")
        await ui.press("enter")
        await ui.see("1 object cannot be promoted to live.", "Sample Page → Retitled live")
        await ui.press("tab", "enter")
        await ui.see("This changes 2 objects on live.", "Hello world! → Welcome", 'New page "Our team"')
        assert theirs("read_post", id=1)["title"] == "Hello world!"
        await ui.press("tab", "enter")
        await ui.see("Promoted to live.")
    assert (theirs("read_post", id=1)["title"], theirs("read_page", id=2)["title"]) == (
        "Welcome",
        "Retitled live",
    )
    assert theirs("list_pages", search="Our team")["total"] == 1


async def test_it_asks_what_an_unclear_number_is(site, make_wordpress, open_ui):
    live = make_wordpress()
    shift_ids(live)
    theirs, session = Session(live.connect()), Session(site)
    here, there = Session(site).page("About")["id"], theirs.page("About")["id"]
    session("update_post", id=1, content=f"[teaser id={here}] [chart id={here}]")
    add_site(SavedSite("live", live.url, user="admin"), Credentials(live.password()))
    async with open_ui(site) as ui:
        await ui.press("h")
        await ui.see("Update a post")
        await ui.press("p")
        await ui.see("Promote to which site?")
        await ui.press("enter")
        await ui.see("Is the number in teaser.id the id of a post?", "Yes, translate", "Leave out")
        await ui.press("y")
        await ui.see("Is the number in chart.id the id of a post?")
        await ui.press("a")
        await ui.see("This changes 1 object on live.")
        await ui.press("tab", "enter")
        await ui.see("Promoted to live.")
    assert theirs("read_post", id=1)["content"] == f"[teaser id={there}] [chart id={here}]"
