"""The long-lived WP-CLI process: kept while it is right, and replaced when it is not."""

import os
import signal
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from respira_tui.errors import ReplyLostError
from respira_tui.site import framing
from respira_tui.site.transport.pipe import connection, worker
from tests.support.case_study import (
    CASE_STUDY,
    THREE_POSTS,
    assert_runs_and_restores,
    case_studies,
    run_case_study,
)
from tests.support.refusals import refusal
from tests.support.waiting import Gate, php_wait, time_out_the_run, wait_until


@pytest.fixture
def boots(wordpress, tmp_path):
    """The ids of the WP-CLI processes that have booted so far."""
    log = tmp_path / "boots"
    log.touch()
    note = f"file_put_contents( '{log}', getmypid() . ' ', FILE_APPEND )"
    wordpress.mu_plugin("boots", f"defined( 'WP_CLI' ) && add_action( 'wp_loaded', fn() => {note} );")
    return lambda: [int(pid) for pid in log.read_text().split()]


def is_gone(pid):
    return not Path(f"/proc/{pid}").exists()


@pytest.mark.parametrize("kind", ["ssh", "local"])
def test_one_process_serves_a_command_and_ends_with_it(wordpress, boots, kind):
    site = wordpress.connect(kind, start=True)
    wait_until(boots)
    site.changes(run_case_study(site).session_id)
    assert site.info.installed
    (pid,) = boots()
    site.close()
    wait_until(lambda: is_gone(pid))


def test_nothing_needs_installing(make_wordpress):
    wordpress = make_wordpress(plugin=False)
    site = wordpress.connect("local", user=None)
    assert (site.info.installed, site.info.user.login) == (False, "admin")
    assert_runs_and_restores(wordpress, site)


def test_the_user_is_named_by_login_email_or_id(wordpress):
    user_id = wordpress.add_user("eve", "editor")
    for name in ("eve", "eve@example.test", str(user_id)):
        assert wordpress.connect("local", name).info.user.id == user_id
    assert refusal(wordpress.connect("local", "nobody").playbooks).code == "respira_unknown_user"


def test_rights_are_those_of_now(wordpress, boots):
    ada = wordpress.add_user("ada", "administrator")
    named, unnamed = wordpress.connect("local", "ada"), wordpress.connect("local", None)
    named.create(CASE_STUDY)
    assert unnamed.request("GET", "/site")["user"]["login"] == "admin"

    wordpress.php("get_user_by( 'login', 'admin' )->set_role( 'editor' );")
    assert unnamed.request("GET", "/site")["user"]["id"] == ada
    wordpress.php("get_role( 'administrator' )->remove_cap( 'manage_options' );")
    assert refusal(named.delete, CASE_STUDY["id"]).code == "respira_insufficient_permissions"
    assert len(boots()) == 2


def test_a_persons_edit_between_requests_is_not_overwritten(wordpress):
    site = wordpress.connect("local")
    site.call("respira_read_post", {"id": 1})
    wordpress.php("wp_update_post( array( 'ID' => 1, 'post_title' => 'By hand' ) );")
    assert site.call("respira_update_post", {"id": 1, "excerpt": "New"}).status == "succeeded"
    assert wordpress.php("return get_post( 1 )->post_title;") == "By hand"


def test_new_plugins_are_seen_at_once_by_the_process_and_its_spare(wordpress, boots):
    site = wordpress.connect("local", client="ui")
    site.playbooks()
    wait_until(lambda: len(boots()) == 2)
    (wordpress.content / "plugins/books.php").write_text(
        "<?php add_action( 'init', fn() => register_post_type( 'book', array( 'show_in_rest' => true ) ) );"
    )
    wordpress.php(
        "update_option( 'active_plugins', array( ...get_option( 'active_plugins' ), 'books.php' ) );"
    )
    assert site.call("respira_create_custom_post", {"type": "book", "title": "Emma"}).status == "succeeded"


@pytest.mark.parametrize("kind", ["ssh", "local"])
def test_a_process_that_was_killed_while_idle_is_replaced(wordpress, boots, kind):
    site = wordpress.connect(kind)
    site.playbooks()
    os.kill(boots()[0], signal.SIGKILL)
    wait_until(lambda: is_gone(boots()[0]))
    assert site.create(CASE_STUDY).version == 1


def test_a_process_is_replaced_when_it_has_grown_or_aged(wordpress, boots, monkeypatch):
    wordpress.mu_plugin(
        "leak", "add_action( 'save_post', fn() => $GLOBALS['x'] = str_repeat( 'x', 80 << 20 ) );"
    )
    site = wordpress.connect("local")
    run_case_study(site)
    site.playbooks()
    assert len(boots()) == 2
    monkeypatch.setattr(connection, "MAX_AGE_SECONDS", 0)
    site.playbooks()
    assert len(boots()) == 3
    wait_until(lambda: all(map(is_gone, boots())))


