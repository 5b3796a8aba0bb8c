"""What a person sees of agents, Abilities and vendors' sites."""

from respira_tui.site.targets import open_site
from tests.agents.clients import in_process
from tests.agents.scenes import ANNOUNCE


async def test_an_open_ui_shows_an_agents_run_by_itself(wordpress, site, open_ui):
    before = wordpress.dump()
    async with open_ui(site) as ui, in_process(wordpress.connect("local", client="mcp")) as agent:
        await agent.call("respira_create_playbook", **ANNOUNCE)
        await ui.see("event-announce")
        await agent.call("playbook_event-announce", name="Fair")
        await ui.see("An agent, as admin", "Announce an event: 1 change.")
        ui.app.clear_notifications()
        await ui.press("h")
        await ui.see("MCP/local", "Fair is coming")
        await ui.press("r")
        await ui.see("This takes back")
        await ui.press("tab", "enter")
        await ui.see("Restored 1 object")
    assert wordpress.dump() == before


async def test_opting_abilities_in_and_out(shop, site, open_ui):
    def enabled():
        return [ability.name for ability in site.abilities() if ability.enabled]

    async with open_ui(site) as ui:
        await ui.press("A")
        await ui.see("0 of 7 opted in", "Clear [the] shelf")
        await ui.press("G", "up", "space")
        await ui.see("● shop/coupon", "Opt out", "What customers type.")
        await ui.snapshot("abilities")

        await ui.press("up", "up", "space")
        await ui.see("Let agents invoke shop/clear?")
        await ui.snapshot("destructive")
        await ui.press("enter")
        await ui.gone("Let agents invoke")
        assert enabled() == ["shop/coupon"]
        await ui.press("space")
        await ui.see("Let agents invoke")
        await ui.press("tab", "enter")
        await ui.see("● shop/clear", "never as a step")
        await ui.press("space")
        await ui.see("○ shop/clear")
    assert enabled() == ["shop/coupon"]


async def test_an_editor_only_looks(shop, site, open_ui):
    site.set_abilities(["shop/count"], enabled=True)
    shop.add_user("kim", "editor")
    async with open_ui(shop.connect(user="kim")) as ui:
        await ui.press("A")
        await ui.see("● shop/count")
        assert "shop/clear" not in ui.text
        assert "Opt out" not in ui.text


async def test_a_vendors_site(vendor, open_ui):
    vendor.playbooks["event-announce"] = dict(ANNOUNCE)
    async with open_ui(lambda prompter: open_site(vendor.url, prompter=prompter, client="ui")) as ui:
        await ui.see("Vendor Site", "API key", "Drafts a post")
        await ui.press("p")
        await ui.see("cannot preview")
        await ui.press("A")
        await ui.see("Unavailable.", "its own page")
        await ui.press("escape")
        ui.app.clear_notifications()

        await ui.press("enter")
        await ui.see("Porto")
        await ui.type("Fair")
        await ui.press("ctrl+r")
        await ui.see("✓ Succeeded", "post_id", "does not list them", "Restore")
        await ui.press("r")
        await ui.see("overwrite later edits")
        await ui.press("tab", "enter")
        await ui.see("↺ restored")
        assert vendor.restored == ["Run_1"]

        await ui.press("escape")
        await ui.see("Playbooks")
        await ui.press("h")
        await ui.see("lists no sessions", "Announce an event")
        ui.app.clear_notifications()
        await ui.press("escape", "e")
        await ui.see("Create post:", "no problems")
        await ui.press("enter", "end", "!", "ctrl+s")
        await ui.see("saved, version 2")
    assert vendor.playbooks["event-announce"] == ANNOUNCE | {"label": "Announce an event!"}
