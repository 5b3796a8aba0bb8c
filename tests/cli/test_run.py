"""run, call and tools."""

import json

import pytest

from tests.support import playbooks
from tests.support.playbooks import new_post
from tests.support.waiting import php_wait, wait_for_cancel, wait_until

ID = "case-study-create"


def draft(title):
    return new_post(title, status="draft")


def playbook(*steps, **more):
    return playbooks.playbook(*steps, id="job", **more)


def test_a_run_shows_its_steps_its_result_and_how_to_undo_it(cli, wordpress, site, case_study):
    site.create(case_study)
    done = cli("run", ID, "--arg", "client_name=AcmeBank", on=wordpress, expect=0)
    assert "✓ 1 respira_create_custom_post → post" in done.stdout
    assert f"{wordpress.url}/?p=" in done.stdout
    assert f"respira-tui restore {site.sessions()[0].id} --site {wordpress.url}" in done.stderr


def test_a_run_that_changes_nothing_offers_no_undo(cli, wordpress, site):
    site.create(playbook({"tool": "respira_read_post", "args": {"id": 1}}))
    said = cli("run", "job", on=wordpress, expect=0).stdout
    assert ("It changed nothing." in said, "restore" in said) == (True, False)


def test_a_scripts_run_is_one_request_and_still_names_the_user(cli, wordpress, site, case_study):
    site.create(case_study)
    wordpress.mu_plugin("count", "file_put_contents( __DIR__ . '/requests', '.', FILE_APPEND );")
    done = cli("run", ID, "--arg", "client_name=AcmeBank", on=wordpress, expect=0)
    assert (wordpress.content / "mu-plugins" / "requests").read_text() == "."
    assert "Acting as admin" in done.stderr
    refused = cli("run", ID, on=wordpress, expect=1).stderr
    assert ("Acting as admin" in refused, "--arg NAME=VALUE" in refused) == (True, True)


def test_arg_values_take_the_type_of_their_input(cli, wordpress, site):
    types = {"number": "integer", "flag": "boolean", "zip": "string", "sum": "string", "list": "array"}
    properties = {name: {"type": kind} for name, kind in types.items()}
    site.create(playbook(draft("A"), inputs=properties, returns={n: f"{{{{input.{n}}}}}" for n in types}))
    args = ["--arg", "number=7", "--arg", "flag=false", "--arg", "zip=007", "--arg", "sum=a=b", "--args", "-"]
    run = cli(
        "run", "job", *args, "--json", stdin='{"list": [1, {}], "number": 1}', on=wordpress, expect=0
    ).json
    assert run["result"] == {"number": 7, "flag": False, "zip": "007", "sum": "a=b", "list": [1, {}]}


def test_a_preview_writes_nothing(cli, wordpress, site, case_study):
    site.create(case_study)
    before = wordpress.dump()
    done = cli("run", ID, "--arg", "client_name=AcmeBank", "--preview", on=wordpress, expect=0)
    assert "AcmeBank case study" in done.stdout
    assert (wordpress.dump(), site.sessions()) == (before, [])


def test_a_failed_step_is_named_and_the_run_undone(cli, wordpress, site):
    site.create(playbook(draft("A"), {"tool": "respira_update_post", "args": {"id": 9999, "title": "B"}}))
    before = wordpress.dump()
    done = cli("run", "job", on=wordpress, expect=1)
    assert "✗ 2 respira_update_post" in done.stdout
    assert "respira_update_post" in done.stderr
    assert "was undone" in done.stderr
    assert wordpress.dump() == before


@pytest.fixture
def gate(wordpress):
    """A file: a post titled Slow is not saved until it exists."""
    file = wordpress.content / "gate"
    wordpress.mu_plugin(
        "gate",
        f"""add_action( 'save_post', function ( $id, $post ) {{
            if ( 'Slow' === $post->post_title ) {{
                touch( '{file.with_name("at-gate")}' );
                {php_wait(f"file_exists( '{file}' )")}
            }}
        }}, 10, 2 );""",
    )
    file.with_name("at-gate").unlink(missing_ok=True)
    yield file
    file.touch()


def test_steps_appear_live_and_ctrl_c_undoes_them(cli, wordpress, site, kind, gate):
    site.create(playbook(draft("Quick"), draft("Slow"), draft("Last")))
    before = wordpress.dump()
    with cli.on_terminal("run", "job", on=wordpress, kind=kind) as terminal:
        terminal.wait_for("Quick")
        terminal.type("\x03")
        terminal.wait_for("Cancelling")
        wait_for_cancel(wordpress)
        gate.touch()
        assert terminal.exit_code() == 1
    assert wordpress.dump() == before


def test_ctrl_c_during_the_last_step_restores_the_run(cli, wordpress, site, gate):
    site.create(playbook(draft("Quick"), draft("Slow")))
    before = wordpress.dump()
    with cli.on_terminal("run", "job", on=wordpress) as terminal:
        wait_until(gate.with_name("at-gate").exists)
        terminal.type("\x03")
        terminal.wait_for("Cancelling")
        wait_for_cancel(wordpress)
        gate.touch()
        assert terminal.exit_code() == 1
    assert "The run had just ended" in terminal.text
    assert wordpress.dump() == before


def test_a_second_ctrl_c_leaves_and_names_the_session(cli, wordpress, site, gate):
    site.create(playbook(draft("Quick"), draft("Slow"), draft("Last")))
    with cli.on_terminal("run", "job", on=wordpress) as terminal:
        terminal.wait_for("Quick")
        terminal.type("\x03")
        terminal.wait_for("Cancelling")
        # Python misses a signal that comes in the instant before it blocks on the reply again.
        wait_until(lambda: wordpress.sql("SELECT 1 FROM wp_respira_tui_sessions WHERE cancelled = 1"))
        terminal.type("\x03")
        assert terminal.exit_code() == 130
    session = site.sessions()[0].id
    assert f"respira-tui sessions {session}" in terminal.text
    gate.touch()
    assert site.request("POST", f"/runs/{session}/outcome")["status"] != "running"


def test_call_writes_in_a_session_and_reads_without_one(cli, wordpress, site):
    step = draft("Direct")
    made = cli(
        "call", step["tool"], "--args", json.dumps(step["args"]), "--json", on=wordpress, expect=0
    ).json
    read = cli("call", "respira_read_post", "--arg", f"id={made['result']['id']}", on=wordpress, expect=0)
    assert "Direct" in read.stdout
    assert [session.id for session in site.sessions()] == [made["session_id"]]


def test_tools_lists_the_catalogue_and_explains_one(cli, wordpress, site):
    listed = cli("tools", on=wordpress, expect=0).stdout
    assert all(tool.name in listed for tool in site.catalogue.tools)
    assert "title" in cli("tools", "create_custom_post", on=wordpress, expect=0).stdout
    assert "respira_read_post?" in cli("tools", "respira_raed_post", on=wordpress, expect=1).stderr
