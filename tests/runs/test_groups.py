"""Many sites."""

import base64
import socket
from contextlib import ExitStack, closing

import pytest

from respira_tui.errors import RespiraError
from respira_tui.jobs import groups
from respira_tui.jobs.fleet import Fleet
from respira_tui.jobs.group_jobs import Inputs, RunJob
from respira_tui.site.api import new_id
from respira_tui.site.saved import sites as saved
from respira_tui.site.saved.credentials import Credentials
from respira_tui.site.saved.sites import SavedSite
from tests.hosts.proxy import Call, Proxy
from tests.runs.scenes import PLACES, cities, clone, save_site
from tests.schedules.clock import later

RUN = ("run", "places", "--group", "clients")


@pytest.fixture
def pair(make_wordpress):
    sites = make_wordpress(), make_wordpress(prefix="second_")
    for name, wordpress in zip(("acme", "bolt"), sites, strict=True):
        save_site(name, wordpress, values={"city": name.title(), "unrelated": 1})
        wordpress.connect().create(PLACES)
    return sites


@pytest.fixture
def dead_site():
    """Saves a site at a port of ours, which refuses connections, or with `hangs` never answers."""
    with ExitStack() as stack:

        def save(name, *, hangs=False):
            port = stack.enter_context(socket.socket())
            port.bind(("127.0.0.1", 0))
            if hangs:
                port.listen()
            entry = SavedSite(
                name, f"http://127.0.0.1:{port.getsockname()[1]}", user="admin", groups=["clients"]
            )
            saved.add_site(entry, Credentials("password"))
            return port

        yield save


def statuses(outcome):
    return {entry["site"]: entry["status"] for entry in outcome.json["result"]}


def test_twenty_sites_with_one_down_finish_and_name_it(wordpress, site, places, dead_site, cli, tmp_path):
    names = [f"site{number:02}" for number in range(1, 20)]
    for name in names:
        saved.add_site(
            SavedSite(name, str(clone(wordpress, tmp_path / name)), groups=["clients"], values={"city": name})
        )
    dead_site("down")

    ran = cli(*RUN, "--json", expect=4)

    assert ran.json["error"]["message"] == "20 sites: 19 succeeded, 1 unreachable (down)."
    assert statuses(ran) == {"down": "unreachable"} | dict.fromkeys(names, "succeeded")
    assert [entry["result"]["title"] for entry in ran.json["result"][1:]] == names
    assert len({entry["result"]["id"] for entry in ran.json["result"][1:]}) == 1, (
        "each has a database of its own"
    )
    assert sum(entry["canary"] for entry in ran.json["result"]) == 1


def test_a_site_that_hangs_holds_up_no_other(pair, dead_site):
    port = dead_site("aaa", hangs=True)
    fleet, job = Fleet(groups.members("clients")), RunJob("places", Inputs(), new_id())

    def then_stop(site, member):
        write = job(site, member)

        def write_and_look():
            write()
            if [member.state for member in fleet.members] == ["connecting", "succeeded", "succeeded"]:
                fleet.stop()

        return write_and_look

    fleet.run(then_stop)
    port.close()
    assert [cities(wordpress) for wordpress in pair] == [["Acme"], ["Bolt"]]
    assert fleet.members[0].state == "skipped"


def test_a_silent_site_is_given_up(dead_site, monkeypatch):
    monkeypatch.setattr("respira_tui.jobs.fleet.GREETING_SECONDS", 0.1)
    dead_site("mute", hangs=True)
    fleet = Fleet(groups.members("clients"))
    fleet.run(RunJob("places", Inputs(), new_id()))
    assert fleet.tally() == "1 site: 1 unreachable (mute)."


