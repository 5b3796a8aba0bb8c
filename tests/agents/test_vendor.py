"""Our fronts on a site that runs Respira's own plugin."""

import json

import pytest

from respira_tui.site.saved import sites as saved
from respira_tui.site.saved.credentials import Credentials
from respira_tui.site.saved.sites import SavedSite
from respira_tui.site.targets import open_site, resolve
from respira_tui.site.vendor import reading
from tests.agents.scenes import ANNOUNCE, playbook
from tests.agents.vendor import KEY
from tests.support.playbooks import step
from tests.support.refusals import refusal
from tests.ui.scenes import titles


def test_the_commands(vendor, cli, tmp_path):
    def run(*args, expect=0):
        return cli(*args, "--site", vendor.url, expect=expect)

    file = tmp_path / "event-announce.json"
    file.write_text(json.dumps(ANNOUNCE))
    assert run("check", file, "--shape-only", "--json").json[0]["checked"] == "shape"
    assert run("push", file, "--json").json[0]["status"] == "created"
    assert run("pull", "--json").json[0]["status"] == "unchanged"
    (listed,) = run("list", "--json").json
    assert (listed["step_count"], listed["invocation_count"]) == (1, 2)

    outcome = run("run", "event-announce", "--arg", "name=Fair", "--json").json
    assert (outcome["result"], outcome["session_id"]) == ({"post_id": 12}, "Run_1")
    assert "does not list what" in run("diff", "Run_1", expect=1).stderr
    assert "does not list what" in run("make", "--from-session", "Run_1", expect=1).stderr
    assert "--force" in run("restore", "Run_1", expect=1).stderr
    assert vendor.restored == []
    assert "Restored the session" in run("restore", "Run_1", "--force").stdout
    assert vendor.restored == ["Run_1"]
    assert "restored" in run("sessions").stdout
    assert "Respira's own plugin" in run("doctor").stdout
    assert all(headers["Idempotency-Key"] for route, _, headers in vendor.requests if "POST" in route)


@pytest.mark.parametrize("trouble", ["has_pretty_routes", "passes_put", "has_v2"])
def test_managing_through_an_awkward_host(vendor, vendor_site, trouble):
    setattr(vendor, trouble, False)
    bare = playbook("bare", step("list_posts"), input_schema={"type": "object", "properties": {}})
    first = vendor_site.create(bare | {"returns": {"a": 1}})
    assert vendor_site.replace(bare, expected_version=first.version).definition == bare
    assert vendor_site.call("respira_list_posts", {}).result["posts"][0]["title"] == "Hello"
    vendor_site.delete("bare")
    assert vendor_site.playbooks() == []
    assert refusal(vendor_site.playbook, "bare").code == "respira_playbook_not_found"


def test_nothing_is_overwritten_or_silently_ignored(vendor, vendor_site):
    mine = vendor_site.create(ANNOUNCE)
    assert refusal(vendor_site.create, ANNOUNCE).code == "respira_playbook_exists"
    vendor.playbooks["event-announce"]["label"] = "A colleague's"
    assert (
        refusal(vendor_site.replace, ANNOUNCE, expected_version=mine.version).code
        == "respira_version_conflict"
    )

    ours = playbook("ours", step("list_posts", search="{{site.name | slug}}") | {"when": False})
    problems = refusal(vendor_site.create, ours).data["problems"]
    assert [one["pointer"] for one in problems] == ["/steps/0/when", *["/steps/0/args/search"] * 2]
    assert refusal(vendor_site.create, playbook("bad", step("delete_post"))).hint == "Leave it out."
    for bad in ({"taxonomy": "../options"}, {"taxonomy": ".."}, {}):
        assert refusal(vendor_site.call, "respira_get_taxonomy", bad).code == "respira_invalid_args"
    assert "no check beforehand" in refusal(vendor_site.restore, "Run_1", dry_run=True).message
    assert "cannot preview" in refusal(vendor_site.preview, "event-announce", {}).message
    assert (list(vendor.playbooks), vendor.restored) == (["event-announce"], [])


def test_a_feature_is_refused_unless_the_vendor_site_declares_it(vendor, vendor_site):
    vendor.requests.clear()
    assert (vendor_site.can("runs"), vendor_site.why_not("runs")) == (True, "")
    assert not vendor_site.can("preview")
    assert "cannot preview" in refusal(vendor_site.require, "preview").message
    for error in (
        refusal(vendor_site.require, "a_later_feature"),
        refusal(vendor_site.request, "GET", "/a-later-route"),
    ):
        assert error.code == "respira_not_on_this_site"
        assert error.message == "This site runs Respira's own plugin, which does not support that."
    assert vendor.requests == []


