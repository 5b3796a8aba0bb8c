"""Bulk runs, groups and making playbooks, by keyboard."""

import csv
import json

import pytest

from respira_tui.jobs import group_jobs as jobs
from respira_tui.jobs import groups
from respira_tui.jobs.batch import Batch
from respira_tui.sheets.options import Source
from respira_tui.site.api import new_id
from respira_tui.site.saved import sites as saved
from respira_tui.site.saved.sites import SavedSite
from respira_tui.ui.groups import view
from tests.runs.scenes import PLACES, cities, save_site
from tests.ui.scenes import add_gate


@pytest.fixture(autouse=True)
def _beside_the_sheet(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


async def walk(ui, *turns):
    for keys, expected in turns:
        await ui.press(*keys)
        await ui.see(expected)


async def test_a_sheet_from_its_problems_to_its_export(wordpress, site, places, open_ui, sheet, tmp_path):
    sheet("City;Opens;Parent;Notes\nAustin;01/02/2040;;x\nBoston;;999;\n[b]Denver;;;\n")
    async with open_ui(site) as ui:
        await ui.press("b")
        await ui.see("Run for each row")
        await ui.type("rows.csv\n")
        await ui.see("✗ 1 problem", '"01/02/2040" could be')
        await ui.snapshot("problems")

        await ui.press("o")
        await ui.see("How to read the file")
        await ui.type("day-first")
        await ui.press("ctrl+s")
        await ui.see("3 rows checked", "left out: Notes", "2040-02-01", "[b]Denver")
        await ui.snapshot("checked")

        await ui.press("p")
        await ui.see("◇ Preview ·", "would run")
        await ui.press("r")
        await ui.see("Run 3 rows")
        assert cities(wordpress) == []
        await ui.press("tab", "enter")
        await ui.see("2 done, 1 failed", "no parent with the id 999")
        await ui.snapshot("partly-failed")

        sheet("City;Opens\nAustin;01/02/2040\nBoston;\n[b]Denver;\n")
        await ui.press("R")
        await ui.see("3 rows checked")
        await ui.press("r")
        await ui.see("which has run 2 of", "Run 1 row")
        await ui.press("tab", "enter")
        await ui.see("3 rows: 3 done")
        assert len(cities(wordpress)) == 3

        await ui.press("x")
        await ui.see("rows-results.csv")
        await ui.press("enter")
        await ui.see("Wrote")
        exported = csv.DictReader((tmp_path / "rows-results.csv").read_text().splitlines())
        assert [row["status"] for row in exported] == ["succeeded"] * 3
        await ui.press("s")
        await ui.see("3 changes", "Restore")
        await ui.press("r")
        await ui.see("This takes back")
        await ui.settle()
        await ui.press("tab", "enter")
        await ui.see("Undo restore")
        await ui.press("escape")
        await ui.see("3 rows checked", "^r Run")


async def test_bad_rows_show_values_and_are_corrected_or_skipped(wordpress, site, places, open_ui, sheet):
    text = "city,staff,parent,token\nAustin,many,,hunter2\nBoston,-1,,\nDenver,3,999,\nEly,4,,\n"
    path = sheet(text)
    async with open_ui(site) as ui:
        await walk(ui, (["b"], "Run for each row"), ([*"rows.csv", "enter"], "✗ 2 problems"))
        await ui.see("Austin")
        assert "hunter2" not in ui.text
        await walk(ui, (["e"], "Correct row 2"), (["end", "ctrl+u", "7"], "Austin"))
        assert "hunter2" not in ui.text
        await walk(
            ui,
            (["ctrl+s"], "✗ 1 problem"),
            (["d"], "1 row corrected, 1 row skipped"),
            (["r"], "Run 3 rows"),
            (["tab", "enter"], "2 done, 1 failed"),
            (["e"], "Correct row 4"),
            (["tab", "tab", "end", "ctrl+u", "ctrl+s"], "2 rows corrected"),
            (["r"], "Run 1 row"),
            (["tab", "enter"], "3 rows: 3 done"),
        )
        assert sorted(cities(wordpress)) == ["Austin", "Denver", "Ely"]
        assert path.read_text() == text
        # Another row now stands on the skipped one's line.
        sheet(text.replace("Boston,-1", "Cork,2"))
        await walk(ui, (["R"], "4 rows checked"), (["u"], "✗ 1 problem"))


async def test_a_batch_from_another_machine_goes_on_by_its_id(wordpress, site, places, open_ui, sheet):
    batch = Batch(site, site.playbook("places"), Source(sheet("city\nAustin\n", "first.csv")), {})
    batch.check()
    batch.plan()
    batch.run(lambda rows: None)
    sheet("city\nAustin\nBoston\n")
    async with open_ui(site) as ui:
        await walk(
            ui,
            (["b"], "Run for each row"),
            ([*"rows.csv", "enter"], "2 rows checked"),
            (["S"], "Go on with a session"),
            ([*batch.session_id, "enter"], "Run 1 row"),
            (["tab", "enter"], "2 rows: 2 done"),
        )
    assert cities(wordpress) == ["Austin", "Boston"]


async def test_a_missing_column_is_asked_for_and_a_batch_can_be_stopped(
    wordpress, site, places, open_ui, sheet
):
    sheet("staff\n1\n2\n")
    with add_gate(wordpress)():
        async with open_ui(site) as ui:
            await ui.press("b")
            await ui.see("Run for each row")
            await ui.type("rows.csv\n")
            await ui.see("The same for every row")
            await ui.type("Two")
            await ui.press("ctrl+s")
            await ui.see("2 rows checked")
            await ui.press("r")
            await ui.see("Run 2 rows")
            await ui.press("tab", "enter")
            await ui.see("▸ Running", "0 of 2")
            await ui.until(site.sessions)
            await ui.press("escape")
            await ui.see("Stop the batch?")
            await ui.press("tab", "enter")
            table = next(name for name in wordpress.db.tables() if name.endswith("_sessions"))
            await ui.until(lambda: wordpress.sql(f"SELECT cancelled FROM {table}") == [{"cancelled": "1"}])
            (wordpress.root / "gate").rename("gate")
            await ui.see("Cancelled", "2 not run")
            (wordpress.root / "gate").touch()
    assert cities(wordpress) == []


async def test_a_group_from_push_to_restore(make_wordpress, open_ui, monkeypatch):
    here, there = make_wordpress(), make_wordpress(prefix="second_")
    site = here.connect()
    site.create(PLACES)
    save_site("acme", here, values={"city": "Aarau"})
    save_site("bolt", there)
    saved.add_site(
        SavedSite("cove", "https://cove.example", groups=["clients"])
    )  # no password, so never called
    monkeypatch.setattr(jobs, "duration", lambda ms: "12 ms")
    monkeypatch.setattr(view, "address", lambda entry: f"https://{entry.name}.example")
    before = there.dump()
    async with open_ui(site) as ui:
        await ui.press("m")
        await ui.see("Which group?")
        await ui.press("enter")
        await ui.see("Location posts · 3 sites")
        await ui.press("d")
        await ui.see("Missing from", "not read: cove")
        await ui.snapshot("differences")
        await ui.press("u")
        await ui.see("Write to 3 sites?")
        await ui.press("tab", "enter")
        await ui.see("1 succeeded, 1 unchanged, 1 unreachable (cove)")

        await ui.press("up", "v")
        await ui.see("The own values of bolt")
        await ui.type("Bern")
        await ui.press("ctrl+s")
        await ui.see("city: Bern")
        await ui.press("*", "ctrl+r")
        await ui.see("A value here goes to every site")
        await ui.press("ctrl+s")
        await ui.see("bolt goes first")
        await ui.snapshot("confirm")
        await ui.press("tab", "enter")
        await ui.see("The canary is done")
        assert (cities(here), cities(there)) == ([], ["Bern"])
        await ui.press("tab", "enter")
        await ui.see("2 succeeded, 1 unreachable (cove)")
        assert cities(here) == ["Aarau"]
        await ui.snapshot("ran")

        await ui.press("r")
        await ui.see("Restore on every site")
        await ui.press("enter")
        await ui.see("Restore on 3 sites")
        await ui.press("tab", "enter")
        await ui.see("The canary is done")
        await ui.press("tab", "enter")
        await ui.see("◐ Restore")
    assert (cities(here), there.dump()) == ([], before)


async def test_a_group_runs_a_sheet_with_values_from_another(wordpress, site, places, open_ui, sheet):
    save_site("acme", wordpress)
    sheet("opens\n01/02/2040\n03/04/2040\n")
    sheet("site,city\nacme,Aarau\n", "values.csv")
    async with open_ui(site) as ui:
        await walk(
            ui,
            (["m"], "Which group?"),
            (["enter"], "Group clients"),
            (["V"], "A row of values"),
            ([*"values.csv", "enter"], "Runs take"),
            (["o"], "How to read the file"),
            ([*"day-first", "ctrl+s"], "Nothing has been written."),
            (["b"], "Run for each row"),
            ([*"rows.csv", "enter"], "values.csv win"),
            (["ctrl+s"], "Write to 1 site?"),
            (["tab", "enter"], "ran 2 rows"),
        )
    assert cities(wordpress) == ["Aarau", "Aarau"]


async def test_a_groups_sheet_is_previewed_and_goes_on_after_an_edit(wordpress, site, places, open_ui, sheet):
    save_site("acme", wordpress)
    sheet("city,parent\nAustin,\nBoston,999\n")
    choose_sheet = (["b"], "Run for each row"), ([*"rows.csv", "enter"], "A value here goes to")
    async with open_ui(site) as ui:
        await walk(ui, (["m"], "Which group?"), (["enter"], "Group clients"), *choose_sheet)
        await walk(ui, (["ctrl+s"], "Write to 1 site?"), (["tab", "tab", "enter"], "would run 2 rows"))
        assert cities(wordpress) == []
        await walk(ui, *choose_sheet, (["ctrl+s"], "Write to 1 site?"), (["tab", "enter"], "✗ Run failed"))
        sheet("city\nBoston\n")
        await walk(
            ui, *choose_sheet, (["ctrl+s"], "Only the rest"), (["tab", "enter"], "An unfinished batch")
        )
        await walk(ui, *choose_sheet, (["ctrl+s"], "The rest anyway"), (["tab", "enter"], "✓ Run done"))
    assert cities(wordpress) == ["Austin", "Boston"]


async def test_a_group_goes_on_with_a_session_and_checks_its_restore(wordpress, site, places, open_ui):
    save_site("acme", wordpress, values={"city": "Aarau"})
    site.run("places", {"city": "Aarau"}, session_id="from-elsewhere")
    async with open_ui(site) as ui:
        await walk(
            ui,
            (["m"], "Which group?"),
            (["enter"], "Group clients"),
            (["S"], "Go on with a session"),
            ([*"from-elsewhere", "enter"], "to go on with session"),
            (["ctrl+r"], "A value here goes to"),
            (["ctrl+s"], "Only where it has not run"),
            (["tab", "enter"], "ran earlier"),
            (["r"], "Restore on every site"),
            (["enter"], "Only check"),
            (["tab", "tab", "enter"], "would restore 1 object"),
            (["r"], "Restore on every site"),
            ([*"misspelt", "enter"], "Only check"),
            (["tab", "enter"], "No site of clients has a session misspelt."),
        )
    assert cities(wordpress) == ["Aarau"]


async def test_a_folder_is_pushed_to_a_group(wordpress, site, open_ui, tmp_path):
    save_site("acme", wordpress)
    (tmp_path / "kept").mkdir()
    for name in ("one", "two"):
        (tmp_path / "kept" / f"{name}.json").write_text(json.dumps(PLACES | {"id": name}))
    async with open_ui(site) as ui:
        await walk(
            ui,
            (["m"], "Which group?"),
            (["enter"], "Group clients"),
            (["d"], "No site has a playbook."),
            (["f"], "Compare with files"),
            ([*"kept", "enter"], "U Push the folder"),
            (["U"], "Push one, two on:"),
            (["tab", "enter"], "2 created"),
        )
    assert sorted(playbook.id for playbook in site.playbooks()) == ["one", "two"]


async def test_the_first_group_is_made_in_the_ui(wordpress, site, open_ui):
    for name in ("acme", "bolt"):
        saved.add_site(SavedSite(name, str(wordpress.path)))
    async with open_ui(site) as ui:
        await ui.press("m")
        await ui.see("New group")
        await ui.type("live\n")
        await ui.see("The sites of live", "acme", "bolt")
        await ui.press("down", "space", "ctrl+s")
        await ui.see("No playbook is selected · 1 site")
    assert [member.name for member in groups.members("live")] == ["bolt"]


async def test_a_page_is_marked_and_opens_in_the_editor(site, open_ui):
    content = "<!-- wp:paragraph -->\n<p>We fix pipes in Austin. Call 555-0100.</p>\n<!-- /wp:paragraph -->"
    site.call(
        "respira_create_custom_post", {"type": "page", "title": "Plumbing in Austin", "content": content}
    )
    async with open_ui(site) as ui:
        await ui.press("P")
        await ui.see("Make a playbook from a page")
        await ui.type("Plumb")
        await ui.see("Plumbing in Austin")
        await ui.press("enter", "enter")
        await ui.see("We fix pipes in Austin.")
        await ui.type("Austin\n")
        await ui.see("Name the input")
        await ui.type("city\n")
        await ui.see("2 places")
        await ui.type("555-0100")
        await ui.see("1 time in the text")
        await ui.snapshot("marking")
        await ui.press("ctrl+s")
        await ui.see("new-page-like-plumbing-in-austin")
        await ui.press("ctrl+s")
        await ui.until(site.playbooks)
    assert site.run(site.playbooks()[0].id, {"city": "Erie"}).steps[0].result["title"] == "Plumbing in Erie"


async def test_a_session_of_calls_opens_in_the_editor(site, open_ui):
    session_id = new_id()
    post = site.call(
        "respira_create_custom_post", {"type": "post", "title": "A"}, session_id=session_id
    ).result
    site.call("respira_update_post", {"id": post["id"], "title": "B"}, session_id=session_id)
    async with open_ui(site) as ui:
        await ui.press("h")
        await ui.see("and more")
        await ui.press("M")
        await ui.see("Words that vary")
        await ui.press("enter")
        await ui.see("{{post.id}}")
