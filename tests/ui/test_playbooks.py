import json

from respira_tui.playbook.editing.drafts import Draft, Drafts
from respira_tui.playbook.format.files import format_playbook
from tests.ui.scenes import CASE_STUDY, REBRAND, create, playbook
from tests.ui.steady import HOST, NOW


def ids(site):
    return sorted(entry.id for entry in site.playbooks())


async def test_filtering_narrows_the_list_as_one_types(site, open_ui):
    for definition in (CASE_STUDY, REBRAND, playbook("digest", "Weekly digest", create("News"))):
        site.create(definition)
    async with open_ui(site) as ui:
        await ui.see("Rebrand", "Weekly digest")
        await ui.type("/wkly")
        await ui.see("1 of 3", "respira-playbooks/digest")
        await ui.gone("Rebrand")
        await ui.snapshot("filtered")
        await ui.type("zz")
        await ui.see("No playbook matches.")
        await ui.press("enter", "escape")
        await ui.see("Rebrand", "Create Case Study")
        await ui.type("/rebr\n")
        await ui.see("Name*", "^r run")


async def test_the_list_follows_the_site_and_keeps_the_cursor(site, open_ui):
    site.create(REBRAND)
    async with open_ui(site) as ui:
        await ui.see("▌Rebrand")
        site.create(CASE_STUDY)
        await ui.see(" Create Case Study", "▌Rebrand")
        site.update("rebrand", {"description": "Changed by an agent."})
        site.run("rebrand", {"name": "Acme"})
        await ui.see("Changed by an agent.", "today 09:30")
        site.delete("rebrand")
        await ui.see("▌Create Case Study")
        await ui.gone("Rebrand")


async def test_deleting_needs_more_than_a_reflex_enter(site, open_ui):
    site.create(REBRAND)
    async with open_ui(site) as ui:
        await ui.press("d")
        await ui.see("Delete rebrand?")
        await ui.snapshot("delete")
        await ui.press("enter")
        await ui.settle()
        assert ids(site) == ["rebrand"]
        await ui.press("d")
        await ui.see("Delete rebrand?")
        await ui.press("tab", "enter")
        await ui.see("No playbooks on this site yet")
        assert ids(site) == []


async def test_a_starter_is_added_once(site, open_ui):
    site.create(REBRAND)
    async with open_ui(site) as ui:
        await ui.press("a")
        await ui.see("Add a starter")
        await ui.snapshot("starters")
        await ui.press("enter")
        await ui.see("▌Create Case Study", "Rebrand")
        await ui.gone("Add a starter")
        await ui.press("a")
        await ui.see("Add a starter")
        await ui.type("case-study-create")
        await ui.see("The site has this one already.")
        await ui.press("enter")
        await ui.see("Add a starter")
    assert ids(site) == ["case-study-create", "rebrand"]


async def test_export_asks_before_it_replaces_a_file(site, open_ui, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    site.create(REBRAND)
    file = tmp_path / "rebrand.json"
    file.write_text("mine")
    async with open_ui(site) as ui:
        await ui.press("x")
        await ui.see("Export to a file")
        await ui.snapshot("export")
        await ui.press("enter")
        await ui.see("Replace the file?")
        await ui.press("enter")
        await ui.see("Export to a file")
        assert file.read_text() == "mine"
        await ui.type("nowhere/x.json\n")
        await ui.see("Cannot write nowhere/x.json")
        await ui.type(".\n")
        await ui.see("Replace the file?")
        await ui.press("tab", "enter")
        await ui.see("Wrote")
        assert json.loads(file.read_text()) == REBRAND

        await ui.press("y")
        await ui.see("Copied rebrand")
        assert ui.app.clipboard == format_playbook(REBRAND)


async def test_import_names_a_files_fault_and_opens_a_good_one(site, open_ui, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "broken.json").write_text('{"id": "a",}')
    (tmp_path / "rebrand.json").write_text(format_playbook(REBRAND))
    async with open_ui(site) as ui:
        await ui.press("i")
        await ui.see("Import a playbook file")
        await ui.type("broken\n")
        await ui.see("There is no such file.")
        await ui.snapshot("import")
        await ui.type(".json\n")
        await ui.see("line 1, column")
        await ui.press("ctrl+u", "r")
        await ui.see("rebrand.json")
        await ui.press("right", "enter")
        await save_and_leave_the_editor(ui, site, ["rebrand"])
        assert site.playbook("rebrand").definition == REBRAND

        (tmp_path / "rebrand.json").write_text(format_playbook(REBRAND | {"label": "Rebrand 2"}))
        await ui.press("i")
        await ui.see("Import a playbook file")
        await ui.type("rebrand.json\n")
        await ui.see("Open as its next version")
        await ui.snapshot("import-clash")
        await ui.press("enter")
        await save_and_leave_the_editor(ui, site, ["rebrand"])
        assert site.playbook("rebrand").label == "Rebrand 2"


async def test_duplicate_gets_an_id_of_its_own(site, open_ui):
    site.create(REBRAND)
    site.create(REBRAND | {"id": "rebrand-copy", "label": "Taken"})
    async with open_ui(site) as ui:
        await ui.press("c")
        await save_and_leave_the_editor(ui, site, ["rebrand", "rebrand-copy", "rebrand-copy-2"])
        await ui.see("▌Rebrand (copy 2)")


async def test_drafts_are_offered_first(site, open_ui):
    site.create(CASE_STUDY)
    drafts = Drafts(f"http://{HOST}")
    drafts.save(Draft(definition=REBRAND, saved_at=NOW))
    drafts.save(Draft(definition={"label": "Half an idea", "steps": 3}, saved_at=NOW.replace(hour=7)))
    async with open_ui(site) as ui:
        await ui.see("Unsaved drafts", "Draft of Rebrand", "Recover", "1 Update a post")
        await ui.snapshot("drafts")
        await ui.press("down", "d")
        await ui.see("Discard this draft?")
        await ui.press("tab", "enter")
        await ui.gone("Half an idea")
        await ui.press("enter")
        await save_and_leave_the_editor(ui, site, ["case-study-create", "rebrand"])
        await ui.gone("Unsaved drafts")
    assert drafts.all() == []


async def test_an_author_is_offered_only_what_they_may_do(wordpress, site, open_ui):
    wordpress.add_user("ann", "author")
    async with open_ui(wordpress.connect(user="ann")) as ui:
        await ui.see("ann", "An administrator can add some")
        site.create(CASE_STUDY)
        await ui.see("▌Create Case Study", "enter Run")
        await ui.press("d", "e", "n", "i")
        await ui.settle()
        assert len(ui.app.screen_stack) == 1
        assert "Edit" not in ui.text


async def save_and_leave_the_editor(ui, site, expected_ids):
    await ui.until(lambda: type(ui.app.screen).__name__ == "EditorScreen", "the editor")
    await ui.settle()
    stamp = site.pulse().playbooks
    await ui.press("ctrl+s")
    await ui.until(lambda: site.pulse().playbooks != stamp, "the save")
    await ui.settle()
    assert ids(site) == expected_ids
    while len(ui.app.screen_stack) > 1:
        await ui.press("escape")
        await ui.settle()
