from respira_tui.ui.sessions import history, reading
from tests.ui.scenes import CASE_STUDY, REBRAND, create, playbook, titles, update


async def test_history_follows_the_site_and_restores_anyones_session(wordpress, site, open_ui):
    site.create(REBRAND)
    site.create(CASE_STUDY)
    site.create(playbook("bad", "Mistake", create("One"), update(9999, title="Two")))
    wordpress.add_user("agent", "editor")
    agent = wordpress.connect(user="agent", client="mcp")
    async with open_ui(site) as ui:
        await ui.press("h")
        await ui.see("Nothing has run yet.")
        await ui.snapshot("empty")
        site.run("rebrand", {"name": "Acme"})
        await ui.see("▌✓ Rebrand")
        site.run("bad", {})
        await ui.see("✗ Mistake")
        agent.run("case-study-create", {"client_name": "Globex"})
        await ui.see("Create Case Study", "agent", "MCP/REST", "▌✓ Rebrand")

        await ui.press("P")
        await ui.see("★ Rebrand", "never: it is pinned")
        assert site.sessions(playbook="rebrand")[0].pinned

        await ui.press("home", "r")
        await ui.see("This takes back")
        await ui.press("tab", "enter")
        await ui.see("↺ 1 restored", "Restored by", "Undo restore", '"Globex case')
        assert "Globex case study" not in titles(wordpress)
        await ui.until(lambda: len(ui.app.screen.query_one("Rows").items) == 4, "the restore's own session")
        await ui.snapshot("sessions")

        await ui.press("home", "enter")
        await ui.see("A restore has no steps.", "u Undo restore")
        await ui.snapshot("a-restore")

        await ui.press("escape", "escape", "end", "H")
        await ui.see("Sessions of rebrand", "★ Rebrand")
        assert "Mistake" not in ui.text
        await ui.press("a")
        await ui.see("Mistake")


async def test_older_sessions_load_as_one_scrolls(site, open_ui, monkeypatch):
    monkeypatch.setattr(history, "PAGE", 4)
    site.create(CASE_STUDY)
    site.create(REBRAND)
    site.run("rebrand", {"name": "Acme"}, run_id="the-oldest")
    for number in range(30):
        site.run("case-study-create", {"client_name": f"Client {number}"})
    async with open_ui(site) as ui:
        await ui.press("h")
        await ui.see("+ ─╯")
        while "▌✓ Rebrand" not in ui.text:
            await ui.press("end")
            await ui.settle()
        await ui.see(" 31 ─╯")
        site.restore("the-oldest")
        await ui.see(" 32 ─╯", "▌✓ Rebrand", "↺ 3 restored")

        await ui.type("/")
        await ui.see("Find a session")
        await ui.type("the-old\n")
        await ui.see("Audit trail", "Acme")


async def test_a_batch_shows_every_run_and_change(site, open_ui, monkeypatch):
    monkeypatch.setattr(reading, "RUNS_PER_PAGE", 2)
    monkeypatch.setattr(reading, "CHANGES_PER_PAGE", 2)
    version = site.create(CASE_STUDY).version
    rows = {f"batch-row-{number}": {"client_name": f"Client {number}"} for number in range(1, 6)}
    site.run_rows("case-study-create", "the-batch", rows, version=version)
    async with open_ui(site, (120, 40)) as ui:
        await ui.press("h")
        await ui.see("▌✓")
        await ui.press("enter")
        await ui.see("5 changes", "Run 1", '"Client 5 case study"')
        await ui.settle()
        await ui.press("end")
        await ui.see("Run 5")


async def test_a_step_keeps_its_own_label(site, open_ui):
    site.create(playbook("news", "News", create("A") | {"label": "Draft the teaser"}))
    site.run("news", {})
    site.delete("news")
    async with open_ui(site) as ui:
        await ui.press("h")
        await ui.see("Outcome")
        await ui.press("enter")
        await ui.see("1 Draft the teaser")
