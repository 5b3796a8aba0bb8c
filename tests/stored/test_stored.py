"""What each format stored opens whole today. A sample never changes; a new format adds its own folder."""

import shutil
from pathlib import Path

import pytest

from respira_tui.paths import config_dir, state_dir
from respira_tui.playbook.editing.drafts import Drafts
from respira_tui.private_file import write_private
from respira_tui.site.saved import credentials
from respira_tui.site.saved import sites as saved
from tests.support.playbooks import restore


def samples(name):
    """Runs a test on each format's folder that holds this."""
    folders = sorted(path.parent for path in Path(__file__).parent.glob(f"format-*/{name}"))
    return pytest.mark.parametrize("sample", folders, ids=lambda folder: folder.name)


@samples("site.sql")
@pytest.mark.every_database
def test_playbooks_and_sessions(any_wordpress, sample):
    before = any_wordpress.dump()
    for statement in (sample / "site.sql").read_text(encoding="utf-8").splitlines():
        any_wordpress.sql(statement)
    site = any_wordpress.connect()

    assert [version.definition["label"] for version in site.versions("kept")] == ["Kept", "First"]
    assert site.session("kept-session").runs[0].inputs == {"name": "Été"}
    assert [change.label for change in site.all_changes("kept-session")] == [
        'Post 4 "Été"',
        "Option blogname",
    ]
    restore(site, "kept-session")
    assert any_wordpress.dump() == before
    assert site.run("kept", {"name": "Again"}).status == "succeeded"


@samples("sites.json")
def test_saved_sites(sample):
    for name in ("sites.json", "credentials.json"):
        write_private(config_dir() / name, (sample / name).read_text(encoding="utf-8"))
    site = saved.default_site()
    assert (site.target, site.groups, site.values) == (
        "https://shop.example.test",
        ["clients"],
        {"city": "Lyon"},
    )
    assert credentials.load(site.name, site.secrets_in).password == "not a real password"


@samples("drafts")
def test_drafts(sample):
    shutil.copytree(sample / "drafts", state_dir() / "drafts")
    (draft,) = Drafts("https://shop.example.test").all()
    assert (draft.playbook_id, draft.base_version, len(draft.definition["steps"])) == ("kept", 1, 2)
