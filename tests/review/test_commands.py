"""Proposals on the command line."""

from respira_tui.site import proposals
from respira_tui.site.saved import sites as saved
from respira_tui.site.saved.credentials import Credentials
from tests.support.manual import example, run_script
from tests.support.playbooks import new_post, playbook
from tests.ui.scenes import retitle, titles


def test_a_stale_proposal_is_approved_only_by_its_new_revision(wordpress, site, cli):
    long = "word " * 300 + "the-very-end"
    args = {"id": 1, "title": "Proposed", "meta": {"note": long}}
    proposal = proposals.propose(site, tool="respira_update_post", args=args, reason="[b]\x1b[2J").id
    shown = cli("proposals", proposal[:8], on=wordpress, expect=0).stdout
    assert ("Hello world! → Proposed" in shown, "the-very-end" in shown, "\x1b" in shown) == (
        True,
        True,
        False,
    )
    retitle(wordpress, "Theirs")
    refused = cli("approve", proposal, on=wordpress, expect=1)
    assert ("Theirs → Proposed" in refused.stdout, "--revision 2" in refused.stderr) == (True, True)
    assert cli("approve", proposal, "--revision", 2, "--json", on=wordpress).json["status"] == "succeeded"
    assert titles(wordpress) == ["Proposed"]


def test_sheets_and_groups_say_proposed_and_never_succeeded(wordpress, site, cli, tmp_path):
    site.create(playbook(new_post("{{input.name}}"), inputs={"name": {"type": "string"}}, id="add"))
    (tmp_path / "rows.csv").write_text("name\nA\nB\n")
    wordpress.add_user("agent", "editor")
    for name in ("admin", "agent"):
        entry = saved.SavedSite(name, wordpress.url, user=name, groups=[name])
        saved.add_site(entry, Credentials(wordpress.password(name)))
    require, _, release = example("docs/review.md", "review require").splitlines()
    env = wordpress.env | {"RESPIRA_SITE": wordpress.url}
    run_script(require, tmp_path, env)
    before = wordpress.dump()
    for command in [
        "run add --arg name=A --group admin --propose",
        "call respira_update_post --arg id=1 --arg title=A --group admin --propose",
        "run add --arg name=A --group agent",
        "run add --each rows.csv --site agent",
    ]:
        assert cli(*command.split(), "--json", expect=0).json["status"] == "proposed", command
    cli("export", "posts.csv", "--fields", "title", "--site", "agent", expect=0)
    exported = tmp_path / "posts.csv"
    exported.write_bytes(exported.read_bytes().replace(b"Hello world!", b"Edited"))
    (tmp_path / "calls.csv").write_text("id,title\n1,Edited\n")
    for command in ["import posts.csv", "call respira_update_post --each calls.csv"]:
        assert cli(*command.split(), "--site", "agent", "--json", expect=0).json["status"] == "proposed"
    for command in [
        "run add --arg name=A --until +1day",
        "run add --each rows.csv --until +1day",
        "schedule add add --arg name=A --at +1day",
    ]:
        refused = cli(*command.split(), "--site", "agent", "--json", expect=1).json
        assert refused["error"]["code"] == "respira_review_required", command
    assert [one.change_count for one in proposals.listed(site)] == [1, 1, 1, 2, 1, 1]
    assert wordpress.dump() == before
    run_script(release, tmp_path, env)
    assert proposals.reviewed_users(site) == []