def test_a_run_has_one_session_id_and_restores_across_the_group(pair, cli, sheet):
    before = [wordpress.dump() for wordpress in pair]
    values = sheet("Site;City\nBOLT;Bern\nacme;Aarau\nother;Olten\n")
    # Meant for one site, so they must reach none of the group.
    stray = {"RESPIRA_USER": "nobody", "RESPIRA_PASSWORD": "wrong"}
    session_id = cli(*RUN, "--per-site", values, "--json", env=stray, expect=0).json["session_id"]
    assert [cities(wordpress) for wordpress in pair] == [["Aarau"], ["Bern"]]

    pair[1].php(
        "wp_update_post( array( 'ID' => get_posts( 'post_status=draft' )[0]->ID, 'post_title' => 'Mine' ) );"
    )
    blocked = cli("restore", session_id, "--group", "clients", "--json", expect=3)
    assert statuses(blocked) == {"acme": "succeeded", "bolt": "conflict"}
    forced = cli("restore", session_id, "--group", "clients", "--force", expect=0)
    assert "2 sites: 1 succeeded, 1 unchanged." in forced.stdout
    assert (pair[0].dump(), cities(pair[1])) == (before[0], [])


def test_no_site_of_a_group_is_sent_the_password_of_a_wall(wordpress, places, cli):
    with closing(Proxy(wordpress.port, Call.forward)) as proxy:
        saved.add_site(
            SavedSite("acme", proxy.url, user="admin", groups=["clients"]), Credentials(wordpress.password())
        )
        cli("compare", "--group", "clients", env={"RESPIRA_BASIC_AUTH": "other:wall"}, expect=0)
    own = base64.b64encode(f"admin:{wordpress.password()}".encode()).decode()
    assert {call.headers["authorization"] for call in proxy.calls} == {f"Basic {own}"}


def test_a_failing_canary_stops_the_rest_and_resume_repeats_nothing(pair, cli):
    groups.set_values("bolt", {"city": "Bolt", "parent": 999})
    held = cli(*RUN, "--canary", "bolt", "--json", expect=1)
    assert statuses(held) == {"acme": "skipped", "bolt": "failed"}
    assert [cities(wordpress) for wordpress in pair] == [[], []]

    resume = ("--resume", held.json["session_id"], "--json")
    assert statuses(cli(*RUN, *resume, "--canary", "acme", expect=1)) == {
        "acme": "succeeded",
        "bolt": "failed",
    }
    cli("group", "values", "bolt", "--unset", "parent", expect=0)
    assert statuses(cli(*RUN, *resume, expect=0)) == {"acme": "unchanged", "bolt": "succeeded"}
    assert [cities(wordpress) for wordpress in pair] == [["Acme"], ["Bolt"]]


def test_a_sheet_on_a_group_goes_on_where_it_stopped(pair, cli, sheet):
    file = sheet("city\nAustin\nBoston\n")
    pair[1].connect().delete("places")
    assert statuses(cli(*RUN, "--each", file, "--json", expect=1)) == {"acme": "succeeded", "bolt": "failed"}
    pair[1].connect().create(PLACES)
    assert statuses(cli(*RUN, "--each", file, "--json", expect=0)) == {
        "acme": "unchanged",
        "bolt": "succeeded",
    }
    assert [cities(wordpress) for wordpress in pair] == [["Austin", "Boston"]] * 2


def test_a_terminal_is_asked_before_the_canary_and_before_the_rest(pair, cli):
    with cli.on_terminal(*RUN) as terminal:
        terminal.wait_for("Write to 2 sites? [y/N]")
        assert pair[1].url in terminal.text
        terminal.type("\n")
        assert terminal.exit_code() == 1
    assert [cities(wordpress) for wordpress in pair] == [[], []]
    with cli.on_terminal(*RUN, "--canary", "bolt") as terminal:
        terminal.wait_for("Write to 2 sites?")
        terminal.type("y\n")
        terminal.wait_for("Go on with the other 1 site?")
        terminal.type("\x03")
        assert terminal.exit_code() == 1
        assert "1 succeeded, 1 skipped" in terminal.text
    assert [cities(wordpress) for wordpress in pair] == [[], ["Bolt"]]


def test_compare_shows_drift_and_push_ends_it(pair, cli, tmp_path):
    assert "= places" in cli("compare", "--group", "clients", expect=0).stdout
    cli("pull", "--dir", "git", "--site", "acme", expect=0)
    pair[1].connect().update("places", {"label": "Branch posts"})
    pair[0].connect().create(PLACES | {"id": "extra"})

    shown = cli("compare", "--group", "clients", "--dir", "git", expect=1).stdout
    assert "differs on bolt  from the file\n    label  Location posts → Branch posts" in shown
    assert "≠ extra  not in the folder, found on 1 site, missing from 1" in shown

    assert statuses(cli("push", "git", "--group", "clients", "--json", expect=1))["bolt"] == "failed"
    tried = cli("push", "git", "--group", "clients", "--force", "--dry-run", expect=0).stdout
    assert "would have 1 updated" in tried
    assert statuses(cli("push", "git", "--group", "clients", "--force", "--json", expect=0)) == {
        "acme": "unchanged",
        "bolt": "succeeded",
    }
    (same,) = cli("compare", "places", "--group", "clients", "--dir", "git", "--json", expect=0).json[
        "playbooks"
    ]
    assert same["same"] == ["acme", "bolt"]


