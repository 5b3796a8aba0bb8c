"""Schedules that run at a time, with no client connected."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from respira_tui import formats
from respira_tui.errors import RespiraError
from respira_tui.jobs.schedules import removal_warning
from respira_tui.site import proposals, schedules
from tests.schedules.clock import call_cron, later, let_pass, page
from tests.sessions.people import stop_at
from tests.support.manual import example, run_script
from tests.support.playbooks import new_post, playbook, run, step

HOUR, DAY = 3600, 86400
BANNER = playbook(
    step("update_page", id=2, title="{{input.text}}"),
    step("update_post", id=1, title="{{input.text}}"),
    inputs={"text": {"type": "string", "default": "Sale now on"}, "api_key": {"type": "string"}},
    returns={"text": "{{input.text}}", "key": "{{input.api_key}}"},
) | {"id": "banner", "label": "Banner"}
LOG = playbook(new_post("Logged"), new_post("Second")) | {"id": "log", "label": "Log"}
# WordPress's own lock is left out, as it is by WP-CLI and whenever a run outlasts it.
NO_CRON_LOCK = """if ( isset( $_SERVER['REQUEST_URI'] ) && '/wp-cron.php' === $_SERVER['REQUEST_URI'] ) {
    add_action( 'wp_loaded', function () { do_action( 'respira_tui_due' ); exit; } ); }"""


@pytest.fixture
def site(wordpress):
    site = wordpress.connect()
    site.create(BANNER)
    site.create(LOG)
    return site


def only(site):
    (schedule,) = schedules.listed(site).schedules
    return schedule


def history(site):
    return [f"{task.kind} {task.status}" for task in only(site).history]


def count(wordpress, title="Logged"):
    return len(wordpress.sql(f"SELECT ID FROM wp_posts WHERE post_type = 'post' AND post_title = '{title}'"))


@pytest.mark.parametrize("has_cron_lock", [True, False])
def test_it_runs_once_under_four_requests_and_until_takes_it_back(any_wordpress, cli, has_cron_lock):
    wordpress = any_wordpress
    wordpress.connect().create(BANNER)
    if not has_cron_lock:
        wordpress.mu_plugin("no-lock", NO_CRON_LOCK)
    options = ("--at=+2 hours", "--until=+1 day", "--arg=api_key=sk-12345678", "--notify=ops@example.test")
    added = cli("schedule", "add", "banner", *options, "--json", on=wordpress, expect=0)
    wordpress.disconnect()

    later(wordpress, HOUR, at_once=4)
    assert "Sale now on" not in page(wordpress, "/sample-page/")
    later(wordpress, HOUR, at_once=4)
    assert "Sale now on" in page(wordpress, "/sample-page/")
    later(wordpress, DAY, at_once=4)
    assert "Sale now on" not in page(wordpress, "/sample-page/")

    site = wordpress.connect()
    assert [(one.kind, one.door, one.run_count) for one in site.sessions()] == [
        ("restore", "schedule", 0),
        ("run", "schedule", 1),
    ]
    assert (only(site).state, history(site)) == ("done", ["restore succeeded", "run succeeded"])
    ran, restored = wordpress.mail()
    assert (ran["to"], ran["subject"]) == (["ops@example.test"], '[Test Site] "Banner" succeeded')
    assert ("text: Sale now on" in ran["body"], "The restore of" in restored["subject"]) == (True, True)
    assert "sk-1234" not in ran["body"] + added.stdout
    assert wordpress.php("return wp_next_scheduled( 'respira_tui_due' );") is False


def test_missed_times_give_one_run_and_a_pause_gives_none(wordpress, site):
    wordpress.php("update_option( 'timezone_string', 'Asia/Kolkata' );")
    due = schedules.add(site, playbook="log", cron="0 9 * * *").next_at
    assert f"{due:%H:%M}" == "03:30"
    later(wordpress, 10 * DAY)
    call_cron(wordpress)
    assert (count(wordpress), only(site).next_at > datetime.now(UTC)) == (1, True)

    site.restore(site.sessions()[0].id)
    assert wordpress.php("return wp_next_scheduled( 'respira_tui_due' );")
    schedules.pause(site, "log")
    later(wordpress, 10 * DAY)
    assert schedules.resume(site, "log").state == "active"
    call_cron(wordpress)
    assert count(wordpress) == 0
    wordpress.php("wp_clear_scheduled_hook( 'respira_tui_due' );")
    later(wordpress, DAY)
    assert count(wordpress) == 1
    schedules.remove(site, "log")
    later(wordpress, DAY)
    assert count(wordpress) == 1


def test_a_killed_run_is_not_repeated_and_is_still_taken_down(wordpress, site):
    schedules.add(
        site, playbook="log", at="+1 hour", until="+1 day", notify="ops@example.test", failures_only=True
    )
    armed = stop_at(
        wordpress, "save_post", "'Second' === get_the_title( $value )", "posix_kill( getmypid(), 9 );", 10
    )
    let_pass(wordpress, HOUR)
    # Not through the web server, whose first process would take the others with it.
    wordpress.run_wp("cron", "event", "run", "respira_tui_due")
    assert not armed.exists()
    later(wordpress, 61)
    assert (count(wordpress), history(site)) == (1, ["run interrupted"])
    later(wordpress, DAY)
    assert (count(wordpress), count(wordpress, "Second")) == (0, 0)
    assert [mail["subject"] for mail in wordpress.mail()] == ['[Test Site] "Log" was interrupted']


def test_later_work_stays_and_someone_is_told(wordpress, site, cli):
    said = cli("run", "banner", "--until", "+40 days", on=wordpress, kind="local", expect=0).stderr
    assert "Restores on" in said
    wordpress.php("wp_update_post( array( 'ID' => 2, 'post_title' => 'Theirs' ) );")
    wordpress.sql(f"UPDATE wp_respira_tui_sessions SET active_at = active_at - {39 * DAY}")
    run(site, new_post())
    later(wordpress, 40 * DAY)

    assert "Theirs" in page(wordpress, "/sample-page/")
    assert "Sale now on" not in page(wordpress, "/hello-world/")
    (mail,) = wordpress.mail()
    assert mail["to"] == ["admin@example.test"]
    assert 'Page 2 "Sale now on": Its title has been changed since.' in mail["body"]
    assert "The restore is incomplete." in cli("schedule", "list", on=wordpress, expect=0).stdout
    assert "Later work is in the way" in cli("schedule", "show", only(site).id, on=wordpress, expect=0).stdout


def test_until_on_a_sheet_and_on_runs_that_do_not_happen(wordpress, site, cli, tmp_path):
    assert "not later than" in cli("run", "log", "--until", "2020-01-01", on=wordpress, expect=1).stderr
    cli("run", "banner", "--arg", "nothing=1", "--until", "+1 day", on=wordpress, expect=1)
    assert (count(wordpress), schedules.listed(site).schedules) == (0, [])

    (tmp_path / "rows.csv").write_text("text\nOne\nOne\n")
    cli("run", "banner", "--each", "rows.csv", "--until", "+1 day", on=wordpress, expect=0)
    schedules.add(site, playbook="log", at="+1 hour", until="+1 hour")
    later(wordpress, DAY)
    assert "<title>Sample Page" in page(wordpress, "/sample-page/")
    assert (count(wordpress), schedules.listed(site).schedules[1].fault.status) == (0, "skipped")


def test_it_has_its_users_rights_at_the_time(wordpress, site):
    editor = wordpress.add_user("editor", "editor")
    schedules.add(site, playbook="banner", cron="@daily", user="editor")
    later(wordpress, DAY)
    assert site.sessions()[0].user == "editor"

    def fault_after(change):
        change()
        later(wordpress, DAY + len(only(site).history))
        return only(site).fault.message

    assert "may not" in fault_after(
        lambda: wordpress.php("get_userdata( $id )->set_role( 'author' );", id=editor)
    )
    assert "reviews the work" in fault_after(lambda: proposals.set_review(site, "editor", required=True))
    assert "deleted" in fault_after(lambda: wordpress.sql(f"DELETE FROM wp_users WHERE ID = {editor}"))


def test_a_copy_of_the_site_keeps_its_schedules_paused(wordpress, site, cli):
    schedules.add(site, playbook="log", cron="@daily")
    session_id = site.run("banner", {}).session_id
    schedules.add(site, session=session_id, until="+1 hour")
    wordpress.wp("search-replace", "127.0.0.1", "localhost", "--all-tables")
    later(wordpress, DAY)
    assert (count(wordpress), count(wordpress, "Sale now on")) == (0, 1)
    assert [(one.state, one.is_copy) for one in schedules.listed(site).schedules] == [("paused", True)] * 2

    cli("schedule", "resume", "log", on=wordpress, kind="local", expect=0)
    later(wordpress, DAY)
    assert (count(wordpress), count(wordpress, "Sale now on")) == (1, 1)


def test_mistakes_are_refused_at_once(wordpress, site):
    wordpress.add_user("author", "author")
    author = wordpress.connect(user="author")
    tomorrow = f"{datetime.now(UTC) + timedelta(days=2):%Y-%m-%d}"
    cases = [
        (site, {"cron": "9am"}, "five fields"),
        (site, {"at": "01/02/2030"}, "not a time"),
        (site, {"at": "2020-01-01"}, "not later than"),
        (site, {"at": "+3 days", "until": tomorrow}, "not later than"),
        (site, {"cron": "@daily", "until": tomorrow}, "needs a span"),
        (site, {"cron": "@daily", "at": "+1 day"}, "one of"),
        (site, {"on": "post.publised"}, "no event"),
        (site, {"at": "+1 day", "notify": "a@example.test\nBcc: b@example.test"}, "not an email"),
        (site, {"at": "+1 day", "args": {"txet": "x"}}, "txet"),
        (site, {"at": "+1 day", "args": {"text": "upload:unsent/1/a.png"}}, "cannot keep a file"),
        (site, {"at": "+1 day", "user": "author"}, "author may not"),
        (author, {"at": "+1 day", "user": "admin"}, "someone else"),
        (author, {"at": "+1 day", "notify": "other@example.test"}, "someone else"),
    ]
    for who, settings, cause in cases:
        with pytest.raises(RespiraError, match=cause):
            schedules.add(who, playbook="banner", **settings)
    theirs = schedules.add(site, playbook="log", cron="@daily")
    assert schedules.listed(author).schedules == []
    with pytest.raises(RespiraError, match="no schedule"):
        schedules.remove(author, theirs.id)


def test_without_the_plugin_nothing_is_scheduled_or_run(make_wordpress, cli):
    wordpress = make_wordpress(plugin=False)
    wordpress.connect("local").create(LOG)
    assert (
        "respira-tui install"
        in cli("run", "log", "--until", "+1 day", on=wordpress, kind="local", expect=1).stderr
    )
    assert count(wordpress) == 0


def test_doctor_says_when_cron_is_not_firing(wordpress, site, cli):
    def cron_check():
        return next(check for check in cli("doctor", "--json", on=wordpress).json if check["name"] == "Cron")

    schedules.add(site, playbook="log", at="+1 minute")
    schedules.add(site, playbook="log", cron="@yearly")
    let_pass(wordpress, HOUR)
    assert f"* * * * * curl -fsS -o /dev/null {wordpress.url}/wp-cron.php" in cron_check()["fix"]
    call_cron(wordpress)
    assert cron_check()["status"] == "ok"


def test_a_page_view_costs_no_query(wordpress, site):
    wordpress.mu_plugin(
        "count", "add_action( 'wp_footer', fn () => print( 'queries=' . get_num_queries() . ';' ), 999 );"
    )

    def queries():
        return [page(wordpress, "/").partition("queries=")[2].partition(";")[0] for _ in range(2)][1]

    before = queries()
    schedules.add(site, playbook="log", cron="@daily")
    schedules.add(site, playbook="log", on="post.published")
    with_schedules = queries()
    wordpress.wp("plugin", "deactivate", "--all")
    assert int(before) == int(with_schedules) == int(queries())


def test_the_manuals_examples(wordpress, site, tmp_path):
    site.create(json.loads(example("docs/schedules.md", "Mark a new post")))
    site.create(LOG | {"id": "weekly-roundup"})
    site.create(BANNER | {"id": "show-banner"})
    script = example("docs/schedules.md", "weekly-roundup") + example("docs/schedules.md", "stocktaking")
    run_script(script, tmp_path, wordpress.env | {"RESPIRA_SITE": wordpress.url})
    assert len(schedules.listed(site).schedules) == 4
    assert "Closed for stocktaking" in page(wordpress, "/sample-page/")


def test_what_is_to_come_never_reads_as_past():
    words = [formats.due(formats.now() + timedelta(seconds=seconds)) for seconds in (600, 30, -30, -600)]
    assert words == ["in 10 min", "in a moment", "in a moment", "overdue"]


def test_runs_that_overlap_all_come_down(wordpress, site):
    def title():
        return wordpress.php("return get_post( 2 )->post_title;")

    site.create(
        playbook(step("update_page", id=2, title="{{input.title}}"), inputs={"title": {"type": "string"}})
        | {"id": "latest"}
    )
    schedules.add(site, playbook="latest", on="post.published", until="+2 days")
    for news in ("One", "Two", "Three"):
        wordpress.php("wp_insert_post( [ 'post_title' => $news, 'post_status' => 'publish' ] );", news=news)
        later(wordpress, 11)
        let_pass(wordpress, HOUR)
    later(wordpress, 2 * DAY - HOUR - 600)
    assert (title(), history(site).count("restore conflict")) == ("Three", 2)
    later(wordpress, HOUR)
    assert (title(), history(site).count("restore succeeded")) == ("Sample Page", 3)


def test_a_run_that_finds_its_banner_up_prolongs_only_that(wordpress, site):
    steps = step("update_page", id=2, title="News"), step("update_post", id="{{input.id}}", excerpt="Fresh")
    site.create(playbook(*steps, inputs={"id": {"type": "integer"}}) | {"id": "news"})
    schedules.add(site, playbook="news", on="post.published", until="+2 days")

    def shown():
        excerpts = wordpress.sql(
            "SELECT post_title FROM wp_posts WHERE post_excerpt = 'Fresh' AND post_type = 'post'"
        )
        return "<title>News" in page(wordpress, "/sample-page/"), len(excerpts)

    for news in ("One", "Two"):
        wordpress.php("wp_insert_post( [ 'post_title' => $news, 'post_status' => 'publish' ] );", news=news)
        later(wordpress, 11)
        let_pass(wordpress, DAY)
    later(wordpress, HOUR)
    assert shown() == (True, 1)
    later(wordpress, DAY)
    assert (shown(), only(site).fault, only(site).is_up) == ((False, 0), None, False)


@pytest.mark.parametrize("by_hand", [False, True])
def test_runs_that_change_nothing_prolong_the_first(wordpress, site, cli, by_hand):
    if not by_hand:
        schedules.add(site, playbook="banner", on="post.published", until="+60 hours")
    for _ in range(3):
        if by_hand:
            cli("run", "banner", "--until", "+60 hours", on=wordpress, expect=0)
        wordpress.php("wp_insert_post( [ 'post_title' => 'New', 'post_status' => 'publish' ] );")
        later(wordpress, 11)
        later(wordpress, DAY)

    for is_up in (True, True, False):
        assert ("<title>Sale now on" in page(wordpress, "/sample-page/")) == is_up
        later(wordpress, DAY)


def test_removing_warns_of_a_restore_that_comes_after_the_next_run(wordpress, site):
    assert not removal_warning(schedules.add(site, playbook="banner", cron="@daily", until="+3 days"))
    later(wordpress, DAY)
    assert "will not be restored" in removal_warning(only(site))