def test_shutdown_work_is_done_before_the_reply_and_the_spare_takes_over(wordpress, boots):
    later = "fn() => update_option( 'indexed', 'yes' )"
    wordpress.mu_plugin("indexer", f"add_action( 'save_post', fn() => add_action( 'shutdown', {later} ) );")
    site = wordpress.connect("ssh", client="ui")
    site.create(CASE_STUDY)
    wait_until(lambda: len(boots()) == 2)
    run = run_case_study(site)
    assert wordpress.php("return get_option( 'indexed' );") == "yes"

    wait_until(lambda: len(boots()) == 3)
    site.restore(run.session_id)
    assert wordpress.php("return get_option( 'indexed' );") is False


def test_a_cache_that_cannot_forget_gets_a_new_process_for_each_request(wordpress, boots):
    core = (wordpress.path / "wp-includes/cache.php").read_text()
    (wordpress.content / "object-cache.php").write_text(core.replace("case 'flush_runtime':", ""))
    site = wordpress.connect("local", client="ui")
    assert site.request("GET", "/site")["name"] == "Test Site"
    wordpress.php("update_option( 'blogname', 'Renamed' );")
    assert site.request("GET", "/site")["name"] == "Renamed"
    assert len(boots()) == 2


def test_a_run_is_cancelled_through_a_second_process_on_the_same_login(wordpress, make_sshd):
    gate = Gate(wordpress, skip=1)
    sshd = make_sshd()
    site = wordpress.connect("ssh", ssh_config=sshd.config)
    site.create(THREE_POSTS)

    def cancel(_):
        if not gate.is_open:
            site.cancel("cancel-me")
            gate.open()

    assert site.run("three", {}, run_id="cancel-me", on_progress=cancel).status == "cancelled"
    assert case_studies(wordpress) == []
    assert sshd.log.read_text().count("Accepted") == 1


def test_a_run_that_stays_silent_past_the_deadline_is_waited_for_and_not_killed(wordpress, monkeypatch):
    gate = Gate(wordpress)
    site = wordpress.connect("local")
    site.create(CASE_STUDY)
    time_out_the_run(site, gate, monkeypatch, worker, "SILENCE_SECONDS")
    assert site.run(CASE_STUDY["id"], {"client_name": "Slow"}).status == "succeeded"
    assert case_studies(wordpress) == ["Slow case study"]


def test_a_long_request_that_keeps_working_meets_no_deadline(wordpress, monkeypatch, tmp_path):
    """The clock is the test's: each sign of life takes most of the limit, and the request needs three."""
    done, signs, feed = tmp_path / "done", [], framing.FrameReader.feed
    work = php_wait(f"is_file( '{done}' )", meanwhile="$GLOBALS['wpdb']->query( 'SELECT 1' );")
    hook = f"function ( $sql ) {{ if ( strpos( $sql, 'slow' ) ) {{ {work} }} return $sql; }}"
    wordpress.mu_plugin("busy", f"add_filter( 'query', {hook} );")
    site = wordpress.connect("local")
    site.playbooks()

    def count_signs(reader, piece):
        frames = feed(reader, piece)
        if any(frame.kind == "busy" for frame in frames):
            signs.append(0.6 * worker.SILENCE_SECONDS)
        if len(signs) == 3:
            done.touch()
        return frames

    monkeypatch.setattr(framing.FrameReader, "feed", count_signs)
    monkeypatch.setattr(worker, "time", SimpleNamespace(monotonic=lambda: time.monotonic() + sum(signs)))
    assert site.search("post", "slow") == []
    assert done.exists()


def test_a_request_that_hangs_is_given_up_on_and_the_next_one_works(wordpress, monkeypatch, tmp_path):
    given_up = tmp_path / "given-up"
    hang = php_wait(f"is_file( '{given_up}' )")
    stuck = f"function ( $sql ) {{ if ( strpos( $sql, 'stuck' ) ) {{ {hang} exit; }} return $sql; }}"
    wordpress.mu_plugin("stuck", f"add_filter( 'query', {stuck} );")
    site = wordpress.connect("local")
    site.playbooks()
    with monkeypatch.context() as patch:
        patch.setattr(worker, "SILENCE_SECONDS", 0.3)
        error = refusal(site.search, "post", "stuck")
    given_up.touch()
    assert (error.code, type(error)) == ("respira_timeout", ReplyLostError)
    assert site.playbooks() == []


def test_an_interrupted_caller_leaves_a_finished_run_and_a_working_connection(wordpress):
    def interrupt(_):
        raise KeyboardInterrupt

    site = wordpress.connect("local")
    with pytest.raises(KeyboardInterrupt):
        run_case_study(site, on_progress=interrupt)
    wait_until(lambda: [session.status for session in site.sessions()] == ["succeeded"])