def test_calls_lists_and_reports_on_a_group(pair, dead_site, cli, tmp_path):
    def on_group(*args, expect=0):
        return cli(*args, "--group", "clients", "--json", expect=expect)

    def taglines():
        return [one.php("return get_option( 'blogdescription' );") for one in pair]

    write = ("call", "update_option", "--arg", "option=blogdescription", "--arg", "value=Open")
    assert [len(entry["changes"]) for entry in on_group(*write, "--preview").json["result"]] == [1, 1]
    assert taglines() == ["", ""]
    session_id = on_group(*write).json["session_id"]
    assert taglines() == ["Open", "Open"]

    pair[0].php("update_option( 'shop', array( 'api_key' => 'sk-12345678', 'town' => 'Leeds' ) );")
    read = cli("call", "get_option", "--arg", "option=shop", "--group", "clients").stdout
    assert ("Leeds" in read, "sk-1234" in read) == (True, False)
    assert [[one["id"] for one in entry["result"]] for entry in on_group("sessions").json["result"]] == [
        [session_id]
    ] * 2
    assert cli("list", "--group", "clients", expect=0).stdout.count("Location posts") == 2
    on_group("sessions", "--since", "2020-01-01", "--export", "report.md")
    assert "Open" in (tmp_path / "report-bolt.md").read_text()
    on_group("restore", session_id)
    assert taglines() == ["", ""]

    dead_site("down")
    checked = on_group("doctor", expect=4)
    assert statuses(checked) == {"acme": "succeeded", "bolt": "succeeded", "down": "unreachable"}
    assert checked.json["result"][2]["summary"].startswith("Network: ")


def test_schedules_and_until_on_a_group(pair, cli):
    def on_group(*words):
        return cli(*words, "--group", "clients", "--json", expect=0)

    on_group("schedule", "add", "places", "--at", "+3 days")
    on_group("run", "places", "--until", "+1 day")
    assert [cities(wordpress) for wordpress in pair] == [["Acme"], ["Bolt"]]
    later(pair[0], 2 * 86400)
    assert [cities(wordpress) for wordpress in pair] == [[], ["Bolt"]]
    on_group("schedule", "pause", "places")
    listed = [entry["result"][0] for entry in on_group("schedule", "list").json["result"]]
    assert [(one["state"], one["args"]["city"]) for one in listed] == [("paused", "Acme"), ("paused", "Bolt")]


def test_install_on_a_group(make_wordpress, cli):
    wordpress = make_wordpress(plugin=False)
    saved.add_site(SavedSite("acme", str(wordpress.path), groups=["clients"]))
    assert "is active" in cli("install", "--group", "clients", expect=0).stdout
    assert wordpress.connect("rest").info.installed


def test_groups_are_kept_with_the_saved_sites(cli, tmp_path):
    for name in ("a", "b"):
        saved.add_site(SavedSite(name, str(tmp_path)))
    assert cli("group", "add", "live", "a", "b", "--json").json == [{"name": "live", "sites": ["a", "b"]}]
    groups.leave("live", ["a"])
    assert [site.name for site in groups.members("live")] == ["b"]
    with pytest.raises(RespiraError, match="No saved site is named 'c'"):
        groups.join("live", ["a", "c"])
    assert [site.name for site in groups.members("live")] == ["b"]
    with pytest.raises(RespiraError, match="no group named 'lvie'"):
        groups.members("lvie")
    assert "It is empty" in cli("run", "places", "--group", "", expect=2).stderr
    assert "drop --site" in cli("run", "places", "--group", "live", "--site", "a", expect=2).stderr
    assert "--canary goes with --group" in cli("run", "places", "--canary", "a", expect=2).stderr
