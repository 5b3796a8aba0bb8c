"""What each format stored opens whole today. A sample never changes; a new format adds its own folder."""

import shutil
from pathlib import Path

import pytest

from respira_tui.paths import config_dir, state_dir
from respira_tui.playbook.editing.drafts import Drafts
from respira_tui.private_file import write_private
from respira_tui.site import proposals, schedules
from respira_tui.site.saved import credentials
from respira_tui.site.saved import sites as saved
from tests.schedules.clock import later
from tests.support.playbooks import restore
from tests.ui.scenes import titles


def samples(name, since=1):
    """Runs a test on each format's folder that holds this."""
    found = sorted(path.parent for path in Path(__file__).parent.glob(f"format-*/{name}"))
    folders = [folder for folder in found if int(folder.name.removeprefix("format-")) >= since]
    return pytest.mark.parametrize("sample", folders, ids=lambda folder: folder.name)


def load(wordpress, sample):
    for statement in (sample / "site.sql").read_text(encoding="utf-8").splitlines():
        wordpress.sql(statement)
    return wordpress.connect()


@samples("site.sql")
@pytest.mark.every_database
def test_playbooks_and_sessions(any_wordpress, sample):
    before = any_wordpress.dump()
    site = load(any_wordpress, sample)

    assert [version.definition["label"] for version in site.versions("kept")] == ["Kept", "First"]
    assert site.session("kept-session").runs[0].inputs == {"name": "Été"}
    assert [change.label for change in site.all_changes("kept-session")] == [
        'Post 4 "Été"',
        "Option blogname",
    ]
    restore(site, "kept-session")
    assert any_wordpress.dump() == before
    assert site.run("kept", {"name": "Again"}).status == "succeeded"


@samples("site.sql", since=3)
@pytest.mark.every_database
def test_proposals_and_schedules(any_wordpress, sample):
    any_wordpress.add_user("agent", "editor")
    site = load(any_wordpress, sample)

    assert [user.login for user in proposals.reviewed_users(site)] == ["agent"]
    assert proposals.get(site, "kept-rejection").decision_reason == "Not now"
    (waiting,) = proposals.listed(site)
    assert (waiting.id, waiting.author, waiting.reason) == ("kept-proposal", "admin (Claude)", "Ça presse")
    assert proposals.get(site, waiting.id).changes[0].fields[0].after == "Proposé"
    assert proposals.approve(site, waiting.id).status == "succeeded"

    weekly, ending = schedules.listed(site).schedules
    assert (weekly.cron, ending.session_id, ending.restore_at.year) == ("0 9 * * 1", "kept-session", 2126)
    # The sample was made at another address, so its schedules wait to be resumed.
    schedules.resume(site, weekly.id)
    later(any_wordpress, 7 * 86400)
    assert sorted(titles(any_wordpress)) == ["Hiver", "Proposé", "Été"]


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