def test_direct_calls_and_runs_without_a_session(vendor, vendor_site):
    asked = vendor_site.call("respira_update_post", {"id": "1", "title": "7"})
    assert asked.error.code == "respira_confirmation_required"
    done = vendor_site.call("respira_update_post", {"id": 1, "edit_target": "live", "featured_media": "3"})
    assert (done.status, done.session_id) == ("succeeded", "Begun_1")
    assert vendor.writes()[-3:] == [
        ("POST v2/snapshots/session/begin", {}),
        ("PUT v2/posts/1", {"edit_target": "live", "featured_media": 3}),
        ("POST v2/snapshots/session/end", {}),
    ]
    assert [(choice.id, choice.label) for choice in vendor_site.search("post", "He")] == [(1, "Hello")]

    vendor.names_sessions = False
    vendor_site.create(ANNOUNCE)
    run = vendor_site.run("event-announce", {"name": "A"})
    assert (run.session_id, "named no session" in run.effects[0].description) == (None, True)


def test_such_a_site_can_be_in_a_group(vendor, cli):
    saved.add_site(SavedSite("theirs", vendor.url, vendor=True, groups=["all"]), Credentials(KEY))
    vendor.playbooks["event-announce"] = dict(ANNOUNCE)
    assert "= event-announce" in cli("compare", "--group", "all", expect=0).stdout


def test_a_key_goes_only_where_it_was_meant_to(vendor):
    with open_site(vendor.url, credentials=Credentials("respira_wrong")) as site:
        error = refusal(site.playbooks)
    assert (error.code, error.exit_code, "respira_wrong" in error.message) == (
        "respira_bad_credentials",
        4,
        False,
    )
    saved.add_site(SavedSite("ours", "https://ours.example.test", user="admin"))
    assert not resolve("ours").vendor


@pytest.mark.parametrize(
    ("answer", "session_id"),
    [
        ({"session_id": "a", "result": {"session_id": "b"}}, "a"),
        ({"data": {"session": {"id": 7}}}, "7"),
        ({"rollback_url": "/wp-admin/admin.php?page=x&session_id=ab-1&n=2"}, "ab-1"),
        ({"session_id": None, "obsession": "x"}, None),
        ([], None),
    ],
)
def test_finding_the_session_in_an_envelope(answer, session_id):
    assert reading.session_id(answer) == session_id


def test_both_halves_of_the_wire_agree(wordpress):
    before = wordpress.dump()
    key = Credentials(f"admin:{wordpress.password()}")
    with open_site(SavedSite("", wordpress.url, vendor=True), credentials=key) as site:
        assert site.create(ANNOUNCE).definition == ANNOUNCE
        run = site.run("event-announce", {"name": "A"})
        call = site.call("respira_update_post", {"id": 1, "title": "New"})
        assert titles(wordpress) == ["New", run.result["title"]]
        assert [site.restore(done.session_id, force=True).count for done in (call, run)] == [1, 1]
    assert wordpress.dump() == before


def test_importing_respiras_config(vendor, cli, tmp_path, monkeypatch):
    monkeypatch.delenv("RESPIRA_API_KEY")
    sites = [
        {"url": "https://example.com", "apiKey": "respira_your-api-key-here"},
        {"url": "Shop.example.test/", "apiKey": "respira_x", "name": "My Shop!", "insecureTLS": True},
        {"url": f"{vendor.url}/", "apiKey": KEY, "id": "live", "default": True},
        {"url": "https://bridge.example.test", "apiKey": "kim:abcd", "id": "live"},
        {"url": "https://broken.example.test"},
    ]
    sites[2]["httpAuth"] = {"username": "wall", "password": "door"}
    (tmp_path / ".respira").mkdir()
    (tmp_path / ".respira/config.json").write_text(json.dumps({"sites": sites}), encoding="utf-8-sig")
    done = cli("site", "import", "--json", env={"HOME": str(tmp_path)}, expect=1)
    assert [(one["name"], one["status"]) for one in done.json] == [
        ("", "skipped"),
        ("my-shop", "added"),
        ("live", "added"),
        ("live-2", "added"),
        ("site 5", "failed"),
    ]
    assert "insecureTLS" in done.json[1]["notes"][0]
    assert KEY not in done.stdout + saved.sites_file().read_text()
    assert saved.get_site("my-shop").target == "https://shop.example.test"
    assert (saved.get_site("live-2").user, saved.get_site("live-2").vendor) == ("kim", False)
    with open_site(None) as site:
        assert site.info.name == "Vendor Site"
    assert vendor.requests[0][2]["Authorization"] == "Basic d2FsbDpkb29y"

    lone = {"RESPIRA_CONFIG_MODE": "env", "WORDPRESS_URL": vendor.url, "WORDPRESS_API_KEY": "respira_new"}
    assert "exists" in cli("site", "import", env=lone, expect=0).stdout
    assert "replaced" in cli("site", "import", "--replace", env=lone, expect=0).stdout
    assert "Cannot read" in cli("site", "import", "missing.json", expect=1).stderr
