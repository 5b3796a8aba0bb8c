"""All or nothing: failing steps, dying processes, Cancel, and runs that meet."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from respira_tui.errors import RespiraError
from respira_tui.site.api import new_id
from tests.support.playbooks import attempt, new_post, playbook, restore, run, step
from tests.support.waiting import PHP_PAUSE, php_wait, wait_until

EARLIER = (new_post("First", status="publish"), step("update_option", option="blogname", value="Changed"))


def when_saving(title, php):
    return f"if ( '{title}' === get_post( $id )->post_title ) {{ {php} }}"


# The step waits until the test lets it go on.
PAUSE = "touch( WP_CONTENT_DIR . '/paused' ); " + php_wait("is_file( WP_CONTENT_DIR . '/go' )")


def test_a_failing_step_undoes_the_earlier_ones(wp, site):
    before = wp.dump()
    outcome = attempt(site, *EARLIER, step("update_post", id=999, title="x"), new_post("Never"))
    assert (outcome.status, outcome.error.code) == ("failed", "respira_post_not_found")
    assert outcome.error.message == "Step 3 (respira_update_post) failed: There is no post with the id 999."
    assert [one.status for one in outcome.steps] == ["succeeded", "succeeded", "failed"]
    assert wp.dump() == before
    session = site.session(outcome.session_id)
    assert (session.status, session.change_count) == ("failed", 0)
    assert site.restore(session.id).status == "nothing"


@pytest.mark.parametrize(
    ("php", "cause"),
    [
        ("throw new LogicException( 'no stock' );", "LogicException: no stock"),
        ("missing_function();", "undefined function missing_function"),
        ("wp_die( '<p>Not today</p>' );", "A plugin stopped it: Not today"),
    ],
)
def test_a_hook_that_throws_fails_the_step(wp, site, on_save, php, cause):
    on_save(when_saving("Second", php))
    before = wp.dump()
    outcome = attempt(site, *EARLIER, new_post("Second"))
    assert outcome.status == "failed"
    assert cause in outcome.error.message
    assert wp.dump() == before


@pytest.mark.parametrize("kind", ["rest", "local"])
@pytest.mark.parametrize(
    ("php", "cause"),
    [
        ("exit;", "A plugin ended the process"),
        ("ini_set( 'memory_limit', '100M' ); str_repeat( 'x', 200 << 20 );", "Allowed memory size"),
        ("set_time_limit( 1 ); while ( true );", "Maximum execution time"),
    ],
    ids=["exit", "memory", "time limit"],
)
def test_a_run_that_dies_is_interrupted_and_restores(wordpress, kind, php, cause):
    wordpress.mu_plugin(
        "dies", f"add_action( 'save_post', function ( $id ) {{ {when_saving('Second', php)} }} );"
    )
    site, before = wordpress.connect(kind), wordpress.dump()
    outcome = attempt(site, *EARLIER, new_post("Second"))
    assert outcome.status == "interrupted"
    assert cause in outcome.error.message
    (session,) = site.sessions()
    assert (session.status, session.change_count, session.run_count) == ("interrupted", 3, 1)
    restore(site, session.id)
    assert wordpress.dump() == before


def test_after_a_kill_other_peoples_rows_are_not_claimed(wp, site):
    """The process dies right after its INSERT. Before anyone notices, a person adds a post."""
    wp.mu_plugin(
        "dies",
        """add_filter( 'query', function ( $sql ) {
            if ( defined( 'WP_CLI' ) && 0 === strpos( (string) $GLOBALS['wpdb']->last_query, 'INSERT INTO `wp_posts`' ) ) {
                $dbh = ( fn() => $this->dbh )->call( $GLOBALS['wpdb'] );
                $dbh->query( "INSERT INTO wp_posts (post_title, post_content, post_excerpt, to_ping, pinged, post_content_filtered)
                    VALUES ('Mine', '', '', '', '', '')" );
                posix_kill( getmypid(), 9 );
            }
            return $sql;
        } );""",
    )
    outcome = attempt(wp.connect("local"), new_post("By the run"))
    assert outcome.status == "interrupted"
    restore(site, outcome.session_id)
    assert wp.sql("SELECT post_title FROM wp_posts WHERE ID > 3") == [{"post_title": "Mine"}]


def test_cancel_stops_between_steps_and_undoes(wp, site, on_save):
    on_save(when_saving("Second", PAUSE))
    before, run_id = wp.dump(), new_id()
    saved = site.create(playbook(*EARLIER, new_post("Second"), new_post("Never")))
    with ThreadPoolExecutor() as pool:
        running = pool.submit(wp.connect("local").run, saved.id, {}, run_id=run_id)
        wait_until((wp.content / "paused").exists, running=running)
        assert site.session(run_id).status == "running"
        site.cancel(run_id)
        (wp.content / "go").touch()
    assert (running.result().status, len(running.result().steps)) == ("cancelled", 3)
    assert wp.dump() == before


def test_a_run_that_is_cancelled_before_its_turn_never_starts(wp, site):
    saved, before = site.create(playbook(new_post())), wp.dump()
    site.cancel("not-yet-begun")
    assert site.run(saved.id, {}, run_id="not-yet-begun").status == "cancelled"
    assert (wp.dump(), site.sessions()) == (before, [])


def test_a_run_finishes_when_its_client_goes(wp, site, on_save):
    on_save(when_saving("First", PAUSE))
    before, run_id = wp.dump(), new_id()
    saved = site.create(playbook(*EARLIER))
    leaver = wp.connect("ssh")

    def start():
        with pytest.raises(RespiraError):
            leaver.connection.request("POST", "/runs", {"playbook": saved.id, "id": run_id, "watch": True})

    thread = threading.Thread(target=start)
    thread.start()
    wait_until((wp.content / "paused").exists)
    leaver.close()
    (wp.content / "go").touch()
    assert site.run(saved.id, {}, run_id=run_id).status in ("succeeded", "interrupted")
    restore(site, run_id)
    assert wp.dump() == before


def test_an_id_runs_once(wp, site):
    saved = site.create(playbook(new_post(capture="post")))
    first, second = (site.run(saved.id, {}, run_id="same-run-id") for _ in range(2))
    assert first.result == second.result
    assert len(wp.sql("SELECT ID FROM wp_posts WHERE post_title = 'New'")) == 1

    with pytest.raises(RespiraError, match="never began"):
        site.request("POST", "/runs/lost-on-its-way/outcome")
    assert site.run(saved.id, {}, run_id="lost-on-its-way").status == "cancelled"


def test_a_reconnect_loses_nothing(make_wordpress):
    wp = make_wordpress("mariadb")
    drop = "$wpdb->suppress_errors(); $wpdb->query( 'KILL CONNECTION_ID()' ); " + PHP_PAUSE
    wp.mu_plugin(
        "drops",
        f"add_action( 'save_post', function ( $id ) {{ global $wpdb; {when_saving('First', drop)} }} );",
    )
    site, before = wp.connect(), wp.dump()
    restore(site, run(site, *EARLIER).session_id)
    assert wp.dump() == before


def test_a_persons_save_between_steps_is_kept(wp, on_save):
    """The run has the post cached when the person retitles it."""
    on_save(when_saving("Second", PAUSE))
    with ThreadPoolExecutor() as pool:
        steps = (step("read_post", id=1), new_post("Second"), step("update_post", id=1, excerpt="Run"))
        running = pool.submit(run, wp.connect("local"), *steps)
        wait_until((wp.content / "paused").exists, running=running)
        wp.php("wp_update_post( array( 'ID' => 1, 'post_title' => 'Mine' ) );")
        (wp.content / "go").touch()
    running.result()
    assert wp.sql("SELECT post_title, post_excerpt FROM wp_posts WHERE ID = 1") == [
        {"post_title": "Mine", "post_excerpt": "Run"}
    ]


def test_eight_runners_lose_nothing_and_each_restores_alone(wp, site):
    each = (
        new_post("Now {{input.n}}", status="publish"),
        new_post("Soon {{input.n}}", status="future", date="2040-01-01"),
    )
    saved = site.create(playbook(*each, inputs={"n": {"type": "integer"}}))
    before = wp.dump()
    runners = [wp.connect(kind) for kind in ("rest", "ssh", "local", "local") * 2]
    with ThreadPoolExecutor(8) as pool:
        done = pool.map(
            lambda n: [runners[n].run(saved.id, {"n": 10 * n + turn}) for turn in range(3)], range(8)
        )
        runs = [outcome for outcomes in done for outcome in outcomes]

    def census():
        events = "array_merge( array(), ...array_column( _get_cron_array(), 'publish_future_post' ) )"
        return wp.php(
            f"return array( get_term( 1 )->count - 1, count( {events} ), wp_count_posts()->future + 0 );"
        )

    assert {outcome.status for outcome in runs} == {"succeeded"}
    assert site.playbook(saved.id).invocation_count == len(site.sessions()) == 24
    assert census() == [24, 24, 24]
    for left, outcome in zip(range(23, -1, -1), runs, strict=True):
        assert restore(site, outcome.session_id).count == 2
        assert census() == [left] * 3
    shared = ("cron", "wp_calendar_block_has_published_posts")
    now = wp.dump()
    for dump in (before, now):
        dump["wp_options"] = [row for row in dump["wp_options"] if row["option_name"] not in shared]
    assert now == before


def test_what_a_failed_run_put_off_until_exit_is_undone_too(wp, site, on_save):
    on_save("add_action( 'shutdown', fn() => update_option( 'index_of_posts', array( $id ) ) );")
    before = wp.dump()
    outcome = attempt(site, new_post(), step("update_post", id=999, title="x"))
    assert (outcome.status, site.session(outcome.session_id).change_count) == ("failed", 0)
    assert wp.dump() == before


def test_a_session_with_an_interrupted_call_does_not_end_as_succeeded(wordpress):
    wordpress.mu_plugin(
        "dies", f"add_action( 'save_post', function ( $id ) {{ {when_saving('Dies', 'exit;')} }} );"
    )
    site = wordpress.connect()
    for title in ("Dies", "Lives"):
        site.call("respira_create_custom_post", {"type": "post", "title": title}, session_id="one-session")
    assert site.session("one-session").status == "mixed"
