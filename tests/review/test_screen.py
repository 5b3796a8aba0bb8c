"""An agent proposes through a real MCP server, and a person reviews by keyboard."""

import httpx

from respira_tui.site import proposals
from tests.agents.clients import over_stdio
from tests.support.playbooks import new_post, playbook
from tests.ui.scenes import retitle, titles


async def test_an_agent_proposes_and_a_person_approves_and_restores(wordpress, site, open_ui):
    def page():
        return httpx.get(f"{wordpress.url}/?page_id=2", trust_env=False, follow_redirects=True).text

    # A visit writes a few rows of its own.
    assert "Sample Page" in page()
    before = wordpress.dump()
    async with open_ui(site) as ui, over_stdio(wordpress, "rest", "legacy", "--mode", "propose") as agent:
        text = "<p>Call [us] on 555 0100.</p>"
        made = await agent.call(
            "respira_update_page", id=2, title="Contact", content=text, reason="New number"
        )
        await ui.see("1 to review", "admin (mcp) proposes")
        other = await agent.call("respira_update_post", id=1, status="draft")
        assert (made["status"], wordpress.dump()) == ("proposed", before)

        await ui.press("v")
        await ui.see("2 to review", "New number", "Sample Page → Contact")
        await ui.snapshot("review")
        await ui.press("n")
        await ui.see("publish → draft")
        await ui.press("x")
        await ui.see("Why?")
        await ui.type("Keep it\n")
        await ui.see("1 to review", "Sample Page → Contact")
        await ui.press("a")
        await ui.see("Approve Update")
        await ui.press("tab", "enter")
        await ui.see("Nothing waits for review.")
        await ui.gone("to review")
        assert "Call [us] on 555 0100." in page()

        assert (await agent.call("respira_get_proposal", proposal_id=other["proposal_id"]))[
            "decision_reason"
        ] == "Keep it"
        answer = await agent.call("respira_get_proposal", proposal_id=made["proposal_id"])
        assert (answer["status"], answer["result"]["title"]) == ("approved", "Contact")
        refused = await agent.refusal("respira_restore_session", session_id=answer["session_id"])
        assert refused["code"] == "respira_not_in_this_mode"

        ui.app.clear_notifications()
        await ui.press("escape", "h")
        await ui.see("Proposed by")
        await ui.press("r")
        await ui.see("This takes back")
        await ui.press("tab", "enter")
        await ui.see("Restored 1 object")
    assert ("555 0100" in page(), wordpress.dump()) == (False, before)


async def test_a_stale_proposal_shows_its_new_diff(wordpress, site, open_ui):
    proposals.propose(site, tool="respira_update_post", args={"id": 1, "title": "Proposed"})
    async with open_ui(site) as ui:
        await ui.press("v")
        await ui.see("Hello world! → Proposed")
        retitle(wordpress, "Theirs")
        for shown in ("Theirs → Proposed", "Nothing waits"):
            assert titles(wordpress) == ["Theirs"]
            await ui.press("a")
            await ui.see("Approve Update")
            await ui.press("tab", "enter")
            await ui.see(shown)
            await ui.settle()
    assert titles(wordpress) == ["Proposed"]


async def test_a_user_under_review_proposes_from_the_run_screen(wordpress, site, open_ui):
    site.create(playbook(new_post()))
    wordpress.add_user("kim", "editor")
    proposals.set_review(site, "kim", required=True)
    async with open_ui(wordpress.connect(user="kim")) as ui:
        await ui.press("p")
        await ui.settle()
        await ui.press("ctrl+t")
        await ui.see("a run would change 1 object")
        await ui.press("v")
        await ui.see("Why?")
        await ui.type("Please\n")
        await ui.see("◇ Proposed", "1 waiting")
        await ui.press("a")
        await ui.settle()
        await ui.press("ctrl+r")
        await ui.see("◇ Proposed", "2 waiting")
    assert ([one.reason for one in proposals.listed(site)], titles(wordpress)) == (
        ["Please", ""],
        ["Hello world!"],
    )
